// <chameleon/blas.h>
#include "api/chameleon/precision.hpp"

namespace {

void run_gemm(Sequence& s, Op opa, Op opb, T alpha, Mat a, Mat b, T beta, Mat c) {
  async::gemm(s, alpha, apply(opa, a), apply(opb, b), beta, c);
}

void run_syrk(Sequence& s, Uplo uplo, Op op, T alpha, Mat a, T beta, Mat c) {
  async::syrk(s, uplo, alpha, apply(op, a), beta, c);
}

[[maybe_unused]] void run_herk(Sequence& s, Uplo uplo, Op op, R alpha, Mat a, R beta, Mat c) {
  async::herk(s, uplo, alpha, apply(op, a), beta, c);
}

void run_syr2k(Sequence& s, Uplo uplo, Op op, T alpha, Mat a, Mat b, T beta, Mat c) {
  async::syr2k(s, uplo, alpha, apply(op, a), apply(op, b), beta, c);
}

[[maybe_unused]] void run_her2k(Sequence& s, Uplo uplo, Op op, T alpha, Mat a, Mat b, R beta,
                                Mat c) {
  async::her2k(s, uplo, alpha, apply(op, a), apply(op, b), beta, c);
}

void run_trmm(Sequence& s, Side side, Uplo uplo, Op op, Diag diag, T alpha, Mat a, Mat b) {
  async::trmm(s, side, op == Op::NoTrans ? uplo : flip(uplo), diag, alpha, apply(op, a), b);
}

void run_trsm(Sequence& s, Side side, Uplo uplo, Op op, Diag diag, T alpha, Mat a, Mat b) {
  async::trsm(s, side, op == Op::NoTrans ? uplo : flip(uplo), diag, alpha, apply(op, a), b);
}

using SyTrans = Only<T, ChamTrans>;
using HeTrans = Only<T, ChamConjTrans>;

}  // namespace

int NAME(gemm)(cham_trans_t transA, cham_trans_t transB, int M, int N, int K, T alpha, T* A,
               int lda, T* B, int ldb, T beta, T* C, int ldc) {
  return Level::lapack(__func__, FLOPS(gemm)(M, N, K), run_gemm, transA, transB, M, N, K, alpha,
                       input(A, lda, M, K, transA), input(B, ldb, K, N, transB), beta,
                       output(C, ldc, M, N).scaled_by(beta));
}
int NAME(gemm_Tile)(cham_trans_t transA, cham_trans_t transB, T alpha, Desc A, Desc B, T beta,
                    Desc C) {
  return Level::tile(__func__, run_gemm, transA, transB, alpha, A, B, beta, C);
}
int NAME(gemm_Tile_Async)(cham_trans_t transA, cham_trans_t transB, T alpha, Desc A, Desc B, T beta,
                          Desc C, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, run_gemm, transA, transB, alpha,
                      A, B, beta, C);
}
void* NAME(gemm_WS_Alloc)(cham_trans_t /*transA*/, cham_trans_t /*transB*/,
                          const CHAM_desc_t* /*A*/, const CHAM_desc_t* /*B*/,
                          const CHAM_desc_t* /*C*/) {
  return no_workspace();
}
void NAME(gemm_WS_Free)(void* /*ws*/) {}

int NAME(symm)(cham_side_t side, cham_uplo_t uplo, int M, int N, T alpha, T* A, int lda, T* B,
               int ldb, T beta, T* C, int ldc) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(symm)(side, M, N), async::symm<T>, side, Triangle{uplo}, M,
                       N, alpha, input(A, lda, order, order, uplo), input(B, ldb, M, N), beta,
                       output(C, ldc, M, N));
}
int NAME(symm_Tile)(cham_side_t side, cham_uplo_t uplo, T alpha, Desc A, Desc B, T beta, Desc C) {
  return Level::tile(__func__, async::symm<T>, side, Triangle{uplo}, alpha, A, B, beta, C);
}
int NAME(symm_Tile_Async)(cham_side_t side, cham_uplo_t uplo, T alpha, Desc A, Desc B, T beta,
                          Desc C, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, async::symm<T>, side,
                      Triangle{uplo}, alpha, A, B, beta, C);
}
void* NAME(symm_WS_Alloc)(cham_side_t /*side*/, cham_uplo_t /*uplo*/, const CHAM_desc_t* /*A*/,
                          const CHAM_desc_t* /*B*/, const CHAM_desc_t* /*C*/) {
  return no_workspace();
}
void NAME(symm_WS_Free)(void* /*ws*/) {}

int NAME(syrk)(cham_uplo_t uplo, cham_trans_t trans, int N, int K, T alpha, T* A, int lda, T beta,
               T* C, int ldc) {
  return Level::lapack(__func__, FLOPS(syrk)(K, N), run_syrk, Triangle{uplo}, SyTrans{trans}, N, K,
                       alpha, input(A, lda, N, K, trans), beta, output(C, ldc, N, N, uplo));
}
int NAME(syrk_Tile)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, T beta, Desc C) {
  return Level::tile(__func__, run_syrk, Triangle{uplo}, SyTrans{trans}, alpha, A, beta, C);
}
int NAME(syrk_Tile_Async)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, T beta, Desc C,
                          Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_syrk, Triangle{uplo}, SyTrans{trans}, alpha,
                      A, beta, C);
}

