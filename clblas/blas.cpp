#include "clblas/blas.hpp"

#include "clblas/elementwise.hpp"
#include "clblas/program.hpp"
#include "coreblas/pieces.hpp"

namespace anole::clblas {
namespace {

template <Scalar T>
Block<T> staged(Queue& queue, Index rows, Index cols) {
  return {queue.staging(sizeof(T) * rows * cols), 0, rows, cols, rows};
}

Part off_diagonal(Uplo uplo) { return {uplo, uplo == Uplo::Lower ? -1 : 1}; }

// C = alpha A B + beta C, or with A on the right.
template <Scalar T>
void apply(Queue& queue, Side side, Op op, T alpha, Block<const T> a, Block<const T> b, T beta,
           Block<T> c) {
  if (side == Side::Left) {
    gemm(queue, op, Op::NoTrans, alpha, a, b, beta, c);
  } else {
    gemm(queue, Op::NoTrans, op, alpha, b, a, beta, c);
  }
}

// Runs a kernel that knows only a lower triangle on the left. On the right, it gets the transposes,
// and for an upper triangle, the rows and columns in reverse order.
template <Scalar T>
void on_leaf(Queue& queue, const char* kernel, Side side, Uplo uplo, Op op, Diag diag, T alpha,
             Block<const T> a, Block<T> b) {
  const bool left = side == Side::Left;
  const bool transposed = (op != Op::NoTrans) == left;
  const bool forwards = (uplo == Uplo::Lower) != transposed;
  const Index n = a.rows;
  const Walk triangle = Walk::over(a, transposed);
  const Walk sides = Walk::over(b, !left);
  const Index count = left ? b.cols : b.rows;
  launch<T>(queue, kernel, n, (count + Program::sides - 1) / Program::sides, n, count,
            diag == Diag::Unit, op == Op::ConjTrans, alpha,
            forwards ? triangle : triangle.upwards(n).leftwards(n),
            forwards ? sides : sides.upwards(n));
}

template <Scalar T>
void factor_by_halves(Queue& queue, Uplo uplo, Block<T> a, Index offset, cl_mem info) {
  const bool lower = uplo == Uplo::Lower;
  const Index leaf = queue.state().program(precision<T>).square();
  if (a.rows <= leaf) {
    return launch<T>(queue, "cholesky", 1, 1, a.rows, Walk::over(a, !lower), offset, info);
  }
  const auto [first, last, coupling] = halves(uplo, a, first_half(a.rows, leaf));
  factor_by_halves(queue, uplo, first, offset, info);
  trsm<T>(queue, lower ? Side::Right : Side::Left, uplo, adjoint_op<T>, Diag::NonUnit, 1,
          first.as_const(), coupling);
  rank_k<T>(queue, true, uplo, lower ? Op::NoTrans : adjoint_op<T>, -1, coupling.as_const(), 1,
            last);
  factor_by_halves(queue, uplo, last, offset + first.rows, info);
}

}  // namespace

template <Scalar T>
void rank_k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Block<const T> a, T beta,
            Block<T> c) {
  if (hermitian) alpha = std::real(alpha), beta = std::real(beta);
  const Op mirror = mirror_op<T>(hermitian, op);
  // A leaf computes its whole square, but smaller products would not fill a large device.
  constexpr Index leaf = 1024;
  if (c.rows <= leaf) {
    const Block<T> square = staged<T>(queue, c.rows, c.cols);
    gemm<T>(queue, op, mirror, alpha, a, a, 0, square);
    return geadd<T>(queue, {uplo}, {}, 1, square.as_const(), beta, c, hermitian);
  }
  const auto [first, last, coupling] = halves(uplo, c, first_half(c.rows, leaf / 4));
  const auto top = lines(op == Op::NoTrans, a, 0, first.rows);
  const auto bottom = lines(op == Op::NoTrans, a, first.rows, last.rows);
  const bool lower = uplo == Uplo::Lower;
  rank_k(queue, hermitian, uplo, op, alpha, top, beta, first);
  gemm(queue, op, mirror, alpha, lower ? bottom : top, lower ? top : bottom, beta, coupling);
  rank_k(queue, hermitian, uplo, op, alpha, bottom, beta, last);
}

template <Scalar T>
void rank_2k(Queue& queue, bool hermitian, Uplo uplo, Op op, T alpha, Block<const T> a,
             Block<const T> b, T beta, Block<T> c) {
  if (hermitian) beta = std::real(beta);
  const Block<T> term = staged<T>(queue, c.rows, c.cols);
  gemm<T>(queue, op, mirror_op<T>(hermitian, op), alpha, a, b, 0, term);
  geadd<T>(queue, {uplo}, {}, 1, term.as_const(), beta, c, hermitian);
  geadd<T>(queue, {uplo}, {true, hermitian}, 1, term.as_const(), 1, c, hermitian);
}

template <Scalar T>
void symm(Queue& queue, bool hermitian, Side side, Uplo uplo, T alpha, Block<const T> a,
          Block<const T> b, T beta, Block<T> c) {
  const Block<T> whole = staged<T>(queue, a.rows, a.cols);
  geadd<T>(queue, {uplo}, {}, 1, a, 0, whole, hermitian);
  geadd<T>(queue, off_diagonal(flip(uplo)), {true, hermitian}, 1, a, 0, whole);
  apply(queue, side, Op::NoTrans, alpha, whole.as_const(), b, beta, c);
}

template <Scalar T>
void trmm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Block<const T> a,
          Block<T> b) {
  const Index leaf = queue.state().program(precision<T>).group();
  if (a.rows <= leaf) return on_leaf(queue, "multiply", side, uplo, op, diag, alpha, a, b);
  const bool left = side == Side::Left;
  auto [first, last, coupling] = halves(uplo, a, first_half(a.rows, leaf));
  Block<T> source = lines(left, b, 0, first.rows);
  Block<T> target = lines(left, b, first.rows, last.rows);
  if (((uplo == Uplo::Lower) == (op == Op::NoTrans)) != left) {  // the last lines add to the first
    std::swap(first, last);
    std::swap(source, target);
  }
  trmm(queue, side, uplo, op, diag, alpha, last, target);
  apply<T>(queue, side, op, alpha, coupling, source.as_const(), 1, target);
  trmm(queue, side, uplo, op, diag, alpha, first, source);
}

template <Scalar T>
void trsm(Queue& queue, Side side, Uplo uplo, Op op, Diag diag, T alpha, Block<const T> a,
          Block<T> b) {
  const auto substitute = [&](T factor, Block<const T> leaf, Block<T> x) {
    on_leaf(queue, "substitute", side, uplo, op, diag, factor, leaf, x);
  };
  solve_by_halves(side, uplo, op, alpha, a, b, queue.state().program(precision<T>).group(),
                  substitute, [&](auto... arguments) { gemm<T>(queue, arguments...); });
}

template <Scalar T>
void potrf(Queue& queue, Uplo uplo, Block<T> a, Index offset) {
  factor_by_halves(queue, uplo, a, offset, queue.fresh_info());
  queue.publish_info();
}

ANOLE_INSTANTIATE(rank_k);
ANOLE_INSTANTIATE(rank_2k);
ANOLE_INSTANTIATE(symm);
ANOLE_INSTANTIATE(trmm);
ANOLE_INSTANTIATE(trsm);
ANOLE_INSTANTIATE(potrf);

}  // namespace anole::clblas
