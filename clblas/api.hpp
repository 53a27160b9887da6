// OpenCL's own interface, for this folder alone.
#pragma once

#include <CL/cl.h>
#include <fmt/format.h>

#include <anole/error.hpp>
#include <string>

#include "clblas/queue.hpp"

namespace anole::clblas {

/// CLBlast's codes include OpenCL's.
inline void check(cl_int status, const char* action) {
  if (status == CL_SUCCESS) return;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
      status == CL_INVALID_BUFFER_SIZE) {
    throw Error(Code::OutOfResources, fmt::format("out of OpenCL memory in {}", action));
  }
  throw Error(Code::Unexpected, fmt::format("OpenCL error {} in {}", status, action));
}

/// Calls one of OpenCL's clCreate functions, and owns what it returns.
template <auto Release>
auto create(const char* action, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  auto* object = function(arguments..., &status);
  check(status, action);
  using Object = std::remove_pointer_t<decltype(object)>;
  return Owned<Object>(object, [](Object* owned) { Release(owned); });
}

/// Calls one of OpenCL's clGet functions. What it does not know is zero, or empty.
template <class Value>
Value query(auto function, auto... arguments) {
  if constexpr (std::same_as<Value, std::string>) {
    std::size_t size = 0;
    function(arguments..., 0, nullptr, &size);
    std::string text(size, '\0');
    function(arguments..., size, text.data(), nullptr);
    return text.erase(text.find_last_not_of({'\0', ' ', '\n'}) + 1);
  } else {
    Value value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some values are handles
    function(arguments..., sizeof value, &value, nullptr);
    return value;
  }
}

}  // namespace anole::clblas
