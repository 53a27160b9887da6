// The BLAS and LAPACK of this build: CBLAS and LAPACKE over std::complex, and the few calls that
// each vendor names differently.
#pragma once

#ifndef CHAMELEON_COMPLEX_CPP
#define CHAMELEON_COMPLEX_CPP
#endif
#include <coreblas/cblas.h>
#include <coreblas/lapacke.h>

#include <algorithm>
#include <cstdint>
#include <string>

#if defined(ANOLE_USE_MKL)
#include <mkl_service.h>
#elif defined(ANOLE_USE_BLIS)
// <blis.h> also declares Fortran routines, and those clash with LAPACKE's declarations.
extern "C" {
char* bli_info_get_version_str();
std::int64_t bli_thread_get_num_threads();
void bli_thread_set_num_threads(std::int64_t count);
void bli_thread_set_ways(std::int64_t, std::int64_t, std::int64_t, std::int64_t, std::int64_t);
}
#endif

namespace anole::blas_library {

#if defined(ANOLE_USE_MKL)

constexpr const char* name = "MKL";
inline std::string version() {
  std::string text(256, '\0');
  mkl_get_version_string(text.data(), static_cast<int>(text.size()) - 1);
  return text.substr(0, text.find_last_not_of({' ', '\0'}) + 1);
}
inline int threads() { return mkl_get_max_threads(); }
inline void set_threads(int count) { mkl_set_num_threads(count); }

#elif defined(ANOLE_USE_BLIS)

constexpr const char* name = "BLIS";
inline std::string version() { return std::string("BLIS ") + bli_info_get_version_str(); }
// BLIS answers -1 until a number is set, and runs on one thread then.
inline int threads() { return std::max(1, static_cast<int>(bli_thread_get_num_threads())); }
inline void set_threads(int count) {
  bli_thread_set_ways(-1, -1, -1, -1, -1);  // BLIS_JC_NT and its like would overrule the count
  bli_thread_set_num_threads(count);
}

#else

constexpr const char* name = "OpenBLAS";
inline std::string version() { return openblas_get_config(); }
inline int threads() { return openblas_get_num_threads(); }
inline void set_threads(int count) { openblas_set_num_threads(count); }

#endif

}  // namespace anole::blas_library
