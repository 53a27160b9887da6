// A fixture in which calls on default matrices are direct.
#pragma once

#include "testing/support.hpp"

namespace anole::testing {

class WithDirectCalls : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    if (world_size() > 1) GTEST_SKIP() << "only a lone rank makes direct calls";
    blas_library::set_threads(context().cpus());  // a launcher's binding may have left it one
    stop();
  }
  void TearDown() override {
    stop();
    blas_library::set_threads(threads_);
  }

  static int direct_calls(const std::function<void()>& action) {
    context();
    ::testing::internal::CaptureStderr();
    action();
    const std::string text = captured_stderr();
    int count = 0;
    for (std::size_t at = 0; (at = text.find("the call is direct", at + 1)) != text.npos;) ++count;
    return count;
  }

  template <Scalar T>
  static Matrix<T> copy_of(const Dense<T>& values) {
    const Matrix<T> a(context(), values.rows, values.cols);
    store(values, a);
    return a;
  }

 private:
  int threads_ = blas_library::threads();
  Variable verbose_{"ANOLE_VERBOSE", "1"};
};

}  // namespace anole::testing
