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
  switch (call.precision()) {
    case 's': return visit(float{});
    case 'd': return visit(double{});
    case 'c': return visit(std::complex<float>{});
    default: return visit(std::complex<double>{});
  }
}

/// A matrix argument: this process's array, and ScaLAPACK's description of the whole, if any.
struct Operand {
  void* data;
  Index ld;
  const int* descriptor;
  Index row, col;  ///< Where the sub-matrix starts, from 0.
  Index rows, cols;
  Uplo uplo;
  bool read, written;
};

/// The whole of `ipiv` or `tau`, which every process has in these two types.
template <class T>
struct List {
  std::vector<T> values{};
  bool read = false, written = false;

  [[nodiscard]] Index reads() const { return read ? std::ssize(values) : 0; }
  [[nodiscard]] Index writes() const { return written ? std::ssize(values) : 0; }
};

class Problem {
 public:
  explicit Problem(const Call& call);

  /// Judges the letters, the sizes and the workspaces, but not how the matrices are stored.
  [[nodiscard]] bool legal() const;
  /// Gives the lists their sizes, if it is legal.
  void make_lists();
  /// Whether each pivot that is read names a row of A.
  [[nodiscard]] bool pivots_suit() const;

  [[nodiscard]] const Operand& a() const { return operands.front(); }
  /// Element (i, j) of this process's array.
  [[nodiscard]] char* address(const Operand& array, Index i, Index j) const {
    return static_cast<char*>(array.data) + (i + j * array.ld) * element;
  }
  /// Copy entry k of a list from a place of this process's argument, or to it. ScaLAPACK's pivots
  /// count the rows of the whole matrix.
  void read_pivot(Index k, Index place);
  void write_pivot(Index k, Index place) const;
  void read_tau(Index k, Index place);
  void write_tau(Index k, Index place) const;

  /// Runs the routine on a matrix for each operand, calls `then`, and waits. Returns `info`.
  Index solve(const Context& context, Sequence& sequence, std::span<const MatrixBase> matrices,
              const std::function<void()>& then);

  const Call& call;
  const Index element;  ///< Bytes.
  const routines::Values values;
  std::vector<Operand> operands;  ///< In the order of the arguments.
  double flops = 0;
  List<int> pivots;
  List<std::complex<double>> tau;

 private:
  routines::Description description_;
};

}  // namespace anole::dropin
