// The mixed-precision solvers: the copy in single precision, and the way back to double.
#include <anole/cholesky.hpp>
#include <anole/elementwise.hpp>
#include <anole/mixed.hpp>
#include <anole/norms.hpp>
#include <cmath>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/refine/equilibrate.hpp"
#include "compute/refine/half_cholesky.hpp"
#include "compute/refine/policy.hpp"
#include "compute/refine/refinement.hpp"

namespace anole {
namespace detail {
namespace {

// The `uplo` part of alpha A in single precision, with neither bit. Each of its tiles is a square
// of A's tiles.
template <DoublePrecision T>
Matrix<Single<T>> demote(Tasks& tasks, Uplo uplo, double alpha, const Matrix<T>& a) {
  const Index tile = std::max(rows_of(a).tile, cols_of(a).tile);
  const Index merged =
      std::max<Index>(refine_policy::factor_tile_size(tasks.engine(), a.rows()) / tile, 1);
  // Counted from the first cut, since a short side's own tile size and offset may be anything.
  const Index lead = a.mt() > 1 ? tile - a.row_start(1) : 0;
  const Index side = lead + a.rows();
  Layout layout{.tile = merged * tile, .grid = Internals::storage(a).grid};
  if (merged == 1) layout.owner = [&a](Index i, Index j) { return a.owner(i, j); };
  const Matrix<Single<T>> low =
      Internals::matrix<Single<T>>(std::make_shared<Storage>(Internals::storage(a).engine, side,
                                                             side, sizeof(Single<T>), layout))
          .view(lead, lead, a.rows(), a.rows());

  claim_memory(uplo, low);
  for_each_tile(uplo, a, [&](const Matrix<T>& block, Part part, Index row, Index col) {
    tasks.order(rows_of(low).tile_of(uplo == Uplo::Upper ? row : col));
    tasks.submit(Convert<T, Single<T>>{part, {a.transposed(), a.conjugated()}, alpha}, block,
                 low.view(row, col, block.rows(), block.cols()));
    tasks.flush(block);
    tasks.end_step();
  });
  return low;
}

// NaN if there is one.
double largest_of(const std::vector<double>& sizes) {
  return std::ranges::max(sizes, [](double x, double y) { return x < y || std::isnan(y); });
}

// Solves through single precision, or says why not; A is left alone, and then so is X.
// `factor(sequence, low)` and `solve(sequence, low, vectors)` submit their tasks.
template <DoublePrecision T>
Refinement try_single(Uplo uplo, Matrix<T> a, const Matrix<T>& b, const Matrix<T>& x, auto factor,
                      auto solve) {
  require_size("B", b, a.rows(), b.cols());
  require_size("X", x, b.rows(), b.cols());
  require_separate(uplo, a, x, "A and X");
  Sequence sequence(a);
  Tasks::admit(sequence, "mixed solve", {{a, uplo}, b, x});
  if (a.rows() == 0) return {};

  Engine& engine = *Internals::engine(sequence);
  const double bytes = bytes_of(uplo, a);
  const bool copied = !aligned(rows_of(a), cols_of(a)) ||
                      refine_policy::copy_would_stay(Internals::storage(a), bytes);
  if (refine_policy::declines(Internals::storage(a), b, (copied ? 2.5 : 1.5) * bytes)) {
    return {.fallback = Fallback::Declined};
  }
  if (copied) {
    Tasks tasks(sequence, "copy", {});
    const Axis side = square_side(tasks, a);
    a = copy_like(tasks, uplo, a, side, side, a);
  }

  const bool general = uplo == Uplo::General;
  const std::vector<double> rows =
      general ? sizes_from<double>(a, [&](const auto& sums) { row_norms(Norm::One, a, sums); })
              : sizes_from<T>(a, [&](const auto& d) { get_diagonal(a, d); });
  // The largest element of a definite matrix is on its diagonal. Its norm can wait.
  const double size = largest_of(rows);
  const auto in_range = [](double x) { return x == 0 || std::isnormal(x); };
  if (!in_range(size) || !std::isfinite(lange(Norm::Max, b)))
    return sequence.wait(), Refinement{.fallback = Fallback::NotFinite};
  const int exponent = size == 0 ? 0 : std::ilogb(size) / 2 * 2;
  for (Rounding rounding = Rounding::Half;; rounding = Rounding::TensorFloat) {
    const Matrix<Single<T>> low = [&] {
      Tasks tasks(sequence, "demote", {});
      return demote(tasks, uplo, std::ldexp(1.0, -exponent), a);
    }();
    const Equilibration<Single<T>> scaling(sequence, uplo, low, rows);
    Sequence rough = Internals::with_rounding(sequence, rounding);
    factor(rough, low);
    const double norm = general ? size : lanhe(Norm::Inf, uplo, a);
    if (!in_range(norm)) return sequence.wait(), Refinement{.fallback = Fallback::NotFinite};
    Refinement result{.fallback =
                          sequence.wait() == 0 ? Fallback::None : Fallback::FactorizationFailed};
    if (result.fallback == Fallback::None && b.cols() > 0) {
      const auto solve_low = [&](Sequence& s, const Matrix<Single<T>>& v) {
        scaling.around(s, v, [&] { solve(s, low, v); });
      };
      result = refine<T>({uplo, a, norm, exponent, low, solve_low}, b, x);
    }
    // TF32 has no more digits than half precision. It has the range for any growth of U.
    const bool retries = result.fallback != Fallback::None && general &&
                         rounding == Rounding::Half && engine.machine().gpus > 0 &&
                         !std::isfinite(lange(Norm::Max, low));
    if (!retries) return result;
  }
}

// Completes `result`. `factor()` returns its info, and `solve()` works on X in place.
template <DoublePrecision T>
Refinement fall_back_if_needed(Refinement result, const Matrix<T>& b, const Matrix<T>& x,
                               auto factor, auto solve) {
  const bool needed = result.fallback != Fallback::None;
  if (Internals::storage(x).engine->communicator().rank() == 0) {
    remark("mixed precision: {} steps of refinement{}", result.iterations,
           needed ? fmt::format(", then double precision (ITER = {})",
                                static_cast<int>(result.fallback))
                  : "");
  }
  if (needed) result.info = factor();
  if (needed && result.info == 0) {
    lacpy(Uplo::General, b, x);
    solve();
  }
  return result;
}

}  // namespace
}  // namespace detail

template <DoublePrecision T>
Refinement mixed_posv(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b, const Matrix<T>& x) {
  using namespace detail;
  using Low = const Matrix<Single<T>>&;
  const Caller caller(__func__);
  require_triangle("A", uplo, a);
  // The upper factor's products run down the columns of both operands, as the tensor cores do.
  const Refinement result = try_single(
      Uplo::Upper, uplo == Uplo::Upper ? a : adjoint(a), b, x,
      [](Sequence& s, Low low) {
        if constexpr (!Complex<T>) {
          if (refine_policy::lone_gpu(Internals::engine(s)->machine()))
            return factor_by_halves(s, low);
        }
        async::potrf(s, Uplo::Upper, low);
        invert_diagonal(s, low);
      },
      solve_inverted<Single<T>>);
  return fall_back_if_needed(
      result, b, x, [&] { return potrf(uplo, a); }, [&] { potrs(uplo, a, x); });
}

template <DoublePrecision T>
Refinement mixed_gesv(const Matrix<T>& a, Pivots& pivots, const Matrix<T>& b, const Matrix<T>& x) {
  using namespace detail;
  using Low = const Matrix<Single<T>>&;
  const Caller caller(__func__);
  require_square("A", a);
  Pivots own;
  const Refinement result = try_single(
      Uplo::General, a, b, x, [&](Sequence& s, Low low) { async::getrf(s, low, own); },
      [&](Sequence& s, Low low, Low v) {
        if (v.mt() == low.mt()) return async::getrs(s, Trans::No, low, own, v);
        async::laswp(s, Side::Left, Direction::Forward, v, own);
        solve_in_long_tasks(s, Uplo::Lower, Diag::Unit, false, low, v);
        solve_in_long_tasks(s, Uplo::Upper, Diag::NonUnit, false, low, v);
      });
  pivots = own;
  return fall_back_if_needed(
      result, b, x, [&] { return getrf(a, pivots); }, [&] { getrs(Trans::No, a, pivots, x); });
}

ANOLE_INSTANTIATE_DOUBLE(mixed_posv);
ANOLE_INSTANTIATE_DOUBLE(mixed_gesv);

}  // namespace anole
