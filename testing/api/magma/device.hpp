// Matrices on the GPU, and the functions of <magma_v2.h> for a precision.
#pragma once

#include "testing/support.hpp"  // first: it makes the C interface use std::complex

#include <magma_v2.h>

#include <random>

#define MAGMA(name) TWINS(magma_, name, name)
#define MAGMA_HE(name) TWINS(magma_, sy##name, he##name)
#define KERNEL_HE(name) TWINS(magmablas_, sy##name, he##name)

namespace anole::testing {

template <Scalar T>
using Element = decltype(for_precision<T>(0.0F, 0.0, magmaFloatComplex{}, magmaDoubleComplex{}));

/// An array or a scalar, as the prototypes take it.
template <Scalar T>
Element<T>* raw(std::vector<T>& values) {
  return reinterpret_cast<Element<T>*>(values.data());
}
template <Scalar T>
Element<T>* raw(Dense<T>& a) {
  return raw(a.values);
}
template <Scalar T>
Element<T> raw(T x) {
  return std::bit_cast<Element<T>>(x);
}

class OwnQueue {
 public:
  OwnQueue() { EXPECT_EQ(magma_queue_create(0, &queue_), 0); }
  ~OwnQueue() { magma_queue_destroy(queue_); }
  OwnQueue(const OwnQueue&) = delete;
  OwnQueue& operator=(const OwnQueue&) = delete;
  operator magma_queue_t() const { return queue_; }

 private:
  magma_queue_t queue_ = nullptr;
};

/// A matrix inside a larger array of NaN, at an odd address. CUDA's own calls copy it.
template <Scalar T>
class OnGpu {
 public:
  explicit OnGpu(const Dense<T>& a, Index padding = 3)
      : ld(static_cast<int>(a.ld() + padding)), rows_(a.rows), cols_(a.cols) {
    std::vector<T> all(size(), nan<T>);
    each([&](Index i, Index j, Index place) { all[place] = a(i, j); });
    EXPECT_EQ(MAGMA(malloc)(&memory_, size()), 0);
    cudaMemcpy(memory_, all.data(), size() * sizeof(T), cudaMemcpyDefault);
    cudaStreamSynchronize(nullptr);
  }
  ~OnGpu() { magma_free(memory_); }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;

  operator Element<T>*() const { return memory_ + 1; }

  /// Waits for the GPU. Also checks that the array is still NaN around the matrix.
  [[nodiscard]] Dense<T> values() const {
    Dense<T> all(size(), 1);
    Dense<T> a(rows_, cols_);
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    cudaMemcpy(raw(all), memory_, size() * sizeof(T), cudaMemcpyDefault);
    each([&](Index i, Index j, Index place) { a(i, j) = std::exchange(all(place, 0), nan<T>); });
    EXPECT_TRUE(matches(all, Dense<T>(size(), 1, nan<T>))) << "written outside the matrix";
    return a;
  }

  const int ld;

 private:
  [[nodiscard]] Index size() const { return ld * cols_ + 2; }
  void each(auto visit) const {
    for (Index j = 0; j < cols_; ++j) {
      for (Index i = 0; i < rows_; ++i) visit(i, j, 1 + i + j * ld);
    }
  }

  Index rows_, cols_;
  Element<T>* memory_ = nullptr;
};

/// Seeded choices.
struct Draw {
  std::mt19937 random{1};

  int below(int bound) { return static_cast<int>(random() % bound); }
  template <class Option>
  Option any(std::initializer_list<Option> options) {
    return std::data(options)[below(static_cast<int>(options.size()))];
  }
  magma_uplo_t uplo() { return any({MagmaLower, MagmaUpper}); }
  magma_trans_t trans() { return any({MagmaNoTrans, MagmaTrans, MagmaConjTrans}); }
  template <Scalar T>
  T scalar() {
    return narrow<T>(any<Z>({0, 1, {0.7, -0.4}, {-1.3, 0.9}}));
  }
  template <Scalar T>
  Dense<T> dense(Index rows, Index cols) {
    return random_matrix<T>(rows, cols, random());
  }
};

inline Uplo part(magma_uplo_t uplo) { return static_cast<Uplo>(uplo); }

/// A column as BLAS stores it with this increment, with NaN in the gaps.
template <Scalar T>
Dense<T> strided(const Dense<T>& x, int increment) {
  const int gap = std::abs(increment);
  Dense<T> spread(x.rows * gap, 1, nan<T>);
  for (Index i = 0; i < x.rows; ++i)
    spread((increment > 0 ? i : x.rows - 1 - i) * gap, 0) = x(i, 0);
  return spread;
}

}  // namespace anole::testing
