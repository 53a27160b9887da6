#include <anole/blas.hpp>

#include "compute/checks.hpp"
#include "compute/conform.hpp"
#include "compute/product.hpp"

namespace anole {
namespace detail {
namespace {

// Panels of A and B travel to C. A single rank receives none, and takes all of them in one step:
// each tile of C is then finished, and on its way home, as early as it can be.
template <Scalar T>
void keep_c(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  const Index depth = tasks.engine().machine().ranks == 1 ? a.nt() : 1;
  for (Index k = 0; k < a.nt(); k += depth) {
    const Matrix<T> left = tile_cols(a, k, k + depth);
    const Matrix<T> right = tile_rows(b, k, k + depth);
    for (Index j = 0; j < c.nt(); ++j) {
      for (Index i = 0; i < c.mt(); ++i) {
        tasks.order(depth == 1 ? k : j, depth == 1 ? 0 : i);
        multiply(tasks, alpha, tile_rows(left, i, i + 1), tile_cols(right, j, j + 1),
                 k == 0 ? beta : 1, c(i, j));
      }
    }
    tasks.flush(left);
    tasks.flush(right);
    tasks.end_step();
  }
}

// Columns of B travel to A, and partial tiles of C travel back.
template <Scalar T>
void keep_a(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  for (Index j = 0; j < c.nt(); ++j) {
    const Matrix<T> right = tile_cols(b, j, j + 1);
    for (Index i = 0; i < c.mt(); ++i) {
      tasks.order(j, i);
      multiply(tasks, alpha, tile_rows(a, i, i + 1), right, beta, c(i, j), Site::LeftFactor);
      tasks.flush(c(i, j));
    }
    tasks.flush(right);
    tasks.end_step();
  }
}

GemmAlgorithm choose(const Tasks& tasks, GemmAlgorithm asked, const MatrixBase& a,
                     const MatrixBase& b_transposed, const MatrixBase& c,
                     const MatrixBase& c_transposed) {
  using enum GemmAlgorithm;
  if (tasks.engine().machine().ranks == 1) return KeepC;
  if (asked != Auto) return asked;
  if (c.rows() >= c.cols()) return cheaper_site(tasks, a, c) == Site::Output ? KeepC : KeepA;
  return cheaper_site(tasks, b_transposed, c_transposed) == Site::Output ? KeepC : KeepB;
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::gemm(Sequence& sequence, Value<T> alpha, Matrix<T> a, Matrix<T> b, Value<T> beta,
                 Matrix<T> c) {
  using namespace detail;
  require_size("op(B)", b, a.cols(), b.cols());
  require_size("C", c, a.rows(), b.cols());
  const GemmAlgorithm asked = gemm_algorithm();
  Tasks tasks(sequence, {a, b, c});
  if (alpha == T{0} || a.cols() == 0) return scale(tasks, Uplo::General, beta, c);
  tasks.expect<T>(1, c.rows(), c.cols(), a.cols());

  const Axis inner = aligned(rows_of(a), rows_of(c)) ? cols_of(a) : rows_of(b);
  a = conform(tasks, a, rows_of(c), inner, c);
  b = conform(tasks, b, inner, cols_of(c), c);

  const GemmAlgorithm algorithm = choose(tasks, asked, a, transpose(b), c, transpose(c));
  if (tasks.engine().communicator().rank() == 0) {
    remark("gemm keeps {} in place", "?ABC"[static_cast<int>(algorithm)]);
  }
  switch (algorithm) {
    case GemmAlgorithm::KeepA: return keep_a(tasks, alpha, a, b, beta, c);
    case GemmAlgorithm::KeepB:
      return keep_a(tasks, alpha, transpose(b), transpose(a), beta, transpose(c));
    default: return keep_c(tasks, alpha, a, b, beta, c);
  }
}

namespace async {
ANOLE_INSTANTIATE(gemm);
}

}  // namespace anole
