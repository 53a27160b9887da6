// What went wrong in a sequence of calls.
#pragma once

#include <anole/error.hpp>
#include <anole/types.hpp>
#include <mutex>
#include <optional>
#include <string>

#include "runtime/report.hpp"

namespace anole::detail {

/// The order is that of precedence: the earliest call, then an error, then the lowest info.
struct Failure {
  Index call;
  Index code;  ///< LAPACK's info if positive, a Code if negative.
  std::string cause{};

  auto operator<=>(const Failure&) const = default;

  /// The exception that is being handled.
  static Failure caught(Index call) {
    try {
      throw;
    } catch (const Error& error) {
      return {call, static_cast<Index>(error.code()), error.what()};
    } catch (const std::bad_alloc&) {
      return {call, static_cast<Index>(Code::OutOfResources), with_routine("out of host memory")};
    } catch (const std::exception& error) {
      return {call, static_cast<Index>(Code::Unexpected), with_routine(error.what())};
    } catch (...) {
      return {call, static_cast<Index>(Code::Unexpected), with_routine("an unknown exception")};
    }
  }
};

/// Keeps the first failure that this rank's workers report.
class Status {
 public:
  void record(Failure failure) {
    const std::lock_guard lock(mutex_);
    if (!first_ || failure < *first_) first_ = std::move(failure);
  }

  /// Runs a task's body, which returns LAPACK's info, and records how it went.
  void watch(Index call, auto body) {
    try {
      if (const Index info = body(); info != 0) record({call, info});
    } catch (...) {
      record(Failure::caught(call));
    }
  }

  std::optional<Failure> first() const {
    const std::lock_guard lock(mutex_);
    return first_;
  }

 private:
  mutable std::mutex mutex_;
  std::optional<Failure> first_;
};

}  // namespace anole::detail
