// The vectors, from the lines of the merges. They are the rows of X, which is the product of the
// merges' transposes from the root down to the leaves, and no tile of X moves. The rank that needs
// a block of a merge expands it, and leaves out the rows and columns that deflation has made zero.
#include "compute/core/product.hpp"
#include "compute/eigen/divide.hpp"
#include "compute/eigen/rows.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {
namespace {

using secular::Line;

// Some of a node's rows or columns.
struct Interval {
  Index begin, end;

  [[nodiscard]] Index size() const { return end - begin; }
};

// The least that holds all lines that are `wanted`, or else a few. It keeps products aligned.
Interval hull(std::span<const Line> lines, auto wanted) {
  constexpr Index step = 16;
  const Index n = std::ssize(lines);
  const Index begin = std::ranges::find_if(lines, wanted) - lines.begin();
  if (begin == n) return {0, std::min(step, n)};
  const Index end = lines.rend() - std::find_if(lines.rbegin(), lines.rend(), wanted);
  return {begin / step * step, std::min((end + step - 1) / step * step, n)};
}

// The `others` that can meet these lines in an element that is not zero.
Interval reach(std::span<const Line> lines, auto places, std::span<const Line> others,
               auto other_places) {
  auto [low, high] = places(lines[0]);
  for (const Line& line : lines) {
    low = std::min(low, places(line).first);
    high = std::max(high, places(line).second);
  }
  return hull(others, [&, low = low, high = high](const Line& other) {
    return low <= other_places(other).second && other_places(other).first <= high;
  });
}
std::pair<double, double> of_row(const Line& line) { return {line.row.place, line.row.place}; }
std::pair<double, double> of_column(const Line& line) {
  return {line.column.first, line.column.last};
}

// A part of a product's output, and the part of the inner dimension that it needs.
struct Piece {
  Interval outer, inner;
};

// Calls `add(outer, inner, beta)` for each piece that needs some of tile k of the inner dimension.
void for_each_term(const std::vector<Piece>& pieces, const Axis& inner, Index k, auto add) {
  for (const Piece& piece : pieces) {
    const Interval part{std::max(piece.inner.begin, inner.start(k)),
                        std::min(piece.inner.end, inner.start(k + 1))};
    if (part.size() > 0) add(piece.outer, part, part.begin == piece.inner.begin ? 0 : 1);
  }
}

// Sets X to the vectors from `first` on, in either of two orders. It must outlive its tasks.
template <std::floating_point R>
class MergeProduct {
 public:
  MergeProduct(Sequence& sequence, const Merges& merges, Side side, Index first, Matrix<R> x)
      : sequence_(sequence),
        merges_(merges),
        side_(side),
        first_(first),
        x_(std::move(x)),
        leaves_(replica_of(sequence, merges.leaves, n, merges.leaf)) {
    for (const std::vector<Line>& lines : merges.levels) {
      levels_.push_back(replica_of(sequence, as_doubles(lines), n, n));
    }
  }

  // Each level's products go from X to Y, or back. Y serves one half of X at a time.
  void from_the_root() {
    const Matrix<R> y = workspace_beside<R>(sequence_, x_, {0, order(root - 1), width});
    Ring<R> ring(sequence_, x_, width, width);
    Tasks tasks(sequence_, "eigenvectors", {y, x_});
    accept_normwise_errors(tasks);
    tasks.expect<R>(1, x_.rows(), n, n);
    for (Index start = 0; start < n; start += y.cols()) {
      const Index size = std::min(y.cols(), n - start);
      Matrix<R> from = x_.view(0, start, x_.rows(), size);
      Matrix<R> to = y.view(0, 0, x_.rows(), size);
      if (root % 2 == 1) std::swap(from, to);
      for_each_tile(Uplo::General, from,
                    [&](const Matrix<R>& block, Part /*all*/, Index row, Index col) {
                      expand(tasks, root, start + col, first_ + row, block);
                    });
      for (Index height = root - 1; height >= 0; --height, std::swap(from, to)) {
        for (Index col = 0; col < size; col += order(height)) {
          const Index cols = std::min(order(height), size - col);
          descend(tasks, ring, height, start + col, from.view(0, col, x_.rows(), cols),
                  to.view(0, col, x_.rows(), cols));
        }
      }
    }
  }

  // Each node below the root gets all its vectors, in rows that are dealt out too.
  void from_the_leaves(Index block) {
    Tasks tasks(sequence_, "eigenvectors", {x_});
    Ring<R> ring(sequence_, x_, block, block, divide_policy::merge_blocks(tasks.machine()));
    accept_normwise_errors(tasks);
    tasks.expect<R>(0.5, x_.rows() + n / 3, n, n);
    std::vector<std::optional<Matrix<R>>> nodes((n + merges_.leaf - 1) / merges_.leaf);
    const auto node_at = [&](Index begin) -> auto& { return nodes[begin / merges_.leaf]; };
    for (Index height = 0; height <= root; ++height) {
      for (Index begin = 0; begin < n; begin += order(height)) {
        const Index size = std::min(order(height), n - begin);
        const auto owner = [=, ranks = ring.ranks](Index i, Index /*j*/) {
          return static_cast<int>((begin / block + i) % ranks);
        };
        const Matrix<R> whole =
            height == root ? x_
                           : workspace_on<R>(sequence_, {0, size, block}, {0, size, width}, owner);
        if (height == 0) expand(tasks, 0, begin, begin, whole);
        for (Index col = 0; height > 0 && col < size; col += order(height - 1)) {
          const Matrix<R> half = *std::exchange(node_at(begin + col), std::nullopt);
          ascend(tasks, ring, height, begin + col, height == root ? first_ : begin, half,
                 whole.view(0, col, whole.rows(), half.cols()));
        }
        node_at(begin) = whole;
      }
    }
  }

