#include "coreblas/householder.hpp"

#include <memory>
#include <vector>

#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/library.hpp"
#include "coreblas/lookahead.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

template <Scalar T>
Real<T> sign(T x) {
  return std::real(x) < 0 ? -1 : 1;
}

}  // namespace

template <Scalar T>
void geqrt(Tile<T> a, Tile<T> t) {
  laset<T>({Uplo::Lower}, 0, 0, t);
  const auto routine = pick<T>(LAPACKE_sgeqrt3_work, LAPACKE_dgeqrt3_work, LAPACKE_cgeqrt3_work,
                               LAPACKE_zgeqrt3_work);
  routine(LAPACK_COL_MAJOR, static_cast<int>(a.rows), static_cast<int>(a.cols), a.data,
          static_cast<int>(a.ld), t.data, static_cast<int>(t.ld));
}

template <Scalar T>
void geqrt_by_panels(Tile<T> a, std::span<const Tile<T>> t) {
  std::vector<Index> starts{0};
  Index widest = 0;
  for (const Tile<T>& square : t) {
    starts.push_back(starts.back() + square.cols);
    widest = std::max(widest, square.cols);
  }
  while (starts.back() < a.cols) starts.push_back(std::min(starts.back() + widest, a.cols));
  const auto block = [&](Index k, Index j) {
    return a.view(starts[k], starts[j], a.rows - starts[k], starts[j + 1] - starts[j]);
  };
  const auto update = [&](Index k, Index j) {
    const Tile<T> v = block(k, k);
    const Tile<T> c = block(k, j);
    const auto work = std::make_unique_for_overwrite<T[]>(c.cols * v.cols);
    pick<T>(LAPACKE_slarfb_work, LAPACKE_dlarfb_work, LAPACKE_clarfb_work, LAPACKE_zlarfb_work)(
        LAPACK_COL_MAJOR, 'L', Complex<T> ? 'C' : 'T', 'F', 'C', c.rows, c.cols, v.cols, v.data,
        v.ld, t[k].data, t[k].ld, c.data, c.ld, work.get(), c.cols);
  };
  Team alone(1, {});
  Team* const team = Team::worth(0.5 * a.rows * a.cols * std::min(a.rows, a.cols));
  factor_with_lookahead(
      team != nullptr ? *team : alone, std::ssize(t), std::ssize(starts) - 1,
      [&](Index k) { geqrt(block(k, k), t[k]); }, update);
}

// With D = diag(tau), and G the part of V^H V above its diagonal, (I + D G) T = D.
template <Scalar T>
void larft(const T* tau, Tile<T> gram, Tile<T> t) {
  for (Index j = 0; j < t.cols; ++j) {
    for (Index i = 0; i < t.rows; ++i) {
      gram(i, j) *= tau[i];
      t(i, j) = i == j ? tau[i] : 0;
    }
  }
  trsm<T>(Side::Left, Uplo::Upper, Op::NoTrans, Diag::Unit, 1, gram.as_const(), t);
}

template <Scalar T>
std::vector<int> geqp3(Tile<T> a) {
  std::vector<int> order(a.cols);
  std::vector<T> tau(a.cols);
  const int info = pick<T>(LAPACKE_sgeqp3, LAPACKE_dgeqp3, LAPACKE_cgeqp3, LAPACKE_zgeqp3)(
      LAPACK_COL_MAJOR, a.rows, a.cols, a.data, a.ld, order.data(), tau.data());
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  for (int& column : order) --column;
  return order;
}

template <Scalar T>
void signed_lu(Tile<T> a) {
  for (Index k = 0; k < a.rows; ++k) {
    a(k, k) += sign(a(k, k));
    for (Index i = k + 1; i < a.rows; ++i) a(i, k) /= a(k, k);
    for (Index j = k + 1; j < a.rows; ++j) {
      for (Index i = k + 1; i < a.rows; ++i) a(i, j) -= a(i, k) * a(k, j);
    }
  }
}

template <Scalar T>
void unpack_signed_lu(Tile<const T> lu, Tile<T> r, Tile<T> t) {
  for (Index j = 0; j < lu.cols; ++j) {
    for (Index i = 0; i < lu.rows; ++i) {
      r(i, j) = i > j ? lu(i, j) : -sign(lu(i, i)) * r(i, j);
      t(i, j) = i > j ? T{0} : sign(lu(j, j)) * lu(i, j);
    }
  }
}

ANOLE_INSTANTIATE(geqrt);
ANOLE_INSTANTIATE(geqrt_by_panels);
ANOLE_INSTANTIATE(larft);
ANOLE_INSTANTIATE(geqp3);
ANOLE_INSTANTIATE(signed_lu);
ANOLE_INSTANTIATE(unpack_signed_lu);

}  // namespace anole::coreblas
