// No tile of A moves: each is summed where it lives, into a partial tile of the result.
#include <anole/gather.hpp>
#include <anole/sums.hpp>
#include <numeric>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
struct AddDots {
  static constexpr auto name = "dots";
  Summing summing;

  auto access() const { return std::array{Read, Read, Accumulate}; }
  void cpu(Tile<const T> a, Tile<const T> b, Tile<T> sums) const {
    coreblas::add_sums(summing, a, b, sums.data);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<const T> b, Tile<T> sums) const {
    cudablas::add_sums(queue, summing, a, b, sums.data);
  }
};

template <Scalar T>
struct AddSums {
  static constexpr auto name = "sums";
  AddDots<T> dots;

  auto access() const { return std::array{Read, Accumulate}; }
  void cpu(Tile<const T> a, Tile<T> sums) const { dots.cpu(a, {}, sums); }
#ifdef ANOLE_USE_CUDA
  void cuda(Queue& queue, Tile<const T> a, Tile<T> sums) const { dots.cuda(queue, a, {}, sums); }
#endif
};

// `add_tile(i, j, sums)` adds the columns of a tile of A to their part of the result.
template <Scalar T>
void sum_columns(Tasks& tasks, const Matrix<T>& a, const Matrix<T>& s, auto add_tile) {
  const Matrix<T> sums = vector_like(cols_of(a), a);
  for (Index j = 0; j < a.nt(); ++j) {
    for (Index i = 0; i < a.mt(); ++i) add_tile(i, j, sums(j, 0));
    tasks.flush(sums(j, 0));
  }
  add(tasks, Uplo::General, 1, sums, 0, s);
}

// The sum of what `sum_lines(s)` writes, for a vector as long as A's rows.
template <Scalar T>
T total(const Matrix<T>& a, auto sum_lines) {
  const Matrix<T> s = vector_like(cols_of(a), a);
  sum_lines(s);
  const std::vector<T> sums = all_gather(s);
  return std::accumulate(sums.begin(), sums.end(), T{0});
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::column_sums(Sequence& sequence, Matrix<T> a, Matrix<T> s) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("s", s, a.cols(), 1);
  Tasks tasks(sequence, "sums", {a, s});
  const Summing summing{a.transposed(), a.conjugated(), false};
  sum_columns(tasks, a, s, [&](Index i, Index j, const Matrix<T>& sums) {
    tasks.submit_on(a.owner(i, j), AddSums<T>{{summing}}, a(i, j), sums);
  });
}

template <Scalar T>
void async::column_dots(Sequence& sequence, Matrix<T> a, Matrix<T> b, Matrix<T> s) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("B", b, a.rows(), a.cols());
  require_size("s", s, a.cols(), 1);
  Tasks tasks(sequence, "dots", {a, b, s});
  if (!aligned(rows_of(a), rows_of(b)) || !aligned(cols_of(a), cols_of(b)) ||
      a.transposed() != b.transposed()) {
    b = copy_like(tasks, Uplo::General, b, rows_of(a), cols_of(a), a);
  }
  const Summing summing{a.transposed(), !a.conjugated(), b.conjugated()};
  sum_columns(tasks, a, s, [&](Index i, Index j, const Matrix<T>& sums) {
    tasks.submit_on(a.owner(i, j), AddDots<T>{summing}, a(i, j), b(i, j), sums);
    tasks.flush(b(i, j));
    tasks.end_step();
  });
}

template <Scalar T>
T sum(const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  if (a.cols() > a.rows()) return sum(transpose(a));
  return detail::total(a, [&](const Matrix<T>& s) { column_sums(a, s); });
}

template <Scalar T>
T dot(const Matrix<T>& a, const Matrix<T>& b) {
  const detail::Caller caller(__func__);
  detail::require_size("B", b, a.rows(), a.cols());
  if (a.cols() > a.rows()) return dot(transpose(a), transpose(b));
  return detail::total(a, [&](const Matrix<T>& s) { column_dots(a, b, s); });
}

ANOLE_INSTANTIATE(async::column_sums);
ANOLE_INSTANTIATE(async::column_dots);
ANOLE_INSTANTIATE(sum);
ANOLE_INSTANTIATE(dot);

}  // namespace anole
