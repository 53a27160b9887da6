// getrf and getrf_nopiv. As in potrf, tasks are submitted right-looking, and ordered by the column
// that they complete, so each panel runs as early as it can, beside the updates of earlier ones.
#include <climits>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"
#include "compute/lu/codelets.hpp"
#include "compute/lu/interchanges.hpp"
#include "compute/lu/policy.hpp"

namespace anole {
namespace detail {
namespace {

// The step that eliminates below the diagonal of tile column k. That diagonal lies in one tile.
template <Scalar T>
struct Step {
  Step(const Matrix<T>& a, Index k)
      : a(a), k(k), first(a.col_start(k)), count(std::min(a.col_start(k + 1), a.rows()) - first) {}

  const Matrix<T>& a;
  Index k, first, count;

  // Tile column j from `row` down.
  [[nodiscard]] Matrix<T> from(Index row, Index j) const {
    return a.view(row, a.col_start(j), a.rows() - row, a.col_start(j + 1) - a.col_start(j));
  }
  [[nodiscard]] Matrix<T> panel() const { return from(first, k); }
  [[nodiscard]] Matrix<T> diagonal() const { return a.view(first, first, count, count); }
  [[nodiscard]] Matrix<T> upper(Index j) const {
    return a.view(first, a.col_start(j), count, a.col_start(j + 1) - a.col_start(j));
  }

  void solve(Tasks& tasks, Index j) const {
    tile::trsm(tasks, Side::Left, Uplo::Lower, Diag::Unit, 1, diagonal(), upper(j));
  }

