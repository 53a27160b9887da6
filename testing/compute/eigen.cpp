#include "cli/dense/spectra.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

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

TYPED_TEST(Eigen, AllValuesOrARangeAndTheTridiagonalForm) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const Dense<T> stored = poisoned(uplo, c.dense<T>(n, n));
    const Dense<T> full = hermitian(uplo, stored);
    const auto a = c.place(stored);
    const Index routine = c.below(3);
    const bool vectors = c.below(4) != 0;
    const Index count = routine == 1 ? c.below(n + 1) : n;
    const auto z = c.place(Dense<T>(n, vectors ? count : 0, nan<T>));
    Values<T> w(count);
    if (routine == 0) {
      EXPECT_EQ(heevd(vectors ? Job::Vectors : Job::Values, uplo, a.matrix, w), 0);
      expect_pairs(full, 0, w, vectors ? a.values() : Dense<T>());
      if (vectors) return;
    } else if (routine == 1) {
      const Index first = c.below(n - count + 1);
      EXPECT_EQ(heevdx(uplo, a.matrix, first, w, z.matrix), 0);
      expect_pairs(full, first, w, z.values());
    } else {
      Values<T> e(n);
      hetrd(uplo, a.matrix, w, e, z.matrix);
      const Dense<T> t = from_diagonals<T>(w, e);
      const Dense<T> q = z.values();
      expect_pairs(full, 0, lapack_eigenvalues(t), {});
      EXPECT_LE(vectors ? std::max(misfit(full, q, q, t), skewness(q)) : 0, spectral_bound);
    }
    EXPECT_TRUE(matches(a.values(), stored));
  });
}

TYPED_TEST(Eigen, ARangeOfValues) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const Dense<T> full = hermitian(uplo, c.dense<T>(n, n));
    const Values<T> all = lapack_eigenvalues(full);
    const auto before = [&](Index k) -> Real<T> {
      return k == 0 ? -HUGE_VALF : k == n ? HUGE_VALF : (all[k - 1] + all[k]) / 2;
    };
    const Index first = c.below(n + 1);
    const Index last = first + c.below(n - first + 1);
    const Job job = c.any({Job::Values, Job::Vectors, Job::Vectors});
    const Eigenpairs<T> found =
        heevdx(job, uplo, c.place(poisoned(uplo, full)).matrix, before(first), before(last));
    EXPECT_EQ(found.info, 0);
    EXPECT_EQ(found.first, first);
    EXPECT_EQ(std::ssize(found.values), last - first);
    EXPECT_EQ(found.vectors.cols(), job == Job::Vectors ? last - first : 0);
    expect_pairs(full, first, found.values, load(found.vectors));
  });
}

TEST(Spectra, ARangeHasItsUpperEndAlone) {
  const Matrix<double> a = distribute(from_diagonals<double>({3, 1, 2, 4, 3}), 2);
  EXPECT_EQ(heevdx(Job::Values, Uplo::Lower, a, 1, 3).values, Values<double>({2, 3, 3}));
  expect_illegal("at most high", [&] { heevdx(Job::Values, Uplo::Lower, a, 3, 1); });
  expect_illegal("low is nan", [&] { heevdx(Job::Values, Uplo::Lower, a, nan<double>, 1); });
}

TYPED_TEST(Eigen, HardSpectra) {
  for (const auto& [name, a] : hard_spectra<TypeParam>(40)) {
    SCOPED_TRACE(name);
    expect_diagonalizes(a, 8);
    expect_decomposes(a, 20);
  }
}

TYPED_TEST(Eigen, SweepsCrossManyTiles) {
  using T = TypeParam;
  for (const auto& [n, tile] : {std::pair{131, 10}, {330, 70}, {257, 256}}) {
    expect_diagonalizes(random_symmetric<T>(true, 0, n, n), tile);
    expect_decomposes(random_matrix<T>(n, n, n), tile);
  }
}

