// <chameleon_lapack.h>, and its twins for Fortran: other spellings of the LAPACK-layout calls.
#include "api/chameleon/entry.hpp"
// After the choice of complex types.
#include <chameleon_lapack.h>

#include "api/indirect.hpp"
#include "api/routines/description.hpp"
#include "api/routines/precisions.hpp"

namespace anole::c_api {
namespace {

// An argument of CBLAS, LAPACKE or Fortran, as the LAPACK-layout calls take it.
template <class To, class From>
To translated(From x) {
  if constexpr (std::same_as<From, char>) {
    using namespace routines;
    return static_cast<To>(std::same_as<To, cham_trans_t>  ? from_letter(x, any_trans)
                           : std::same_as<To, cham_uplo_t> ? from_letter(x, parts, ChamUpperLower)
                           : std::same_as<To, cham_side_t> ? from_letter(x, sides)
                           : std::same_as<To, cham_diag_t>
                               ? from_letter(x, diagonals)
                               : from_letter(x, routines::norm.choices));
  } else if constexpr (std::is_pointer_v<To>) {
    return static_cast<To>(const_cast<void*>(static_cast<const void*>(x)));
  } else if constexpr (std::is_pointer_v<From>) {
    return translated<To>(*static_cast<const std::conditional_t<std::is_enum_v<To>, char, To>*>(x));
  } else {
    return static_cast<To>(x);
  }
}

template <class>
using Reference = const void*;

template <auto* Routine, class Prototype, class = std::remove_pointer_t<decltype(Routine)>>
struct Spellings;

template <auto* Routine, class Result, class Layout, class... Given, class Status, class... Taken>
struct Spellings<Routine, Result(Layout, Given...), Status(Taken...)> {
  template <const char* Name>
  static Result in_c(Layout layout, Given... given) {
    if (static_cast<int>(layout) != CblasColMajor) {
      const std::string cause =
          fmt::format("the layout is {}, but must be column-major (102)", static_cast<int>(layout));
      return static_cast<Result>(report(Name, {0, -1, cause}));
    }
    const Status result = Routine(translated<Taken>(given)...);
    const bool names_argument = result < 0 && result > CHAMELEON_ERR_NOT_INITIALIZED;
    return static_cast<Result>(names_argument ? result - 1 : result);
  }
  static Status plain(Reference<Taken>... given) { return Routine(translated<Taken>(given)...); }
  static void with_info(Reference<Taken>... given, int* info) { *info = plain(given...); }
};

}  // namespace
}  // namespace anole::c_api

#define ANOLE_SPELLINGS(c_name, fortran_name, routine, in_fortran)        \
  constexpr char name_##c_name[] = #c_name;                               \
  using Of_##c_name = anole::c_api::Spellings<routine, decltype(c_name)>; \
  ANOLE_DEFINE_AS(c_name, Of_##c_name::in_c<name_##c_name>)               \
  ANOLE_DEFINE_AS(fortran_name, Of_##c_name::in_fortran)
#define ANOLE_CBLAS(p, T, name, ...)                                                           \
  ANOLE_SPELLINGS(CHAMELEON_cblas_##p##name, chameleon_blas_##p##name##_, CHAMELEON_##p##name, \
                  plain)
#define ANOLE_LAPACKE(p, T, name, in_fortran)                                                      \
  ANOLE_SPELLINGS(CHAMELEON_lapacke_##p##name, chameleon_lapack_##p##name##_, CHAMELEON_##p##name, \
                  in_fortran)

ANOLE_IN_sdcz(ANOLE_CBLAS, gemm, gemm);
ANOLE_IN_sdcz(ANOLE_CBLAS, symm, symm);
ANOLE_IN_sdcz(ANOLE_CBLAS, syrk, syrk);
ANOLE_IN_sdcz(ANOLE_CBLAS, syr2k, syr2k);
ANOLE_IN_sdcz(ANOLE_CBLAS, trmm, trmm);
ANOLE_IN_sdcz(ANOLE_CBLAS, trsm, trsm);
ANOLE_IN_cz(ANOLE_CBLAS, , hemm);
ANOLE_IN_cz(ANOLE_CBLAS, , herk);
ANOLE_IN_cz(ANOLE_CBLAS, , her2k);
ANOLE_IN_sdcz(ANOLE_LAPACKE, lacpy, lacpy, plain);
ANOLE_IN_sdcz(ANOLE_LAPACKE, laset, laset, plain);
ANOLE_IN_sdcz(ANOLE_LAPACKE, lange, lange, plain);
ANOLE_IN_sdcz(ANOLE_LAPACKE, lansy, lansy, plain);
ANOLE_IN_sdcz(ANOLE_LAPACKE, lantr, lantr, plain);
ANOLE_IN_cz(ANOLE_LAPACKE, , lanhe, plain);
ANOLE_IN_sdcz(ANOLE_LAPACKE, lauum, lauum, with_info);
ANOLE_IN_sdcz(ANOLE_LAPACKE, potrf, potrf, with_info);
ANOLE_IN_sdcz(ANOLE_LAPACKE, potri, potri, with_info);
ANOLE_IN_sdcz(ANOLE_LAPACKE, potrs, potrs, with_info);
ANOLE_IN_sdcz(ANOLE_LAPACKE, posv, posv, with_info);
ANOLE_IN_sdcz(ANOLE_LAPACKE, trtri, trtri, with_info);
