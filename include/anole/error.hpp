// How calls report misuse and lack of resources. A numerical failure is a value, not an Error.
#pragma once

#include <anole/config.h>

#include <stdexcept>
#include <string>

namespace anole {

/// The values are the status codes of the C interface.
enum class Code {
  NotInitialized = -101,
  Reinitialized = -102,
  NotSupported = -103,
  IllegalValue = -104,
  NotFound = -105,
  OutOfResources = -106,
  InternalLimit = -107,
  Unallocated = -108,
  Filesystem = -109,
  Unexpected = -110,
};

/// Thrown on every rank; `what()` names the cause. For a bad argument, it is thrown before any
/// output is touched.
class ANOLE_API Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& cause) : std::runtime_error(cause), code_(code) {}
  [[nodiscard]] Code code() const noexcept { return code_; }

 private:
  Code code_;
};

}  // namespace anole
