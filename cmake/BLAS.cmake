# The BLAS that BLA_VENDOR names, with CBLAS and LAPACKE. Tasks need it to run on one thread, and
# there is no common way to ask for that, so coreblas/library.hpp must know the vendor.
#
# Sets ANOLE_BLAS_LIBRARIES and ANOLE_BLAS_INCLUDE_DIRS; ANOLE_LAPACK_LIBRARIES, which lacks LAPACKE;
# and ANOLE_USE_MKL or ANOLE_USE_BLIS.

if(NOT "$ENV{BLA_VENDOR}" STREQUAL "")  # as in FindBLAS
  set(BLA_VENDOR $ENV{BLA_VENDOR})
endif()

if(NOT BLA_VENDOR OR BLA_VENDOR MATCHES "^(OpenBLAS|All)$")
  # FindBLAS would not say where its headers are.
  pkg_check_modules(ANOLE_OPENBLAS REQUIRED openblas)
  set(ANOLE_LAPACK_LIBRARIES ${ANOLE_OPENBLAS_LINK_LIBRARIES})
  set(ANOLE_BLAS_INCLUDE_DIRS ${ANOLE_OPENBLAS_INCLUDE_DIRS})
elseif(BLA_VENDOR MATCHES "^(Intel10_64(lp|lp_seq|_dyn)|FLAME)$")
  set(BLA_SIZEOF_INTEGER 4)
  find_package(LAPACK REQUIRED)
  # The BLAS comes first, in case the LAPACK brings another along.
  set(ANOLE_LAPACK_LIBRARIES ${BLAS_LIBRARIES} ${LAPACK_LIBRARIES})
  list(REMOVE_DUPLICATES ANOLE_LAPACK_LIBRARIES)
  list(GET BLAS_LIBRARIES 0 library)
  cmake_path(GET library PARENT_PATH folder)
  if(BLA_VENDOR STREQUAL "FLAME")
    set(ANOLE_USE_BLIS ON)
    find_path(ANOLE_CBLAS_INCLUDE_DIR cblas.h HINTS ${folder}/../include PATH_SUFFIXES blis REQUIRED)
    set(ANOLE_BLAS_INCLUDE_DIRS ${ANOLE_CBLAS_INCLUDE_DIR})
  else()
    set(ANOLE_USE_MKL ON)
    find_path(ANOLE_MKL_INCLUDE_DIR mkl_cblas.h HINTS ${folder}/../include ${folder}/../../include
              PATH_SUFFIXES mkl REQUIRED)
    set(ANOLE_BLAS_INCLUDE_DIRS ${ANOLE_MKL_INCLUDE_DIR})
  endif()
else()
  message(FATAL_ERROR "Anole cannot set the threads of BLA_VENDOR=${BLA_VENDOR}. Choose OpenBLAS; "
                      "FLAME for BLIS; or Intel10_64_dyn, Intel10_64lp or Intel10_64lp_seq for MKL.")
endif()

set(ANOLE_BLAS_LIBRARIES ${ANOLE_LAPACK_LIBRARIES} m)
if(NOT ANOLE_USE_MKL)
  # Debian keeps LAPACKE in a library of its own; other builds of OpenBLAS contain it.
  find_library(ANOLE_LAPACKE_LIBRARY lapacke HINTS ${ANOLE_OPENBLAS_LIBRARY_DIRS})
  find_path(ANOLE_LAPACKE_INCLUDE_DIR lapacke.h HINTS ${ANOLE_BLAS_INCLUDE_DIRS} REQUIRED)
  if(ANOLE_LAPACKE_LIBRARY)
    list(PREPEND ANOLE_BLAS_LIBRARIES ${ANOLE_LAPACKE_LIBRARY})
  endif()
  list(APPEND ANOLE_BLAS_INCLUDE_DIRS ${ANOLE_LAPACKE_INCLUDE_DIR})
endif()
list(REMOVE_ITEM ANOLE_BLAS_INCLUDE_DIRS ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
