#include "compute/eigen/reduction.hpp"

#include "compute/auxiliary/elementwise.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {
namespace {

template <Scalar T>
Matrix<T> as_precision(Tasks& tasks, Matrix<Real<T>> real) {
  if constexpr (Complex<T>) {
    Matrix<T> x = workspace_beside<T>(tasks.sequence(), real, cols_of(real));
    claim_memory(Uplo::General, x);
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
  first_.reduce(sequence, vectors);
  sequence.wait();  // or the next call could not be direct
  t = second_.reduce(sequence, a, first_.band, vectors);
}

template <Scalar T>
void Reduction<T>::transform(Side side, const Rows& y, const Matrix<T>& z) const {
  const Index passes =
      eigen_policy::passes(Internals::engine(sequence_)->machine(), z.rows(), z.cols());
  for (Index k = 0; k < passes; ++k) {
    const Index first = k * z.cols() / passes;
    Matrix<T> part = z.view(0, first, z.rows(), (k + 1) * z.cols() / passes - first);
    if (part.cols() == 0) continue;
    {
      Matrix<Real<T>> real = y(first, part.cols());
      Tasks tasks(sequence_, "transform", {part, real});
      if (second_.empty() && eigen_policy::transforms_directly(tasks.machine(), z))
        tasks.go_direct(0, real, part);
      const Matrix<T> x = as_precision<T>(tasks, std::move(real));
      second_.apply(tasks, side, x);
      // In strips, or a rank would receive several whole tile rows of X at a time.
      for (Index j = 0; j < x.nt(); ++j) {
        const Matrix<T> strip = adjoint(tile_cols(x, j, j + 1));
        add(tasks, Uplo::General, 1, strip, 0,
            part.view(x.col_start(j), 0, strip.rows(), part.cols()));
      }
    }
    sequence_.wait();
  }
  first_.apply(sequence_, side, z);
  sequence_.wait();
}

ANOLE_INSTANTIATE_CLASS(Reduction);

}  // namespace anole::detail
