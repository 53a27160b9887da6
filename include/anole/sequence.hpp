// Asynchronous calls.
#pragma once

#include <anole/matrix.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace anole {

class Sequence;

namespace detail {
class Status;
class Turns;
enum class Rounding : char;
/// Says that the program waits for the sequence before it does anything else, so that the work may
/// be done on the calling thread.
inline Sequence blocking(Sequence sequence);
}  // namespace detail

/// What one call may choose. Whatever is left empty is the context's choice at the time of the
/// call. All ranks must give the same. A value out of range is an Error.
struct CallOptions {
  std::optional<Math> math{};
  /// How many steps of an algorithm may overlap with the current one across ranks; 1 or more.
  std::optional<int> lookahead{};
};

/// Collects the outcome of calls in `anole::async`, which return once their tasks are submitted.
/// Tasks are ordered by the tiles that they touch, across calls and across sequences.
class ANOLE_API Sequence {
 public:
  /// A sequence without any call or failure. Its calls have these options. Not collective.
  explicit Sequence(const Context& context, CallOptions options = {});
  /// A sequence in the context of `matrix`.
  explicit Sequence(const MatrixBase& matrix, CallOptions options = {});

  /// The same sequence, for calls that have other options. A wait on either reports the failures of
  /// both. Not collective.
  [[nodiscard]] Sequence with(CallOptions options) const;

  /// Waits for all tasks of the context; collective. The first failure in this sequence then
  /// reaches every rank: a numerical one is returned as LAPACK's `info`, any other is thrown.
  /// Returns 0 if there was none.
  Index wait();

  /// As `wait`, but for this sequence's tasks alone, and those that they depend on; other sequences
  /// go on. Wrapped memory that it has used is then the program's again. If another sequence reads
  /// that too, the program may only read it; if one writes it, the program must wait for that one.
  Index wait_own();

  /// Whether this rank's tasks of the sequence have ended. It does not block, and is not
  /// collective. Only a wait reports failures, and gives wrapped memory back.
  [[nodiscard]] bool done() const;

 private:
  friend detail::Internals;
  friend Sequence detail::blocking(Sequence sequence);
  std::shared_ptr<detail::Engine> engine_;
  std::shared_ptr<detail::Status> status_;
  CallOptions options_;
  detail::Rounding rounding_{};
  bool blocking_ = false;
};

namespace detail {

/// Spans a call of a public function. A thread's outermost one keeps other threads out of the
/// context until it ends, and the outermost one that has a name gives it to the errors.
class ANOLE_API Caller {
 public:
  explicit Caller(const char* function = nullptr, bool names_errors = true);
  ~Caller();
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

 private:
  friend Turns;
  bool names_call_;
  std::vector<std::shared_ptr<void>> turns_;
};

inline Sequence blocking(Sequence sequence) {
  sequence.blocking_ = true;
  return sequence;
}

/// Makes a blocking call out of an asynchronous one.
template <class Call>
Index blocking(const MatrixBase& operand, Call call, CallOptions options = {},
               const char* function = __builtin_FUNCTION()) {
  const Caller caller(function);
  Sequence sequence = blocking(Sequence(operand, options));
  call(sequence);
  return sequence.wait();
}

}  // namespace detail

}  // namespace anole
