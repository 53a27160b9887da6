// The descriptor T that QR and the spectral routines take. Its own single element is never used.
#pragma once

#include "api/chameleon/precision.hpp"

inline int allocate_workspace(const char* function, cham_flttype_t type, int m, int n, Desc* result,
                              int p, int q) {
  return guarded(function, [&] {
    require(m >= 0 && n >= 0, "the matrix is {} x {}; sizes must not be negative", m, n);
    return CHAMELEON_Desc_Create(result, CHAMELEON_MAT_ALLOC_TILE, type, 1, 1, 1, 1, 1, 0, 0, 1, 1,
                                 p, q);
  });
}

#define ALLOCATOR(routine)                                                                    \
  int ANOLE_JOIN(CHAMELEON_Alloc_Workspace_, ANOLE_PRECISION, routine)(int M, int N, Desc* t, \
                                                                       int p, int q) {        \
    return allocate_workspace(__func__, flttype<T>, M, N, t, p, q);                           \
  }
