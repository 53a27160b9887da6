// The Hermitian eigensolvers, and what the SVD has in common with them.
#include "testing/compute/spectra.hpp"

namespace anole::testing {
namespace {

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
  // In z, the last is taken in two strips of rows.
  for (const Index n : {1, 2, 3, 50, 290}) expect_reduces(random_symmetric<T>(true, 0, n, n), 0);
  stop();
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

TEST(Spectra, VectorsMayOverwriteAGivenFactor) {
  const Dense<Z> a = random_symmetric<Z>(true, 0, 7, 1);
  const Dense<Z> b = random_symmetric<Z>(true, 7, 7, 2);
  const Matrix<Z> z = distribute(b, 3);
  Values<Z> w(7);
  const auto solve = [&](Given given) {
    return hegvdx<Z>(Pencil::AxBx, Uplo::Lower, distribute(a, 3), z, 0, w, z, given);
  };
  expect_error(Code::IllegalValue, "B and Z overlap", [&] { solve(Given::Matrix); });
  EXPECT_EQ(potrf(Uplo::Lower, z), 0);
  EXPECT_EQ(solve(Given::Factor), 0);
  EXPECT_LE(pencil_misfit(1, a, b, load(z), w), spectral_bound);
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

}  // namespace
}  // namespace anole::testing
