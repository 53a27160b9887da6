// The solves, the factorization and the inverses of cudablas/blas.hpp.
#include "coreblas/pieces.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/cholesky.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/features.hpp"
#include "cudablas/library.hpp"
#include "cudablas/substitution.hpp"
#include "cudablas/trsv.hpp"
#include "cudablas/unblocked.hpp"

namespace anole::cudablas {

using namespace library;

namespace {

template <Scalar T>
void solve_whole(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
                 Tile<T> b) {
  call(pick<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm), queue.blas(), side, uplo, op,
       diag, b.rows, b.cols, alpha, a.data, a.ld, b.data, b.ld);
}

}  // namespace

template <Scalar T>
void trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b,
          bool tensor_float) {
  if (b.rows == 0 || b.cols == 0) return;
  if ((side == Side::Left ? b.cols : b.rows) == 1)
    return trsv(queue, side, uplo, op, diag, alpha, a, b);
  const GemmMode gemm_mode =
      tensor_float && std::same_as<T, Single<T>> ? GemmMode::TensorFloat : GemmMode::None;
  const auto by_halves = [&](auto leaf) {
    solve_by_halves(
        side, uplo, op, alpha, a, b, substitution_order,
        [&](auto... arguments) { leaf(queue, side, uplo, op, diag, arguments...); },
        [&](auto... arguments) { gemm<T>(queue, arguments..., gemm_mode); });
  };
  // Beside 11-bit products, the errors of inverted leaves in single precision are of no account.
  if constexpr (std::same_as<T, float>) {
    constexpr Index leaf = substitution_order;
    const Index count = side == Side::Left ? b.cols : b.rows;
    if (tensor_float && features().fp64_mma && a.rows % leaf == 0 && count >= 2 * leaf) {
      auto* const inverses = static_cast<T*>(queue.staging((a.rows + count) * leaf * sizeof(T)));
      invert_leaves(queue, uplo, op, diag, a, inverses);
      return by_halves([&](Queue&, Side, Uplo, Op, Diag, T factor, Tile<const T> block, Tile<T> x) {
        const Tile<const T> inverse{inverses + (block.data - a.data) / (a.ld + 1) * leaf, leaf,
                                    leaf, leaf};
        const Tile<T> copy{inverses + a.rows * leaf, x.rows, x.cols, x.rows};
        geadd<T>(queue, {}, {}, 1, x.as_const(), 0, copy);
        gemm<T>(queue, Op::NoTrans, Op::NoTrans, factor,
                side == Side::Left ? inverse : copy.as_const(),
                side == Side::Left ? copy.as_const() : inverse, 0, x);
      });
    }
  }
  if constexpr (!Complex<T>) {
    if (features().fp64_mma) return by_halves(substitute<T>);
  }
  // Halves take more launches than cuBLAS's own blocking, but are a tenth faster once those hide.
  constexpr Index launch_bound = 4096;
  if (gemm_mode == GemmMode::None && a.rows <= launch_bound) {
    return solve_whole(queue, side, uplo, op, diag, alpha, a, b);
  }
  by_halves(solve_whole<T>);
}

template <Scalar T>
void safe_trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
               Tile<T> b, bool tensor_float) {
  const bool rows = side == Side::Right;
  const Index count = rows ? b.rows : b.cols;
  if (diag == Diag::Unit || count == 1)
    return trsm(queue, side, uplo, op, diag, alpha, a, b, tensor_float);
  constexpr Index most_bytes = Index{1} << 29;
  const Index width = std::clamp<Index>(most_bytes / Index{sizeof(T)} / a.rows, 1, count);
  auto* memory = static_cast<T*>(queue.scratch((width * a.rows + 1) * sizeof(T)));
  auto* flag = reinterpret_cast<int*>(memory + width * a.rows);
  flag_extreme_pivots(queue, a, flag);
  for (Index first = 0; first < count; first += width) {
    const Tile<T> strip = lines(rows, b, first, std::min(width, count - first));
    const Tile<T> divided{memory, strip.rows, strip.cols, strip.rows};
    trsm_if(queue, flag, side, uplo, op, alpha, a, strip.as_const(), divided);
    trsm(queue, side, uplo, op, diag, alpha, a, strip, tensor_float);
    copy_if(queue, flag, false, divided.as_const(), strip);
  }
}