// On a lone rank, these are direct calls that take one stage, if it has many workers.
TYPED_TEST(Eigen, OneStage) {
  using T = TypeParam;
  if (world_size() > 1) GTEST_SKIP();
  stop();
  const Variable workers("STARPU_NCPU", "6");
  for (const auto& [name, a] : hard_spectra<T>(143)) {
    if (name != "graded" && name != "ones" && name != "identity" && name != "tiny") continue;
    SCOPED_TRACE(name);
    expect_diagonalizes(a, 0);
    expect_decomposes(a, 0);
  }
  expect_decomposes(random_matrix<T>(150, 141, 1), 0);
  for (const Index n : {1, 2, 3, 50}) expect_reduces(random_symmetric<T>(true, 0, n, n), 0);
  stop();
}

TEST(Spectra, DeferredUpdates) {
  const Dense<std::complex<float>> a = random_matrix<std::complex<float>>(1030, 1030, 1);
  Values<float> s(a.rows);
  EXPECT_EQ(singular_values(distribute(a, 0), std::span(s)), 0);
  expect_svd(a, s, {}, {});
}

TYPED_TEST(Eigen, GeneralizedProblems) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const int itype = c.any({1, 2, 3});
    const Uplo uplo = c.triangle();
    const Index n = c.size();
    const std::array full{random_symmetric<T>(true, 0, n, c.below(100)),
                          random_symmetric<T>(true, n, n, 9)};
    const auto a = c.place(poisoned(uplo, full[0]));
    const auto b = c.place(poisoned(uplo, full[1]));
    const auto reduced = c.place(poisoned(uplo, full[0]));
    const Given given = c.any({Given::Matrix, Given::Factor});
    if (given == Given::Factor) potrf(uplo, b.matrix);
    Values<T> w(n);
    EXPECT_EQ(hegvd(static_cast<Pencil>(itype), Job::Vectors, uplo, a.matrix, b.matrix, w, given),
              0);
    EXPECT_LE(pencil_misfit(itype, full[0], full[1], a.values(), w), spectral_bound);

    const Dense<T> standard = lapack_hegst(itype, uplo, full[0], b.values());
    expect_pairs(standard, 0, w, {});
    hegst(static_cast<Pencil>(itype), uplo, reduced.matrix, b.matrix);
    EXPECT_TRUE(
        matches(reduced.values(), poisoned(uplo, standard), 30 * epsilon<T> * norm(standard)));
  });
}

// B is scaled so that the reduction must be too.
TYPED_TEST(Eigen, RangesOfGeneralizedProblems) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Uplo uplo = c.triangle();
    const Index n = 2 + c.below(10);
    const auto scale = std::ldexp(Real<T>{1}, std::numeric_limits<Real<T>>::max_exponent / 2);
    const Dense<T> a = random_symmetric<T>(true, 0, n, c.below(100));
    const Dense<T> b = sum<T>(scale, random_symmetric<T>(true, n, n, 9), 0, {});
    Values<T> all(n);
    hegvd(Pencil::AxBx, Job::Values, uplo, distribute(a, 16), distribute(b, 16), std::span(all));
    const Index first = 1 + c.below(n - 1);
    const auto expect_right = [&](const Values<T>& w, const Dense<T>& z) {
      EXPECT_LE(distance(w, Values<T>(all.begin() + first, all.end()), norm(a) / scale, n),
                spectral_bound);
      EXPECT_LE(in_ulps(a * z - b * z * from_diagonals<T>(w), norm(a) * norm(z) * n),
                spectral_bound);
    };

    Values<T> w(n - first);
    const auto z = c.place(Dense<T>(n, n - first));
    const auto in_a = c.place(poisoned(uplo, a));
    const auto in_b = c.place(poisoned(uplo, b));
    EXPECT_EQ(hegvdx(Pencil::AxBx, uplo, in_a.matrix, in_b.matrix, first, std::span(w), z.matrix),
              0);
    expect_right(w, z.values());
    const Eigenpairs<T> found =
        hegvdx(Pencil::AxBx, Job::Vectors, uplo, distribute(a, 4), in_b.matrix,
               (all[first - 1] + all[first]) / 2, 1, Given::Factor);
    EXPECT_EQ(found.first, first);
    expect_right(found.values, load(found.vectors));
  });
}

