// Asynchronous calls of the C interface.
#pragma once

#include <functional>

#include "api/chameleon/entry.hpp"

namespace anole::c_api {

enum class Returns { Submitted, Complete };

/// As in Chameleon, a call that takes a `ws` blocks without one.
inline Returns unless_null(const void* ws) {
  return ws == nullptr ? Returns::Complete : Returns::Submitted;
}

/// Submits a call to the user's sequence, unless that has failed. Returns the call's status. A
/// failure in its tasks goes to the sequence, also if the call waits for them.
int submit(const char* function, RUNTIME_sequence_t* sequence, RUNTIME_request_t* request,
           const std::function<void(Sequence&)>& call,
           Returns returns = Returns::Submitted) noexcept;

/// Hands the info of a blocking routine to the sequence.
void record(Sequence& sequence, auto routine) {
  const Index call = engine().next_call();
  if (const Index info = routine()) detail::Internals::status(sequence)->record({call, info});
}

/// What a WS_Alloc returns. Routines make their own workspaces, but NULL would make them block.
inline void* no_workspace() {
  static char token;
  return &token;
}

}  // namespace anole::c_api
