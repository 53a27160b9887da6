// <anole/gpu.hpp>: reflectors and factorizations.
#include <anole/cholesky.hpp>

#include "api/queue/operands.hpp"
#include "control/workspace.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/hetrd.hpp"
#include "cudablas/householder.hpp"
#include "runtime/serial/on_queue.hpp"

namespace anole::gpu {
namespace {

// Calls a tile algorithm on the array, over a back end that lasts as long.
template <Scalar T>
Index by_tiles(Queue& queue, Tile<T> a, auto algorithm) {
  const cudablas::OnDevice on(queue.device());
  const auto engine = std::make_shared<detail::Engine>(detail::Platform::calling_thread(
      runtime::make_serial(queue),
      {.ranks = 1, .gpus = 1, .memory = std::numeric_limits<double>::infinity()}));
  const Index tile = engine->tile_size(std::max(a.rows, a.cols));
  return algorithm(detail::on_first_rank(engine, a, tile, tile));
}

void require_lists(Index n, const void* e, const void* tau) {
  require(n < 2 || (e != nullptr && tau != nullptr), "e or tau is null");
}

}  // namespace

// With the reflectors as the columns of a full V, H = I - V T V^H.
template <Scalar T>
void larfb(Queue& queue, Side side, Trans trans, Direction direction, Stored stored,
           Tile<const T> v, Tile<const T> t, Tile<T> c) {
  const bool left = side == Side::Left;
  const bool forward = direction == Direction::Forward;
  const bool rows = stored == Stored::Rows;
  const Index order = left ? c.rows : c.cols;
  const Index k = t.rows;
  const Op op = plain_or_adjoint<T>(trans);
  require_tile("C", c);
  require_tile("T", t, k, k);
  require_tile("V", v, order, k, rows ? Trans::Yes : Trans::No);
  if (empty(c) || k == 0) return;
  require(k <= order, "there are {} reflectors of length {}", k, order);

  const cudablas::OnDevice on(queue.device());
  const Index room = cudablas::padded(order * k);
  auto* memory = static_cast<T*>(queue.staging((room + k * (left ? c.cols : c.rows)) * sizeof(T)));
  const Tile<T> full{memory, order, k, order};
  const Tile<T> w =
      left ? Tile<T>{memory + room, k, c.cols, k} : Tile<T>{memory + room, c.rows, k, c.rows};
  cudablas::geadd<T>(queue, {}, {rows, rows}, 1, v, 0, full);
  cudablas::laset<T>(queue, forward ? Part{Uplo::Upper} : Part{Uplo::Lower, k - order}, 0, 1, full);
  const auto product = [&](Op op_v, T alpha, Tile<T> other, T beta, Tile<T> result) {
    if (left) {
      cudablas::gemm<T>(queue, op_v, Op::NoTrans, alpha, full.as_const(), other.as_const(), beta,
                        result);
    } else {
      cudablas::gemm<T>(queue, Op::NoTrans, op_v, alpha, other.as_const(), full.as_const(), beta,
                        result);
    }
  };
  product(left ? adjoint_op<T> : Op::NoTrans, 1, c, 0, w);
  cudablas::trmm<T>(queue, side, forward ? Uplo::Upper : Uplo::Lower, op, Diag::NonUnit, 1, t, w);
  product(left ? Op::NoTrans : adjoint_op<T>, -1, w, 1, c);
}

template <Scalar T>
void latrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* e, T* tau, Tile<T> w) {
  require_triangle("A", uplo, a, a.rows);
  require_tile("W", w, a.rows, std::min(w.cols, a.rows));
  if (empty(w)) return;
  require_lists(a.rows, e, tau);
  const cudablas::OnDevice on(queue.device());
  cudablas::laset<T>(queue, {}, 0, 0, w);
  cudablas::latrd(queue, uplo, a, e, tau, w);
}

template <Scalar T>
void hetrd(Queue& queue, Uplo uplo, Tile<T> a, Real<T>* d, Real<T>* e, T* tau) {
  require_triangle("A", uplo, a, a.rows);
  if (empty(a)) return;
  require(d != nullptr, "d is null");
  require_lists(a.rows, e, tau);
  const cudablas::OnDevice on(queue.device());
  cudablas::hetrd(queue, uplo, a, d, e, tau);
}

template <Scalar T>
Index potrf(Queue& queue, Uplo uplo, Tile<T> a) {
  require_triangle("A", uplo, a, a.rows);
  return by_tiles(queue, a, [&](const Matrix<T>& tiles) { return anole::potrf(uplo, tiles); });
}

template <Scalar T>
Index getrf(Queue& queue, Tile<T> a, int* ipiv) {
  require_tile("A", a);
  require(ipiv != nullptr || empty(a), "ipiv is null");
  return by_tiles(queue, a, [&](const Matrix<T>& tiles) {
    Pivots pivots;
    const Index info = anole::getrf(tiles, pivots);
    std::ranges::copy(pivots.to_lapack(), ipiv);
    return info;
  });
}

ANOLE_INSTANTIATE(larfb);
ANOLE_INSTANTIATE(latrd);
ANOLE_INSTANTIATE(hetrd);
ANOLE_INSTANTIATE(potrf);
ANOLE_INSTANTIATE(getrf);

}  // namespace anole::gpu
