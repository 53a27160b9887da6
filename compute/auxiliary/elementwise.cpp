#include "compute/auxiliary/elementwise.hpp"

#include <anole/elementwise.hpp>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/auxiliary/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
void set(Tasks& tasks, Uplo uplo, T off_diagonal, T diagonal, const Matrix<T>& a) {
  if (a.conjugated()) {
    return set(tasks, uplo, conjugate(off_diagonal), conjugate(diagonal), conjugate(a));
  }
  if (a.transposed()) return set(tasks, flip(uplo), off_diagonal, diagonal, transpose(a));
  for_each_tile(uplo, a, [&](const Matrix<T>& tile, Part part, Index /*row*/, Index /*col*/) {
    tasks.submit(Laset<T>{part, off_diagonal, diagonal}, tile);
  });
}

// The first place after `index` at which the side is cut.
Index next_cut(const Axis& side, Index index) { return side.start(side.tile_of(index) + 1); }

}  // namespace

template <Scalar T>
void scale(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, bool hermitian) {
  if (alpha == T{1}) return;
  if (alpha == T{0}) return set(tasks, uplo, alpha, alpha, a);
  if (a.conjugated()) return scale(tasks, uplo, conjugate(alpha), conjugate(a), hermitian);
  if (a.transposed()) return scale(tasks, flip(uplo), alpha, transpose(a), hermitian);
  for_each_tile(uplo, a, [&](const Matrix<T>& tile, Part part, Index /*row*/, Index /*col*/) {
    tasks.submit(Lascal<T>{part, hermitian, alpha}, tile);
  });
}

template <Scalar T>
void add(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta, Matrix<T> b) {
  if (alpha == T{0}) return scale(tasks, uplo, beta, b);
  if (b.conjugated()) {
    return add(tasks, uplo, conjugate(alpha), conjugate(a), conjugate(beta), conjugate(b));
  }
  if (b.transposed()) return add(tasks, flip(uplo), alpha, transpose(a), beta, transpose(b));

  // One task for each piece that lies within one tile of A and one tile of B.
  for (Index col = 0, cols = 0; col < b.cols(); col += cols) {
    cols = std::min(next_cut(cols_of(a), col), next_cut(cols_of(b), col)) - col;
    for (Index row = 0, rows = 0; row < b.rows(); row += rows) {
      rows = std::min(next_cut(rows_of(a), row), next_cut(rows_of(b), row)) - row;
      if (const auto part = part_of(uplo, row, col, rows, cols)) {
        tasks.submit(Geadd<T>{*part, {a.transposed(), a.conjugated()}, alpha, beta},
                     a.view(row, col, rows, cols), b.view(row, col, rows, cols));
      }
    }
    if (col + cols == next_cut(cols_of(a), col)) {
      tasks.flush(a.view(0, col, a.rows(), cols));
      tasks.end_step();
    }
  }
}

ANOLE_INSTANTIATE(scale);
ANOLE_INSTANTIATE(add);

namespace {

template <Scalar T>
void checked_add(Sequence& sequence, Uplo uplo, T alpha, Matrix<T> a, T beta, Matrix<T> b) {
  require_size("B", b, a.rows(), a.cols());
  Tasks tasks(sequence, {"add", alpha, beta}, {{a, uplo}, {b, uplo}});
  auxiliary_policy::choose_route(tasks, a, b);
  if (share_tiles(a, b)) a = copy_like(tasks, uplo, a, rows_of(b), cols_of(b), b);
  add(tasks, uplo, alpha, a, beta, b);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::laset(Sequence& sequence, Uplo uplo, Value<T> off_diagonal, Value<T> diagonal,
                  Matrix<T> a) {
  const detail::Caller caller(__func__);
  detail::Tasks tasks(sequence, {"laset", off_diagonal, diagonal}, {{a, uplo}});
  detail::auxiliary_policy::choose_route(tasks, a);
  detail::set(tasks, uplo, off_diagonal, diagonal, a);
}

template <Scalar T>
void async::lacpy(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::checked_add(sequence, uplo, T{1}, a, T{0}, b);
}

template <Scalar T>
void async::geadd(Sequence& sequence, Value<T> alpha, Matrix<T> a, Value<T> beta, Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::checked_add(sequence, Uplo::General, alpha, a, beta, b);
}

template <Scalar T>
void async::tradd(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta,
                  Matrix<T> b) {
  const detail::Caller caller(__func__);
  detail::checked_add(sequence, uplo, alpha, a, beta, b);
}

template <Scalar T>
void async::lascal(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a) {
  const detail::Caller caller(__func__);
  detail::Tasks tasks(sequence, {"lascal", alpha}, {{a, uplo}});
  detail::auxiliary_policy::choose_route(tasks, a);
  detail::scale(tasks, uplo, alpha, a);
}

ANOLE_INSTANTIATE(async::laset);
ANOLE_INSTANTIATE(async::lacpy);
ANOLE_INSTANTIATE(async::geadd);
ANOLE_INSTANTIATE(async::tradd);
ANOLE_INSTANTIATE(async::lascal);

}  // namespace anole