  // Upwards, since the first tile may also hold U, and the others would wait to read that.
  void update(Tasks& tasks, Index j) const {
    const Matrix<T> lower = from(first + count, k);
    const Matrix<T> rest = from(first + count, j);
    const Matrix<T> u = upper(j);
    for (Index i = rest.mt() - 1; i >= 0; --i) multiply(tasks, -1, lower(i, 0), u, 1, rest(i, 0));
  }
};

template <Scalar T>
Matrix<T> square_part(const Matrix<T>& a) {
  const Index side = std::min(a.rows(), a.cols());
  return a.view(0, 0, side, side);
}

// Unlike `add`, this ends no step, which would use up the lookahead. One side is not transposed.
template <Scalar T>
void copy_pieces(Tasks& tasks, const Matrix<T>& pieces, const Matrix<T>& from,
                 const Matrix<T>& to) {
  const Geadd<T> copy{{}, {from.transposed() != to.transposed(), false}, 1, 0};
  for_each_tile(Uplo::General, pieces, [&](const Matrix<T>& piece, Part, Index row, Index col) {
    tasks.submit(copy, from.view(row, col, piece.rows(), piece.cols()),
                 to.view(row, col, piece.rows(), piece.cols()));
  });
}

// Factors a column of tiles that starts at row `offset` of the matrix, on the rank of its top tile.
template <Scalar T>
void eliminate_panel(Tasks& tasks, const Matrix<T>& panel, const MatrixBase& distances,
                     Index offset) {
  const int rank = panel.owner(0, 0);
  const auto in_one_task = [&](const Matrix<T>& tiles, const MatrixBase& output, Index row) {
    tasks.submit_over(rank, Getrf<T>{offset + row}, getrf_flops<T>(tiles.rows(), tiles.cols()),
                      {{output, Write}, {tiles, Update}});
  };
  const Index width = lu_policy::strip_width(tasks, panel);
  bool in_place = width == panel.cols() && !panel.transposed();
  for (Index i = 1; i < panel.mt(); ++i) in_place = in_place && panel.owner(i, 0) == rank;
  if (in_place) return in_one_task(panel, distances, 0);

  const Matrix<T> strips =
      workspace_on<T>(tasks.sequence(), rows_of(panel), {0, panel.cols(), width}, only_rank(rank));
  const PivotTiles pivots{distances, 0, panel.rows(), true};
  copy_pieces(tasks, strips, panel, strips);
  for (Index k = 0; k < square_part(strips).nt(); ++k) {
    const Step<T> step(strips, k);
    in_one_task(step.panel(), pivots.at(step.first, step.count), step.first);
    if (strips.nt() == 1) break;
    const Interchanges<T> swaps(tasks, pivots, step.first, step.count, Direction::Forward, strips);
    for (Index j = k + 1; j < strips.nt(); ++j) {
      swaps.apply(j);
      step.solve(tasks, j);
      step.update(tasks, j);
    }
    for (Index j = 0; j < k; ++j) swaps.apply(j);
  }
  copy_pieces(tasks, strips, strips, panel);
}

template <Scalar T>
void update_right(Tasks& tasks, const Step<T>& step, const Interchanges<T>* swaps) {
  for (Index j = step.k + 1; j < step.a.nt(); ++j) {
    tasks.order(tasks.due(step.k, j), 1);
    if (swaps != nullptr) swaps->apply(j);
    step.solve(tasks, j);
    tasks.order(tasks.due(step.k, j), 1 + j - step.k);
    step.update(tasks, j);
  }
}

template <Scalar T>
Pivots eliminate(Tasks& tasks, const Matrix<T>& a) {
  const Matrix<T> square = square_part(a);
  std::vector<int> owners(square.nt());
  for (Index k = 0; k < square.nt(); ++k) owners[k] = square.owner(k, k);
  const auto owner = [owners](Index k, Index /*j*/) { return owners[k % owners.size()]; };
  PivotTiles pivots{workspace_on<int>(tasks.sequence(), cols_of(square), uncut(1), owner), 0,
                    a.rows(), true};
  Internals::storage(pivots.distances).contiguous = Internals::storage(a).contiguous;
  for (Index k = 0; k < square.nt(); ++k) {
    const Step<T> step(a, k);
    tasks.order(k);
    eliminate_panel(tasks, step.panel(), pivots.at(step.first, step.count), step.first);
    if (a.nt() > 1) {
      const Interchanges<T> swaps(tasks, pivots, step.first, step.count, Direction::Forward, a);
      update_right<T>(tasks, step, &swaps);
      tasks.order(tasks.due(k, a.nt()), a.nt() + 1);  // no task waits for the interchanges in L
      for (Index j = 0; j < k; ++j) swaps.apply(j);
    }
    // The rest of the panel changes again in the next step, which drops its copies.
    tasks.flush(tile_rows(a, k, k + 1));
    tasks.end_step();
  }
  Internals::merge(pivots.distances, false, false);
  return pivots;
}

template <Scalar T>
void factor_without_pivots(Tasks& tasks, const Matrix<T>& a) {
  for (Index k = 0; k < square_part(a).nt(); ++k) {
    const Step<T> step(a, k);
    tasks.order(k);
    const Matrix<T> corner = a(k, k);
    const Matrix<T> plain = corner.transposed()
                                ? workspace_on<T>(tasks.sequence(), uncut(corner.rows()),
                                                  uncut(corner.cols()), only_rank(a.owner(k, k)))
                                : corner;
    if (corner.transposed()) copy_pieces(tasks, plain, corner, plain);
    tasks.submit(GetrfNopiv<T>{step.first}, plain);
    if (corner.transposed()) copy_pieces(tasks, plain, plain, corner);
    for (Index i = k + 1; i < a.mt(); ++i) {
      tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, step.diagonal(), a(i, k));
    }
    update_right<T>(tasks, step, nullptr);
    tasks.flush(step.panel());
    tasks.flush(tile_rows(a, k, k + 1));
    tasks.end_step();
  }
}

// Calls `update` on A, or on a copy if A's diagonal does not run through the corners of its tiles.
// The factors of a conjugate are the conjugates of the factors, so that bit is dropped.
template <Scalar T>
void with_diagonal_tiles(Tasks& tasks, Matrix<T> a, auto update) {
  if (a.conjugated()) a = conjugate(a);
  const Matrix<T> square = square_part(a);
  if (square.rows() == 0) return;
  tasks.expect_flops(getrf_flops<T>(a.rows(), a.cols()));
  if (aligned(rows_of(square), cols_of(square))) return update(a);
  const Index tile = tasks.engine().tile_size(std::max(a.rows(), a.cols()));
  with_tiles(tasks, Uplo::General, a, {0, a.rows(), tile}, {0, a.cols(), tile}, update);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::getrf(Sequence& sequence, Matrix<T> a, Pivots& pivots) {
  const detail::Caller caller(__func__);
  using namespace detail;
  if (a.rows() > INT_MAX) {
    fail(Code::InternalLimit, "A has {} rows, but a pivot can name at most {}", a.rows(), INT_MAX);
  }
  Tasks tasks(sequence, "getrf", {a});
  pivots = {};
  const double flops = getrf_flops<T>(a.rows(), a.cols());
  if (lu_policy::direct(tasks.machine(), a)) tasks.go_direct(flops, a);
  tasks.lead_cores(flops);
  with_diagonal_tiles(tasks, a, [&](const Matrix<T>& tiled) { pivots = eliminate(tasks, tiled); });
}

template <Scalar T>
void async::getrf_nopiv(Sequence& sequence, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  Tasks tasks(sequence, "getrf_nopiv", {a});
  with_diagonal_tiles(tasks, a,
                      [&](const Matrix<T>& tiled) { factor_without_pivots(tasks, tiled); });
}

ANOLE_INSTANTIATE(async::getrf);
ANOLE_INSTANTIATE(async::getrf_nopiv);

}  // namespace anole
