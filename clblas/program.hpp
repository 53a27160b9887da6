// The kernels of kernels.cl, compiled for one device and one precision.
#pragma once

#include <array>
#include <map>
#include <string_view>

#include "clblas/api.hpp"
#include "clblas/device_state.hpp"

namespace anole::clblas {

class Program {
 public:
  /// Throws the compiler's message.
  Program(cl_context context, cl_device_id device, char precision);

  [[nodiscard]] cl_kernel kernel(std::string_view name) const { return kernels_.at(name).get(); }

  /// Work-items in each group, which is also the largest order for `substitute` and `multiply`.
  [[nodiscard]] Index group() const { return group_; }
  /// The right-hand sides of each of their groups.
  static constexpr Index sides = 8;
  /// The largest order that `cholesky` takes.
  [[nodiscard]] Index square() const { return square_; }

 private:
  Index group_, square_;
  std::map<std::string_view, Owned<_cl_kernel>> kernels_;
};

/// Sets a kernel's arguments one after the other. All integers are `long` there.
struct Arguments {
  cl_kernel kernel;
  cl_uint count = 0;

  template <class Value>
  void add(const Value& value) {
    if constexpr (std::same_as<Value, Walk>) {
      add(value.buffer), add(value.first), add(value.down), add(value.across);
    } else if constexpr (std::integral<Value> && !std::same_as<Value, Index>) {
      add(static_cast<Index>(value));
    } else {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is a handle
      check(clSetKernelArg(kernel, count++, sizeof value, &value), "passing an argument");
    }
  }
};

/// Enqueues a kernel on at least `rows` x `cols` work-items, in groups within a column.
template <Scalar T>
void launch(Queue& queue, const char* name, Index rows, Index cols, const auto&... values) {
  if (rows == 0 || cols == 0) return;
  const Program& program = queue.state().program(precision<T>);
  Arguments arguments{program.kernel(name)};
  (arguments.add(values), ...);
  const std::array<std::size_t, 2> group{static_cast<std::size_t>(program.group()), 1};
  const std::array<std::size_t, 2> all{(rows + group[0] - 1) / group[0] * group[0],
                                       static_cast<std::size_t>(cols)};
  queue.state().note_launch(queue, precision<T>, name);
  check(clEnqueueNDRangeKernel(queue.native(), arguments.kernel, 2, nullptr, all.data(),
                               group.data(), 0, nullptr, nullptr),
        name);
}

}  // namespace anole::clblas
