// Every routine of the C interface. A routine is a struct with two functions:
//
//   static Description describe(const Values& v);
//   static auto run(auto& c);                       c is a Call<T>
//
// and a row in its family's list: X(struct, precisions, levels, real name, complex name).
#pragma once

#include "api/routines/auxiliary.hpp"
#include "api/routines/blas.hpp"
#include "api/routines/cholesky.hpp"
#include "api/routines/derived.hpp"
#include "api/routines/indefinite.hpp"
#include "api/routines/lu.hpp"
#include "api/routines/precisions.hpp"
#include "api/routines/qr.hpp"
#include "api/routines/spectra.hpp"

#define ANOLE_ROUTINES(X) \
  ANOLE_BLAS(X)           \
  ANOLE_CHOLESKY(X)       \
  ANOLE_LU(X) ANOLE_QR(X) ANOLE_SPECTRA(X) ANOLE_AUXILIARY(X) ANOLE_INDEFINITE(X) ANOLE_DERIVED(X)

/// No valid call of these follows from their descriptions. So `anole run` lacks them, and they have
/// tests of their own.
#define ANOLE_OTHER_ROUTINES(X) ANOLE_INDEFINITE_SOLVES(X) ANOLE_DERIVED_OTHERS(X)
