#include "coreblas/chase.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "coreblas/blas.hpp"
#include "coreblas/library.hpp"
#include "coreblas/scalar.hpp"
#include "coreblas/vectors.hpp"

namespace anole::coreblas {

template <Scalar T>
void eliminate_column(Index length, T* column, T* v) {
  std::copy_n(column + 1, length - 1, v + 1);
  std::fill_n(column + 1, length - 1, 0);
  pick<T>(LAPACKE_slarfg_work, LAPACKE_dlarfg_work, LAPACKE_clarfg_work, LAPACKE_zlarfg_work)(
      length, column, v + 1, 1, v);
}

namespace {

// A = H^H A, or A H, for a reflector as a sweep keeps it.
template <Scalar T>
void reflect(Side side, T* v, Tile<T> a, T* work) {
  if (a.rows == 0 || a.cols == 0) return;
  const bool left = side == Side::Left;
  const T tau = std::exchange(v[0], 1);
  gemv<T>(left ? adjoint_op<T> : Op::NoTrans, tau, a.as_const(), v, 0, work);
  ger<T>(-1, left ? v : work, left ? work : v, a);
  v[0] = tau;
}

// A = H^H A H, on the lower triangle.
template <Scalar T>
void reflect_both_sides(T* v, Tile<T> a, T* work) {
  const T tau = std::exchange(v[0], 1);
  std::fill_n(work, a.rows, 0);
  hemv<T>(true, Uplo::Lower, tau, a.as_const(), v, work);
  axpy<T>(a.rows, Real<T>{-0.5} * tau * dot<T>(a.rows, work, v), v, work);
  her2<T>(-1, v, work, a);
  v[0] = tau;
}

}  // namespace

template <Scalar T>
void chase_step(Tile<T> square, Index below, T* v, T* right, T* work) {
  const Index size = square.cols;
  const Tile<T> bulge = square.view(size, 0, below, size);
  if (right == nullptr) {
    reflect_both_sides(v, square, work);
    reflect(Side::Right, v, bulge, work);
  } else {
    reflect(Side::Left, v, square, work);
    for (Index j = 0; j < size; ++j) work[j] = conjugate(std::exchange(square(0, j), 0));
    eliminate_column(size, work, right);
    square(0, 0) = work[0];
    reflect(Side::Right, right, square.view(1, 0, size - 1 + below, size), work);
  }
  if (below == 0) return;
  eliminate_column(below, bulge.data, v + size);
  reflect(Side::Left, v + size, bulge.view(0, 1, below, size - 1), work);
}

// With D = diag(tau), and G the part of V^H V above its diagonal, Y (I + G D) = V D.
template <Scalar T>
void form_diamonds(Diamonds shape, Tile<const T> reflectors, Tile<T> all) {
  const Index count = shape.sweeps;
  std::vector<T> memory(count * count);
  const Tile<T> gram{memory.data(), count, count, count};
  for (Index step = 0; step < shape.steps(); ++step) {
    const Tile<T> v = shape.v(all, step);
    const Tile<T> y = shape.y(all, step);
    const Tile<const T> kept = reflectors.view(step * shape.band, 0, v.rows, count);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < v.rows; ++i) {
        const bool inside = j <= i && i < j + shape.band;
        v(i, j) = !inside ? 0 : i == j ? 1 : kept(i, j);
        y(i, j) = inside ? kept(j, j) * v(i, j) : 0;
      }
    }
    gemm<T>(adjoint_op<T>, Op::NoTrans, 1, v.as_const(), y.as_const(), 0, gram);
    trsm<T>(Side::Right, Uplo::Upper, Op::NoTrans, Diag::Unit, 1, gram.as_const(), y);
  }
}

ANOLE_INSTANTIATE(eliminate_column);
ANOLE_INSTANTIATE(chase_step);
ANOLE_INSTANTIATE(form_diamonds);

}  // namespace anole::coreblas
