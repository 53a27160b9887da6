// <chameleon/norms.h>
#include "api/chameleon/precision.hpp"

namespace {

void run_lange(Sequence& /*s*/, Norm norm, Mat a, R& value) { value = anole::lange(norm, a); }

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
  return Level::async(__func__, sequence, request, run_lange, norm, A, value);
}
