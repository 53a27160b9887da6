// Checks of the operands of <anole/gpu.hpp>.
#pragma once

#include <anole/gpu.hpp>
#include <climits>

#include "coreblas/options.hpp"
#include "coreblas/scalar.hpp"
#include "cudablas/queue.hpp"
#include "runtime/report.hpp"

namespace anole::gpu {

template <class T>
bool empty(Tile<T> a) {
  return a.rows == 0 || a.cols == 0;
}

/// An operand of which op(A) is rows x cols.
template <class T>
void require_tile(const char* name, Tile<T> a, Index rows, Index cols, Trans trans = Trans::No) {
  if (trans != Trans::No) std::swap(rows, cols);
  require(std::min(a.rows, a.cols) >= 0 && std::max({a.rows, a.cols, a.ld}) <= INT_MAX,
          "{} is {} x {} with a leading dimension of {}; each must be from 0 to {}", name, a.rows,
          a.cols, a.ld, INT_MAX);
  require(a.rows == rows && a.cols == cols, "{} is {} x {}, but must be {} x {}", name, a.rows,
          a.cols, rows, cols);
  require(a.ld >= std::max<Index>(a.rows, 1), "{} has {} rows, but a leading dimension of {}", name,
          a.rows, a.ld);
  require(a.data != nullptr || empty(a), "{} is null", name);
}
template <class T>
void require_tile(const char* name, Tile<T> a) {
  require_tile(name, a, a.rows, a.cols);
}

template <class T>
void require_triangle(const char* name, Uplo uplo, Tile<T> a, Index order) {
  require(uplo == Uplo::Lower || uplo == Uplo::Upper, "uplo must be Lower or Upper");
  require_tile(name, a, order, order);
}

/// The vector as a row, whose `ld` is the step.
template <class T>
Tile<T> as_row(const char* name, Vector<T> x, Index size) {
  require(x.step != 0 && std::abs(x.step) <= INT_MAX, "{} has a step of {}", name, x.step);
  require_tile<T>(name, {x.data, x.size, 1, std::max<Index>(x.size, 1)}, size, 1);
  return {x.data, 1, size, x.step};
}

inline Op as_op(Trans trans) { return static_cast<Op>(trans); }

/// The trans of a routine whose only transposition is the adjoint.
template <Scalar T>
Op plain_or_adjoint(Trans trans) {
  require(!Complex<T> || trans != Trans::Yes, "trans must be No or Conjugate");
  return trans == Trans::No ? Op::NoTrans : adjoint_op<T>;
}

}  // namespace anole::gpu
