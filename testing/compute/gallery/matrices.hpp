// The gallery's matrices: those on which careless algorithms lose their accuracy.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <string>

#include "cli/dense/spectra.hpp"

namespace anole::testing {

/// T in double precision. Matrices are made in it, and results judged.
template <Scalar T>
using Wide = std::conditional_t<Complex<T>, std::complex<double>, double>;

/// Matrices of any shape with at least as many rows as columns.
template <Scalar W>
struct Family {
  std::string name;
  bool hermitian;  ///< If it is square.
  std::function<Dense<W>(Index, Index)> make;
};

/// U S V^H with random U and V, which are the same for a square matrix.
template <Scalar W>
Dense<W> with_spectrum(Index m, Index n, auto value) {
  const Dense<W> v = random_unitary<W>(n, 1);
  Dense<W> u = v;
  if (m > n) {
    u = random_matrix<W>(m, n, 2);
    std::vector<W> tau(n);
    using T = W;
    TWINS(LAPACKE_, geqrf, geqrf)(LAPACK_COL_MAJOR, m, n, u.values.data(), m, tau.data());
    TWINS(LAPACKE_, orgqr, ungqr)(LAPACK_COL_MAJOR, m, n, n, u.values.data(), m, tau.data());
  }
  return Dense<W>::of(m, n, [&](Index i, Index j) { return u(i, j) * value(j); }) * adjoint(v);
}

/// `eps` is that of the precision under test. Weights and gaps follow it, so that each family is as
/// hard in single precision as in double.
template <Scalar W>
std::vector<Family<W>> families(double eps) {
  std::vector<Family<W>> all;
  // `element(i, j, m, n)` takes doubles.
  const auto formula = [&](std::string name, bool hermitian, auto element) {
    all.push_back({std::move(name), hermitian, [=](Index m, Index n) {
                     return Dense<W>::of(m, n, [=](Index i, Index j) {
                       return element(1.0 * i, 1.0 * j, 1.0 * m, 1.0 * n);
                     });
                   }});
  };
  const auto weighted = [&](std::string name, auto weight) {
    all.push_back({std::move(name), false, [=](Index m, Index n) {
                     const Dense<W> g = random_matrix<W>(m, n, 3);
                     return Dense<W>::of(m, n, [&](Index i, Index j) {
                       return g(i, j) * weight(1.0 * i, 1.0 * j, 1.0 * m, 1.0 * n);
                     });
                   }});
  };
  const auto spectrum = [&](std::string name, auto value) {
    all.push_back({std::move(name), true, [=](Index m, Index n) {
                     return with_spectrum<W>(m, n, [=](Index k) { return value(k, 1.0 * k / n); });
                   }});
  };

  formula("Hilbert", true, [](auto i, auto j, auto, auto) { return 1 / (i + j + 1); });
  formula("Vandermonde", false,
          [](auto i, auto j, auto m, auto) { return std::pow(2 * i / (m - 1) - 1, j); });
  formula("Kahan", false, [=](auto i, auto j, auto, auto n) {
    const double sine = std::pow(eps, 0.1 / n);
    return i > j ? 0 : std::pow(sine, i) * (i == j ? 1 : -std::sqrt(1 - sine * sine));
  });
  formula("tridiagonal", true, [](auto i, auto j, auto, auto) {
    return i == j ? 1 : std::abs(i - j) == 1 ? -0.25 : 0;
  });

  formula("ones", true, [](auto, auto, auto, auto) { return 1.0; });
  formula("rank 3", true, [](auto i, auto j, auto, auto) {
    return 1 + std::fmod(i, 3) * std::fmod(j, 3) + std::fmod(i, 7) * std::fmod(j, 7);
  });

  for (const double nugget : {1e-4, 1e-8, 1e-12}) {
    const auto kernel = [&](const char* name, auto of_distance) {
      formula(fmt::format("{}, nugget {}", name, nugget), true,
              [=](auto i, auto j, auto m, auto n) {
                return of_distance(std::abs(i / m - j / n)) + (i == j ? nugget : 0);
              });
    };
    kernel("Gaussian", [](double d) { return std::exp(-100 * d * d); });
    kernel("Matern 5/2", [](double d) { return (1 + 3 * d + 3 * d * d) * std::exp(-3 * d); });
  }

  weighted("graded rows", [=](auto i, auto, auto m, auto) { return std::pow(eps, i / m); });
  weighted("steep rows",
           [=](auto i, auto, auto, auto n) { return std::pow(eps, std::min(i / n, 1.0) / 3); });
  weighted("graded columns", [=](auto, auto j, auto, auto n) { return std::pow(eps, j / n); });
  for (const double power : {0.25, 0.75}) {
    weighted(fmt::format("heavy rows, eps^-{}", power),
             [=](auto i, auto, auto, auto n) { return i < n / 2 ? std::pow(eps, -power) : 1; });
  }
  weighted("heavy corner",
           [=](auto i, auto j, auto, auto) { return i + j == 0 ? 1 / std::sqrt(eps) : 1; });
  formula("arrow", true, [](auto i, auto j, auto, auto) {
    return i == j ? i + 1 : i == 0 || j == 0 ? 1e-3 : 0;
  });

  // Wilkinson's, without its ties. Partial pivoting lets the last column grow by nearly 2^n.
  formula("growth", false, [](auto i, auto j, auto, auto n) {
    return i == j || j == n - 1 ? 1 : i > j ? -0.999 : 0;
  });

  spectrum("two clusters", [=](Index k, double) { return (k % 2 == 0 ? 1 : -0.5) + k * eps; });
  spectrum("three large values",
           [=](Index k, double x) { return k < 3 ? 1 : (1 + x) * std::pow(eps, 0.6); });
  spectrum("geometric values", [=](Index, double x) { return std::pow(eps, x / 2); });
  return all;
}

}  // namespace anole::testing
