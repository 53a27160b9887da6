// Whole matrices in one process, for checking results. Nothing here goes through Anole.
#pragma once

#include <algorithm>
#include <anole/types.hpp>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "coreblas/library.hpp"

/// The function of T's precision: the real name, then the complex one.
#define TWINS(prefix, real, complex) \
  for_precision<T>(prefix##s##real, prefix##d##real, prefix##c##complex, prefix##z##complex)

namespace anole::dense {

/// The argument that goes with T's precision.
template <Scalar T>
constexpr auto for_precision(auto s, auto d, auto c, auto z) {
  if constexpr (std::same_as<T, float>) return s;
  if constexpr (std::same_as<T, double>) return d;
  if constexpr (std::same_as<T, std::complex<float>>) return c;
  if constexpr (std::same_as<T, std::complex<double>>) return z;
}

template <Scalar T>
constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

/// A real T drops the imaginary part.
template <Scalar T>
T narrow(std::complex<double> x) {
  if constexpr (Complex<T>) {
    return static_cast<T>(x);
  } else {
    return static_cast<T>(x.real());
  }
}

/// As CBLAS takes it: a complex scalar goes by address.
template <Scalar T>
auto one() {
  static constexpr T value = 1;
  return for_precision<T>(value, value, &value, &value);
}

inline bool inside(Uplo uplo, Index i, Index j) {
  return uplo == Uplo::General || (uplo == Uplo::Lower ? i >= j : i <= j);
}

template <Scalar T>
struct Dense {
  Index rows = 0, cols = 0;
  std::vector<T> values;

  Dense() = default;
  Dense(Index rows, Index cols, T value = 0) : rows(rows), cols(cols), values(rows * cols, value) {}

  /// The matrix of `element(i, j)`.
  static Dense of(Index rows, Index cols, auto element) {
    Dense a(rows, cols);
    for (Index j = 0; j < cols; ++j) {
      for (Index i = 0; i < rows; ++i) a(i, j) = element(i, j);
    }
    return a;
  }

  T& operator()(Index i, Index j) { return values[i + j * rows]; }
  T operator()(Index i, Index j) const { return values[i + j * rows]; }
  [[nodiscard]] int ld() const { return static_cast<int>(std::max<Index>(rows, 1)); }
  Tile<T> tile() { return {values.data(), rows, cols, ld()}; }
  /// The values, for reductions: OpenBLAS reads past the end of a row, and of a symmetric matrix.
  T* padded() { return values.reserve(values.size() + rows), values.data(); }

  [[nodiscard]] Dense view(Index row, Index col, Index height, Index width) const {
    return of(height, width, [&](Index i, Index j) { return (*this)(row + i, col + j); });
  }
};

template <Scalar T>
Dense<T> transpose(const Dense<T>& a) {
  return Dense<T>::of(a.cols, a.rows, [&](Index i, Index j) { return a(j, i); });
}

template <Scalar T>
Dense<T> conjugate(Dense<T> a) {
  for (T& x : a.values) x = narrow<T>(std::conj(x));
  return a;
}

template <Scalar T>
Dense<T> adjoint(const Dense<T>& a) {
  return conjugate(transpose(a));
}

/// op(A), which is also the A that has this op(A). Each interface's `trans` has CBLAS's values.
template <Scalar T>
Dense<T> op(auto trans, const Dense<T>& a) {
  const auto which = static_cast<CBLAS_TRANSPOSE>(trans);
  return which == CblasNoTrans ? a : which == CblasTrans ? transpose(a) : adjoint(a);
}

/// alpha A + beta B. With beta = 0, B is not read.
template <Scalar T>
Dense<T> sum(Value<T> alpha, const Dense<T>& a, Value<T> beta, const Dense<T>& b) {
  return Dense<T>::of(a.rows, a.cols, [&](Index i, Index j) {
    return alpha * a(i, j) + (beta == T{0} ? T{0} : beta * b(i, j));
  });
}

template <Scalar T>
Dense<T> operator-(const Dense<T>& a, const Dense<T>& b) {
  return sum<T>(1, a, -1, b);
}

template <Scalar T>
Dense<T> operator*(const Dense<T>& a, const Dense<T>& b) {
  Dense<T> c(a.rows, b.cols);
  for_precision<T>(cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm)(
      CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, one<T>(), a.values.data(),
      a.ld(), b.values.data(), b.ld(), one<T>(), c.values.data(), c.ld());
  return c;
}

/// The `uplo` part of `a`, and the rest of `rest`.
template <Scalar T>
Dense<T> blend(Uplo uplo, const Dense<T>& a, const Dense<T>& rest) {
  return Dense<T>::of(a.rows, a.cols,
                      [&](Index i, Index j) { return inside(uplo, i, j) ? a(i, j) : rest(i, j); });
}

template <Scalar T>
Dense<T> triangle(Uplo uplo, const Dense<T>& a, Diag diag = Diag::NonUnit) {
  Dense<T> t = blend(uplo, a, Dense<T>(a.rows, a.cols));
  for (Index k = 0; diag == Diag::Unit && k < std::min(a.rows, a.cols); ++k) t(k, k) = 1;
  return t;
}

/// The Hermitian matrix whose `uplo` triangle is that of `a`.
template <Scalar T>
Dense<T> hermitian(Uplo uplo, const Dense<T>& a) {
  Dense<T> h = blend(uplo, a, adjoint(a));
  for (Index k = 0; k < a.rows; ++k) h(k, k) = std::real(a(k, k));
  return h;
}

/// The Hermitian or the symmetric matrix whose `uplo` triangle is that of `a`.
template <Scalar T>
Dense<T> mirrored(bool is_hermitian, Uplo uplo, const Dense<T>& a) {
  return is_hermitian ? hermitian(uplo, a) : blend(uplo, a, transpose(a));
}

/// P + P^H with P = alpha A B^H, or the same with transposes.
template <Scalar T>
Dense<T> rank_2k_term(bool is_hermitian, T alpha, const Dense<T>& a, const Dense<T>& b) {
  const auto mirror = [=](const Dense<T>& x) { return is_hermitian ? adjoint(x) : transpose(x); };
  const Dense<T> product = sum<T>(alpha, a * mirror(b), 0, {});
  return sum<T>(1, product, 1, mirror(product));
}

/// L L^H or U^H U, from the factor's triangle.
template <Scalar T>
Dense<T> cholesky_product(Uplo uplo, const Dense<T>& factor) {
  const Dense<T> t = triangle(uplo, factor);
  return uplo == Uplo::Lower ? t * adjoint(t) : adjoint(t) * t;
}

/// The whole inverse of `cholesky_product`, by LAPACK's potrs.
template <Scalar T>
Dense<T> inverse_from_factor(Uplo uplo, const Dense<T>& factor) {
  auto x = Dense<T>::of(factor.rows, factor.rows, [](Index i, Index j) { return T(i == j); });
  for_precision<T>(LAPACKE_spotrs_work, LAPACKE_dpotrs_work, LAPACKE_cpotrs_work,
                   LAPACKE_zpotrs_work)(LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', x.rows,
                                        x.cols, factor.values.data(), factor.ld(), x.values.data(),
                                        x.ld());
  return x;
}

/// LAPACK's norm: 'O', 'I', 'F' or 'M'.
template <Scalar T>
double norm(const Dense<T>& a, char which = 'O') {
  std::vector<Real<T>> work(a.ld());
  return for_precision<T>(LAPACKE_slange_work, LAPACKE_dlange_work, LAPACKE_clange_work,
                          LAPACKE_zlange_work)(LAPACK_COL_MAJOR, which, a.rows, a.cols,
                                               a.values.data(), a.ld(), work.data());
}

/// The norm of `error`, in units of the rounding error at `scale`. NaN if it holds one.
template <Scalar T>
double in_ulps(const Dense<T>& error, double scale) {
  const double size = norm(error);
  return size == 0 ? 0 : size / (scale * epsilon<T>);
}

/// plrnt's matrix, straight from the definition, one step of the generator after the other.
template <Scalar T>
Dense<T> random_matrix(Index rows, Index cols, std::uint64_t seed) {
  const auto next = [&seed] {
    const std::uint64_t x = std::exchange(seed, seed * 6364136223846793005ULL + 1);
    return static_cast<Real<T>>(0.5 -
                                std::ldexp(static_cast<double>(static_cast<Real<T>>(x)), -64));
  };
  return Dense<T>::of(rows, cols, [&](Index /*i*/, Index /*j*/) {
    const double real = next();
    return narrow<T>({real, Complex<T> ? next() : 0.0});
  });
}

/// The Q of a random matrix, by LAPACK.
template <Scalar T>
Dense<T> random_unitary(Index n, std::uint64_t seed) {
  Dense<T> q = random_matrix<T>(n, n, seed);
  std::vector<T> tau(n);
  TWINS(LAPACKE_, geqrf, geqrf)(LAPACK_COL_MAJOR, n, n, q.values.data(), q.ld(), tau.data());
  TWINS(LAPACKE_, orgqr, ungqr)(LAPACK_COL_MAJOR, n, n, n, q.values.data(), q.ld(), tau.data());
  return q;
}

/// plgsy's or plghe's matrix.
template <Scalar T>
Dense<T> random_symmetric(bool is_hermitian, Value<T> bump, Index n, std::uint64_t seed) {
  const Dense<T> g = random_matrix<T>(n, n, seed);
  Dense<T> a = mirrored(is_hermitian, Uplo::Lower, g);
  for (Index k = 0; k < n; ++k) a(k, k) += bump;
  return a;
}

/// plgtr's matrix, in full.
template <Scalar T>
Dense<T> random_trapezoid(Value<T> bump, Index rows, Index cols, std::uint64_t seed) {
  const Dense<T> stream = random_matrix<T>((rows + 1) * cols + rows, 1, seed);
  return Dense<T>::of(rows, cols, [&](Index i, Index j) {
    return stream(std::max(i, j) + std::min(i, j) * rows, 0) + (i == j ? bump : T{0});
  });
}

}  // namespace anole::dense

// The program and the tests write their formulas with these.
namespace anole::cli {
using namespace dense;
}
namespace anole::testing {
using namespace cli;
}
