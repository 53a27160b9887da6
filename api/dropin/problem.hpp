// What a call means, wherever its matrices are.
#pragma once

#include <anole/lu.hpp>
#include <span>
#include <vector>

#include "api/dropin/call.hpp"
#include "api/routines/description.hpp"

namespace anole::dropin {

/// `visit(T{})`, for the call's scalar type.
auto with_scalar(const Call& call, auto visit) {
  switch (call.precision) {
    case 's': return visit(float{});
    case 'd': return visit(double{});
    case 'c': return visit(std::complex<float>{});
    default: return visit(std::complex<double>{});
  }
}

/// A matrix argument, with what the others say about it.
struct Operand : Argument {
  int rows, cols;
  Uplo uplo;
  bool read, written;
};

class Problem {
 public:
  explicit Problem(const Call& call);

  /// Judges the letters and the sizes, but not how the matrices are stored.
  [[nodiscard]] bool legal() const;
  /// Element (i, j) of this process's array.
  [[nodiscard]] char* address(const Argument& array, Index i, Index j) const {
    return static_cast<char*>(array.data) + (i + j * array.ld) * element;
  }

  /// Starts the routine on a matrix for each operand. Returns `info`, if the sequence lacks it.
  Index submit(Sequence& sequence, std::span<const MatrixBase> matrices, Pivots& pivots) const;

  const Call& call;
  Index element;                  ///< Bytes.
  std::vector<Operand> operands;  ///< In the order of the arguments.
  double flops = 0;
  int pivots_read = 0, pivots_written = 0;

 private:
  routines::Values values_;
  routines::Description description_;
};

}  // namespace anole::dropin
