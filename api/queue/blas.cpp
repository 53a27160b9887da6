// <anole/gpu.hpp>: copies and the BLAS.
#include "cudablas/blas.hpp"

#include "api/queue/operands.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/hemv.hpp"

namespace anole::gpu {

using cudablas::OnDevice;

template <Scalar T>
void copy(Queue& queue, Tile<const T> a, Tile<T> b) {
  require_tile("A", a);
  require_tile("B", b, a.rows, a.cols);
  const OnDevice on(queue.device());
  cudablas::transfer(queue, {const_cast<T*>(a.data), a.rows, a.cols, a.ld},
                     {b.data, b.rows, b.cols, b.ld}, sizeof(T));
}

template <Scalar T>
void lacpy(Queue& queue, Uplo uplo, Tile<const T> a, Tile<T> b) {
  require_tile("A", a);
  require_tile("B", b, a.rows, a.cols);
  const OnDevice on(queue.device());
  if (!empty(b)) cudablas::geadd<T>(queue, {uplo}, {}, 1, a, 0, b);
}

template <Scalar T>
void laset(Queue& queue, Uplo uplo, Value<T> off_diagonal, Value<T> diagonal, Tile<T> a) {
  require_tile("A", a);
  const OnDevice on(queue.device());
  if (!empty(a)) cudablas::laset<T>(queue, {uplo}, off_diagonal, diagonal, a);
}

template <Scalar T>
void gemv(Queue& queue, Trans trans, Value<T> alpha, Tile<const T> a, Vector<const T> x,
          Value<T> beta, Vector<T> y) {
  require_tile("A", a, y.size, x.size, trans);
  const Tile<const T> input = as_row("x", x, x.size);
  const Tile<T> output = as_row("y", y, y.size);
  const OnDevice on(queue.device());
  if (!empty(a)) cudablas::gemv<T>(queue, as_op(trans), alpha, a, input, beta, output);
}

template <Scalar T>
void hemv(Queue& queue, Uplo uplo, Value<T> alpha, Tile<const T> a, Vector<const T> x,
          Value<T> beta, Vector<T> y) {
  require_triangle("A", uplo, a, a.rows);
  const Tile<const T> input = as_row("x", x, a.rows);
  const Tile<T> output = as_row("y", y, a.rows);
  const OnDevice on(queue.device());
  const cudablas::PlacedTile<T> all{a, 0, 0};
  if (empty(a)) return;
  cudablas::hemv<T>(queue, true, uplo, alpha, {&all, alpha == T{0} ? 0U : 1U}, input, beta, output);
}

template <Scalar T>
void hemv_share(Queue& queue, Dealt dealt, Uplo uplo, Value<T> alpha, Tile<const T> columns,
                Vector<const T> x, Vector<T> y) {
  const auto [width, count, place] = dealt;
  const Index n = x.size;
  const Index offset = columns.rows - n;
  require(width > 0 && 0 <= place && place < count,
          "blocks of {} columns cannot be dealt to queue {} of {}", width, place, count);
  require(uplo == Uplo::Lower || uplo == Uplo::Upper, "uplo must be Lower or Upper");
  require(offset >= 0, "x has {} elements, but the matrix only {} rows", n, columns.rows);
  require_tile("the matrix", columns);
  const Tile<const T> input = as_row("x", x, n);
  const Tile<T> output = as_row("y", y, n);

  std::vector<cudablas::PlacedTile<T>> strips;
  for (Index block = place; block * width < columns.rows; block += count) {
    const Index start = block * width - offset;  // in A
    const Index first = std::max<Index>(start, 0);
    const Index end = std::min(start + width, n);
    const Index local = block / count * width + first - start;
    if (end <= first || alpha == T{0}) continue;
    require(local + end - first <= columns.cols, "the queue has only {} of its columns",
            columns.cols);
    const Index top = uplo == Uplo::Lower ? first : 0;
    const Index rows = uplo == Uplo::Lower ? n - first : end;
    strips.push_back({columns.view(offset + top, local, rows, end - first), top, first});
  }
  const OnDevice on(queue.device());
  if (n > 0) cudablas::hemv<T>(queue, true, uplo, alpha, strips, input, 0, output);
}

template <Scalar T>
void gemm(Queue& queue, Trans trans_a, Trans trans_b, Value<T> alpha, Tile<const T> a,
          Tile<const T> b, Value<T> beta, Tile<T> c) {
  const Index k = trans_a == Trans::No ? a.cols : a.rows;
  require_tile("C", c);
  require_tile("A", a, c.rows, k, trans_a);
  require_tile("B", b, k, c.cols, trans_b);
  const OnDevice on(queue.device());
  cudablas::gemm<T>(queue, as_op(trans_a), as_op(trans_b), alpha, a, b, beta, c);
}

template <Scalar T>
void hemm(Queue& queue, Side side, Uplo uplo, Value<T> alpha, Tile<const T> a, Tile<const T> b,
          Value<T> beta, Tile<T> c) {
  require_tile("C", c);
  require_triangle("A", uplo, a, side == Side::Left ? c.rows : c.cols);
  require_tile("B", b, c.rows, c.cols);
  const OnDevice on(queue.device());
  cudablas::symm<T>(queue, true, side, uplo, alpha, a, b, beta, c);
}

template <Scalar T>
void herk(Queue& queue, Uplo uplo, Trans trans, Real<T> alpha, Tile<const T> a, Real<T> beta,
          Tile<T> c) {
  require_triangle("C", uplo, c, c.rows);
  require_tile("A", a, c.rows, trans == Trans::No ? a.cols : a.rows, trans);
  const OnDevice on(queue.device());
  cudablas::rank_k<T>(queue, true, uplo, plain_or_adjoint<T>(trans), alpha, a, beta, c);
}

template <Scalar T>
void her2k(Queue& queue, Uplo uplo, Trans trans, Value<T> alpha, Tile<const T> a, Tile<const T> b,
           Real<T> beta, Tile<T> c) {
  require_triangle("C", uplo, c, c.rows);
  require_tile("A", a, c.rows, trans == Trans::No ? a.cols : a.rows, trans);
  require_tile("B", b, a.rows, a.cols);
  const OnDevice on(queue.device());
  cudablas::rank_2k<T>(queue, true, uplo, plain_or_adjoint<T>(trans), alpha, a, b, beta, c);
}

namespace {

template <Scalar T>
void with_triangle(Queue& queue, Side side, Uplo uplo, T alpha, Tile<const T> a, Tile<T> b,
                   auto kernel) {
  require_tile("B", b);
  require_triangle("A", uplo, a, side == Side::Left ? b.rows : b.cols);
  if (alpha == T{0} || empty(b)) return laset<T>(queue, Uplo::General, 0, 0, b);
  const OnDevice on(queue.device());
  kernel();
}

}  // namespace

template <Scalar T>
void trmm(Queue& queue, Side side, Uplo uplo, Trans trans, Diag diag, Value<T> alpha,
          Tile<const T> a, Tile<T> b) {
  with_triangle(queue, side, uplo, alpha, a, b,
                [&] { cudablas::trmm<T>(queue, side, uplo, as_op(trans), diag, alpha, a, b); });
}

template <Scalar T>
void trsm(Queue& queue, Side side, Uplo uplo, Trans trans, Diag diag, Value<T> alpha,
          Tile<const T> a, Tile<T> b) {
  with_triangle(queue, side, uplo, alpha, a, b, [&] {
    cudablas::safe_trsm<T>(queue, side, uplo, as_op(trans), diag, alpha, a, b);
  });
}

ANOLE_INSTANTIATE(copy);
ANOLE_INSTANTIATE(lacpy);
ANOLE_INSTANTIATE(laset);
ANOLE_INSTANTIATE(gemv);
ANOLE_INSTANTIATE(hemv);
ANOLE_INSTANTIATE(hemv_share);
ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(hemm);
ANOLE_INSTANTIATE(herk);
ANOLE_INSTANTIATE(her2k);
ANOLE_INSTANTIATE(trmm);
ANOLE_INSTANTIATE(trsm);

}  // namespace anole::gpu
