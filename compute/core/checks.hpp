// Checks of arguments, made before any task is submitted.
#pragma once

#include "control/tiling.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

inline void require_size(const char* name, const MatrixBase& a, Index rows, Index cols) {
  require(a.rows() == rows && a.cols() == cols, "{} is {} x {}, but must be {} x {}", name,
          a.rows(), a.cols(), rows, cols);
}

inline void require_square(const char* name, const MatrixBase& a) {
  require(a.rows() == a.cols(), "{} is {} x {}, but must be square", name, a.rows(), a.cols());
}

/// A square matrix, of which one triangle is used.
inline void require_triangle(const char* name, Uplo uplo, const MatrixBase& a) {
  require(uplo == Uplo::Lower || uplo == Uplo::Upper, "uplo must be Lower or Upper");
  require_square(name, a);
}

inline void require_eigenvalues(Index first, Index count, Index order) {
  require(0 <= first && first <= order - count,
          "there are no {} eigenvalues from place {} on, among {}", count, first, order);
}

void require_interval(auto low, auto high) {
  require(low <= high, "low is {}, but must be at most high, which is {}", low, high);
}

/// Whether two views of one matrix have an element in common. B may lie beside the `uplo` part of
/// A, but not start in the same place.
inline bool overlap(Uplo uplo, const MatrixBase& a, const MatrixBase& b) {
  const auto meet = [uplo](const Axis& x, const Axis& y) {
    return std::max(x.offset, y.offset) < std::min(x.offset + x.size, y.offset + y.size) &&
           (uplo == Uplo::General || x.offset == y.offset);
  };
  const bool crossed = a.transposed() != b.transposed();
  return meet(rows_of(a), crossed ? cols_of(b) : rows_of(b)) &&
         meet(cols_of(a), crossed ? rows_of(b) : cols_of(b));
}

/// For two outputs.
inline void require_separate(Uplo uplo, const MatrixBase& a, const MatrixBase& b,
                             const char* names = "A and B") {
  require(&Internals::storage(a) != &Internals::storage(b) || !overlap(uplo, a, b),
          "{} overlap, but the call writes both", names);
}

}  // namespace anole::detail
