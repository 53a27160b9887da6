#include "compute/eigen/reduction.hpp"

#include "compute/auxiliary/elementwise.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {
namespace {

template <Scalar T>
Matrix<T> as_precision(Sequence& sequence, Matrix<Real<T>> real) {
  if constexpr (Complex<T>) {
    Matrix<T> x = workspace_beside<T>(sequence, real, cols_of(real));
    Tasks tasks(sequence, "promote", {x});
    for (Index j = 0; j < x.nt(); ++j) {
      for (Index i = 0; i < x.mt(); ++i) tasks.submit(Promote<T>{}, real(i, j), x(i, j));
    }
    return x;
  } else {
    return real;
  }
}

}  // namespace

template <Scalar T>
Reduction<T>::Reduction(Sequence& sequence, const Matrix<T>& a, Band band, bool vectors)
    : sequence_(sequence),
      first_{a, band, {new_block<T>(0, 1, band.n, a), new_block<T>(0, 1, band.n, a)}} {
  first_.reduce(sequence);
  sequence.wait();  // or the next call could not be direct
  t = second_.reduce(sequence, a, first_.band, vectors);
}

template <Scalar T>
void Reduction<T>::transform(Side side, const Rows& y, const Matrix<T>& z) const {
  const Index passes =
      eigen_policy::passes(Internals::engine(sequence_)->machine(), z.rows(), z.cols());
  for (Index k = 0; k < passes; ++k) {
    const Index first = k * z.cols() / passes;
    const Matrix<T> part = z.view(0, first, z.rows(), (k + 1) * z.cols() / passes - first);
    if (part.cols() == 0) continue;
    {
      const Matrix<T> x = as_precision<T>(sequence_, y(first, part.cols()));
      Tasks tasks(sequence_, "transform", {part, x});
      second_.apply(tasks, side, x);
      add(tasks, Uplo::General, 1, adjoint(x), 0, part);
    }
    sequence_.wait();
  }
  first_.apply(sequence_, side, z);
  sequence_.wait();
}

ANOLE_INSTANTIATE_CLASS(Reduction);

}  // namespace anole::detail
