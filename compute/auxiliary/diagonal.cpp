#include <anole/diagonal.hpp>
#include <anole/elementwise.hpp>
#include <anole/sums.hpp>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/auxiliary/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole {
namespace detail {
namespace {

// y = alpha x + beta y, where each is a vector or the diagonal of a square.
template <Scalar T>
struct AddDiagonal {
  static constexpr auto name = "diagonal";
  bool conjugated;
  T alpha, beta;

  // Any of those is a row, with a suitable leading dimension.
  template <class Element>
  static Tile<Element> row(Tile<Element> a) {
    return {a.data, 1, std::max(a.rows, a.cols), (a.rows > 1 ? 1 : 0) + (a.cols > 1 ? a.ld : 0)};
  }

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> x, Tile<T> y) const {
    coreblas::geadd({}, {false, conjugated}, alpha, row(x), beta, row(y));
  }
  void cuda(Queue& queue, Tile<const T> x, Tile<T> y) const {
    cudablas::geadd(queue, {}, {false, conjugated}, alpha, row(x), beta, row(y));
  }
};

enum class Towards { Vector, Matrix };

Index diagonal_length(const MatrixBase& a) { return std::min(a.rows(), a.cols()); }

template <Scalar T>
Matrix<T> new_diagonal(const Matrix<T>& a) {
  return vector_like(rows_of(a.view(0, 0, diagonal_length(a), 0)), a);
}

template <Scalar T>
void exchange_diagonal(Tasks& tasks, Towards towards, T alpha, T beta, const Matrix<T>& d,
                       const Matrix<T>& a) {
  const bool gets = towards == Towards::Vector;
  const AddDiagonal<T> codelet{a.conjugated() != d.conjugated(),
                               (gets ? d : a).conjugated() ? conjugate(alpha) : alpha, beta};
  for (Index k = 0, count = 0; k < d.rows(); k += count) {
    count =
        std::min({next_cut(rows_of(a), k), next_cut(cols_of(a), k), next_cut(rows_of(d), k)}) - k;
    const Matrix<T> square = a.view(k, k, count, count);
    const Matrix<T> piece = d.view(k, 0, count, 1);
    tasks.submit(codelet, gets ? square : piece, gets ? piece : square);
    tasks.flush(gets ? square : piece);
    tasks.end_step();
  }
}

// Only the tiles on A's diagonal are touched, so only those count against the memory.
template <Scalar T>
void update_diagonal(Sequence& sequence, Towards towards, T alpha, T beta, Matrix<T> d,
                     Matrix<T> a) {
  require_size("d", d, diagonal_length(a), 1);
  const MatrixBase corner =
      a.view(0, 0, std::min<Index>(d.rows(), 1), std::min<Index>(d.rows(), 1));
  Tasks tasks(sequence, {"diagonal", towards, alpha, beta}, {d, corner});
  if (alpha == T{0}) return;
  claim_diagonal(a);
  auxiliary_policy::choose_route(tasks, d, a);
  if (!share_tiles(a, d)) return exchange_diagonal(tasks, towards, alpha, beta, d, a);
  const Matrix<T> copy = new_diagonal(a);
  if (towards == Towards::Matrix) add(tasks, Uplo::General, 1, d, 0, copy);
  exchange_diagonal(tasks, towards, alpha, beta, copy, a);
  if (towards == Towards::Vector) add(tasks, Uplo::General, 1, copy, 0, d);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::get_diagonal(Sequence& sequence, Matrix<T> a, Matrix<T> d) {
  const detail::Caller caller(__func__);
  detail::update_diagonal<T>(sequence, detail::Towards::Vector, 1, 0, d, a);
}

template <Scalar T>
void async::set_diagonal(Sequence& sequence, Matrix<T> d, Matrix<T> a) {
  const detail::Caller caller(__func__);
  detail::update_diagonal<T>(sequence, detail::Towards::Matrix, 1, 0, d, a);
}

template <Scalar T>
void async::add_diagonal(Sequence& sequence, Value<T> alpha, Matrix<T> d, Matrix<T> a) {
  const detail::Caller caller(__func__);
  detail::update_diagonal<T>(sequence, detail::Towards::Matrix, alpha, 1, d, a);
}

template <Scalar T>
void async::shift_diagonal(Sequence& sequence, Value<T> alpha, Matrix<T> a) {
  const detail::Caller caller(__func__);
  detail::claim_diagonal(a);
  const Matrix<T> d = detail::new_diagonal(a);
  laset(sequence, Uplo::General, alpha, alpha, d);
  add_diagonal(sequence, 1, d, a);
}

template <Scalar T>
T trace(const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  const Matrix<T> d = detail::new_diagonal(a);
  get_diagonal(a, d);
  return sum(d);
}

ANOLE_INSTANTIATE(async::get_diagonal);
ANOLE_INSTANTIATE(async::set_diagonal);
ANOLE_INSTANTIATE(async::add_diagonal);
ANOLE_INSTANTIATE(async::shift_diagonal);
ANOLE_INSTANTIATE(trace);

}  // namespace anole