TYPED_TEST(Eigen, SingularValuesAndVectors) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    const Index n = c.size();
    SCOPED_TRACE(fmt::format("{} x {}", m, n));
    const Index k = std::min(m, n);
    const Dense<T> values = c.dense<T>(m, n);
    const auto a = c.place(values);
    const auto u = c.place(Dense<T>(m, c.any<Index>({0, k, k, m, m}), nan<T>));
    const auto vh = c.place(Dense<T>(c.any<Index>({0, k, k, n, n}), n, nan<T>));
    Values<T> s(k);
    EXPECT_EQ(gesvd(a.matrix, s, u.matrix, vh.matrix), 0);
    expect_svd(values, s, u.values(), adjoint(vh.values()));
    EXPECT_TRUE(matches(a.values(), values));
  });
}

// The routes that Eigen.HardSpectra does not take, and the reduced matrices at the range's ends.
TEST(Spectra, PartsOfHardSpectra) {
  constexpr Index n = 40;
  auto all = hard_spectra<double>(n);
  for (const std::string name : {"falling diagonal", "second difference", "identity plus ones"}) {
    const Dense<double> a = std::ranges::find(all, name, &decltype(all)::value_type::first)->second;
    for (const double scale : {1e-290, 1e305})
      all.emplace_back(fmt::format("{} {}", scale, name), sum(scale, a, 0, a));
  }
  for (const auto& [name, values] : all) {
    SCOPED_TRACE(name);
    const Matrix<double> a = distribute(poisoned(Uplo::Upper, values), 14);
    const Matrix<double> z = distribute(Dense<double>(n, 11, nan<double>), 14);
    Values<double> w(z.cols());
    EXPECT_EQ(heevdx(Uplo::Upper, a, 17, w, z), 0);  // cuts the clusters
    expect_pairs(values, 17, w, load(z));
    w.resize(n);
    EXPECT_EQ(heevd(Job::Values, Uplo::Upper, a, w), 0);
    expect_pairs(values, 0, w, {});
  }
}

TEST(Spectra, ShapesNextToATileEdge) {
  for (const Index tile : {16, 56}) {
    expect_decomposes(random_matrix<Z>(60, 50, 1), tile);
    expect_decomposes(random_matrix<Z>(50, 60, 2), tile);
  }
  for (const Index tile : {255, 256, 257})
    expect_decomposes(random_matrix<double>(487, 283, 3), tile);
}

// Their QR reveals no rank, unless it pivots.
TEST(Spectra, NearlyEqualLeadingColumns) {
  Dense<double> a = random_matrix<double>(12, 12, 1);
  for (Index i = 0; i < 12; ++i) a(i, 1) = a(i, 0) + 1e-9 * a(i, 1), a(3, i) = 0;
  expect_decomposes(a, 5);
}

