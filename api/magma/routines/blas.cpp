// <magma_v2.h>: the BLAS.
#include "api/magma/precision.hpp"

Int NAME(gemv)(magma_trans_t trans, Int m, Int n, Element alpha, const Element* dA, Int ldda,
               const Element* dx, Int incx, Element beta, Element* dy, Int incy,
               magma_queue_t queue) {
  const bool plain = trans == MagmaNoTrans;
  return enqueue(__func__, queue, gpu::gemv<T>, trans, m, n, scalar(alpha), matrix(dA, ldda, m, n),
                 vector(dx, incx, plain ? n : m), scalar(beta), vector(dy, incy, plain ? m : n));
}

#define HEMV_PARAMETERS                                                                    \
  magma_uplo_t uplo, Int n, Element alpha, const Element *dA, Int ldda, const Element *dx, \
      Int incx, Element beta, Element *dy, Int incy
#define HEMV_ARGUMENTS                                                           \
  __func__, queue, gpu::hemv<T>, uplo, n, scalar(alpha), matrix(dA, ldda, n, n), \
      vector(dx, incx, n), scalar(beta), vector(dy, incy, n)
Int HE(NAME, mv)(HEMV_PARAMETERS, magma_queue_t queue) { return enqueue(HEMV_ARGUMENTS); }
Int HE(KERNEL, mv)(HEMV_PARAMETERS, magma_queue_t queue) { return enqueue(HEMV_ARGUMENTS); }
Int HE(KERNEL, mv_work)(HEMV_PARAMETERS, Element* dwork, Int lwork, magma_queue_t queue) {
  return enqueue(HEMV_ARGUMENTS, hemv_work(dwork, lwork, ldda, n));
}

Int NAME(gemm)(magma_trans_t transA, magma_trans_t transB, Int m, Int n, Int k, Element alpha,
               const Element* dA, Int ldda, const Element* dB, Int lddb, Element beta, Element* dC,
               Int lddc, magma_queue_t queue) {
  return enqueue(__func__, queue, gpu::gemm<T>, transA, transB, m, n, k, scalar(alpha),
                 matrix(dA, ldda, m, k, transA), matrix(dB, lddb, k, n, transB), scalar(beta),
                 matrix(dC, lddc, m, n));
}

Int HE(NAME, mm)(magma_side_t side, magma_uplo_t uplo, Int m, Int n, Element alpha,
                 const Element* dA, Int ldda, const Element* dB, Int lddb, Element beta,
                 Element* dC, Int lddc, magma_queue_t queue) {
  const Int order = side == MagmaLeft ? m : n;
  return enqueue(__func__, queue, gpu::hemm<T>, side, uplo, m, n, scalar(alpha),
                 matrix(dA, ldda, order, order), matrix(dB, lddb, m, n), scalar(beta),
                 matrix(dC, lddc, m, n));
}

Int HE(NAME, rk)(magma_uplo_t uplo, magma_trans_t trans, Int n, Int k, R alpha, const Element* dA,
                 Int ldda, R beta, Element* dC, Int lddc, magma_queue_t queue) {
  return enqueue(__func__, queue, gpu::herk<T>, uplo, adjoint_only(trans), n, k, alpha,
                 matrix(dA, ldda, n, k, trans), beta, matrix(dC, lddc, n, n));
}

Int HE(NAME, r2k)(magma_uplo_t uplo, magma_trans_t trans, Int n, Int k, Element alpha,
                  const Element* dA, Int ldda, const Element* dB, Int lddb, R beta, Element* dC,
                  Int lddc, magma_queue_t queue) {
  return enqueue(__func__, queue, gpu::her2k<T>, uplo, adjoint_only(trans), n, k, scalar(alpha),
                 matrix(dA, ldda, n, k, trans), matrix(dB, lddb, n, k, trans), beta,
                 matrix(dC, lddc, n, n));
}

#define TRIANGULAR(routine)                                                                        \
  Int NAME(routine)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag,  \
                    Int m, Int n, Element alpha, const Element* dA, Int ldda, Element* dB,         \
                    Int lddb, magma_queue_t queue) {                                               \
    const Int order = side == MagmaLeft ? m : n;                                                   \
    return enqueue(__func__, queue, gpu::routine<T>, side, uplo, trans, diag, m, n, scalar(alpha), \
                   matrix(dA, ldda, order, order), matrix(dB, lddb, m, n));                        \
  }
TRIANGULAR(trmm)
TRIANGULAR(trsm)
