#include "compute/product.hpp"

#include "compute/codelets/gemm.hpp"
#include "compute/elementwise.hpp"

namespace anole::detail {

template <Scalar T>
void multiply(Tasks& tasks, Value<T> alpha, const Matrix<T>& row, const Matrix<T>& column,
              Value<T> beta, const Matrix<T>& c, Site site) {
  if (site == Site::LeftFactor) scale(tasks, Uplo::General, std::exchange(beta, 1), c);
  for (Index k = 0; k < row.nt(); ++k) {
    const int rank = site == Site::LeftFactor ? row.owner(0, k) : at_output;
    tile::gemm(tasks, rank, alpha, row(0, k), column(k, 0), std::exchange(beta, 1), c);
  }
}

Site cheaper_site(const Tasks& tasks, const MatrixBase& left, const MatrixBase& output) {
  // The largest operand stays put. Partial tiles cost extra work, so the output wins when close.
  const Engine& engine = tasks.engine();
  const bool free = engine.machine().ranks > 1 && !engine.settings.generic;
  return free && left.cols() > 2 * output.cols() ? Site::LeftFactor : Site::Output;
}

ANOLE_INSTANTIATE(multiply);

}  // namespace anole::detail
