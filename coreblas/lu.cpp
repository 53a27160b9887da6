#include "coreblas/lu.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

#include "coreblas/binding.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/library.hpp"
#include "coreblas/lookahead.hpp"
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
    const auto largest = cblas<T, cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax>();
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

// L's rows are interchanged at the end, when no update reads them any more.
template <Scalar T>
void factor_by_blocks(Team& team, Tile<T> a, int* pivots) {
  const Index count = std::min(a.rows, a.cols);
  const Index width = block_width(count, team.size());
  const Index panels = (count + width - 1) / width;
  const auto block = [&](Index row, Index j) {
    return a.view(row, j * width, a.rows - row, std::min(width, a.cols - j * width));
  };
  const auto list = [&](Index first, Index end) {
    return Tile<const int>{pivots + first, end - first, 1, count};
  };
  const auto factor_block = [&](Index k) {
    const Tile<T> panel = block(k * width, k);
    factor_panel<T>({&panel, 1}, pivots + k * width);
  };
  const auto update = [&](Index k, Index j) {
    const Tile<const T> l = block(k * width, k).as_const();
    const Tile<T> c = block(k * width, j);
    const Index top = std::min(width, count - k * width);
    const Tile<T> u = c.view(0, 0, top, c.cols);
    swap_rows(c, list(k * width, k * width + top), false);
    trsm<T>(Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, l.view(0, 0, top, top), u);
    if (top == c.rows) return;
    gemm<T>(Op::NoTrans, Op::NoTrans, -1, l.view(top, 0, l.rows - top, top), u.as_const(), 1,
            c.view(top, 0, c.rows - top, c.cols));
  };
  factor_with_lookahead(team, panels, (a.cols + width - 1) / width, factor_block, update);
  std::atomic<Index> next = 0;
  team.run([&](int /*member*/) {
    for (Index k = 0; (k = next++) + 1 < panels;) {
      swap_rows(block((k + 1) * width, k), list((k + 1) * width, count), false);
    }
  });
}

}  // namespace

template <Scalar T>
void swap_rows(Tile<T> a, Tile<const int> pivots, bool undo) {
  const int count = static_cast<int>(pivots.rows);
  if (a.cols == 1) {  // OpenBLAS would wake its threads
    for (int step = 0; step < count; ++step) {
      const int k = undo ? count - 1 - step : step;
      std::swap(a.data[k], a.data[k + pivots.data[k]]);
    }
    return;
  }
  constexpr int batch = 8192;  // on the stack, as a team's parts must not throw
  std::array<int, batch> rows;
  for (int done = 0; done < count; done += batch) {
    const int size = std::min(batch, count - done);
    const int first = undo ? count - done - size : done;
    for (int k = 0; k < size; ++k) rows[k] = k + 1 + pivots.data[first + k];
    pick<T>(LAPACKE_slaswp_work, LAPACKE_dlaswp_work, LAPACKE_claswp_work, LAPACKE_zlaswp_work)(
        LAPACK_COL_MAJOR, a.cols, &a(first, 0), a.ld, 1, size, rows.data(), undo ? -1 : 1);
  }
}

template <Scalar T>
Index getrf(std::span<const Tile<T>> tiles, int* pivots) {
  const Tile<T> top = tiles.front();
  constexpr Index leaf = 256;  // the copy of so many columns stays in the caches
  Team* const team = Team::worth(1.0 / 3 * top.rows * top.cols * std::min(top.rows, top.cols));
  // The few blocks of a narrow panel would wait for each other, so there a team shares each
  // product.
  const bool many_blocks = top.cols >= 512 || top.rows < 2 * top.cols;
  if (tiles.size() > 1) {
    factor_panel(tiles, pivots);
  } else if (team != nullptr && pivots != nullptr && many_blocks) {
    factor_by_blocks(*team, top, pivots);
  } else {
    factor(top, pivots, leaf, [](Tile<T> piece, int* list) { factor_panel<T>({&piece, 1}, list); });
  }
  for (Index k = 0; k < std::min(top.rows, top.cols); ++k) {
    if (top(k, k) == T{0}) return k + 1;
  }
  return 0;
}

template <Scalar T>
void getrs(Tile<const T> factors, const int* pivots, Tile<T> b) {
  const int n = static_cast<int>(b.rows);
  // OpenBLAS's own would read past the end of a complex vector.
  if ((Complex<T> && b.cols == 1) || has_extreme_pivot(factors)) {
    swap_rows(b, {pivots, n, 1, n}, false);
    trsm<T>(Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, factors, b);
    return trsm<T>(Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, 1, factors, b);
  }
  std::vector<int> rows(n);
  for (int k = 0; k < n; ++k) rows[k] = k + 1 + pivots[k];
  pick<T>(LAPACKE_sgetrs_work, LAPACKE_dgetrs_work, LAPACKE_cgetrs_work, LAPACKE_zgetrs_work)(
      LAPACK_COL_MAJOR, 'N', n, b.cols, factors.data, factors.ld, rows.data(), b.data, b.ld);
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
  const auto in_buffer = [&](Index k) { return buffer[k]; };
  plan([&](Index k) { return exchange.incoming(k); }, in_buffer);
  plan(in_block, [&](Index k) { return exchange.outgoing(k); });
  if (home) plan(in_buffer, in_block);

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
ANOLE_INSTANTIATE(getrs);
ANOLE_INSTANTIATE(laswp);

}  // namespace anole::coreblas
