// The argument lists that the BLAS, LAPACK and ScaLAPACK share. In each, `_` is applied to the
// names in Arguments, and `Z` stands before those that only a complex routine has. The including
// file defines MATRIX(_, x), how a matrix is passed, and LENGTH(_, k), that of the k-th letter.
#pragma once

#include "api/dropin/entry.hpp"

// clang-format off
#define LENGTHS2(_) LENGTH(_, 1) LENGTH(_, 2)
#define LENGTHS3(_) LENGTHS2(_) LENGTH(_, 3)
#define WORK(_) _(work) _(lwork)
#define ALL_WORK(_, Z) WORK(_) Z(_, rwork) Z(_, lrwork) _(iwork) _(liwork)
#define BOUNDS(_) _(vl) _(vu) _(il) _(iu)

#define GEMM(_, Z) \
  _(transa) _(transb) _(m) _(n) _(k) _(alpha) MATRIX(_, a) MATRIX(_, b) _(beta) MATRIX(_, c) LENGTHS2(_)
#define SYMM(_, Z) \
  _(side) _(uplo) _(m) _(n) _(alpha) MATRIX(_, a) MATRIX(_, b) _(beta) MATRIX(_, c) LENGTHS2(_)
#define SYRK(_, Z) _(uplo) _(transa) _(n) _(k) _(alpha) MATRIX(_, a) _(beta) MATRIX(_, c) LENGTHS2(_)
#define SYR2K(_, Z) \
  _(uplo) _(transa) _(n) _(k) _(alpha) MATRIX(_, a) MATRIX(_, b) _(beta) MATRIX(_, c) LENGTHS2(_)
#define TRSM(_, Z) \
  _(side) _(uplo) _(transa) _(diag) _(m) _(n) _(alpha) MATRIX(_, a) MATRIX(_, b) LENGTHS3(_) LENGTH(_, 4)

#define POTRF(_, Z) _(uplo) _(n) MATRIX(_, a) _(info) LENGTH(_, 1)
#define POTRS(_, Z) _(uplo) _(n) _(nrhs) MATRIX(_, a) MATRIX(_, b) _(info) LENGTH(_, 1)
#define TRTRI(_, Z) _(uplo) _(diag) _(n) MATRIX(_, a) _(info) LENGTHS2(_)
#define TRTRS(_, Z) \
  _(uplo) _(transa) _(diag) _(n) _(nrhs) MATRIX(_, a) MATRIX(_, b) _(info) LENGTHS3(_)
#define GETRF(_, Z) _(m) _(n) MATRIX(_, a) _(ipiv) _(info)
#define GETRS(_, Z) _(transa) _(n) _(nrhs) MATRIX(_, a) _(ipiv) MATRIX(_, b) _(info) LENGTH(_, 1)
#define GESV(_, Z) _(n) _(nrhs) MATRIX(_, a) _(ipiv) MATRIX(_, b) _(info)
#define GEQRF(_, Z) _(m) _(n) MATRIX(_, a) _(tau) WORK(_) _(info)
#define UNGQR(_, Z) _(m) _(n) _(k) MATRIX(_, a) _(tau) WORK(_) _(info)
#define UNMQR(_, Z) \
  _(side) _(transa) _(m) _(n) _(k) MATRIX(_, a) _(tau) MATRIX(_, c) WORK(_) _(info) LENGTHS2(_)
#define GELS(_, Z) _(transa) _(m) _(n) _(nrhs) MATRIX(_, a) MATRIX(_, b) WORK(_) _(info) LENGTH(_, 1)
#define GESVD(_, Z) _(jobu) _(jobvt) _(m) _(n) MATRIX(_, a) _(w) MATRIX(_, b) MATRIX(_, c) WORK(_) \
  Z(_, rwork) _(info) LENGTHS2(_)

/// `X(letter, scalar, name, Routine, list)` for each of the BLAS.
#define ANOLE_BLAS_ROUTINES(X)                \
  ANOLE_IN_sdcz(X, gemm, gemm, Gemm, GEMM)    \
  ANOLE_IN_sdcz(X, symm, symm, Symm, SYMM)    \
  ANOLE_IN_cz(X, , hemm, Hemm, SYMM)          \
  ANOLE_IN_sdcz(X, syrk, syrk, Syrk, SYRK)    \
  ANOLE_IN_cz(X, , herk, Herk, SYRK)          \
  ANOLE_IN_sdcz(X, syr2k, syr2k, Syr2k, SYR2K)\
  ANOLE_IN_cz(X, , her2k, Her2k, SYR2K)       \
  ANOLE_IN_sdcz(X, trmm, trmm, Trmm, TRSM)    \
  ANOLE_IN_sdcz(X, trsm, trsm, Trsm, TRSM)

/// The same for LAPACK and ScaLAPACK. The including file has the lists in which they differ.
#define ANOLE_SHARED_ROUTINES(X)               \
  ANOLE_BLAS_ROUTINES(X)                       \
  ANOLE_IN_sdcz(X, potrf, potrf, Potrf, POTRF) \
  ANOLE_IN_sdcz(X, potri, potri, Potri, POTRF) \
  ANOLE_IN_sdcz(X, potrs, potrs, Potrs, POTRS) \
  ANOLE_IN_sdcz(X, posv, posv, Posv, POTRS)    \
  ANOLE_IN_sdcz(X, trtri, trtri, Trtri, TRTRI) \
  ANOLE_IN_sdcz(X, trtrs, trtrs, Trtrs, TRTRS) \
  ANOLE_IN_sdcz(X, getrf, getrf, Getrf, GETRF) \
  ANOLE_IN_sdcz(X, getrs, getrs, Getrs, GETRS) \
  ANOLE_IN_sdcz(X, gesv, gesv, Gesv, GESV)     \
  ANOLE_IN_sdcz(X, getri, getri, Getri, GETRI) \
  ANOLE_IN_sdcz(X, geqrf, geqrf, Geqrf, GEQRF) \
  ANOLE_IN_sdcz(X, orgqr, ungqr, Ungqr, UNGQR) \
  ANOLE_IN_sdcz(X, ormqr, unmqr, Unmqr, UNMQR) \
  ANOLE_IN_sdcz(X, gels, gels, Gels, GELS)     \
  ANOLE_IN_sdcz(X, syev, heev, Eigen, HEEV)    \
  ANOLE_IN_sdcz(X, syevd, heevd, Eigen, HEEVD) \
  ANOLE_IN_sdcz(X, syevr, heevr, Eigen, HEEVR) \
  ANOLE_IN_sdcz(X, syevx, heevx, Eigen, HEEVX) \
  ANOLE_IN_sdcz(X, sygvx, hegvx, Eigen, HEGVX) \
  ANOLE_IN_sdcz(X, sygst, hegst, Hegst, HEGST) \
  ANOLE_IN_sdcz(X, gesvd, gesvd, Svd, GESVD)
// clang-format on
