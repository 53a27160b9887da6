// Pivots as arguments of the C routines: a CHAM_ipiv_t, or rank 0's array.
#pragma once

#include <anole/lu.hpp>
#include <optional>

#include "api/chameleon/descriptor.hpp"
#include "api/routines/description.hpp"

struct chameleon_piv_s {
  int count;
  const int* data;
  std::optional<anole::Pivots> pivots{};  ///< Until getrf or CHAMELEON_Ipiv_Init, none.
};

namespace anole::c_api {

/// Throws if there are none.
Pivots pivots_in(const CHAM_ipiv_t* ipiv);
void require_room(const CHAM_ipiv_t* ipiv, Index count);

/// On rank 0, throws if the array is missing, or if an entry that the call reads is out of range.
void check_pivots(const routines::Parameter& parameter, const int* ipiv);
/// These two are collective. The second waits for the pivots.
Pivots read_pivots(const Context& context, const routines::Parameter& parameter, const int* ipiv);
void write_pivots(const Pivots& pivots, int* ipiv);

}  // namespace anole::c_api
