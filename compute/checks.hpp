// Checks of arguments, made before any task is submitted.
#pragma once

#include <anole/matrix.hpp>

#include "runtime/report.hpp"

namespace anole::detail {

inline void require_size(const char* name, const MatrixBase& a, Index rows, Index cols) {
  require(a.rows() == rows && a.cols() == cols, "{} is {} x {}, but must be {} x {}", name,
          a.rows(), a.cols(), rows, cols);
}

/// A square matrix, of which one triangle is used.
inline void require_triangle(const char* name, Uplo uplo, const MatrixBase& a) {
  require(uplo == Uplo::Lower || uplo == Uplo::Upper, "uplo must be Lower or Upper");
  require(a.rows() == a.cols(), "{} is {} x {}, but must be square", name, a.rows(), a.cols());
}

}  // namespace anole::detail
