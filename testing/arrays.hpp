// The program's own memory, for the tests that wrap it.
#pragma once

#include "testing/support.hpp"

#ifdef ANOLE_USE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace anole::testing {

/// An array in host memory, or with ANOLE_TEST_DEVICE_ARRAYS set, in that of a GPU. Successive ones
/// take the GPUs in turn.
template <Scalar T>
class OwnArray {
 public:
  /// Its columns have gaps between them.
  explicit OwnArray(const Dense<T>& values, Index gap = 2)
      : rows_(values.rows), padded_(values.rows + gap, values.cols, nan<T>) {
    std::shared_ptr<void> memory = std::shared_ptr<T[]>(new T[padded_.values.size()]);
#ifdef ANOLE_USE_CUDA
    if (on_device()) {
      static int turn = 0;
      void* array = nullptr;
      EXPECT_EQ(cudaSetDevice(world_size() > 1 ? 0 : turn++ % context().gpus()), cudaSuccess);
      EXPECT_EQ(cudaMalloc(&array, bytes()), cudaSuccess);
      memory = {array, cudaFree};
    }
#endif
    memory_ = memory;
    set(values);
  }

  static bool on_device() { return std::getenv("ANOLE_TEST_DEVICE_ARRAYS") != nullptr; }

  [[nodiscard]] Tile<T> tile() const {
    return {static_cast<T*>(memory_.get()), rows_, padded_.cols, padded_.rows};
  }

  void set(const Dense<T>& values) {
    for (Index j = 0; j < values.cols; ++j) {
      for (Index i = 0; i < rows_; ++i) padded_(i, j) = values(i, j);
    }
    copy(memory_.get(), padded_.values.data());
  }

  /// Also checks that the gaps are as they were.
  [[nodiscard]] Dense<T> values() const {
    Dense<T> all = padded_;
    copy(all.values.data(), memory_.get());
    const Index gap = all.rows - rows_;
    EXPECT_TRUE(matches(all.view(rows_, 0, gap, all.cols), Dense<T>(gap, all.cols, nan<T>)));
    return all.view(0, 0, rows_, all.cols);
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return padded_.values.size() * sizeof(T); }
  void copy(void* to, const void* from) const {
    if (bytes() == 0) return;
#ifdef ANOLE_USE_CUDA
    if (on_device()) {
      EXPECT_EQ(cudaMemcpy(to, from, bytes(), cudaMemcpyDefault), cudaSuccess);
      return;
    }
#endif
    std::memcpy(to, from, bytes());
  }

  Index rows_;
  Dense<T> padded_;
  std::shared_ptr<void> memory_;
};

}  // namespace anole::testing
