// Rank 0's arrays as matrices, for the length of one LAPACK-layout call.
#pragma once

#include <vector>

#include "api/chameleon/entry.hpp"
#include "compute/core/pinned_staging.hpp"
#include "control/pins.hpp"
#include "control/workspace.hpp"

namespace anole::c_api {

/// Two arguments, an array and its leading dimension, with what the others say about them.
template <Scalar T>
struct Array {
  T* data;
  int ld, rows, cols;
  cham_uplo_t uplo = ChamUpperLower;
  bool written = false;
  bool read = true;
  bool has_ld = true;  ///< A contiguous vector is a single argument.

  /// The same array, whose values matter only if `beta` is not zero.
  [[nodiscard]] Array scaled_by(T beta) const {
    return {data, ld, rows, cols, uplo, written, beta != T{0}};
  }
  [[nodiscard]] bool empty() const { return rows == 0 || cols == 0; }

  void check_data() const {
    require(data != nullptr || empty() || context().rank() != 0, "the array is NULL");
  }
  void check_ld() const {
    require(ld >= std::max(rows, 1), "the leading dimension is {}, but must be at least {}", ld,
            std::max(rows, 1));
    detail::check_stride(ld, sizeof(T));
  }
  [[nodiscard]] Index extent() const { return empty() ? 0 : Index{ld} * (cols - 1) + rows; }
  [[nodiscard]] Tile<T> tile() const { return {data, rows, cols, ld}; }
};

/// An input of which op(A) is rows x cols.
template <Scalar T>
Array<T> input(T* data, int ld, int rows, int cols, cham_trans_t trans = ChamNoTrans) {
  return trans == ChamNoTrans ? Array<T>{data, ld, rows, cols} : Array<T>{data, ld, cols, rows};
}
template <Scalar T>
Array<T> input(T* data, int ld, int rows, int cols, cham_uplo_t uplo) {
  return {data, ld, rows, cols, uplo};
}
template <Scalar T>
Array<T> output(T* data, int ld, int rows, int cols, cham_uplo_t uplo = ChamUpperLower) {
  return {data, ld, rows, cols, uplo, true};
}

/// On rank 0, throws if the last array is an output that overlaps an earlier one.
template <Scalar T>
void require_separate_outputs(const std::vector<Array<T>>& arrays);

/// Points each input that overlaps an output at a copy, and returns the copies. Tasks are ordered
/// by their tiles, and would not know that two arrays are the same memory.
template <Scalar T>
std::vector<std::vector<T>> separate(std::vector<Array<T>>& arrays);

/// Gives the routine the arrays themselves, or copies where that is faster: on all ranks, or in
/// tiles that reach a GPU faster than the arrays can.
template <Scalar T>
class Staging {
 public:
  /// `only_arrays` says that the call involves no other matrix.
  Staging(Sequence& sequence, const std::vector<Array<T>>& arrays, double flops, bool only_arrays);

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

  Sequence& sequence_;
  std::span<const Array<T>> waiting_;
  Index tile_;
  // At most one of these four is in use.
  std::optional<detail::Engine::Inline> inline_;
  std::optional<detail::Pins> pins_;
  std::optional<detail::PinnedStaging<T>> pinned_;
  std::optional<Grid> spread_on_;
  std::vector<Spread> spread_;
};

}  // namespace anole::c_api