namespace {

template <Scalar T>
void factor_lower(Queue& queue, Tile<T> a, Index offset, T* work, int length) {
  if constexpr (std::same_as<T, double>) {
    if (suits_cholesky(a)) return cholesky(queue, a, offset);
  }
  auto* info = reinterpret_cast<int*>(work + length);
  call(pick<T>(cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf),
       queue.solver(), Uplo::Lower, a.rows, a.data, a.ld, work, Index{length}, info);
  report_pivots<T>(queue, a.as_const(), info, offset);
}

}  // namespace

template <Scalar T>
void potrf(Queue& queue, Uplo uplo, Tile<T> a, Index offset) {
  int length = 0;
  call(pick<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
               cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize),
       queue.solver(), Uplo::Lower, a.rows, a.data, a.ld, &length);
  // cuSOLVER factors a lower triangle in one kernel, and an upper one in hundreds.
  const bool mirrored = uplo == Uplo::Upper;
  constexpr Index alignment = 16;
  const Index ld = mirrored ? (a.rows + alignment - 1) / alignment * alignment : 0;
  auto* scratch = static_cast<T*>(queue.scratch((ld * ld + length + 1) * sizeof(T)));
  const Tile<T> lower = mirrored ? Tile<T>{scratch, a.rows, a.rows, ld} : a;

  if (mirrored) geadd<T>(queue, {Uplo::Lower}, {true, true}, 1, a.as_const(), 0, lower);
  factor_lower(queue, lower, offset, scratch + ld * ld, length);
  if (mirrored) geadd<T>(queue, {Uplo::Upper}, {true, true}, 1, lower.as_const(), 0, a);
}

// These two do up to thrice the necessary work, but in BLAS 3 calls that never involve the host.

template <Scalar T>
void trtri(Queue& queue, Side side, Uplo uplo, Diag diag, Tile<T> a, T* work) {
  const Tile<T> inverse{work, a.rows, a.cols, a.rows};
  laset<T>(queue, {}, 0, 1, inverse);
  const bool rows = side == Side::Right;
  for_each_strip(
      rows ? flip(uplo) : uplo, a.rows, strip_width, [&](Index row, Index col, Index m, Index n) {
        safe_trsm<T>(queue, side, uplo, Op::NoTrans, diag, 1, a.view(row, row, m, m).as_const(),
                     rows ? inverse.view(col, row, n, m) : inverse.view(row, col, m, n));
      });
  const Part off_diagonal{uplo, uplo == Uplo::Lower ? -1 : 1};
  geadd<T>(queue, diag == Diag::Unit ? off_diagonal : Part{uplo}, {}, 1, inverse.as_const(), 0, a);
}

bool invert_by_products(Queue& queue, Tile<float> a) {
  constexpr Index leaf = substitution_order;
  if (!features().fp64_mma || a.rows % leaf != 0) return false;
  auto* const leaves =
      static_cast<float*>(queue.staging((leaf + a.rows / 4) * a.rows * sizeof(float)));
  invert_leaves(queue, Uplo::Upper, Op::NoTrans, Diag::NonUnit, a.as_const(), leaves);
  const auto invert = [&](const auto& self, Index first, Index order) -> void {
    const Tile<float> block = a.view(first, first, order, order);
    if (order == leaf)
      return geadd<float>(queue, {}, {}, 1, {leaves + first * leaf, leaf, leaf, leaf}, 0, block);
    const auto [top, bottom, coupling] = halves(Uplo::Upper, block, first_half(order, leaf));
    self(self, first, top.rows);
    self(self, first + top.rows, bottom.rows);
    const Tile<float> product{leaves + a.rows * leaf, top.rows, bottom.rows, top.rows};
    gemm<float>(queue, Op::NoTrans, Op::NoTrans, 1, coupling.as_const(), bottom.as_const(), 0,
                product);
    gemm<float>(queue, Op::NoTrans, Op::NoTrans, -1, top.as_const(), product.as_const(), 0,
                coupling);
  };
  invert(invert, 0, a.rows);
  return true;
}

template <Scalar T>
void lauum(Queue& queue, Uplo uplo, Tile<T> a) {
  const Tile<T> factor = scratch_like(queue, a);
  laset<T>(queue, {flip(uplo)}, 0, 0, factor);
  geadd<T>(queue, {uplo}, {}, 1, a.as_const(), 0, factor);
  rank_k<T>(queue, true, uplo, uplo == Uplo::Lower ? adjoint_op<T> : Op::NoTrans, 1,
            factor.as_const(), 0, a);
}

ANOLE_INSTANTIATE(trsm);
ANOLE_INSTANTIATE(safe_trsm);
ANOLE_INSTANTIATE(potrf);
ANOLE_INSTANTIATE(trtri);
ANOLE_INSTANTIATE(lauum);

}  // namespace anole::cudablas
