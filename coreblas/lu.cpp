#include "coreblas/lu.hpp"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cblas.h>
#include <lapacke.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

#include "coreblas/blas.hpp"
#include "coreblas/pieces.hpp"
#include "coreblas/range.hpp"
#include "coreblas/scalar.hpp"
#include "coreblas/team.hpp"

namespace anole::coreblas {
namespace {

// Memory that a thread keeps, since faulting in new pages takes as long as a panel's arithmetic.
template <Scalar T>
class Panel {
 public:
  explicit Panel(std::span<const Tile<T>> tiles) : tiles_(tiles) {
    for (const Tile<T>& tile : tiles) rows_ += tile.rows;
    values_.resize(std::max<std::size_t>(values_.size(), rows_ * tiles[0].cols));
  }
  ~Panel() {
    constexpr std::size_t most_kept = std::size_t{16} << 20;
    if (values_.size() * sizeof(T) <= most_kept) spare() = std::move(values_);
  }
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;

  Tile<T> gather() {
    for_each_run([](T* own, T* copy, Index count) { std::copy_n(own, count, copy); });
    return {values_.data(), rows_, tiles_[0].cols, rows_};
  }
  void scatter() {
    for_each_run([](T* own, T* copy, Index count) { std::copy_n(copy, count, own); });
  }

 private:
  static std::vector<T>& spare() {
    thread_local std::vector<T> kept;
    return kept;
  }
  void for_each_run(auto visit) {
    T* next = values_.data();
    for (Index j = 0; j < tiles_[0].cols; ++j) {
      for (const Tile<T>& t : tiles_) visit(&t(0, j), std::exchange(next, next + t.rows), t.rows);
    }
  }

  std::span<const Tile<T>> tiles_;
  Index rows_ = 0;
  std::vector<T> values_ = std::move(spare());
};

// Whether OpenBLAS has done it. It multiplies by a pivot's reciprocal even if that overflows, and
// then leaves nothing of use.
template <Scalar T>
bool factor_by_library(Tile<T> a, int* pivots) {
  const auto routine =
      pick<T>(LAPACKE_sgetrf_work, LAPACKE_dgetrf_work, LAPACKE_cgetrf_work, LAPACKE_zgetrf_work);
  if (routine(LAPACK_COL_MAJOR, a.rows, a.cols, a.data, a.ld, pivots) != 0) return false;
  for (int k = 0; k < std::min(a.rows, a.cols); ++k) {
    const Real<T> size = larger_part(std::real(a(k, k)), std::imag(a(k, k)));
    if (size == 0 || is_extreme(size) || !std::isfinite(std::real(a(k, k)) + std::imag(a(k, k))))
      return false;
    pivots[k] -= k + 1;
  }
  return true;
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

// By halves, down to pieces of `leaf` columns, which `factor_leaf(piece, pivots)` takes.
template <Scalar T>
void factor(Tile<T> a, int* pivots, Index leaf, auto factor_leaf) {
  if (a.cols <= leaf) return factor_leaf(a, pivots);
  const Index half = std::min(first_half(a.cols, leaf), a.rows);
  const Index below = a.rows - half;
  const Index beside = a.cols - half;
  const auto interchange = [](Tile<T> rows, const int* list, Index count) {
    if (list != nullptr) swap_rows(rows, {list, count, 1, count}, false);
  };
  factor(a.view(0, 0, a.rows, half), pivots, leaf, factor_leaf);
  interchange(a.view(0, half, a.rows, beside), pivots, half);
  const Tile<T> upper = a.view(0, half, half, beside);
  trsm<T>(Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, a.view(0, 0, half, half).as_const(),
          upper);
  if (below == 0) return;

  const Tile<T> lower = a.view(half, 0, below, half);
  const Tile<T> rest = a.view(half, half, below, beside);
  int* const later = pivots == nullptr ? nullptr : pivots + half;
  gemm<T>(Op::NoTrans, Op::NoTrans, -1, lower.as_const(), upper.as_const(), 1, rest);
  factor(rest, later, leaf, factor_leaf);
  interchange(lower, later, std::min(below, beside));
}

// On a copy, so that there is a second try. A team can share only our own products.
template <Scalar T>
void factor_panel(std::span<const Tile<T>> tiles, int* pivots) {
  Panel<T> panel(tiles);
  const Index cols = tiles[0].cols;
  const bool shared = Team::worth(0.25 * tiles.size() * tiles[0].rows * cols * cols) != nullptr;
  if (pivots == nullptr || shared || !factor_by_library(panel.gather(), pivots)) {
    factor(panel.gather(), pivots, 1, [](Tile<T> column, int* pivot) {
      factor_column(column.data, static_cast<int>(column.rows), pivot);
    });
  }
  panel.scatter();
}

}  // namespace

template <Scalar T>
void swap_rows(Tile<T> a, Tile<const int> pivots, bool undo) {
  const int count = static_cast<int>(pivots.rows);
  std::vector<int> rows(count);
  for (int k = 0; k < count; ++k) rows[k] = k + 1 + pivots.data[k];
  pick<T>(LAPACKE_slaswp_work, LAPACKE_dlaswp_work, LAPACKE_claswp_work, LAPACKE_zlaswp_work)(
      LAPACK_COL_MAJOR, a.cols, a.data, a.ld, 1, count, rows.data(), undo ? -1 : 1);
}

template <Scalar T>
Index getrf(std::span<const Tile<T>> tiles, int* pivots) {
  const Tile<T> top = tiles.front();
  constexpr Index leaf = 256;  // the copy of so many columns stays in the caches
  if (tiles.size() > 1) {
    factor_panel(tiles, pivots);
  } else {
    factor(top, pivots, leaf, [](Tile<T> piece, int* list) { factor_panel<T>({&piece, 1}, list); });
  }
  for (Index k = 0; k < std::min(top.rows, top.cols); ++k) {
    if (top(k, k) == T{0}) return k + 1;
  }
  return 0;
}

void trace_pivots(Tile<const int> pivots, bool undo, Tile<int> moves) {
  const int count = static_cast<int>(pivots.rows);
  // Where the row at each place has started.
  std::vector<int> inside(count);
  std::iota(inside.begin(), inside.end(), 0);
  std::unordered_map<int, int> outside;
  const auto at = [&](int row) -> int& {
    return 0 <= row && row < count ? inside[row] : outside.try_emplace(row, row).first->second;
  };
  for (int step = 0; step < count; ++step) {
    const int row = undo ? count - 1 - step : step;
    std::swap(at(row), at(row + pivots.data[row]));
  }
  const auto arrive = [&](int row, int start) {
    if (0 <= start && start < count) moves(start, 1) = row - start;
  };
  for (int row = 0; row < count; ++row) {
    moves(row, 0) = inside[row] - row;
    arrive(row, inside[row]);
  }
  for (const auto& [row, start] : outside) arrive(row, start);
}

template <Scalar T>
void laswp(const Exchange<T>& exchange) {
  using Line = typename Exchange<T>::Line;
  // Within a column, each copy is made before its source is overwritten.
  std::vector<std::pair<Line, Line>> copies;
  copies.reserve(3 * exchange.count);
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
    const Index next = std::min(j + 1, exchange.cols - 1);
    for (const auto& [from, to] : copies) {
      __builtin_prefetch(&from[next]);  // each row is on a cache line of its own
      to[j] = from[j];
    }
  }
}

ANOLE_INSTANTIATE(swap_rows);
ANOLE_INSTANTIATE(getrf);
ANOLE_INSTANTIATE(laswp);

}  // namespace anole::coreblas
