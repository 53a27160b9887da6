#include "cudablas/blas.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/check.hpp"
#include "cudablas/elementwise.hpp"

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
  return {scalar};
}

void call(auto routine, auto* handle, auto... arguments) {
  check(routine(handle, convert(arguments)...));
}

}  // namespace

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c) {
  const Index k = opa == Op::NoTrans ? a.cols : a.rows;
  call(pick<T>(cublasSgemm, cublasDgemm, cublasCgemm, cublasZgemm), queue.blas(), opa, opb, c.rows,
       c.cols, k, alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
}

template <Scalar T>
void rank_k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta,
            Tile<T> c) {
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
void trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a,
          Tile<T> b) {
  call(pick<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm), queue.blas(), side, uplo, op,
       diag, b.rows, b.cols, alpha, a.data, a.ld, b.data, b.ld);
}

template <Scalar T>
void potrf(Queue& queue, Uplo uplo, Tile<T> a, Index offset) {
  int length = 0;
  call(pick<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize,
               cusolverDnCpotrf_bufferSize, cusolverDnZpotrf_bufferSize),
       queue.solver(), uplo, a.rows, a.data, a.ld, &length);
  auto* work = static_cast<T*>(queue.scratch((length + 1) * sizeof(T)));
  auto* info = reinterpret_cast<int*>(work + length);
  call(pick<T>(cusolverDnSpotrf, cusolverDnDpotrf, cusolverDnCpotrf, cusolverDnZpotrf),
       queue.solver(), uplo, a.rows, a.data, a.ld, work, Index{length}, info);
  report_pivots<T>(queue, {a.data, a.rows, a.cols, a.ld}, info, offset);
}

ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(rank_k);
ANOLE_INSTANTIATE(trsm);
ANOLE_INSTANTIATE(potrf);

}  // namespace anole::cudablas