int NAME(syr2k)(cham_uplo_t uplo, cham_trans_t trans, int N, int K, T alpha, T* A, int lda, T* B,
                int ldb, T beta, T* C, int ldc) {
  return Level::lapack(__func__, FLOPS(syr2k)(K, N), run_syr2k, Triangle{uplo}, SyTrans{trans}, N,
                       K, alpha, input(A, lda, N, K, trans), input(B, ldb, N, K, trans), beta,
                       output(C, ldc, N, N, uplo));
}
int NAME(syr2k_Tile)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, Desc B, T beta,
                     Desc C) {
  return Level::tile(__func__, run_syr2k, Triangle{uplo}, SyTrans{trans}, alpha, A, B, beta, C);
}
int NAME(syr2k_Tile_Async)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, Desc B, T beta,
                           Desc C, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_syr2k, Triangle{uplo}, SyTrans{trans}, alpha,
                      A, B, beta, C);
}

#if IS_COMPLEX
int NAME(hemm)(cham_side_t side, cham_uplo_t uplo, int M, int N, T alpha, T* A, int lda, T* B,
               int ldb, T beta, T* C, int ldc) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(hemm)(side, M, N), async::hemm<T>, side, Triangle{uplo}, M,
                       N, alpha, input(A, lda, order, order, uplo), input(B, ldb, M, N), beta,
                       output(C, ldc, M, N));
}
int NAME(hemm_Tile)(cham_side_t side, cham_uplo_t uplo, T alpha, Desc A, Desc B, T beta, Desc C) {
  return Level::tile(__func__, async::hemm<T>, side, Triangle{uplo}, alpha, A, B, beta, C);
}
int NAME(hemm_Tile_Async)(cham_side_t side, cham_uplo_t uplo, T alpha, Desc A, Desc B, T beta,
                          Desc C, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, async::hemm<T>, side,
                      Triangle{uplo}, alpha, A, B, beta, C);
}
void* NAME(hemm_WS_Alloc)(cham_side_t /*side*/, cham_uplo_t /*uplo*/, const CHAM_desc_t* /*A*/,
                          const CHAM_desc_t* /*B*/, const CHAM_desc_t* /*C*/) {
  return no_workspace();
}
void NAME(hemm_WS_Free)(void* /*ws*/) {}

int NAME(herk)(cham_uplo_t uplo, cham_trans_t trans, int N, int K, R alpha, T* A, int lda, R beta,
               T* C, int ldc) {
  return Level::lapack(__func__, FLOPS(herk)(K, N), run_herk, Triangle{uplo}, HeTrans{trans}, N, K,
                       alpha, input(A, lda, N, K, trans), beta, output(C, ldc, N, N, uplo));
}
int NAME(herk_Tile)(cham_uplo_t uplo, cham_trans_t trans, R alpha, Desc A, R beta, Desc C) {
  return Level::tile(__func__, run_herk, Triangle{uplo}, HeTrans{trans}, alpha, A, beta, C);
}
int NAME(herk_Tile_Async)(cham_uplo_t uplo, cham_trans_t trans, R alpha, Desc A, R beta, Desc C,
                          Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_herk, Triangle{uplo}, HeTrans{trans}, alpha,
                      A, beta, C);
}

int NAME(her2k)(cham_uplo_t uplo, cham_trans_t trans, int N, int K, T alpha, T* A, int lda, T* B,
                int ldb, R beta, T* C, int ldc) {
  return Level::lapack(__func__, FLOPS(her2k)(K, N), run_her2k, Triangle{uplo}, HeTrans{trans}, N,
                       K, alpha, input(A, lda, N, K, trans), input(B, ldb, N, K, trans), beta,
                       output(C, ldc, N, N, uplo));
}
int NAME(her2k_Tile)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, Desc B, R beta,
                     Desc C) {
  return Level::tile(__func__, run_her2k, Triangle{uplo}, HeTrans{trans}, alpha, A, B, beta, C);
}
int NAME(her2k_Tile_Async)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, Desc B, R beta,
                           Desc C, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_her2k, Triangle{uplo}, HeTrans{trans}, alpha,
                      A, B, beta, C);
}
#endif

int NAME(trmm)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
               int N, T alpha, T* A, int lda, T* B, int ldb) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(trmm)(side, M, N), run_trmm, side, Triangle{uplo}, trans,
                       diag, M, N, alpha, input(A, lda, order, order, uplo), output(B, ldb, M, N));
}
int NAME(trmm_Tile)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                    T alpha, Desc A, Desc B) {
  return Level::tile(__func__, run_trmm, side, Triangle{uplo}, trans, diag, alpha, A, B);
}
int NAME(trmm_Tile_Async)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                          T alpha, Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_trmm, side, Triangle{uplo}, trans, diag,
                      alpha, A, B);
}

int NAME(trsm)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag, int M,
               int N, T alpha, T* A, int lda, T* B, int ldb) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(trsm)(side, M, N), run_trsm, side, Triangle{uplo}, trans,
                       diag, M, N, alpha, input(A, lda, order, order, uplo), output(B, ldb, M, N));
}
int NAME(trsm_Tile)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                    T alpha, Desc A, Desc B) {
  return Level::tile(__func__, run_trsm, side, Triangle{uplo}, trans, diag, alpha, A, B);
}
int NAME(trsm_Tile_Async)(cham_side_t side, cham_uplo_t uplo, cham_trans_t trans, cham_diag_t diag,
                          T alpha, Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_trsm, side, Triangle{uplo}, trans, diag,
                      alpha, A, B);
}
