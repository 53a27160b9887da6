// StarPU times the host's buses on its first start. It aborts if it cannot store or lock the
// result, or reads one that is half written.
#pragma once

#include "runtime/environment.hpp"

namespace anole::runtime::starpu {

/// Lets one process of the host start at a time, so it must not be held across a collective. If
/// StarPU's folder cannot be written or has no file locks, a local one stands in for it.
class StartLock {
 public:
  explicit StartLock(environment::Overrides& variables);
  ~StartLock();
  StartLock(const StartLock&) = delete;
  StartLock& operator=(const StartLock&) = delete;

 private:
  bool lock(const std::string& folder);

  int file_ = -1;
};

}  // namespace anole::runtime::starpu
