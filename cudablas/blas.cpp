#include "cudablas/blas.hpp"

#include <algorithm>
#include <array>

#include "coreblas/pieces.hpp"
#include "coreblas/scalar.hpp"
#include "cudablas/check.hpp"
#include "cudablas/cholesky.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/features.hpp"
#include "cudablas/reduced.hpp"
#include "cudablas/substitution.hpp"
#include "cudablas/trsv.hpp"
#include "cudablas/unblocked.hpp"

namespace anole::cudablas {
namespace {

// Each argument in the form that cuBLAS and cuSOLVER take.
int convert(Index size) { return static_cast<int>(size); }
auto convert(Op op) {
  return op == Op::NoTrans ? CUBLAS_OP_N : op == Op::Trans ? CUBLAS_OP_T : CUBLAS_OP_C;
}
auto convert(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}
auto convert(Side side) { return side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }
auto convert(Diag diag) { return diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT; }
int* convert(int* output) { return output; }

template <Scalar T>
using Vendor = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

template <Scalar T>
Vendor<T>* convert(const T* data) {
  return reinterpret_cast<Vendor<T>*>(const_cast<T*>(data));
}

// A scalar goes by address, and cuBLAS's complex types are more strictly aligned than ours.
template <Scalar T>
struct Factor {
  alignas(Vendor<T>) T value;
  operator const Vendor<T>*() const { return convert(&value); }
};
template <Scalar T>
Factor<T> convert(T scalar) {
  return {scalar == T{0} ? T{0} : scalar};  // with a negative zero for beta, cgemm reads C
}

void call(auto routine, auto* handle, auto... arguments) {
  check(routine(handle, convert(arguments)...));
}

template <Scalar T>
Tile<T> scratch_like(Queue& queue, Tile<T> a) {
  return {static_cast<T*>(queue.scratch(a.rows * a.cols * sizeof(T))), a.rows, a.cols, a.rows};
}

constexpr Index strip_width = 1024;

// Calls `visit(row, col, rows, cols)` on strips of columns that cover a triangle.
void for_each_strip(Uplo uplo, Index order, Index width, auto visit) {
  for (Index col = 0; col < order; col += width) {
    const Index cols = std::min(width, order - col);
    const bool lower = uplo == Uplo::Lower;
    visit(lower ? col : 0, col, lower ? order - col : col + cols, cols);
  }
}

}  // namespace

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c, GemmMode gemm_mode) {
  const Index k = opa == Op::NoTrans ? a.cols : a.rows;
  if constexpr (std::same_as<T, Single<T>>) {
    if (gemm_mode == GemmMode::Half && std::imag(alpha) == 0 && std::imag(beta) == 0) {
      const ReducedTerm term{reduced(a, half_scale), reduced(b, half_scale)};
      return half_gemm(queue, opa, opb, std::real(alpha) / (half_scale * half_scale), {&term, 1},
                       std::real(beta), c);
    }
  }
  const auto restore = [](cublasContext* blas) { cublasSetMathMode(blas, CUBLAS_DEFAULT_MATH); };
  std::unique_ptr<cublasContext, decltype(restore)> altered;
  if (gemm_mode == GemmMode::TensorFloat) {
    altered.reset(queue.blas());
    check(cublasSetMathMode(queue.blas(), CUBLAS_TF32_TENSOR_OP_MATH));
  }
  call(gemm_mode == GemmMode::ThreeM
           ? pick<T>(cublasSgemm, cublasDgemm, cublasCgemm3m, cublasZgemm3m)
           : pick<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm),
       queue.blas(), opa, opb, c.rows, c.cols, k, alpha, a.data, a.ld, b.data, b.ld, beta, c.data,
       c.ld);
}

template <Scalar T>
void gemv(Queue& queue, Op op, T alpha, Tile<const T> a, Tile<const T> x, T beta, Tile<T> y) {
  const auto lowest = [](auto v) { return v.ld < 0 ? &v(0, v.cols - 1) : v.data; };
  call(pick<T>(cublasSgemv, cublasDgemv, cublasCgemv, cublasZgemv), queue.blas(), op, a.rows,
       a.cols, alpha, a.data, a.ld, lowest(x), x.ld, beta, lowest(y), y.ld);
}

