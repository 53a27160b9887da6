// <chameleon/cholesky.h>
#include "api/chameleon/precision.hpp"

namespace {

void blocking_posv(Sequence& s, Uplo uplo, Mat a, Mat b) {
  record(s, [&] { return posv(uplo, a, b); });
}

void blocking_trtri(Sequence& s, Uplo uplo, Diag diag, Mat a) {
  record(s, [&] { return trtri(uplo, diag, a); });
}

void blocking_potri(Sequence& s, Uplo uplo, Mat a) {
  record(s, [&] { return potri(uplo, a); });
}

void run_pocon(Sequence& /*s*/, Uplo uplo, Mat a, R anorm, R& rcond) {
  rcond = pocon(uplo, a, anorm);
}

void run_logdet(Sequence& /*s*/, Mat a, double& value) { value = logdet(a); }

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

int NAME(trtri)(cham_uplo_t uplo, cham_diag_t diag, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(trtri)(N), blocking_trtri, Triangle{uplo}, diag, N,
                       output(A, lda, N, N, uplo));
}
int NAME(trtri_Tile)(cham_uplo_t uplo, cham_diag_t diag, Desc A) {
  return Level::tile(__func__, blocking_trtri, Triangle{uplo}, diag, A);
}
int NAME(trtri_Tile_Async)(cham_uplo_t uplo, cham_diag_t diag, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::trtri<T>, Triangle{uplo}, diag, A);
}

int NAME(lauum)(cham_uplo_t uplo, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(potri)(N) - FLOPS(trtri)(N), async::lauum<T>, Triangle{uplo},
                       N, output(A, lda, N, N, uplo));
}
int NAME(lauum_Tile)(cham_uplo_t uplo, Desc A) {
  return Level::tile(__func__, async::lauum<T>, Triangle{uplo}, A);
}
int NAME(lauum_Tile_Async)(cham_uplo_t uplo, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::lauum<T>, Triangle{uplo}, A);
}

int NAME(potri)(cham_uplo_t uplo, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(potri)(N), blocking_potri, Triangle{uplo}, N,
                       output(A, lda, N, N, uplo));
}
int NAME(potri_Tile)(cham_uplo_t uplo, Desc A) {
  return Level::tile(__func__, blocking_potri, Triangle{uplo}, A);
}
int NAME(potri_Tile_Async)(cham_uplo_t uplo, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::potri<T>, Triangle{uplo}, A);
}

int NAME(poinv)(cham_uplo_t uplo, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(potrf)(N) + FLOPS(potri)(N), async::poinv<T>, Triangle{uplo},
                       N, output(A, lda, N, N, uplo));
}
int NAME(poinv_Tile)(cham_uplo_t uplo, Desc A) {
  return Level::tile(__func__, async::poinv<T>, Triangle{uplo}, A);
}
int NAME(poinv_Tile_Async)(cham_uplo_t uplo, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::poinv<T>, Triangle{uplo}, A);
}

int NAME(pocon)(cham_uplo_t uplo, int N, T* A, int lda, R anorm, R* rcond) {
  return Level::lapack(__func__, 0, run_pocon, Triangle{uplo}, N, input(A, lda, N, N, uplo),
                       KnownNorm<R>{anorm}, rcond);
}
int NAME(pocon_Tile)(cham_uplo_t uplo, Desc A, R anorm, R* rcond) {
  return Level::tile(__func__, run_pocon, Triangle{uplo}, A, KnownNorm<R>{anorm}, rcond);
}
int NAME(pocon_Tile_Async)(cham_uplo_t uplo, Desc A, R anorm, R* rcond, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_pocon, Triangle{uplo}, A,
                      KnownNorm<R>{anorm}, rcond);
}

int NAME(logdet)(int N, T* A, int lda, double* value) {
  return Level::lapack(__func__, 0, run_logdet, N, input(A, lda, N, N), value);
}
int NAME(logdet_Tile)(Desc A, double* value) { return Level::tile(__func__, run_logdet, A, value); }
int NAME(logdet_Tile_Async)(Desc A, double* value, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_logdet, A, value);
}
