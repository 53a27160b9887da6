// The eigenvectors, from the root down. Their transposes are the rows of X, and a level replaces X
// by X M^T. No tile moves: each rank expands the blocks of M for itself.
#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/core/product.hpp"
#include "compute/eigen/divide.hpp"
#include "compute/eigen/rows.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {

template <std::floating_point R>
Matrix<R> MergeTree::vectors(Sequence& sequence, Index first, Index count, Index tile) const {
  Index width = leaf;
  while (width < n && width < std::min<Index>(tile, 2048)) width *= 2;
  const Matrix<R> x = dealt_rows<R>(sequence, count, {0, n, width}, tile);
  const Index half =
      levels.empty() ? n : leaf << (levels.size() - 1);  // the largest node below the root
  const Matrix<R> y = workspace_beside<R>(sequence, x, {0, half, width});
  const Replica bottom = replica_of(sequence, leaves, leaf + 1, leaf);
  std::vector<Replica<double>> tables;
  for (const std::vector<secular::Line>& lines : levels) {
    tables.push_back(replica_of(sequence, as_doubles(lines), doubles_in<secular::Line>, n));
  }
  {
    Tasks tasks(sequence, "eigenvectors", {x, y});
    tasks.expect<R>(1, count, n, n);
    // The transpose of the block at (row, col) of the matrix `height` levels above the leaves.
    const auto expand = [&](Index height, Index row, Index col, const Matrix<R>& block) {
      const int rank = block.owner(0, 0);
      if (height > 0) {
        const auto& table = tables[height - 1];
        return tasks.submit(ExpandMerge<R>{}, table.on(rank, row, block.cols()),
                            table.on(rank, col, block.rows()), block);
      }
      const Matrix<double> kept =
          bottom.on(rank, col, block.rows()).view(1, 0, block.cols(), block.rows());
      if constexpr (std::same_as<R, double>) {
        tasks.submit(Geadd<R>{{}, {true, false}, 1, 0}, kept, block);
      } else {
        tasks.submit(Convert<double, float>{{}, {true, false}, 1}, kept, block);
      }
    };

    for_each_tile(Uplo::General, x,
                  [&](const Matrix<R>& block, Part /*all*/, Index row, Index col) {
                    expand(std::ssize(levels), col, first + row, block);
                  });
    Ring<R> ring(sequence, x, width, width);
    for (Index height = std::ssize(levels) - 1, stage = 1; height >= 0; --height) {
      for (Index begin = 0; begin < n; begin += leaf << height) {
        const Index size = std::min(leaf << height, n - begin);
        const Matrix<R> from = x.view(0, begin, count, size);
        const Matrix<R> to = y.view(0, begin % half, count, size);
        for (Index k = 0; k < from.nt(); ++k) {
          for (Index j = 0; j < to.nt(); ++j, ++stage) {
            ring.next(from(0, k).cols(), to(0, j).cols(), [&](int rank, const Matrix<R>& m) {
              tasks.order(stage - 1);
              expand(height, begin + to.col_start(j), begin + from.col_start(k), m);
              tasks.order(stage, 1);
              for (Index i = rank; i < x.mt(); i += ring.ranks) {
                multiply(tasks, 1, from(i, k), m, k == 0 ? 0 : 1, to(i, j));
              }
            });
          }
        }
        for_each_tile(Uplo::General, to,
                      [&](const Matrix<R>& block, Part all, Index row, Index col) {
                        tasks.submit(Geadd<R>{all, {}, 1, 0}, block,
                                     from.view(row, col, block.rows(), block.cols()));
                      });
      }
    }
  }
  sequence.wait();
  return x;
}

template Matrix<float> MergeTree::vectors(Sequence&, Index, Index, Index) const;
template Matrix<double> MergeTree::vectors(Sequence&, Index, Index, Index) const;

}  // namespace anole::detail
