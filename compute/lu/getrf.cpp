// getrf and getrf_nopiv. As in potrf, tasks are submitted right-looking, and ordered by the column
// that they complete, so each panel runs as early as it can, beside the updates of earlier ones.
#include <climits>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/lu/tournament.hpp"

namespace anole {
namespace detail {
namespace {

using lu::copy_pieces;
using lu::square_part;
using lu::Step;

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
    const MatrixBase distances = pivots.at(step.first, step.count);
    std::optional<Matrix<T>> top;
    if (tasks.engine().settings.tournament) top = lu::hold_tournament(tasks, step, distances);
    if (!top) lu::eliminate_panel(tasks, step.panel(), distances, step.first);
    if (top || a.nt() > 1) {
      const Interchanges<T> swaps(tasks, pivots, step.first, step.count, Direction::Forward, a);
      if (top) lu::eliminate_below(tasks, step, swaps, *top);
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
