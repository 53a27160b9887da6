// libanole_lapack: the Fortran symbols of the BLAS and LAPACK.
#include "api/dropin/routines.hpp"

namespace anole::dropin {

bool offer(const Service& service, Call call) { return service.lapack(call); }

// clang-format off
#define MATRIX(_, x) _(x) _(ld##x)
#define LENGTH(_, k) _(length##k)

#define GETRI(_, Z) _(n) MATRIX(_, a) _(ipiv) WORK(_) _(info)
#define GEQP3(_, Z) _(m) _(n) MATRIX(_, a) _(ipiv) _(tau) WORK(_) Z(_, rwork) _(info)
#define GELSD(_, Z) _(m) _(n) _(nrhs) MATRIX(_, a) MATRIX(_, b) _(w) _(rcond) _(rank) WORK(_) \
  Z(_, rwork) _(iwork) _(info)
#define GESDD(_, Z) _(jobz) _(m) _(n) MATRIX(_, a) _(w) MATRIX(_, b) MATRIX(_, c) WORK(_) \
  Z(_, rwork) _(iwork) _(info) LENGTH(_, 1)
#define HEEV(_, Z) _(jobz) _(uplo) _(n) MATRIX(_, a) _(w) WORK(_) Z(_, rwork) _(info) LENGTHS2(_)
#define HEEVD(_, Z) _(jobz) _(uplo) _(n) MATRIX(_, a) _(w) ALL_WORK(_, Z) _(info) LENGTHS2(_)
#define HEEVR(_, Z) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) BOUNDS(_) _(abstol) _(found) _(w) \
  MATRIX(_, c) _(isuppz) ALL_WORK(_, Z) _(info) LENGTHS3(_)
#define SUBSET(_, Z) BOUNDS(_) _(abstol) _(found) _(w) MATRIX(_, c) WORK(_) Z(_, rwork) _(iwork) \
  _(ifail) _(info) LENGTHS3(_)
#define HEEVX(_, Z) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) SUBSET(_, Z)
#define HEGST(_, Z) _(itype) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) _(info) LENGTH(_, 1)
#define HEGV(_, Z) _(itype) _(jobz) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) _(w) WORK(_) \
  Z(_, rwork) _(info) LENGTHS2(_)
#define HEGVD(_, Z) _(itype) _(jobz) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) _(w) ALL_WORK(_, Z) \
  _(info) LENGTHS2(_)
#define HEGVX(_, Z) _(itype) _(jobz) _(range) _(uplo) _(n) MATRIX(_, a) MATRIX(_, b) SUBSET(_, Z)

// The usual name, that for 64-bit integers, and both as the wheels of NumPy and SciPy have them.
#define SPELLINGS(p, T, name, routine, list)                                   \
  ANOLE_ENTRY(p##name##_, p##name, routine, AsNext, p, list, Fortran)          \
  ANOLE_ENTRY(p##name##_64_, p##name, routine, Wide, p, list, Fortran)         \
  ANOLE_ENTRY(scipy_##p##name##_, p##name, routine, Narrow, p, list, Fortran)  \
  ANOLE_ENTRY(scipy_##p##name##_64_, p##name, routine, Wide, p, list, Fortran)

ANOLE_SHARED_ROUTINES(SPELLINGS)
ANOLE_IN_sdcz(SPELLINGS, geqp3, geqp3, Geqp3, GEQP3)
ANOLE_IN_sdcz(SPELLINGS, gelsd, gelsd, Gelsd, GELSD)
ANOLE_IN_sdcz(SPELLINGS, gesdd, gesdd, Svd, GESDD)
ANOLE_IN_sdcz(SPELLINGS, sygv, hegv, Eigen, HEGV)
ANOLE_IN_sdcz(SPELLINGS, sygvd, hegvd, Eigen, HEGVD)
// clang-format on

#undef MATRIX
#undef LENGTH
#undef SPELLINGS

}  // namespace anole::dropin
