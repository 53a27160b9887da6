// <chameleon/vectors.h>
#include "api/chameleon/precision.hpp"

namespace {

Array<T> contiguous(Array<T> vector) {
  vector.ld = std::max(vector.rows, 1);
  vector.has_ld = false;
  return vector;
}
Array<T> vector_x(T* x, int n) { return contiguous(input(x, 0, n, 1)); }
Array<T> vector_y(T* y, int n, T beta) { return contiguous(output(y, 0, n, 1).scaled_by(beta)); }

void run_gemv(Sequence& s, Op op, T alpha, Mat a, Mat x, T beta, Mat y) {
  async::gemv(s, alpha, apply(op, a), x, beta, y);
}

}  // namespace

int NAME(gemv)(cham_trans_t trans, int M, int N, T alpha, T* A, int lda, T* x, T beta, T* y) {
  const bool plain = trans == ChamNoTrans;
  return Level::lapack(__func__, FLOPS(gemv)(M, N), run_gemv, trans, M, N, alpha,
                       input(A, lda, M, N), vector_x(x, plain ? N : M), beta,
                       vector_y(y, plain ? M : N, beta));
}
int NAME(gemv_Tile)(cham_trans_t trans, T alpha, Desc A, Desc x, T beta, Desc y) {
  return Level::tile(__func__, run_gemv, trans, alpha, A, x, beta, y);
}
int NAME(gemv_Tile_Async)(cham_trans_t trans, T alpha, Desc A, Desc x, T beta, Desc y, Seq sequence,
                          Req request) {
  return Level::async(__func__, sequence, request, run_gemv, trans, alpha, A, x, beta, y);
}

#define MIRRORED(routine)                                                                         \
  int NAME(routine)(cham_uplo_t uplo, int N, T alpha, T* A, int lda, T* x, T beta, T* y) {        \
    return Level::lapack(__func__, FLOPS(symv)(N), async::routine<T>, Triangle{uplo}, N, alpha,   \
                         input(A, lda, N, N, uplo), vector_x(x, N), beta, vector_y(y, N, beta));  \
  }                                                                                               \
  int NAME(routine##_Tile)(cham_uplo_t uplo, T alpha, Desc A, Desc x, T beta, Desc y) {           \
    return Level::tile(__func__, async::routine<T>, Triangle{uplo}, alpha, A, x, beta, y);        \
  }                                                                                               \
  int NAME(routine##_Tile_Async)(cham_uplo_t uplo, T alpha, Desc A, Desc x, T beta, Desc y,       \
                                 Seq sequence, Req request) {                                     \
    return Level::async(__func__, sequence, request, async::routine<T>, Triangle{uplo}, alpha, A, \
                        x, beta, y);                                                              \
  }
MIRRORED(symv)
#if IS_COMPLEX
MIRRORED(hemv)
#endif
