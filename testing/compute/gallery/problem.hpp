// A case of the gallery: a family's matrix, in the form and the shape that a routine takes, at some
// place in the range of its precision.
#pragma once

#include <array>
#include <random>

#include "cli/dense/lu.hpp"
#include "testing/compute/gallery/matrices.hpp"

namespace anole::testing {

enum class Form {
  General,
  Hermitian,
  Indefinite,  ///< The same, for a solver.
  Definite,    ///< Or nearly so.
  Pencil,      ///< The same, with a random Hermitian B.
  Triangular,  ///< The R of a QR factorization, or its adjoint.
  Pivoted,     ///< With the rows in the order that partial pivoting gives them.
};
enum class Shape { Square, Tall, Thin, Wide };

enum class Scale {
  Natural,
  Top,     ///< The largest element is in the last binade.
  High,    ///< The norm is a little short of overflow.
  Low,     ///< Rounding errors are subnormal.
  Bottom,  ///< All elements are subnormal.
};
inline constexpr std::array scale_names{"natural", "top", "high", "low", "bottom"};

/// 2^exponent A, in another precision.
template <Scalar To, Scalar From>
Dense<To> scaled(const Dense<From>& a, int exponent = 0) {
  return Dense<To>::of(a.rows, a.cols, [&](Index i, Index j) {
    const std::complex<double> x = a(i, j);
    return narrow<To>({std::ldexp(x.real(), exponent), std::ldexp(x.imag(), exponent)});
  });
}

template <Scalar T>
Dense<T> moduli(const Dense<T>& a) {
  return Dense<T>::of(a.rows, a.cols, [&](Index i, Index j) { return std::abs(a(i, j)); });
}

/// A routine gets 2^exponent times A and B, which is exact in its precision. B is A X, rounded.
template <Scalar W>
struct Problem {
  Dense<W> a, b, x;
  int exponent;
  Uplo uplo;
  double unit;  ///< The spacing of the numbers near A's largest element, relative to it.

  [[nodiscard]] bool numerically_singular() const {
    const std::vector<double> s = lapack_singular_values(a);
    return s.back() <= unit * static_cast<double>(s.size()) * s.front();
  }
};

template <Scalar T>
Dense<T> in_form(Form form, Uplo uplo, bool is_hermitian, Dense<T> a) {
  switch (form) {
    case Form::General: return a;
    case Form::Indefinite:
    case Form::Hermitian: return hermitian(uplo, sum<T>(0.5, a, 0.5, adjoint(a)));
    case Form::Definite:
    case Form::Pencil: return hermitian(uplo, is_hermitian ? a : a * adjoint(a));
    case Form::Pivoted: return swapped(a, LapackLu<T>(a).ipiv, true);
    case Form::Triangular: break;
  }
  std::vector<T> tau(a.cols);
  TWINS(LAPACKE_, geqrf, geqrf)
  (LAPACK_COL_MAJOR, a.rows, a.cols, a.values.data(), a.ld(), tau.data());
  return triangle(uplo, uplo == Uplo::Upper ? a : adjoint(a));
}

template <Scalar T>
int exponent_for(Scale scale, const Dense<Wide<T>>& a) {
  using Limits = std::numeric_limits<Real<T>>;
  const int largest = std::ilogb(norm(a, 'M'));
  switch (scale) {
    case Scale::Top: return Limits::max_exponent - 1 - largest;
    case Scale::High: return Limits::max_exponent - 6 - std::ilogb(std::max(norm(a), norm(a, 'I')));
    case Scale::Low: return Limits::min_exponent + Limits::digits / 2 - largest;
    case Scale::Bottom: return Limits::min_exponent - 4 - largest;
    default: return 0;
  }
}

/// The seed chooses the triangle, X, and whether a complex A gets a phase for each row and column.
template <Scalar T>
Problem<Wide<T>> pose(const Family<Wide<T>>& family, Form form, Shape shape, Scale scale,
                      Index order, std::uint64_t seed) {
  using W = Wide<T>;
  constexpr Index right_hand_sides = 6;
  std::mt19937_64 random(seed);
  const Uplo uplo = random() % 2 == 0 ? Uplo::Lower : Uplo::Upper;
  Dense<W> a =
      family.make(shape == Shape::Square ? order : 6 * order + 1, shape == Shape::Thin ? 5 : order);
  if (Complex<T> && random() % 4 != 0) {
    a = Dense<W>::of(a.rows, a.cols, [&](Index i, Index j) {
      return a(i, j) * narrow<W>(std::polar(1.0, static_cast<double>(i * i - j * j)));
    });
  }
  a = in_form(form, uplo, family.hermitian, shape == Shape::Wide ? adjoint(a) : a);

  const int exponent = exponent_for<T>(scale, a);
  const auto rounded = [=](const Dense<W>& x) {
    return scaled<W>(scaled<T>(x, exponent), -exponent);
  };
  a = rounded(a);
  Dense<W> x = random_matrix<W>(a.rows, right_hand_sides, random());
  if (shape != Shape::Square) {  // the X of least norm lies in the span of A's rows
    x = shape == Shape::Wide ? adjoint(a) * x : x.view(0, 0, a.cols, x.cols);
  }
  Dense<W> b = form == Form::Pencil ? random_symmetric<W>(true, 0, a.rows, random()) : a * x;
  // No partial sum of A X is larger than A's largest element.
  const double sums = norm(form == Form::Pencil ? b : moduli(a) * moduli(x), 'M');
  const int shift = std::ilogb(norm(a, 'M')) - std::ilogb(sums) - 1;
  const double least = std::ldexp(std::numeric_limits<Real<T>>::denorm_min() * 1.0, -exponent);
  return {a,
          rounded(scaled<W>(b, shift)),
          scaled<W>(x, shift),
          exponent,
          uplo,
          std::max(epsilon<T>, least / norm(a, 'M'))};
}

}  // namespace anole::testing
