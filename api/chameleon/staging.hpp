// Rank 0's arrays as matrices, for the length of one LAPACK-layout call.
#pragma once

#include <vector>

#include "api/chameleon/entry.hpp"
#include "compute/core/pinned_staging.hpp"
#include "control/pins.hpp"
#include "control/workspace.hpp"
#include "coreblas/blas.hpp"

namespace anole::c_api {

/// Two arguments, an array and its leading dimension, with what the others say about them.
template <Scalar T>
struct Array : Tile<T> {
  Uplo uplo = Uplo::General;
  bool written = false;
  bool read = true;

  [[nodiscard]] bool empty() const { return this->rows == 0 || this->cols == 0; }
  [[nodiscard]] Index extent() const {
    return empty() ? 0 : this->ld * (this->cols - 1) + this->rows;
  }

  void check_data() const {
    require(this->data != nullptr || empty() || context().rank() != 0, "the array is NULL");
  }
  void check_ld() const {
    const Index least = std::max<Index>(this->rows, 1);
    require(this->ld >= least, "the leading dimension is {}, but must be at least {}", this->ld,
            least);
    detail::check_stride(this->ld, sizeof(T));
  }
};

/// On rank 0, throws if the last array is an output that overlaps an earlier one.
template <Scalar T>
void require_separate_outputs(const std::vector<Array<T>>& arrays);

/// Points each input that overlaps an output at a copy, and returns the copies. Tasks are ordered
/// by their tiles, and would not know that two arrays are the same memory.
template <Scalar T>
std::vector<std::vector<T>> separate(std::vector<Array<T>>& arrays);

/// Submits `generate`, which fills A's diagonal tiles, and gives their other triangle its values
/// back.
template <Scalar T>
void keeping_other_triangle(Sequence& sequence, Uplo uplo, const Matrix<T>& a,
                            const std::function<void()>& generate);

/// Gives the routine the arrays themselves, or copies where that is faster: on all ranks, or in
/// tiles that reach a GPU faster than the arrays can.
template <Scalar T>
class Staging {
 public:
  /// `only_arrays` says that the call involves no other matrix.
  Staging(const Context& context, const std::vector<Array<T>>& arrays, double flops,
          bool only_arrays);

  /// Those of the matrices. A small call has a context of its own, which runs on this thread.
  [[nodiscard]] const Context& context() const { return small_ ? *small_ : usual_; }
  [[nodiscard]] const Sequence& sequence() const { return sequence_; }

  /// Each array in turn.
  Matrix<T> next();
  /// These submit the copies, before and after the routine.
  void copy_in();
  void copy_back();

 private:
  struct Spread {
    Array<T> array;
    Matrix<T> wrapped, copy;
  };

  const Context& usual_;
  std::optional<coreblas::ThreadCount> threads_;
  std::unique_ptr<Context> small_;
  Sequence sequence_;
  std::span<const Array<T>> waiting_;
  Index tile_;
  // At most one of these three is in use.
  std::optional<detail::Pins> pins_;
  std::optional<detail::PinnedStaging<T>> pinned_;
  std::optional<Grid> spread_on_;
  std::vector<Spread> spread_;
};

}  // namespace anole::c_api
