#include "compute/core/product.hpp"

#include "compute/auxiliary/elementwise.hpp"
#include "compute/core/gemm.hpp"
#include "compute/core/int8_products.hpp"
#include "compute/core/rank_k.hpp"

namespace anole::detail {

template <Scalar T>
void multiply(Tasks& tasks, Value<T> alpha, const Matrix<T>& row, const Matrix<T>& column,
              Value<T> beta, const Matrix<T>& c, Site site) {
  if (site == Site::LeftFactor) scale(tasks, Uplo::General, std::exchange(beta, 1), c);
  for (Index k = 0; k < row.nt(); ++k, beta = 1) {
    const int rank = site == Site::LeftFactor ? row.owner(0, k) : at_output;
    Int8Products* int8 = tasks.int8();
    if (int8 != nullptr && int8->take(alpha, row(0, k), column(k, 0), beta, c, rank)) continue;
    tile::gemm(tasks, rank, alpha, row(0, k), column(k, 0), beta, c);
  }
}

template <Scalar T>
void multiply_by_mirror(Tasks& tasks, Symmetry kind, Value<T> alpha, const Matrix<T>& a,
                        Value<T> beta, const Matrix<T>& c) {
  Int8Products* int8 = tasks.int8();
  if (int8 != nullptr &&
      int8->take(alpha, a, mirror(kind, a), beta, c, at_output, Uplo::Lower, kind))
    return;
  tile::rank_k(tasks, kind, Uplo::Lower, alpha, a, beta, c);
}

void accept_normwise_errors(Tasks& tasks) {
  if (tasks.int8() != nullptr) tasks.int8()->normwise = true;
}

Site cheaper_site(const Tasks& tasks, const MatrixBase& left, const MatrixBase& output) {
  // The largest operand stays put. Partial tiles cost extra work, so the output wins when close.
  const Engine& engine = tasks.engine();
  const bool free = engine.machine().ranks > 1 && !engine.settings.generic;
  return free && left.cols() > 2 * output.cols() ? Site::LeftFactor : Site::Output;
}

ANOLE_INSTANTIATE(multiply);
ANOLE_INSTANTIATE(multiply_by_mirror);

}  // namespace anole::detail
