// Workspaces. Routines make their own, so these only stand in for Chameleon's.
#include "api/chameleon/descriptor.hpp"
#include "api/routines/precisions.hpp"

using namespace anole;
using namespace anole::c_api;

namespace {

// The descriptor T of QR and the spectral routines. Its single element is never used.
int allocate_t(const char* function, cham_flttype_t type, int m, int n, CHAM_desc_t** result, int p,
               int q) {
  return guarded(function, [&] {
    require(m >= 0 && n >= 0, "the matrix is {} x {}; sizes must not be negative", m, n);
    return CHAMELEON_Desc_Create(result, CHAMELEON_MAT_ALLOC_TILE, type, 1, 1, 1, 1, 1, 0, 0, 1, 1,
                                 p, q);
  });
}

char some_workspace;  // not NULL, which would make a call block

}  // namespace

int CHAMELEON_Dealloc_Workspace(CHAM_desc_t** T) { return CHAMELEON_Desc_Destroy(T); }

#define ANOLE_T(letter, T, name, ...)                                                         \
  int CHAMELEON_Alloc_Workspace_##letter##name(int M, int N, CHAM_desc_t** t, int p, int q) { \
    return allocate_t(__func__, flttype<T>, M, N, t, p, q);                                   \
  }
#define ANOLE_WS(letter, T, name, ...)                                               \
  void* CHAMELEON_##letter##name##_WS_Alloc(__VA_ARGS__) { return &some_workspace; } \
  void CHAMELEON_##letter##name##_WS_Free(void*) {}

using Desc = const CHAM_desc_t*;

// NOLINTBEGIN(readability-named-parameter)
ANOLE_IN_sdcz(ANOLE_T, geqrf, geqrf);
ANOLE_IN_sdcz(ANOLE_T, gelqf, gelqf);
ANOLE_IN_sdcz(ANOLE_T, gels, gels);
ANOLE_IN_sdcz(ANOLE_T, geqrf_Tile, geqrf_Tile);
ANOLE_IN_sdcz(ANOLE_T, gelqf_Tile, gelqf_Tile);
ANOLE_IN_sdcz(ANOLE_T, gels_Tile, gels_Tile);
ANOLE_IN_sdcz(ANOLE_T, syev, heev);
ANOLE_IN_sdcz(ANOLE_T, syevd, heevd);
ANOLE_IN_sdcz(ANOLE_T, sygv, hegv);
ANOLE_IN_sdcz(ANOLE_T, sygvd, hegvd);
ANOLE_IN_sdcz(ANOLE_T, sytrd, hetrd);
ANOLE_IN_sdcz(ANOLE_T, gesvd, gesvd);
ANOLE_IN_sdcz(ANOLE_WS, gemm, gemm, cham_trans_t, cham_trans_t, Desc, Desc, Desc);
ANOLE_IN_sdcz(ANOLE_WS, symm, symm, cham_side_t, cham_uplo_t, Desc, Desc, Desc);
ANOLE_IN_cz(ANOLE_WS, , hemm, cham_side_t, cham_uplo_t, Desc, Desc, Desc);
ANOLE_IN_sdcz(ANOLE_WS, getrf, getrf, Desc);
ANOLE_IN_sdcz(ANOLE_WS, getrf_nopiv, getrf_nopiv, Desc);
ANOLE_IN_sdcz(ANOLE_WS, laswp, laswp, cham_side_t, Desc);
// NOLINTEND(readability-named-parameter)
