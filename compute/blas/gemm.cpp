#include <anole/blas.hpp>
#include <cmath>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"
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
    for (Index j = 0; j < c.nt(); ++j) {
      for (Index i = 0; i < c.mt(); ++i) {
        tasks.order(depth == 1 ? stage : j, depth == 1 ? 0 : i);
        multiply(tasks, alpha, tile_rows(left, i, i + 1), tile_cols(right, j, j + 1),
                 k == 0 ? beta : 1, c(i, j));
        if (k + depth >= a.nt()) tasks.flush(c(i, j));
      }
    }
    tasks.flush(left);
    tasks.flush(right);
    tasks.end_step();
  }
  return stage;
}

// The length of the fewest equal pieces, of at most `most`, that make up `total`.
Index even_piece(Index total, Index most) {
  const Index pieces = (total - 1) / std::max<Index>(most, 1) + 1;
  return (total - 1) / pieces + 1;
}

// A single rank receives no panels, and takes all of them in one step: each tile of C is then
// finished, and on its way home, as early as it can be. If memory is short, it keeps a square block
// of C in half of it, and streams panels through the rest.
template <Scalar T>
void keep_c(Tasks& tasks, T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta,
            const Matrix<T>& c) {
  const std::optional<Index> room = tasks.room_for(c);
  const Index depth = tasks.engine().machine().ranks == 1 && !room ? a.nt() : 1;
  const Index cols = room ? even_piece(c.nt(), static_cast<Index>(std::sqrt(*room / 2))) : c.nt();
  const Index rows = room ? even_piece(c.mt(), *room / 2 / cols) : c.mt();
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
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("op(B)", b, a.cols(), b.cols());
  require_size("C", c, a.rows(), b.cols());
  const GemmAlgorithm asked = gemm_algorithm();
  Tasks tasks(sequence, {"gemm", alpha, beta}, {a, b, c});
  if (alpha == T{0} || std::min({c.rows(), c.cols(), a.cols()}) == 0)
    return scale(tasks, Uplo::General, beta, c);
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
