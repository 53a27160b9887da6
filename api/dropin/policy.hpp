// Which calls are worth serving, unless the user says. It has to be known before libanole is
// loaded, and the same in every run, so it comes from sizes and not from clocks.
#pragma once

#include <optional>

#include "api/dropin/call.hpp"
#include "api/dropin/tally.hpp"

namespace anole::dropin::policy {

/// The least size at which a call may gain. ScaLAPACK's calls always do from there on.
inline int least_side(bool distributed) { return distributed ? 1024 : 256; }

/// The smallest dimension. A driver factors, whatever the number of right-hand sides.
std::int64_t size(const Call& call);

/// Why the routine at `next` should have this call of the BLAS or LAPACK, if it should. Otherwise
/// it may set the call's `least_gpu_flops`.
std::optional<Outcome> objection(Call& call, const void* next);

}  // namespace anole::dropin::policy
