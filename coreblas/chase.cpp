#include "coreblas/chase.hpp"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "coreblas/blas.hpp"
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

template <Scalar T>
void chase_step(Tile<T> band, Index below, T* v, T* work) {
  const Index size = band.cols;
  const Tile<T> diagonal{band.data, size, size, band.ld - 1};
  const T tau = std::exchange(v[0], 1);
  hemv<T>(true, Uplo::Lower, tau, diagonal.as_const(), v, 0, work);
  axpy<T>(size, Real<T>{-0.5} * tau * dot<T>(size, work, v), v, work);
  her2<T>(-1, v, work, diagonal);
  if (below > 0) {
    const Tile<T> bulge = diagonal.view(size, 0, below, size);
    gemv<T>(Op::NoTrans, tau, bulge.as_const(), v, 0, work);
    ger<T>(-1, work, v, bulge);
    T* next = v + size;
    eliminate_column(below, bulge.data, next);
    const Tile<T> rest = bulge.view(0, 1, below, size - 1);
    const T next_tau = std::exchange(next[0], 1);
    gemv<T>(adjoint_op<T>, next_tau, rest.as_const(), next, 0, work);
    ger<T>(-1, next, work, rest);
    next[0] = next_tau;
  }
  v[0] = tau;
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
