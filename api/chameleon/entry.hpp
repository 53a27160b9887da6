// What all functions of the C interface share: the context, and exceptions turned into codes.
#pragma once

#define CHAMELEON_COMPLEX_CPP
#include <chameleon.h>

#include "control/storage.hpp"
#include "runtime/report.hpp"

namespace anole::c_api {

/// Throws before CHAMELEON_Init.
Context& context();
inline detail::Engine& engine() { return *detail::Internals::engine(context()); }
/// In place of CHAMELEON_Init.
void start_with(std::unique_ptr<Context> context);
/// Likewise, for a context that stays the program's, until this is called with null.
void borrow(Context* context);

/// The one that the context was started on.
MPI_Comm users_communicator();

/// Prints an error's cause, and returns the status code.
int report(const char* function, const detail::Failure& failure) noexcept;

/// The exception that is being handled. If it has struck this rank alone, the others are told.
detail::Failure caught(const char* function, Index call) noexcept;

/// Runs `body`, and returns its result, if it has one, or the code of its exception.
int guarded(const char* function, auto body) noexcept {
  const detail::Caller caller(function, false);
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CHAMELEON_SUCCESS;
    } else {
      return static_cast<int>(body());
    }
  } catch (...) {
    return report(function, caught(function, 0));
  }
}

/// `*pointer`, which the user must have supplied.
template <class T>
T& given(T* pointer, const char* name, Code code = Code::IllegalValue) {
  if (pointer == nullptr) fail(code, "{} is NULL", name);
  return *pointer;
}

}  // namespace anole::c_api
