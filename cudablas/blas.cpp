// The products of cudablas/blas.hpp.
#include "cudablas/blas.hpp"

#include "coreblas/pieces.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/library.hpp"
#include "cudablas/reduced.hpp"

namespace anole::cudablas {

using namespace library;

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

ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(gemv);
ANOLE_INSTANTIATE(rank_k);
ANOLE_INSTANTIATE(symm);
ANOLE_INSTANTIATE(rank_2k);
ANOLE_INSTANTIATE(trmm);

}  // namespace anole::cudablas
