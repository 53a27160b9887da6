// No tile of A moves: each rank multiplies by its own, and the ranks sum their shares of the result
// after the wait.
#include "compute/refine/thin_product.hpp"

#include <anole/blas.hpp>

#include "compute/core/tasks.hpp"
#include "compute/refine/policy.hpp"
#include "compute/refine/row_product.hpp"

namespace anole::detail {
namespace {

// The places along a side of A's tiles at which `wanted` holds, in runs that make a task each.
std::vector<std::vector<Index>> runs(const Tasks& tasks, const MatrixBase& a, auto wanted) {
  const Index most = refine_policy::tiles_per_product(tasks.machine(), a);
  std::vector<std::vector<Index>> all;
  for (Index k = 0; k < a.mt(); ++k) {
    if (!wanted(k)) continue;
    if (all.empty() || std::ssize(all.back()) == most) all.emplace_back();
    all.back().push_back(k);
  }
  return all;
}

template <Scalar T>
void submit(Tasks& tasks, int rank, const auto& codelet, const std::vector<Matrix<T>>& tiles,
            const Matrix<T>& x, const Matrix<T>& y) {
  std::vector<Tasks::Group> groups{{x, Read}, {y, codelet.adds ? Update : Write}};
  Index elements = 0;
  for (const Matrix<T>& tile : tiles) {
    groups.push_back({tile, Read});
    elements += tile.rows() * tile.cols();
  }
  tasks.submit_over(rank, codelet, flops_per_fma<T> * elements * x.cols(), groups);
}

// Y = `rank`'s share of A X, a tile row at a time. Rows in which it has none are left alone.
template <Scalar T>
void by_rows(Tasks& tasks, int rank, Uplo uplo, const Matrix<T>& a, const Matrix<T>& x,
             const Matrix<T>& y) {
  for (Index i = 0; i < a.mt(); ++i) {
    const auto mirrored = [&](Index j) { return !Part{uplo}.holds(i, j); };
    const auto owned = [&](Index j) {
      return (mirrored(j) ? a.owner(j, i) : a.owner(i, j)) == rank;
    };
    for (bool adds = false; const std::vector<Index>& run : runs(tasks, a, owned)) {
      RowProduct<T> codelet{{}, std::exchange(adds, true)};
      std::vector<Matrix<T>> tiles;
      for (const Index j : run) {
        const Matrix<T>& tile = tiles.emplace_back(mirrored(j) ? adjoint(a(j, i)) : a(i, j));
        codelet.terms.push_back(
            {op(tile), i == j ? stored(uplo, a) : Uplo::General, a.col_start(j), tile.cols()});
      }
      submit(tasks, rank, codelet, tiles, x, y(i, 0));
    }
  }
}

}  // namespace

template <DoublePrecision T>
void multiply_vectors(Uplo uplo, const Matrix<T>& a, Tile<T> v, std::vector<T>& work) {
  const std::shared_ptr<Engine>& engine = Internals::storage(a).engine;
  const runtime::Communicator& communicator = engine->communicator();
  const Machine& machine = engine->machine();
  const Index tile = rows_of(a).tile;
  const Index lead = rows_of(a).offset % tile;
  const Index height = std::min(tile, lead + v.rows);
  const Index ld = (lead + v.rows + height - 1) / height * height;
  const Index size = ld * v.cols;
  engine->on_all_ranks([&] { work.assign(size, 0); });
  T* const mine = work.data();
  if (uplo != Uplo::General && v.cols == 1) {  // hemv reads each tile once
    if (communicator.rank() == 0) std::copy_n(v.data, v.rows, mine);
    const auto whole = [&](T* data) {
      return on_first_rank<T>(engine, {data, v.rows, 1, v.rows}, v.rows, 1);
    };
    return hemv(uplo, 1, a, whole(mine), 0, whole(v.data));
  }

  // BLAS can read a tile and its adjoint only if the two bits agree, and A V is the conjugate of
  // conj(A) conj(V).
  const bool conjugated = Complex<T> && a.transposed() != a.conjugated();
  const auto set_v = [&](Tile<T> source) {
    if (communicator.rank() != 0) return;
    coreblas::geadd<T>({}, {false, conjugated}, 1, source.as_const(), 0, v);
  };
  if (conjugated) set_v(v);

  const Matrix<T> x = on_first_rank(engine, v, v.rows, v.cols);
  const Replica<T> shares(engine, {mine, ld, v.cols, ld}, height, v.cols);
  blocking(a, [&](Sequence& sequence) {
    Tasks tasks(sequence, "residual", {{a, uplo}});
    for (int rank = 0; rank < machine.ranks; ++rank) {
      by_rows(tasks, rank, uplo, conjugated ? conjugate(a) : a, x,
              shares.on(rank, 0, v.cols).view(lead, 0, v.rows, v.cols));
    }
  });
  communicator.sum({reinterpret_cast<double*>(mine), size * sizeof(T) / sizeof(double)});
  set_v({&mine[lead], v.rows, v.cols, ld});
}

ANOLE_INSTANTIATE_DOUBLE(multiply_vectors);

}  // namespace anole::detail
