// Asynchronous calls of the C interface.
#pragma once

#include <functional>

#include "api/chameleon/entry.hpp"

namespace anole::c_api {

enum class Returns { Submitted, Complete };

/// Submits a call to the user's sequence, unless that has failed. Returns the call's status. A
/// failure in its tasks goes to the sequence, also if the call waits for them.
int submit(const char* function, RUNTIME_sequence_t* sequence, RUNTIME_request_t* request,
           const std::function<void(Sequence&)>& call,
           Returns returns = Returns::Submitted) noexcept;

}  // namespace anole::c_api
