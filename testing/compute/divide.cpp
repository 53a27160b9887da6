// Divide and conquer. The reductions leave a tridiagonal or a bidiagonal matrix as it is, so these
// reach the merges with all their zeros and clusters.
#include <random>

#include "cli/dense/spectra.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

// Upper bidiagonal matrices, by name.
std::vector<std::pair<std::string, Dense<double>>> hard_bidiagonals(Index n) {
  std::mt19937 engine(n);
  const auto noise = [&](double /*k*/) {
    return std::uniform_real_distribution(-1.0, 1.0)(engine);
  };
  const auto all = [](double x) { return [x](double /*k*/) { return x; }; };
  const auto times = [&](double x) { return [&, x](double k) { return x * noise(k); }; };
  const auto with = [n](auto d, auto e) {
    return Dense<double>::of(n, n, [&](Index i, Index j) {
      const auto k = static_cast<double>(i);
      return j == i ? d(k) : j == i + 1 ? e(k) : 0.0;
    });
  };
  const auto order = static_cast<double>(n);
  const auto holes = [&](double k) { return noise(k) < -0.4 ? 0 : noise(k); };
  const auto falling = [&](double k) { return noise(k) * std::pow(1e-30, k / order); };
  const auto rising = [&](double k) { return falling(order - k); };
  const auto wild = [&](double k) { return std::exp2(-100 * std::abs(noise(k))); };
  const auto roots = [&](double k) { return std::sqrt(order - k); };
  return {
      {"zero", with(all(0), all(0))},
      {"diagonal", with(noise, all(0))},
      {"shift", with(all(0), all(1))},
      {"ones", with(all(-1), all(1))},
      {"one tiny value", with(all(1e-3), all(1))},
      {"zeros on both diagonals", with(holes, holes)},
      {"falling", with(falling, falling)},
      {"rising", with(rising, rising)},
      {"any exponents", with(wild, wild)},
      {"cluster", with(all(1), times(1e-14))},
      {"noise below one value",
       with([&](double k) { return k == 0 ? 1 : 3e-15 * noise(k); }, times(3e-15))},
      {"glued Wilkinson", with([](double k) { return std::abs(std::fmod(k, 11) - 5); },
                               [](double k) { return std::fmod(k, 11) == 10 ? 1e-14 : 1; })},
      {"deflating at the ends", with(roots, roots)},
      {"huge", with(times(1e300), times(1e300))},
      {"tiny", with(times(1e-290), times(1e-290))},
  };
}

void expect_singular_triplets(const Dense<double>& b, Index tile) {
  const Index n = b.rows;
  const Matrix<double> u = distribute(Dense<double>(n, n, nan<double>), tile);
  const Matrix<double> vt = distribute(Dense<double>(n, n, nan<double>), tile);
  Values<double> s(n);
  EXPECT_EQ(gesvd(distribute(b, tile), s, u, vt), 0);
  const Dense<double> left = load(u);
  const Dense<double> right = adjoint(load(vt));
  EXPECT_TRUE(std::ranges::is_sorted(s, std::greater{}) && s.back() >= 0);
  EXPECT_LE(misfit(b, right, left, from_diagonals<double>(s)), spectral_bound);
  EXPECT_LE(std::max(skewness(left), skewness(right)), spectral_bound);
}

// Of the tridiagonal matrix whose upper triangle is B.
void expect_eigenpairs(const Dense<double>& b, Index tile, Index first, Index count) {
  const Dense<double> t = hermitian(Uplo::Upper, b);
  const Values<double> all = lapack_eigenvalues(t);
  const Matrix<double> z = distribute(Dense<double>(t.rows, count, nan<double>), tile);
  Values<double> w(count);
  EXPECT_EQ(heevdx(Uplo::Lower, distribute(t, tile), first, w, z), 0);
  const Dense<double> vectors = load(z);
  EXPECT_LE(distance(w, Values<double>(all.begin() + first, all.end()), norm(t), t.rows),
            spectral_bound);
  EXPECT_LE(misfit(t, vectors, vectors, from_diagonals<double>(w)), spectral_bound);
  EXPECT_LE(skewness(vectors), spectral_bound);
}

// Few vectors are formed from the root down, and many from the leaves up.
TEST(Divide, HardSpectra) {
  constexpr Index n = 43, tile = 20;
  for (bool few = false; const auto& [name, b] : hard_bidiagonals(n)) {
    SCOPED_TRACE(name);
    expect_singular_triplets(b, tile);
    expect_eigenpairs(b, tile, n / 4, few ? n / 4 : n / 2);
    few = !few;
  }
}

// Products this tall are cut where the deflated vectors end.
TEST(Divide, ProductsSkipWhatHasDeflated) {
  constexpr Index n = 450, tile = 256;
  const auto b = Dense<double>::of(n, n, [](Index i, Index j) {
    return j == i ? static_cast<double>(i) : j == i + 1 ? 30.0 : 0.0;
  });
  expect_singular_triplets(b, tile);
  expect_eigenpairs(b, tile, 0, n);
  expect_eigenpairs(b, tile, 100, 100);
}

}  // namespace
}  // namespace anole::testing
