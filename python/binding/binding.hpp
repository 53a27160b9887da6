// What the parts of the module `anole._core` share. The package's Python code is its only user.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <anole/anole.hpp>
#include <csignal>
#include <mutex>
#include <optional>
#include <variant>

namespace anole::python {

namespace nb = nanobind;

using Number = std::complex<double>;
using AnyMatrix = std::variant<Matrix<float>, Matrix<double>, Matrix<std::complex<float>>,
                               Matrix<std::complex<double>>>;
using Array = nb::ndarray<nb::ro, nb::ndim<2>>;

/// Throws unless it has been started.
Context& context();

/// Spans a call into the library. It releases the GIL, waits for other threads' calls, and lets
/// Ctrl-C interrupt the main thread's.
class Turn {
 public:
  Turn();
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  PyThreadState* thread_;
  bool watches_ = false;
};

/// Spans Python code that a task runs.
class Callback {
 public:
  Callback() { inside = true; }
  ~Callback() { inside = false; }
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;

  static inline thread_local bool inside = false;

 private:
  nb::gil_scoped_acquire gil_;
};

/// Whether this thread may take a turn: it runs no task, and its process is no child of fork.
bool may_call();

/// A matrix of any precision, and the array that it lies over, if any.
struct Held {
  Array array;
  AnyMatrix matrix;  // which ends first
};
/// Python may drop an object on any thread, at any time. Its matrix then waits until no call is in
/// flight. Needs the GIL.
void dispose(Held&& held);

class Tiles {
 public:
  explicit Tiles(AnyMatrix matrix, Array array = {})
      : held_({std::move(array), std::move(matrix)}) {}
  Tiles(Tiles&& other) noexcept : held_(std::exchange(other.held_, std::nullopt)) {}
  Tiles& operator=(Tiles&&) = delete;
  ~Tiles() {
    if (held_) dispose(std::move(*held_));
  }

  [[nodiscard]] const AnyMatrix& any() const { return held_->matrix; }
  template <Scalar T>
  [[nodiscard]] const Matrix<T>& like(const Matrix<T>& /*model*/) const {
    if (const auto* matrix = std::get_if<Matrix<T>>(&any())) return *matrix;
    throw Error(Code::IllegalValue, "the matrices differ in precision");
  }
  /// The view that `make(matrix)` returns.
  [[nodiscard]] Tiles view(auto make) const {
    return Tiles(std::visit([&](const auto& a) { return AnyMatrix(make(a)); }, any()),
                 held_->array);
  }

 private:
  std::optional<Held> held_;
};

/// Calls `routine` in a turn, on the matrices of these tiles, which have one precision.
auto run(auto routine, const Tiles& first, const auto&... others) {
  const Turn turn;
  return std::visit([&](const auto& a) { return routine(a, others.like(a)...); }, first.any());
}

template <Scalar T>
T scalar_for(const Matrix<T>& /*a*/, Number x) {
  if constexpr (Complex<T>) return static_cast<T>(x);
  if constexpr (!Complex<T>) return static_cast<T>(x.real());
}

void bind_session(nb::module_& module);
void bind_tiles(nb::module_& module);
void bind_routines(nb::module_& module);

}  // namespace anole::python
