// How calls report misuse and lack of resources. A numerical failure is a value, not an Error.
#pragma once

#include <anole/config.h>

#include <stdexcept>
#include <string>

namespace anole {

/// The values are the status codes of the C interface.
enum class Code {
  NotInitialized = -101,  ///< No context runs, or there is no GPU for a queue.
  Reinitialized = -102,   ///< A context runs already.
  NotSupported = -103,    ///< Not by this build, runtime or machine.
  IllegalValue = -104,    ///< A bad argument, option or variable.
  NotFound = -105,
  OutOfResources = -106,  ///< Memory or disk space.
  InternalLimit = -107,   ///< See docs/reference/limits.md.
  Unallocated = -108,     ///< A null handle.
  Filesystem = -109,      ///< A file cannot be read or written.
  Unexpected = -110,      ///< An error of CUDA, OpenCL or MPI, or the program's own exception.
};

/// Thrown on every rank; `what()` names the routine and the cause. For a bad argument, it is thrown
/// before any output is touched.
class ANOLE_API Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& cause) : std::runtime_error(cause), code_(code) {}
  /// The kind of cause.
  [[nodiscard]] Code code() const noexcept { return code_; }

 private:
  Code code_;
};

}  // namespace anole
