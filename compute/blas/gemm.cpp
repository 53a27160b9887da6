#include <anole/blas.hpp>

#include "compute/blas/inner_split.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/outer_product.hpp"
#include "compute/core/product.hpp"

namespace anole {
namespace detail {
namespace {

// Panels of A and B travel to C, `depth` at a time. Returns the next stage.
template <Scalar T>
Index keep_block(Tasks& tasks, Index stage, Index depth, T alpha, const Matrix<T>& a,
                 const Matrix<T>& b, T beta, const Matrix<T>& c) {
  for (Index k = 0; k < a.nt(); k += depth, ++stage) {
    const Matrix<T> left = tile_cols(a, k, k + depth);
    const Matrix<T> right = tile_rows(b, k, k + depth);
    const auto update = [&](Index j, Index i) {
      tasks.order(depth == 1 ? stage : j, depth == 1 ? 0 : i);
      multiply(tasks, alpha, tile_rows(left, i, i + 1), tile_cols(right, j, j + 1),
               k == 0 ? beta : 1, c(i, j));
      if (k + depth >= a.nt()) tasks.flush(c(i, j));
    };
    // Of the transposes, so as to go column by column.
    for_each_update(tasks.order(stage), Uplo::General, transpose(right), transpose(left),
                    transpose(c), update);
    tasks.flush(left);
    tasks.flush(right);
    tasks.end_step();
  }
  return stage;
}

template <Scalar T>
void keep_c(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  tasks.flushes_all = true;
  const auto [rows, cols, depth] = blas_policy::GemmBlocks(tasks, a, c);
  for (Index j = 0, stage = 0; j < c.nt(); j += cols) {
    for (Index i = 0; i < c.mt(); i += rows) {
      stage = keep_block(tasks, stage, depth, alpha, tile_rows(a, i, i + rows),
                         tile_cols(b, j, j + cols), beta,
                         tile_rows(tile_cols(c, j, j + cols), i, i + rows));
    }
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

template <Scalar T>
void aligned_gemm(Tasks& tasks, GemmAlgorithm asked, T alpha, const Matrix<T>& a,
                  const Matrix<T>& b, T beta, const Matrix<T>& c) {
  const GemmAlgorithm algorithm = blas_policy::gemm(tasks, asked, a, transpose(b), c, transpose(c));
  if (tasks.engine().communicator().rank() == 0) {
    remark("gemm keeps {} in place", "?ABC"[static_cast<int>(algorithm)]);
  }
  if (algorithm == GemmAlgorithm::KeepA) return keep_a(tasks, alpha, a, b, beta, c);
  if (algorithm == GemmAlgorithm::KeepB) {
    return keep_a(tasks, alpha, transpose(b), transpose(a), beta, transpose(c));
  }
  split_inner(tasks, Uplo::General, a.nt(), beta, c, [&](Index first, Index end, T beta, auto& c) {
    keep_c(tasks, alpha, tile_cols(a, first, end), tile_rows(b, first, end), beta, c);
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::gemm(Sequence& sequence, Value<T> alpha, Matrix<T> a, Matrix<T> b, Value<T> beta,
                 Matrix<T> c) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("op(B)", b, a.cols(), b.cols());
  require_size("C", c, a.rows(), b.cols());
  const GemmAlgorithm asked = gemm_algorithm();
  Tasks tasks(sequence, {"gemm", alpha, beta}, {a, b, c});
  if (alpha == T{0} || std::min({c.rows(), c.cols(), a.cols()}) == 0)
    return scale(tasks, Uplo::General, beta, c);
  tasks.expect<T>(1, c.rows(), c.cols(), a.cols());
  blas_policy::choose_route(tasks, Uplo::General, a, b, blas_policy::long_side_of_gemm<T>, a, b, c);

  const Axis rows = blas_policy::shared_side(rows_of(a), rows_of(c), a.cols(), c.cols());
  const Axis cols = blas_policy::shared_side(cols_of(b), cols_of(c), b.rows(), c.rows());
  const bool keeps_a =
      aligned(rows_of(a), rows) && (!aligned(cols_of(b), cols) || c.rows() >= c.cols());
  const Axis inner = keeps_a ? cols_of(a) : rows_of(b);
  with_tiles(tasks, Uplo::General, c, rows, cols, [&](const Matrix<T>& c) {
    a = conform(tasks, a, rows, inner, c);
    b = conform(tasks, b, inner, cols, c);
    aligned_gemm<T>(tasks, asked, alpha, a, b, beta, c);
  });
}

ANOLE_INSTANTIATE(async::gemm);

}  // namespace anole
