// Workspaces. Routines make their own, so these only stand in for Chameleon's, or keep factors.
#include "api/chameleon/descriptor.hpp"
#include "api/routines/call.hpp"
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

// The routines leave `ipiv` alone, but the program frees it.
int allocate_with_pivots(const char* function, cham_flttype_t type, int m, int n,
                         CHAM_desc_t** result, int** ipiv, int p, int q) {
  return guarded(function, [&] {
    int*& pivots = given(ipiv, "the address for ipiv");
    const int status = allocate_t(function, type, m, n, result, p, q);
    if (status == CHAMELEON_SUCCESS)
      pivots = static_cast<int*>(std::calloc(std::min(m, n) + 1UL, sizeof(int)));
    return status;
  });
}

char some_workspace;  // not NULL, which would make a call block

}  // namespace

int CHAMELEON_Dealloc_Workspace(CHAM_desc_t** T) { return CHAMELEON_Desc_Destroy(T); }

int CHAMELEON_Inertia(const CHAM_desc_t* T, int* negative, int* zero, int* positive) {
  return guarded(__func__, [&] {
    std::any& kept = attachment_of(T);
    const std::array counts{&given(negative, "negative"), &given(zero, "zero"),
                            &given(positive, "positive")};
    with_precision(T->dtyp, [&]<class Element>(Element) {
      const auto* factors = std::any_cast<routines::Kept<Element>>(&kept);
      const Inertia signs = inertia(factors == nullptr ? Ldl<Element>() : factors->ldl);
      *counts[0] = static_cast<int>(signs.negative);
      *counts[1] = static_cast<int>(signs.zero);
      *counts[2] = static_cast<int>(signs.positive);
    });
  });
}

#define ANOLE_L(letter, T, name, rows, ...)                                                     \
  int CHAMELEON_Alloc_Workspace_##letter##name(__VA_ARGS__, CHAM_desc_t** l, int** ipiv, int p, \
                                               int q) {                                         \
    return allocate_with_pivots(__func__, flttype<T>, rows, N, l, ipiv, p, q);                  \
  }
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
ANOLE_IN_sdcz(ANOLE_T, sytrf_aa, hetrf_aa);
ANOLE_IN_sdcz(ANOLE_L, getrf_incpiv, getrf_incpiv, M, int M, int N);
ANOLE_IN_sdcz(ANOLE_L, getrf_incpiv_Tile, getrf_incpiv_Tile, N, int N);
ANOLE_IN_sdcz(ANOLE_L, gesv_incpiv, gesv_incpiv, N, int N);
ANOLE_IN_sdcz(ANOLE_L, gesv_incpiv_Tile, gesv_incpiv_Tile, N, int N);
ANOLE_IN_sdcz(ANOLE_WS, cesca, cesca, Desc);
ANOLE_IN_sdcz(ANOLE_WS, gram, gram, Desc);
ANOLE_IN_sdcz(ANOLE_WS, gemm, gemm, cham_trans_t, cham_trans_t, Desc, Desc, Desc);
ANOLE_IN_sdcz(ANOLE_WS, symm, symm, cham_side_t, cham_uplo_t, Desc, Desc, Desc);
ANOLE_IN_cz(ANOLE_WS, , hemm, cham_side_t, cham_uplo_t, Desc, Desc, Desc);
ANOLE_IN_sdcz(ANOLE_WS, getrf, getrf, Desc);
ANOLE_IN_sdcz(ANOLE_WS, getrf_nopiv, getrf_nopiv, Desc);
ANOLE_IN_sdcz(ANOLE_WS, laswp, laswp, cham_side_t, Desc);
// NOLINTEND(readability-named-parameter)