TEST(Spectra, InfAndNanAreRefusedAndNothingChanges) {
  Values<Z> w(3, 7);
  for (const auto& [place, special] : {std::pair{0, HUGE_VAL}, {2, -HUGE_VAL}, {2, nan<double>}}) {
    Dense<Z> values(3, 3, 1);
    values(place, place) = special;
    const Matrix<Z> a = distribute(values, 2);
    const Matrix<Z> b = distribute(identity<Z>(3), 2);
    const char* const in_a = "A holds Inf or NaN";
    expect_illegal(in_a, [&] { heevd(Job::Vectors, Uplo::Lower, a, w); });
    expect_illegal(in_a, [&] { heevd(Job::Values, Uplo::Upper, a, w); });
    expect_illegal(in_a, [&] { heevdx(Uplo::Lower, a, 0, w, b); });
    expect_illegal(in_a, [&] { hetrd(Uplo::Upper, a, w, w, b); });
    expect_illegal(in_a, [&] { singular_values(a, w); });
    expect_illegal(in_a, [&] { gesvd(a, w, b, b.view(0, 0, 0, 0)); });
    expect_illegal(in_a, [&] { hegvd(Pencil::ABx, Job::Values, Uplo::Lower, a, b, w); });
    for (const Given given : {Given::Matrix, Given::Factor}) {
      expect_illegal("B holds Inf or NaN",
                     [&] { hegvd(Pencil::AxBx, Job::Vectors, Uplo::Upper, b, a, w, given); });
    }
    EXPECT_TRUE(matches(load(b), identity<Z>(3)));
    EXPECT_TRUE(matches(load(a), values));
    EXPECT_EQ(w, Values<Z>(3, 7));
    hegst(Pencil::AxBx, Uplo::Lower, a, b);  // does not iterate, so it passes them on
    EXPECT_FALSE(std::isfinite(lanhe(Norm::Max, Uplo::Lower, a)));
  }
  expect_diagonalizes(Dense<Z>(3, 3, 1), 2);
}

TEST(Spectra, BadArgumentsAndAnIndefiniteB) {
  Dense<double> indefinite = identity<double>(10);
  indefinite(6, 6) = -1;
  const Matrix<double> a = distribute(identity<double>(10), 2);
  const Matrix<double> b = distribute(indefinite, 2);
  Values<double> w(10);
  expect_illegal("w has 9 places",
                 [&] { heevd(Job::Values, Uplo::Lower, a, std::span(w).first(9)); });
  expect_illegal("no 10 eigenvalues from place 1", [&] { heevdx(Uplo::Lower, a, 1, w, b); });
  expect_illegal("must be square", [&] { heevd(Job::Values, Uplo::Lower, a.view(0, 0, 4, 5), w); });
  expect_illegal("U has 3 columns", [&] { gesvd(a, w, b.view(0, 0, 10, 3), b); });
  EXPECT_EQ(hegvd(Pencil::AxBx, Job::Vectors, Uplo::Lower, a, b, w), 17);
  EXPECT_TRUE(matches(load(a), identity<double>(10)));
  EXPECT_EQ(
      hegvd(Pencil::AxBx, Job::Values, Uplo::Lower, a, distribute(identity<double>(10), 2), w), 0);
  EXPECT_EQ(w, Values<double>(10, 1));
}

TEST(Spectra, TheCInterfaceGivesValuesToEachRankThatAsks) {
  start_c();
  Dense<double> a = from_diagonals<double>({3, 1, 2});
  Values<double> w(3);
  const bool asks = world_rank() != 1;
  EXPECT_EQ(CHAMELEON_dsyevd(ChamNoVec, ChamUpper, 3, a.values.data(), 3, asks ? w.data() : nullptr,
                             nullptr),
            0);
  EXPECT_EQ(w, asks ? Values<double>({1, 2, 3}) : Values<double>(3));
  expect_status(-6, "NULL", [&] {
    return CHAMELEON_dsyevd(ChamVec, ChamUpper, 3, a.values.data(), 3, nullptr, nullptr);
  });
  expect_status(-2, "ChamSVec", [&] {
    return CHAMELEON_dgesvd(ChamNoVec, ChamOVec, 3, 3, a.values.data(), 3, w.data(), nullptr,
                            nullptr, 1, nullptr, 1);
  });
  expect_status(-7, "iu is 4", [&] {
    return CHAMELEON_dsyevdx(ChamNoVec, ChamUpper, 3, a.values.data(), 3, 1, 4, w.data(), nullptr,
                             1);
  });
}

template <class T>
class GpuEigen : public ::testing::Test {};
TYPED_TEST_SUITE(GpuEigen, Precisions, );

// Large enough for the widest band, and for many sweeps at once.
TYPED_TEST(GpuEigen, HardSpectra) {
  for (const auto& [name, a] : hard_spectra<TypeParam>(531)) {
    SCOPED_TRACE(name);
    expect_diagonalizes(a, 0);
    expect_decomposes(a, 0);
    expect_diagonalizes(a, 64);
  }
}

