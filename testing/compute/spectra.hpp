// Checks of eigenpairs and singular triplets, and matrices that make them hard to find.
#pragma once

#include "cli/dense/spectra.hpp"
#include "testing/cases.hpp"

namespace anole::testing {

template <class T>
class Eigen : public ::testing::Test {};
TYPED_TEST_SUITE(Eigen, Precisions, );

template <Scalar T>
void expect_pairs(const Dense<T>& a, Index first, const Values<T>& w, const Dense<T>& z) {
  const Values<T> all = lapack_eigenvalues(a);
  EXPECT_TRUE(std::ranges::is_sorted(w));
  EXPECT_LE(distance(w, Values<T>(all.begin() + first, all.end()), norm(a), a.rows),
            spectral_bound);
  if (z.cols == 0) return;
  EXPECT_LE(misfit(a, z, z, from_diagonals<T>(w)), spectral_bound);
  EXPECT_LE(skewness(z), spectral_bound);
}

template <Scalar T>
void expect_svd(const Dense<T>& a, const Values<T>& s, const Dense<T>& u, const Dense<T>& v) {
  const Index k = std::ssize(s);
  EXPECT_TRUE(std::ranges::is_sorted(s, std::greater{}) && (k == 0 || s.back() >= 0));
  EXPECT_LE(distance(s, lapack_singular_values(a), norm(a), std::max(a.rows, a.cols)),
            spectral_bound);
  EXPECT_LE(skewness(u), spectral_bound);
  EXPECT_LE(skewness(v), spectral_bound);
  if (u.cols > 0 && v.cols > 0) {
    EXPECT_LE(misfit(a, v.view(0, 0, v.rows, k), u.view(0, 0, u.rows, k), from_diagonals<T>(s)),
              spectral_bound);
  } else if (u.cols + v.cols > 0) {  // one side alone diagonalizes the square
    const Dense<T> q = u.cols > 0 ? u.view(0, 0, u.rows, k) : v.view(0, 0, v.rows, k);
    const Dense<T> sigma = from_diagonals<T>(s);
    EXPECT_LE(misfit(u.cols > 0 ? a * adjoint(a) : adjoint(a) * a, q, q, sigma * sigma),
              spectral_bound);
  }
}

template <Scalar T>
void expect_decomposes(const Dense<T>& a, Index tile) {
  const Index k = std::min(a.rows, a.cols);
  const Matrix<T> u = distribute(Dense<T>(a.rows, k, nan<T>), tile);
  const Matrix<T> vh = distribute(Dense<T>(k, a.cols, nan<T>), tile);
  Values<T> s(k);
  EXPECT_EQ(gesvd(distribute(a, tile), s, u, vh), 0);
  expect_svd(a, s, load(u), adjoint(load(vh)));
}

template <Scalar T>
void expect_diagonalizes(const Dense<T>& a, Index tile) {
  const Matrix<T> z = distribute(poisoned(Uplo::Lower, a), tile);
  Values<T> w(a.rows);
  EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, z, w), 0);
  expect_pairs(a, 0, w, load(z));
}

template <Scalar T>
void expect_reduces(const Dense<T>& a, Index tile) {
  const Matrix<T> in = distribute(poisoned(Uplo::Upper, a), tile);
  Values<T> d(a.rows), e(a.rows);
  hetrd(Uplo::Upper, in, d, e, in);
  const Dense<T> q = load(in);
  EXPECT_LE(misfit(a, q, q, from_diagonals<T>(d, e)), spectral_bound);
  EXPECT_LE(skewness(q), spectral_bound);
}

// Hermitian matrices whose spectra are reduced, repeated, clustered, graded or badly scaled.
template <Scalar T>
std::vector<std::pair<std::string, Dense<T>>> hard_spectra(Index n) {
  using R = Real<T>;
  using Limits = std::numeric_limits<R>;
  const auto list = [n](auto value) {
    Values<T> values;
    for (Index k = 0; k < n; ++k) values.push_back(static_cast<R>(value(static_cast<double>(k))));
    return values;
  };
  const auto constant = [&](double x) { return list([x](double) { return x; }); };
  const Dense<T> q = random_unitary<T>(n, 1);
  const auto with = [&](auto value) {
    return hermitian(Uplo::Lower, q * from_diagonals<T>(list(value)) * adjoint(q));
  };
  const Dense<T> random = random_symmetric<T>(true, 0, n, 2);
  const Dense<T> grades =
      from_diagonals<T>(list([n](double k) { return std::pow(std::sqrt(Limits::min()), k / n); }));
  return {
      {"zero", Dense<T>(n, n)},
      {"identity", identity<T>(n)},
      {"falling diagonal", from_diagonals<T>(list([n](double k) { return n - k; }))},
      {"second difference", from_diagonals<T>(constant(2), constant(-1))},
      {"ones", Dense<T>(n, n, 1)},
      {"identity plus ones", sum<T>(1, identity<T>(n), 1, Dense<T>(n, n, 1))},
      {"glued Wilkinson",
       from_diagonals<T>(
           list([](double k) { return std::abs(std::fmod(k, 11) - 5); }),
           list([](double k) { return std::fmod(k, 11) == 10 ? 20 * epsilon<T> : 1; }))},
      {"clustered", with([](double k) { return k == 0 ? -1 : 1 + 8 * k * epsilon<T>; })},
      {"geometric", with([n](double k) { return std::pow(-1, k) * std::pow(epsilon<T>, k / n); })},
      {"graded", hermitian(Uplo::Lower, grades * random * grades)},
      {"huge", sum<T>(Limits::max() / static_cast<R>(8 * n), random, 0, random)},
      {"tiny", sum<T>(Limits::min() / Limits::epsilon(), random, 0, random)},
  };
}

}  // namespace anole::testing
