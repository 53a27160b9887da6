// How the routines here call cuBLAS and cuSOLVER.
#pragma once

#include <algorithm>

#include "coreblas/options.hpp"
#include "coreblas/scalar.hpp"
#include "cudablas/check.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas::library {

// Each argument in the form that cuBLAS and cuSOLVER take.
inline int convert(Index size) { return static_cast<int>(size); }
inline auto convert(Op op) {
  return op == Op::NoTrans ? CUBLAS_OP_N : op == Op::Trans ? CUBLAS_OP_T : CUBLAS_OP_C;
}
inline auto convert(Uplo uplo) {
  return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}
inline auto convert(Side side) { return side == Side::Left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }
inline auto convert(Diag diag) {
  return diag == Diag::Unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}
inline int* convert(int* output) { return output; }

template <Scalar T>
using Vendor = decltype(pick<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

template <Scalar T>
Vendor<T>* convert(const T* data) {
  return reinterpret_cast<Vendor<T>*>(const_cast<T*>(data));
}

// A scalar goes by address, and cuBLAS's complex types are more strictly aligned than ours.
template <Scalar T>
struct Factor {
  alignas(Vendor<T>) T value;
  operator const Vendor<T>*() const { return convert(&value); }
};
template <Scalar T>
Factor<T> convert(T scalar) {
  return {scalar == T{0} ? T{0} : scalar};  // with a negative zero for beta, cgemm reads C
}

void call(auto routine, auto* handle, auto... arguments) {
  check(routine(handle, convert(arguments)...));
}

template <Scalar T>
Tile<T> scratch_like(Queue& queue, Tile<T> a) {
  return {static_cast<T*>(queue.scratch(a.rows * a.cols * sizeof(T))), a.rows, a.cols, a.rows};
}

inline constexpr Index strip_width = 1024;

// Calls `visit(row, col, rows, cols)` on strips of columns that cover a triangle.
void for_each_strip(Uplo uplo, Index order, Index width, auto visit) {
  for (Index col = 0; col < order; col += width) {
    const Index cols = std::min(width, order - col);
    const bool lower = uplo == Uplo::Lower;
    visit(lower ? col : 0, col, lower ? order - col : col + cols, cols);
  }
}

}  // namespace anole::cudablas::library
