// A call of a numerical routine of the C interface, carried out from the routine's description.
#pragma once

#include "api/chameleon/entry.hpp"
#include "api/routines/argument.hpp"
#include "api/routines/call.hpp"

namespace anole::c_api {

/// One level of one routine, in one precision.
template <Scalar T>
struct EntryPoint {
  const char* function;
  routines::Level level;
  routines::Description (*describe)(const routines::Values&);
  Index (*run)(routines::Call<T>&);
};

/// Checks and converts the arguments, and runs the routine. Returns the status, or else the norm
/// that the function returns.
template <Scalar T>
double invoke(const EntryPoint<T>& entry, std::span<const routines::Argument> arguments) noexcept;

/// Throws unless the argument is ChamUpper, ChamLower or ChamUpperLower.
Uplo part_of(cham_uplo_t uplo);
/// Throws unless a choice or an integer may have this value.
void require_allowed(const routines::Parameter& p, Index value);

}  // namespace anole::c_api
