#include "coreblas/lu.hpp"

#include <cblas.h>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "coreblas/blas.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

template <Scalar T>
void swap_rows(Tile<T> a, const int* pivots, Index count) {
  for (Index j = 0; pivots != nullptr && j < a.cols; ++j) {
    for (Index k = 0; k < count; ++k) std::swap(a(k, j), a(k + pivots[k], j));
  }
}

template <Scalar T>
void factor_column(T* x, int length, int* pivot) {
  if (pivot != nullptr) {
    const auto largest = pick<T>(cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax);
    // Among NaNs, the BLAS may name no element at all.
    *pivot = static_cast<int>(std::min<std::size_t>(largest(length, x, 1), length - 1));
    std::swap(x[0], x[*pivot]);
  }
  if (x[0] == T{0}) return;
  if (std::abs(x[0]) >= std::numeric_limits<Real<T>>::min()) {
    const T reciprocal = T{1} / x[0];
    for (int i = 1; i < length; ++i) x[i] *= reciprocal;
  } else {  // the reciprocal would overflow
    for (int i = 1; i < length; ++i) x[i] /= x[0];
  }
}

// By halves. OpenBLAS's own always pivots, and overflows on a subnormal pivot.
template <Scalar T>
void factor(Tile<T> a, int* pivots) {
  if (a.cols == 1) return factor_column(a.data, static_cast<int>(a.rows), pivots);
  const Index half = std::min(a.cols / 2, a.rows);
  const Index below = a.rows - half;
  const Index beside = a.cols - half;
  factor(a.view(0, 0, a.rows, half), pivots);
  swap_rows(a.view(0, half, a.rows, beside), pivots, half);
  const Tile<T> upper = a.view(0, half, half, beside);
  trsm<T>(Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, a.view(0, 0, half, half).as_const(),
          upper);
  if (below == 0) return;

  const Tile<T> lower = a.view(half, 0, below, half);
  const Tile<T> rest = a.view(half, half, below, beside);
  int* const later = pivots == nullptr ? nullptr : pivots + half;
  gemm<T>(Op::NoTrans, Op::NoTrans, -1, lower.as_const(), upper.as_const(), 1, rest);
  factor(rest, later);
  swap_rows(lower, later, std::min(below, beside));
}

}  // namespace

template <Scalar T>
Index getrf(std::span<const Tile<T>> tiles, int* pivots) {
  const Tile<T> top = tiles.front();
  if (tiles.size() == 1) {
    factor(top, pivots);
  } else {
    Index rows = 0;
    for (const Tile<T>& tile : tiles) rows += tile.rows;
    // The strips of a panel reuse it, since faulting in new pages takes as long as the arithmetic.
    constexpr std::size_t most_kept = std::size_t{16} << 20;
    thread_local std::vector<T> panel;
    panel.clear();
    panel.reserve(rows * top.cols);
    for (Index j = 0; j < top.cols; ++j) {
      for (const Tile<T>& t : tiles) panel.insert(panel.end(), &t(0, j), &t(0, j) + t.rows);
    }
    factor<T>({panel.data(), rows, top.cols, rows}, pivots);
    const T* next = panel.data();
    for (Index j = 0; j < top.cols; ++j) {
      for (const Tile<T>& t : tiles)
        std::copy_n(std::exchange(next, next + t.rows), t.rows, &t(0, j));
    }
    if (panel.capacity() * sizeof(T) > most_kept) panel = std::vector<T>();
  }
  for (Index k = 0; k < std::min(top.rows, top.cols); ++k) {
    if (top(k, k) == T{0}) return k + 1;
  }
  return 0;
}

void trace_pivots(Tile<const int> pivots, bool undo, Tile<int> moves) {
  for (int k = 0; k < pivots.rows; ++k) {
    moves(k, 0) = follow(pivots, !undo, k);
    moves(k, 1) = follow(pivots, undo, k);
  }
}

template <Scalar T>
void laswp(const Exchange<T>& exchange) {
  using Line = typename Exchange<T>::Line;
  // Within a column, each copy is made before its source is overwritten.
  std::vector<std::pair<Line, Line>> copies;
  std::vector<T> column(exchange.count);
  const bool home = exchange.buffer.data == nullptr;
  const Rows<T> buffer = home ? Rows<T>{column.data(), 0, 1, 0} : exchange.buffer;
  const auto moves = [&](Index k) { return exchange.origins[k] != 0; };
  const auto plan = [&](auto from, auto to) {
    for (Index k = 0; k < exchange.count; ++k) {
      if (moves(k) && from(k).data != nullptr && to(k).data != nullptr) {
        copies.emplace_back(from(k), to(k));
      }
    }
  };
  const auto in_block = [&](Index k) { return exchange.block[k]; };
  const auto in_parcel = [&](Index k) { return buffer[k]; };
  plan([&](Index k) { return exchange.incoming(k); }, in_parcel);
  plan(in_block, [&](Index k) { return exchange.outgoing(k); });
  if (home) plan(in_parcel, in_block);

  for (Index j = 0; j < exchange.cols; ++j) {
    for (const auto& [from, to] : copies) to[j] = from[j];
  }
}

ANOLE_INSTANTIATE(getrf);
ANOLE_INSTANTIATE(laswp);

}  // namespace anole::coreblas