// Past the single stage, by products on the GPU.
TYPED_TEST(GpuEigen, TwoStages) {
  using T = TypeParam;
  const Index n = sizeof(T) == 4 ? 4177 : 2990;
  const auto square = [&] { return Matrix<T>(context(), n, n); };
  const Matrix<T> a = square(), u = square(), vh = square(), error = square();
  const auto ulps = [&] { return lange(Norm::One, error) / (n * epsilon<T>); };
  const auto expect_orthonormal = [&](const Matrix<T>& q) {
    laset(Uplo::General, 0, 1, error);
    gemm(-1, adjoint(q), q, 1, error);
    EXPECT_LE(ulps(), spectral_bound);
  };
  const auto expect_product = [&](const Values<T>& values, const Matrix<T>& v) {
    lacpy(Uplo::General, adjoint(u), error);
    scale_rows(distribute(Dense<T>::of(n, 1, [&](Index i, Index) { return values[i]; }), 0), error);
    gemm(-1, adjoint(v), adjoint(a), 1, error);
    EXPECT_LE(ulps(), spectral_bound * lange(Norm::One, a));
  };
  const Matrix<T> grades =
      distribute(Dense<T>::of(n, 1,
                              [&](Index i, Index) {
                                return std::pow(std::numeric_limits<Real<T>>::min(), 0.5 * i / n);
                              }),
                 0);
  for (const std::string kind : {"random", "graded", "ones"}) {
    SCOPED_TRACE(kind);
    kind == "ones" ? laset(Uplo::General, 1, 1, a) : plghe(0, Uplo::General, a, 1);
    if (kind == "graded") scale_rows(grades, a), scale_rows(grades, transpose(a));
    Values<T> values(n);
    lacpy(Uplo::General, a, u);
    EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, u, values), 0);
    expect_orthonormal(u);
    expect_product(values, u);
    if (kind == "random") plrnt(a, 2);
    EXPECT_EQ(gesvd(a, values, u, vh), 0);
    expect_orthonormal(u);
    expect_orthonormal(vh);
    expect_product(values, adjoint(vh));
  }
}

TYPED_TEST(GpuEigen, RaggedOrders) {
  using T = TypeParam;
  for (const Index n : {65, 129, 192, 194, 321, 1090}) {
    SCOPED_TRACE(n);
    expect_reduces(random_symmetric<T>(true, 0, n, n), 0);
    expect_decomposes(random_matrix<T>(n + n % 2 * 50, n, n), n % 3 == 0 ? 127 : 0);
  }
}

// So many vectors put two blocks of the kernel that applies the sweeps on each multiprocessor.
TEST(GpuSpectra, ManyVectorsAreOrthonormal) {
  constexpr Index n = 8192;
  const Matrix<Z> z(context(), n, n), error(context(), n, n);
  plghe(0, Uplo::General, z, 1);
  Values<Z> w(n);
  EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, z, w), 0);
  laset(Uplo::General, 0, 1, error);
  herk(Uplo::Lower, -1, adjoint(z), 1, error);
  EXPECT_LE(lanhe(Norm::One, Uplo::Lower, error), spectral_bound * n * epsilon<Z>);
}

// With so narrow a band, several ranks share the chase.
TYPED_TEST(GpuEigen, ALongBand) {
  using T = TypeParam;
  expect_diagonalizes(random_symmetric<T>(true, 0, 173, 1), 6);
  expect_decomposes(random_matrix<T>(90, 90, 2), 4);
}

// The matrix does not fit as a whole, so one rank reduces it by tiles as well.
TYPED_TEST(GpuEigen, TightMemory) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", std::to_string(4 * sizeof(TypeParam)));
  expect_diagonalizes(random_symmetric<TypeParam>(true, 0, 1100, 1), 128);
  stop();
}

}  // namespace
}  // namespace anole::testing
