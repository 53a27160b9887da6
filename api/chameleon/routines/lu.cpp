// <chameleon/lu.h>
#include <climits>

#include "api/chameleon/pivots.hpp"
#include "api/chameleon/precision.hpp"

namespace {

void blocking_gesv(Sequence& s, Mat a, Pivots& pivots, Mat b) {
  record(s, [&] { return gesv(a, pivots, b); });
}

void blocking_gesv_nopiv(Sequence& s, Mat a, Mat b) {
  record(s, [&] { return gesv_nopiv(a, b); });
}

void blocking_getri(Sequence& s, Mat a, const Pivots& pivots) {
  record(s, [&] { return getri(a, pivots); });
}

void run_getrs(Sequence& s, Op op, Mat a, const Pivots& pivots, Mat b) {
  async::getrs(s, static_cast<Trans>(op), a, pivots, b);
}

void run_getrs_nopiv(Sequence& s, Op op, Mat a, Mat b) {
  async::getrs_nopiv(s, static_cast<Trans>(op), a, b);
}

void run_laswp(Sequence& s, Side side, Direction direction, Mat a, int k1, int k2,
               const Pivots& pivots) {
  require(k2 <= pivots.size(), "K2 is {}, but there are {} pivots", k2, pivots.size());
  async::laswp(s, side, direction, a, k2 < k1 ? Pivots() : pivots.only(k1 - 1, k2));
}

void run_gecon(Sequence& /*s*/, Norm norm, Mat a, R anorm, R& rcond) {
  rcond = gecon(norm, a, anorm);
}

Bound first(int k1) { return {"K1", k1, 1, INT_MAX}; }
Bound last(int k2, int most = INT_MAX) { return {"K2", k2, 0, most}; }

}  // namespace

int NAME(getrf)(int M, int N, T* A, int lda, int* ipiv) {
  return Level::lapack(__func__, FLOPS(getrf)(M, N), filling(async::getrf<T>), M, N,
                       output(A, lda, M, N), PivotRoom{ipiv, std::min(M, N)});
}
int NAME(getrf_Tile)(Desc A, CHAM_ipiv_t* ipiv) {
  return Level::tile(__func__, filling(async::getrf<T>), A, NewPivots{ipiv, A});
}
int NAME(getrf_Tile_Async)(Desc A, CHAM_ipiv_t* ipiv, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, filling(async::getrf<T>), A,
                      NewPivots{ipiv, A});
}
void* NAME(getrf_WS_Alloc)(const CHAM_desc_t* /*A*/) { return no_workspace(); }
void NAME(getrf_WS_Free)(void* /*ws*/) {}

int NAME(getrs)(cham_trans_t trans, int N, int nrhs, T* A, int lda, int* ipiv, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(getrs)(N, nrhs), run_getrs, trans, N, nrhs,
                       input(A, lda, N, N), PivotArray{ipiv, 0, N, N}, output(B, ldb, N, nrhs));
}
int NAME(getrs_Tile)(cham_trans_t trans, Desc A, CHAM_ipiv_t* ipiv, Desc B) {
  return Level::tile(__func__, run_getrs, trans, A, KnownPivots{ipiv}, B);
}
int NAME(getrs_Tile_Async)(cham_trans_t trans, Desc A, CHAM_ipiv_t* ipiv, Desc B, void* ws,
                           Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, run_getrs, trans, A,
                      KnownPivots{ipiv}, B);
}

int NAME(gesv)(int N, int nrhs, T* A, int lda, int* ipiv, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(getrf)(N, N) + FLOPS(getrs)(N, nrhs), filling(blocking_gesv),
                       N, nrhs, output(A, lda, N, N), PivotRoom{ipiv, N}, output(B, ldb, N, nrhs));
}
int NAME(gesv_Tile)(Desc A, CHAM_ipiv_t* ipiv, Desc B) {
  return Level::tile(__func__, filling(blocking_gesv), A, NewPivots{ipiv, A}, B);
}
int NAME(gesv_Tile_Async)(Desc A, CHAM_ipiv_t* ipiv, Desc B, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, filling(async::gesv<T>), A,
                      NewPivots{ipiv, A}, B);
}

