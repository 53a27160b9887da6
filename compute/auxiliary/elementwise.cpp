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
  for_each_piece(tasks, uplo, a, b, [&](Part part, const Matrix<T>& x, const Matrix<T>& y) {
    tasks.submit(Geadd<T>{part, {a.transposed(), a.conjugated()}, alpha, beta}, x, y);
  });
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

template <Scalar From, ConversionOf<From> To>
void async::convert(Sequence& sequence, Uplo uplo, Matrix<From> a, Matrix<To> b) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("B", b, a.rows(), a.cols());
  if (b.transposed()) return convert(sequence, flip(uplo), transpose(a), transpose(b));
  if (b.conjugated()) return convert(sequence, uplo, conjugate(a), conjugate(b));
  Tasks tasks(sequence, "convert", {{a, uplo}, {b, uplo}});
  auxiliary_policy::choose_route(tasks, a, b);
  if (share_tiles(a, b)) a = copy_like(tasks, uplo, a, rows_of(b), cols_of(b), b);
  for_each_piece(tasks, uplo, a, b, [&](Part part, const Matrix<From>& x, const Matrix<To>& y) {
    tasks.submit(Convert<From, To>{part, {a.transposed(), a.conjugated()}, 1}, x, y);
  });
}

template <Scalar T>
void async::hadamard(Sequence& sequence, Matrix<T> a, Matrix<T> b) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("B", b, a.rows(), a.cols());
  if (b.transposed()) return hadamard(sequence, transpose(a), transpose(b));
  if (b.conjugated()) return hadamard(sequence, conjugate(a), conjugate(b));
  Tasks tasks(sequence, "hadamard", {a, b});
  auxiliary_policy::choose_route(tasks, a, b);
  if (share_tiles(a, b)) a = copy_like(tasks, Uplo::General, a, rows_of(b), cols_of(b), b);
  for_each_piece(tasks, Uplo::General, a, b, [&](Part, const Matrix<T>& x, const Matrix<T>& y) {
    tasks.submit(Hadamard<T>{{a.transposed(), a.conjugated()}, false}, x, y);
  });
}

template <Scalar T>
void async::scale_rows(Sequence& sequence, Matrix<T> d, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("d", d, a.rows(), 1);
  Tasks tasks(sequence, "scale_rows", {d, a});
  auxiliary_policy::choose_route(tasks, a, d);
  const Matrix<T> factors = vector_like(rows_of(a), a);
  add(tasks, Uplo::General, 1, a.conjugated() ? conjugate(d) : d, 0, factors);
  for (Index i = 0; i < a.mt(); ++i) {
    for (Index j = 0; j < a.nt(); ++j) {
      tasks.submit(Hadamard<T>{{a.transposed(), false}, true}, factors(i, 0), a(i, j));
    }
    tasks.flush(factors(i, 0));
  }
}

ANOLE_INSTANTIATE_CONVERSIONS(async::convert);
ANOLE_INSTANTIATE(async::hadamard);
ANOLE_INSTANTIATE(async::scale_rows);
ANOLE_INSTANTIATE(async::laset);
ANOLE_INSTANTIATE(async::lacpy);
ANOLE_INSTANTIATE(async::geadd);
ANOLE_INSTANTIATE(async::tradd);
ANOLE_INSTANTIATE(async::lascal);

}  // namespace anole
