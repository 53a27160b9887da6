// <chameleon/norms.h>
#include "api/chameleon/precision.hpp"

namespace {

void run_lange(Sequence& /*s*/, Norm norm, Mat a, R& value) { value = anole::lange(norm, a); }

void run_lansy(Sequence& /*s*/, Norm norm, Uplo uplo, Mat a, R& value) {
  value = anole::lansy(norm, uplo, a);
}

[[maybe_unused]] void run_lanhe(Sequence& /*s*/, Norm norm, Uplo uplo, Mat a, R& value) {
  value = anole::lanhe(norm, uplo, a);
}

void run_lantr(Sequence& /*s*/, Norm norm, Uplo uplo, Diag diag, Mat a, R& value) {
  value = anole::lantr(norm, uplo, diag, a);
}

// The value that `call` stores, or its error code.
R returned(auto call) {
  R value = 0;
  const int status = call(&value);
  return status == CHAMELEON_SUCCESS ? value : static_cast<R>(status);
}

}  // namespace

R NAME(lange)(cham_normtype_t norm, int M, int N, T* A, int lda) {
  return returned([&, function = __func__](R* value) {
    return Level::lapack(function, 0, run_lange, norm, M, N, input(A, lda, M, N), value);
  });
}
R NAME(lange_Tile)(cham_normtype_t norm, Desc A) {
  return returned([&, function = __func__](R* value) {
    return Level::tile(function, run_lange, norm, A, value);
  });
}
int NAME(lange_Tile_Async)(cham_normtype_t norm, Desc A, R* value, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_lange, norm, A, value);
}

R NAME(lansy)(cham_normtype_t norm, cham_uplo_t uplo, int N, T* A, int lda) {
  return returned([&, function = __func__](R* value) {
    return Level::lapack(function, 0, run_lansy, norm, Triangle{uplo}, N, input(A, lda, N, N, uplo),
                         value);
  });
}
R NAME(lansy_Tile)(cham_normtype_t norm, cham_uplo_t uplo, Desc A) {
  return returned([&, function = __func__](R* value) {
    return Level::tile(function, run_lansy, norm, Triangle{uplo}, A, value);
  });
}
int NAME(lansy_Tile_Async)(cham_normtype_t norm, cham_uplo_t uplo, Desc A, R* value, Seq sequence,
                           Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_lansy, norm,
                      Triangle{uplo}, A, value);
}

#if IS_COMPLEX
R NAME(lanhe)(cham_normtype_t norm, cham_uplo_t uplo, int N, T* A, int lda) {
  return returned([&, function = __func__](R* value) {
    return Level::lapack(function, 0, run_lanhe, norm, Triangle{uplo}, N, input(A, lda, N, N, uplo),
                         value);
  });
}
R NAME(lanhe_Tile)(cham_normtype_t norm, cham_uplo_t uplo, Desc A) {
  return returned([&, function = __func__](R* value) {
    return Level::tile(function, run_lanhe, norm, Triangle{uplo}, A, value);
  });
}
int NAME(lanhe_Tile_Async)(cham_normtype_t norm, cham_uplo_t uplo, Desc A, R* value, Seq sequence,
                           Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_lanhe, norm,
                      Triangle{uplo}, A, value);
}
#endif

R NAME(lantr)(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, int M, int N, T* A,
              int lda) {
  return returned([&, function = __func__](R* value) {
    return Level::lapack(function, 0, run_lantr, norm, Triangle{uplo}, diag, M, N,
                         input(A, lda, M, N, uplo), value);
  });
}
R NAME(lantr_Tile)(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, Desc A) {
  return returned([&, function = __func__](R* value) {
    return Level::tile(function, run_lantr, norm, Triangle{uplo}, diag, A, value);
  });
}
int NAME(lantr_Tile_Async)(cham_normtype_t norm, cham_uplo_t uplo, cham_diag_t diag, Desc A,
                           R* value, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_lantr, norm,
                      Triangle{uplo}, diag, A, value);
}