int NAME(laswp)(cham_side_t side, cham_dir_t dir, int M, int N, T* A, int lda, int K1, int K2,
                int* ipiv) {
  const int lines = side == ChamLeft ? M : N;
  return Level::lapack(__func__, 0, run_laswp, side, Order{dir}, M, N, output(A, lda, M, N),
                       first(K1), last(K2, lines),
                       PivotArray{ipiv, std::max(K1, 1) - 1, K2, lines});
}
int NAME(laswp_Tile)(cham_side_t side, cham_dir_t dir, Desc A, int K1, int K2, CHAM_ipiv_t* ipiv) {
  return Level::tile(__func__, run_laswp, side, Order{dir}, A, first(K1), last(K2),
                     KnownPivots{ipiv});
}
int NAME(laswp_Tile_Async)(cham_side_t side, cham_dir_t dir, Desc A, int K1, int K2,
                           CHAM_ipiv_t* ipiv, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, run_laswp, side, Order{dir}, A,
                      first(K1), last(K2), KnownPivots{ipiv});
}
void* NAME(laswp_WS_Alloc)(cham_side_t /*side*/, const CHAM_desc_t* /*A*/) {
  return no_workspace();
}
void NAME(laswp_WS_Free)(void* /*ws*/) {}

int NAME(getri)(int N, T* A, int lda, int* ipiv) {
  return Level::lapack(__func__, FLOPS(getri)(N), blocking_getri, N, output(A, lda, N, N),
                       PivotArray{ipiv, 0, N, N});
}
int NAME(getri_Tile)(Desc A, CHAM_ipiv_t* ipiv) {
  return Level::tile(__func__, blocking_getri, A, KnownPivots{ipiv});
}
int NAME(getri_Tile_Async)(Desc A, CHAM_ipiv_t* ipiv, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::getri<T>, A, KnownPivots{ipiv});
}

int NAME(gecon)(cham_normtype_t norm, int N, T* A, int lda, R anorm, R* rcond) {
  return Level::lapack(__func__, 0, run_gecon, OneOrInf{norm}, N, input(A, lda, N, N),
                       KnownNorm<R>{anorm}, rcond);
}
int NAME(gecon_Tile)(cham_normtype_t norm, Desc A, R anorm, R* rcond) {
  return Level::tile(__func__, run_gecon, OneOrInf{norm}, A, KnownNorm<R>{anorm}, rcond);
}
int NAME(gecon_Tile_Async)(cham_normtype_t norm, Desc A, R anorm, R* rcond, Seq sequence,
                           Req request) {
  return Level::async(__func__, sequence, request, run_gecon, OneOrInf{norm}, A,
                      KnownNorm<R>{anorm}, rcond);
}

// Parentheses keep the header's macros away from two of these names.

int NAME(getrf_nopiv)(int M, int N, T* A, int lda) {
  return Level::lapack(__func__, FLOPS(getrf)(M, N), async::getrf_nopiv<T>, M, N,
                       output(A, lda, M, N));
}
int NAME(getrf_nopiv_Tile)(Desc A) { return Level::tile(__func__, async::getrf_nopiv<T>, A); }
int(NAME(getrf_nopiv_Tile_Async))(Desc A, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, async::getrf_nopiv<T>, A);
}
void* NAME(getrf_nopiv_WS_Alloc)(const CHAM_desc_t* /*A*/) { return no_workspace(); }
void NAME(getrf_nopiv_WS_Free)(void* /*ws*/) {}

int NAME(getrs_nopiv)(cham_trans_t trans, int N, int nrhs, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(getrs)(N, nrhs), run_getrs_nopiv, trans, N, nrhs,
                       input(A, lda, N, N), output(B, ldb, N, nrhs));
}
int NAME(getrs_nopiv_Tile)(Desc A, Desc B) {
  return Level::tile(__func__, run_getrs_nopiv, ChamNoTrans, A, B);
}
int NAME(getrs_nopiv_Tile_Async)(Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_getrs_nopiv, ChamNoTrans, A, B);
}

int NAME(gesv_nopiv)(int N, int nrhs, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(getrf)(N, N) + FLOPS(getrs)(N, nrhs), blocking_gesv_nopiv, N,
                       nrhs, output(A, lda, N, N), output(B, ldb, N, nrhs));
}
int NAME(gesv_nopiv_Tile)(Desc A, Desc B) {
  return Level::tile(__func__, blocking_gesv_nopiv, A, B);
}
int(NAME(gesv_nopiv_Tile_Async))(Desc A, Desc B, void* ws, Seq sequence, Req request) {
  return Level::async(__func__, unless_null(ws), sequence, request, async::gesv_nopiv<T>, A, B);
}
