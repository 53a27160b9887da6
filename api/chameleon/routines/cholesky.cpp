// <chameleon/cholesky.h>
#include "api/chameleon/precision.hpp"

namespace {

void blocking_posv(Sequence& s, Uplo uplo, Mat a, Mat b) {
  const Index call = engine().next_call();
  if (const Index info = posv(uplo, a, b)) detail::Internals::status(s)->record({call, info});
}

}  // namespace

int NAME(potrf)(cham_uplo_t uplo, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(potrf)(N), async::potrf<T>, Triangle{uplo}, N,
                       output(A, lda, N, N, uplo));
}
int NAME(potrf_Tile)(cham_uplo_t uplo, Desc A) {
  return Level::tile(__func__, async::potrf<T>, Triangle{uplo}, A);
}
int NAME(potrf_Tile_Async)(cham_uplo_t uplo, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::potrf<T>, Triangle{uplo}, A);
}

int NAME(potrs)(cham_uplo_t uplo, int N, int nrhs, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(potrs)(N, nrhs), async::potrs<T>, Triangle{uplo}, N, nrhs,
                       input(A, lda, N, N, uplo), output(B, ldb, N, nrhs));
}
int NAME(potrs_Tile)(cham_uplo_t uplo, Desc A, Desc B) {
  return Level::tile(__func__, async::potrs<T>, Triangle{uplo}, A, B);
}
int NAME(potrs_Tile_Async)(cham_uplo_t uplo, Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::potrs<T>, Triangle{uplo}, A, B);
}

int NAME(posv)(cham_uplo_t uplo, int N, int nrhs, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(potrf)(N) + FLOPS(potrs)(N, nrhs), blocking_posv,
                       Triangle{uplo}, N, nrhs, output(A, lda, N, N, uplo),
                       output(B, ldb, N, nrhs));
}
int NAME(posv_Tile)(cham_uplo_t uplo, Desc A, Desc B) {
  return Level::tile(__func__, blocking_posv, Triangle{uplo}, A, B);
}
int NAME(posv_Tile_Async)(cham_uplo_t uplo, Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::posv<T>, Triangle{uplo}, A, B);
}