 private:
  [[nodiscard]] Index order(Index height) const { return merges_.leaf << height; }

  [[nodiscard]] std::span<const Line> lines(Index height, Index begin, Index count) const {
    return std::span(merges_.levels[height - 1]).subspan(begin, count);
  }

  // The transpose of the block at (row, col) of a level's matrix. A leaf is one block.
  void expand(Tasks& tasks, Index height, Index row, Index col, const Matrix<R>& block) {
    const int rank = block.owner(0, 0);
    tasks.order(stage_++);
    if (height == 0) {
      tasks.submit(FormLeaf<R>{side_}, leaves_.on(rank, row, block.cols()), block);
    } else {
      const Replica<double>& level = levels_[height - 1];
      tasks.submit(ExpandMerge<R>{side_}, level.on(rank, row, block.cols()),
                   level.on(rank, col, block.rows()), block);
    }
    tasks.order(stage_ + std::ssize(levels_), 1);  // its products come after the next few blocks
  }

  // To = From M^T, for the node that starts at `begin`.
  void descend(Tasks& tasks, Ring<R>& ring, Index height, Index begin, const Matrix<R>& from,
               const Matrix<R>& to) {
    std::vector<Piece> pieces;
    for (Index j = 0; j < to.nt(); ++j) {
      const Interval outer{to.col_start(j), to.col_start(j + 1)};
      pieces.push_back({outer, height == 0 || dry_run
                                   ? Interval{0, from.cols()}
                                   : reach(lines(height, begin + outer.begin, outer.size()), of_row,
                                           lines(height, begin, from.cols()), of_column)});
    }
    for (Index k = 0; k < from.nt(); ++k) {
      for_each_term(pieces, cols_of(from), k, [&](Interval outer, Interval inner, R beta) {
        const Matrix<R> a = from.view(0, inner.begin, from.rows(), inner.size());
        const Matrix<R> c = to.view(0, outer.begin, to.rows(), outer.size());
        ring.next(inner.size(), outer.size(), [&](int rank, const Matrix<R>& m) {
          expand(tasks, height, begin + outer.begin, begin + inner.begin, m);
          for (Index i = rank; i < c.mt(); i += ring.ranks) {
            multiply(tasks, 1, a(i, 0), m, beta, c(i, 0));
          }
        });
      });
    }
  }

  // To = M^T Half, for the block of M at (row, col) that has the half's rows.
  void ascend(Tasks& tasks, Ring<R>& ring, Index height, Index row, Index col,
              const Matrix<R>& half, const Matrix<R>& to) {
    const std::span rows = lines(height, row, half.rows());
    const std::span columns = lines(height, col, to.rows());
    const Interval roots = hull(columns, [](const Line& line) { return line.column.shift != 0; });
    const Axis& tiles = rows_of(to);
    std::vector<Piece> pieces;
    for (Interval outer{0, 0}; outer.end < to.rows();) {
      outer = {outer.end,
               std::min(tiles.start(tiles.tile_of(outer.end) + 1), outer.end + rows_of(half).tile)};
      for (const Index cut : {roots.end, roots.begin}) {
        constexpr Index thin = divide_policy::thinnest_product;
        if (outer.begin + thin <= cut && cut + thin <= outer.end) outer.end = cut;
      }
      pieces.push_back({outer, dry_run ? Interval{0, half.rows()}
                                       : reach(columns.subspan(outer.begin, outer.size()),
                                               of_column, rows, of_row)});
    }
    for (Index k = 0; k < half.mt(); ++k) {
      for_each_term(pieces, rows_of(half), k, [&](Interval outer, Interval inner, R beta) {
        const Matrix<R> b = half.view(inner.begin, 0, inner.size(), half.cols());
        const Matrix<R> c = to.view(outer.begin, 0, outer.size(), to.cols());
        const Matrix<R> m = ring.next_on(c.owner(0, 0), outer.size(), inner.size());
        expand(tasks, height, row + inner.begin, col + outer.begin, m);
        for (Index j = 0; j < c.nt(); ++j) multiply(tasks, 1, m, b(0, j), beta, c(0, j));
      });
      tasks.flush(tile_rows(half, k, k + 1));
      tasks.end_step();
    }
  }

  Sequence& sequence_;
  const Merges& merges_;
  Side side_;
  Index first_;
  Matrix<R> x_;
  const Index n = merges_.n, root = std::ssize(merges_.levels), width = cols_of(x_).tile;
  const bool dry_run = Internals::engine(sequence_)->is_plan();  // it knows of no deflation
  Replica<double> leaves_;
  std::vector<Replica<double>> levels_;
  Index stage_ = 0;
};

}  // namespace

template <std::floating_point R>
Matrix<R> Merges::form(Sequence& sequence, Side side, Index first, Index count, Index tile) const {
  const Machine& machine = Internals::engine(sequence)->machine();
  Index width = leaf;
  while (width < n && width < std::min<Index>(tile, 2048)) width *= 2;
  const Matrix<R> x = dealt_rows<R>(sequence, count, {0, n, width}, tile);
  const Index block = std::max(leaf, divide_policy::merge_block(machine, n, tile, width));
  MergeProduct<R> product(sequence, *this, side, first, x);
  if (divide_policy::from_the_leaves(machine, count, n, block)) {
    product.from_the_leaves(block);
  } else {
    product.from_the_root();
  }
  sequence.wait();
  return x;
}

template Matrix<float> Merges::form(Sequence&, Side, Index, Index, Index) const;
template Matrix<double> Merges::form(Sequence&, Side, Index, Index, Index) const;

}  // namespace anole::detail
