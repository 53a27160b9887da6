// We need no workspace, but one that is too short is the next library's to refuse.
#pragma once

#include "api/dropin/call.hpp"
#include "api/routines/description.hpp"

namespace anole::dropin {

/// Whether each has its best length, or the least that netlib's manual asks for.
bool suffices_for_work(const Call& call, const routines::Values& v);

}  // namespace anole::dropin