namespace {

// herk by gemm, which has the tensor cores' speed. Strips of the product that cover the triangle
// go to staging memory, since they reach across the diagonal.
template <Scalar T>
void herk_by_strips(Queue& queue, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta, Tile<T> c,
                    GemmMode gemm_mode) {
  const bool plain = op == Op::NoTrans;
  const Tile<T> product{static_cast<T*>(queue.staging(c.rows * c.cols * sizeof(T))), c.rows, c.cols,
                        c.rows};
  // Each strip would convert its rows anew.
  const Index width = gemm_mode == GemmMode::Half ? c.rows : strip_width;
  for_each_strip(uplo, c.rows, width, [&](Index row, Index col, Index rows, Index cols) {
    gemm<T>(queue, plain ? Op::NoTrans : adjoint_op<T>, plain ? adjoint_op<T> : Op::NoTrans, 1,
            lines(plain, a, row, rows), lines(plain, a, col, cols), 0,
            product.view(row, col, rows, cols), gemm_mode);
  });
  geadd<T>(queue, {uplo}, {}, alpha, product.as_const(), beta, c);
  if (Complex<T>) lascal<T>(queue, {uplo}, true, 1, c);
}

}  // namespace

template <Scalar T>
void rank_k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta,
            Tile<T> c, GemmMode gemm_mode) {
  if constexpr (std::same_as<T, Single<T>>) {
    if (gemm_mode >= GemmMode::TensorFloat && hermitian)
      return herk_by_strips(queue, uplo, op, alpha, a, beta, c, gemm_mode);
  }
  const Index k = op == Op::NoTrans ? a.cols : a.rows;
  if (hermitian) {
    call(pick<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk), queue.blas(), uplo, op,
         c.rows, k, std::real(alpha), a.data, a.ld, std::real(beta), c.data, c.ld);
  } else {
    call(pick<T>(cublasSsyrk, cublasDsyrk, cublasCsyrk, cublasZsyrk), queue.blas(), uplo, op,
         c.rows, k, alpha, a.data, a.ld, beta, c.data, c.ld);
  }
}

template <Scalar T>
void symm(Queue& queue, bool hermitian, Side side, Uplo uplo, T alpha, Tile<const T> a,
          Tile<const T> b, T beta, Tile<T> c) {
  if (hermitian && side == Side::Left && c.cols == 1) {
    return call(pick<T>(cublasSsymv, cublasDsymv, cublasChemv, cublasZhemv), queue.blas(), uplo,
                c.rows, alpha, a.data, a.ld, b.data, Index{1}, beta, c.data, Index{1});
  }
  call(hermitian ? pick<T>(cublasSsymm, cublasDsymm, cublasChemm, cublasZhemm)
                 : pick<T>(cublasSsymm, cublasDsymm, cublasCsymm, cublasZsymm),
       queue.blas(), side, uplo, c.rows, c.cols, alpha, a.data, a.ld, b.data, b.ld, beta, c.data,
       c.ld);
}

template <Scalar T>
void rank_2k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a,
             Tile<const T> b, T beta, Tile<T> c) {
  const Index k = op == Op::NoTrans ? a.cols : a.rows;
  if (hermitian) {
    call(pick<T>(cublasSsyr2k, cublasDsyr2k, cublasCher2k, cublasZher2k), queue.blas(), uplo, op,
         c.rows, k, alpha, a.data, a.ld, b.data, b.ld, std::real(beta), c.data, c.ld);
  } else {
    call(pick<T>(cublasSsyr2k, cublasDsyr2k, cublasCsyr2k, cublasZsyr2k), queue.blas(), uplo, op,
         c.rows, k, alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
  }
}

template <Scalar T>
void trmm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
          Tile<T> b) {
  // In place, the blocks of the product would have to wait for each other.
  const Tile<T> copy = scratch_like(queue, b);
  geadd<T>(queue, {}, {}, 1, b.as_const(), 0, copy);
  call(pick<T>(cublasStrmm, cublasDtrmm, cublasCtrmm, cublasZtrmm), queue.blas(), side, uplo, op,
       diag, b.rows, b.cols, alpha, a.data, a.ld, copy.data, copy.ld, b.data, b.ld);
}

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

ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(gemv);
ANOLE_INSTANTIATE(rank_k);
ANOLE_INSTANTIATE(symm);
ANOLE_INSTANTIATE(rank_2k);
ANOLE_INSTANTIATE(trmm);
ANOLE_INSTANTIATE(trsm);
ANOLE_INSTANTIATE(safe_trsm);
ANOLE_INSTANTIATE(potrf);
ANOLE_INSTANTIATE(trtri);
ANOLE_INSTANTIATE(lauum);

}  // namespace anole::cudablas
