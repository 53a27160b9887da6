// A problem's operands as column-major host arrays, with a check that needs no second result.
#pragma once

#include <cstdlib>

#include "bench/benchmark.hpp"
#include "bench/threads.hpp"
#include "cli/dense/dense.hpp"

namespace anole::cli {

/// For Gemm, Gesv, or Potrf in the lower triangle.
template <Scalar T>
class Arrays {
 public:
  Arrays(const Problem& problem, Index order)
      : n(static_cast<int>(order)), operation_(problem.operation), x_(random_matrix<T>(n, 1, 4)) {
    for (const Index size : operand_sizes(operation_, n)) {
      owners_.push_back(problem.place == Problem::Malloc ? from_malloc(size)
                                                         : threaded_openblas<T>()->allocate(size));
      operands.push_back(owners_.back().get());
      if (size == order * order) fill(static_cast<int>(operands.size()) - 1, Uplo::General);
    }
    if (operation_ == Operation::Potrf) expected_ = hermitian_times(x_);
    if (operation_ == Operation::Gemm)
      expected_ = sum<T>(1, times(0, x_), 1, times(1, times(2, x_)));
  }

  /// Of each square one.
  [[nodiscard]] std::size_t bytes_each() const { return sizeof(T) * n * n; }

  /// Before each run: sets what a routine overwrites.
  void reset() {
    if (std::exchange(used_, true)) {
      fill(0, operation_ == Operation::Potrf ? Uplo::Lower : Uplo::General);
    }
    if (operation_ == Operation::Gesv) std::ranges::copy(x_.values, operands[1]);
  }

  /// Whether C, or the product of the factors, acts on a random vector as the inputs say it must;
  /// or whether the solution has a small residual.
  [[nodiscard]] bool solved() {
    if (operation_ == Operation::Gemm) return agree(times(0, x_), expected_);
    if (operation_ == Operation::Potrf) return agree(factors_times(x_), expected_);
    fill(0, Uplo::General);
    used_ = false;
    const auto solution = Dense<T>::of(n, 1, [&](Index i, Index /*j*/) { return operands[1][i]; });
    const double norm_of_c = n / 4.0;  // near enough, for uniform elements
    return in_ulps(times(0, solution) - x_, norm_of_c * norm(solution) * n) <= 30;
  }

  int n;
  std::vector<T*> operands;  ///< As for `operand_sizes`.

 private:
  static std::shared_ptr<T> from_malloc(Index count) {
    constexpr std::size_t page = 65536;  // so that two arrays never pin the same one
    auto* memory = static_cast<T*>(std::malloc(count * sizeof(T) + page));
    if (memory == nullptr) throw std::runtime_error("out of host memory");
    return {memory, std::free};
  }

  // Uniform in [-1/2, 1/2], as fast as the memory takes it.
  void fill(int k, Uplo part) const {
    for_each_column(n, [&](Index j) {
      std::uint64_t state = (1 + k + 3 * j) * 0x9e3779b97f4a7c15;
      const auto next = [&state] {
        state = state * 6364136223846793005 + 1;
        return static_cast<double>(static_cast<std::int64_t>(state)) * 0x1p-64;
      };
      T* column = operands[k] + j * n;
      const auto draw = [&] { return narrow<T>({next(), Complex<T> ? next() : 0.0}); };
      std::generate(column + j, column + n, draw);
      if (part == Uplo::General) std::generate(column, column + j, draw);
      if (operation_ == Operation::Potrf) column[j] = n;
    });
  }

  [[nodiscard]] Dense<T> times(int k, const Dense<T>& x) const {
    Dense<T> y(n, 1);
    for_precision<T>(0, cblas_dgemv, 0, cblas_zgemv)(CblasColMajor, CblasNoTrans, n, n, one<T>(),
                                                     operands[k], n, x.values.data(), 1, one<T>(),
                                                     y.values.data(), 1);
    return y;
  }

  [[nodiscard]] Dense<T> hermitian_times(const Dense<T>& x) const {
    Dense<T> y(n, 1);
    for_precision<T>(0, cblas_dsymv, 0, cblas_zhemv)(CblasColMajor, CblasLower, n, one<T>(),
                                                     operands[0], n, x.values.data(), 1, one<T>(),
                                                     y.values.data(), 1);
    return y;
  }

  [[nodiscard]] Dense<T> factors_times(Dense<T> x) const {
    for (const CBLAS_TRANSPOSE trans : {CblasConjTrans, CblasNoTrans}) {
      for_precision<T>(0, cblas_dtrmv, 0, cblas_ztrmv)(
          CblasColMajor, CblasLower, trans, CblasNonUnit, n, operands[0], n, x.values.data(), 1);
    }
    return x;
  }

  Operation operation_;
  bool used_ = false;
  std::vector<std::shared_ptr<T>> owners_;
  Dense<T> x_, expected_;
};

}  // namespace anole::cli
