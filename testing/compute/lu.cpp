#include "cli/dense/lu.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

using ::testing::ElementsAre;

template <class T>
class Lu : public ::testing::Test {};
TYPED_TEST_SUITE(Lu, Precisions, );

template <Scalar T>
double solve_error(const Dense<T>& a, const Dense<T>& x, const Dense<T>& b) {
  return in_ulps(a * x - b, norm(a) * norm(x));
}

template <Scalar T>
Dense<T> dominant(Dense<T> a) {
  for (Index k = 0; k < std::min(a.rows, a.cols); ++k) a(k, k) += Real<T>(a.rows + a.cols);
  return a;
}

TYPED_TEST(Lu, GetrfMatchesLapack) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index rows = c.size();
    Dense<T> a = c.dense<T>(rows, c.size());
    const bool singular = a.cols > 0 && c.below(4) == 0;
    for (Index i = 0, j = singular ? c.below(a.cols) : 0; singular && i < rows; ++i) a(i, j) = 0;
    const LapackLu<T> expected(a);
    const auto factors = c.place(a);
    Pivots pivots;
    EXPECT_EQ(getrf(factors.matrix, pivots), expected.info);
    EXPECT_EQ(pivots.to_lapack(), expected.ipiv);
    EXPECT_LE(lu_residual(a, factors.values(), expected.ipiv), 30);
  });
}

// A tournament may pick other pivots than LAPACK, but not where one row is far larger than the
// rest.
TYPED_TEST(Lu, TournamentPivoting) {
  using T = TypeParam;
  const Variable tournament("ANOLE_PIVOTING", "tournament");
  stop();
  for_share_of_cases<T>([](Case& c) {
    const Index rows = c.size();
    Dense<T> a = c.dense<T>(rows, c.size());
    const Index kind = c.below(3);
    std::vector<int> shuffle(rows);
    for (int& row : shuffle) row = 1 + static_cast<int>(c.below(rows));
    if (kind == 0) a = swapped(dominant(a), shuffle, true);
    // Most ranks have no pivot to offer.
    if (kind == 1) a = swapped(dominant(Dense<T>(rows, a.cols)), shuffle, true);
    const Index zero = a.cols > 0 && c.below(4) == 0 ? c.below(a.cols) : -1;
    for (Index i = 0; zero >= 0 && i < rows; ++i) a(i, zero) = 0;
    const LapackLu<T> lapack(a);
    const auto factors = c.place(a);
    Pivots pivots;
    EXPECT_EQ(getrf(factors.matrix, pivots), lapack.info);
    const std::vector<int> ipiv = pivots.to_lapack();
    if (lapack.info != 0) return;
    EXPECT_TRUE(kind == 2 || ipiv == lapack.ipiv);
    EXPECT_LE(lu_residual(a, factors.values(), ipiv), 30);
  });
  stop();
}

TYPED_TEST(Lu, SolvesAndInverse) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index n = c.size();
    const Dense<T> a = c.dense<T>(n, n);
    const Dense<T> b = c.dense<T>(n, c.size());
    const Index form = c.below(5);
    const Trans trans = form < 2 ? Trans::No : c.any({Trans::No, Trans::Yes, Trans::Conjugate});
    const LapackLu<T> lapack(a);
    const auto in = c.place(form == 2 ? lapack.factors : a);
    const auto out = c.place(b);
    Pivots pivots = form == 2 ? Pivots(context(), lapack.ipiv) : Pivots();
    Sequence sequence(context());
    if (form == 1) async::gesv(sequence, in.matrix, pivots, out.matrix);
    if (form > 2) async::getrf(sequence, in.matrix, pivots);
    if (form >= 2) async::getrs(sequence, trans, in.matrix, pivots, out.matrix);
    EXPECT_EQ(form == 0 ? gesv(in.matrix, pivots, out.matrix) : sequence.wait(), 0);
    EXPECT_LE(solve_error(op(trans, a), out.values(), b), 30);

    EXPECT_EQ(getri(in.matrix, pivots), 0);
    const Dense<T> x = in.values();
    EXPECT_LE(in_ulps(x * a - identity<T>(n), norm(a) * norm(x)), 30);
  });
}

TYPED_TEST(Lu, WithoutPivoting) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index n = c.size();
    const Dense<T> a = dominant(c.dense<T>(n, c.below(2) == 0 ? n : c.size()));
    const auto in = c.place(a);
    if (a.cols == n) {
      const Dense<T> b = c.dense<T>(n, 2);
      const auto out = c.place(b);
      const Trans trans = c.any({Trans::No, Trans::Yes, Trans::Conjugate});
      EXPECT_EQ(trans == Trans::No ? gesv_nopiv(in.matrix, out.matrix) : getrf_nopiv(in.matrix), 0);
      if (trans != Trans::No) getrs_nopiv(trans, in.matrix, out.matrix);
      EXPECT_LE(solve_error(op(trans, a), out.values(), b), 30);
    } else {
      EXPECT_EQ(getrf_nopiv(in.matrix), 0);
    }
    EXPECT_LE(lu_residual(a, in.values()), 30);
  });
}

// The pivots point up as well as down, and some at the same row.
TYPED_TEST(Lu, LaswpIsExact) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index rows = c.size();
    const Dense<T> a = c.dense<T>(rows, c.size());
    std::vector<int> ipiv(rows - c.below(rows / 2 + 1));
    for (int& row : ipiv) row = 1 + static_cast<int>(c.below(rows));
    const Index first = c.below(std::ssize(ipiv) / 2 + 1);
    const Index last = std::ssize(ipiv) - c.below(std::ssize(ipiv) / 2 + 1);
    const Pivots pivots = Pivots(context(), ipiv).only(first, last);
    ipiv.resize(last);
    for (int k = 0; k < first; ++k) ipiv[k] = k + 1;
    EXPECT_EQ(pivots.to_lapack(), ipiv);

    const bool forward = c.below(2) == 0;
    const bool left = c.below(2) == 0;
    const auto out = c.place(left ? a : transpose(a));
    laswp(left ? Side::Left : Side::Right, forward ? Direction::Forward : Direction::Backward,
          out.matrix, pivots);
    EXPECT_TRUE(matches(left ? out.values() : transpose(out.values()), swapped(a, ipiv, forward)));
  });
}

TYPED_TEST(Lu, GeconIsAsGoodAsLapacks) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    // Graded rows make the two norms differ.
    const Index n = c.size();
    const Dense<T> g = c.dense<T>(n, n);
    const auto a =
        Dense<T>::of(n, n, [&](Index i, Index j) { return g(i, j) * Real<T>(i ? 1 : 99); });
    const LapackLu<T> lapack(a);
    const auto factors = c.place(lapack.factors);
    for (const char which : {'O', 'I'}) {
      const auto anorm = static_cast<Real<T>>(norm(a, which));
      Real<T> lapacks = 0;
      TWINS(LAPACKE_, gecon, gecon)
      (LAPACK_COL_MAJOR, which, n, lapack.factors.values.data(), a.ld(), anorm, &lapacks);
      const double exact = n == 0 ? 1 : 1 / (anorm * norm(lapack.inverse(), which));
      const double rcond = gecon(which == 'O' ? Norm::One : Norm::Inf, factors.matrix, anorm);
      EXPECT_GE(rcond, 0.99 * exact);
      EXPECT_LE(rcond, 1.01 * lapacks);
    }
  });
  Dense<T> broken = identity<T>(5);
  broken(3, 3) = 0;
  EXPECT_EQ(gecon(Norm::One, distribute(broken, 2), 1), 0);
  broken(3, 3) = nan<T>;
  EXPECT_TRUE(std::isnan(gecon(Norm::Inf, distribute(broken, 2), 1)));
}

TYPED_TEST(Lu, EveryRankLearnsOfAZeroPivot) {
  using T = TypeParam;
  Dense<T> a = random_matrix<T>(10, 10, 1);
  const Dense<T> values = random_matrix<T>(10, 3, 2);
  const Matrix<T> b = distribute(values, 2);
  Pivots pivots;
  a(0, 0) = 0;
  EXPECT_EQ(gesv_nopiv(distribute(a, 2), b), 1);
  EXPECT_TRUE(matches(load(b), values));
  EXPECT_EQ(gesv(distribute(a, 2), pivots, b), 0);
  EXPECT_LE(solve_error(a, load(b), values), 30);

  store(values, b);
  for (Index i = 0; i < 10; ++i) a(i, 6) = a(i, 8) = 0;
  const Matrix<T> factors = distribute(a, 2);
  EXPECT_EQ(gesv(factors, pivots, b), 7);
  EXPECT_TRUE(matches(load(b), values));
  EXPECT_LE(lu_residual(a, load(factors), pivots.to_lapack()), 30);
  EXPECT_EQ(getri(factors, pivots), 7);
  a(0, 0) = 1;
  EXPECT_EQ(getrf_nopiv(distribute(a, 4)), 7);

  const Matrix<T> zeros(context(), 5, 5, {.tile = 2});
  EXPECT_EQ(getrf(zeros, pivots), 1);
  EXPECT_THAT(pivots.to_lapack(), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_TRUE(matches(load(zeros), Dense<T>(5, 5)));

  const Matrix<T> nans = distribute(Dense<T>(9, 9, nan<T>), 4);
  getrf(nans, pivots);
  EXPECT_TRUE(matches(load(nans), Dense<T>(9, 9, nan<T>)));
}

TYPED_TEST(Lu, NanShowsInTheInfoOrTheSolution) {
  using T = TypeParam;
  constexpr Index n = 9;
  for (Index place = 0; place <= n * n; ++place) {  // the last case has NaN everywhere
    Dense<T> a = place < n * n ? random_matrix<T>(n, n, 1) : Dense<T>(n, n, nan<T>);
    a(place % n, place / n % n) = nan<T>;
    const Matrix<T> b = distribute(random_matrix<T>(n, 1, 2), 4);
    Pivots pivots;
    const Index info = gesv(distribute(a, 4), pivots, b);
    EXPECT_THAT(pivots.to_lapack(),
                ::testing::Each(::testing::AllOf(::testing::Ge(1), ::testing::Le(n))));
    const auto is_nan = [](T x) { return std::isnan(std::abs(x)); };
    EXPECT_TRUE(std::ranges::any_of(load(b).values, is_nan) || info > 0) << "element " << place;
  }
}

// Panels that cores cut into strips, and that a GPU takes whole.
TYPED_TEST(Lu, LargeTiles) {
  using T = TypeParam;
  for (const auto& [rows, cols] : {std::pair(620, 440), std::pair(440, 620)}) {
    Dense<T> a = random_matrix<T>(rows, cols, 3);
    if (rows > cols) {
      for (Index i = 0; i < rows; ++i) a(i, 217) = 0;
    }
    const Matrix<T> factors = distribute(a, 300);
    Pivots pivots;
    EXPECT_EQ(getrf(factors, pivots), rows > cols ? 218 : 0);
    const Dense<T> values = load(factors);
    EXPECT_LE(lu_residual(a, values, pivots.to_lapack()), 30);
    EXPECT_LE(norm(triangle(Uplo::Lower, values, Diag::Unit), 'M'), Complex<T> ? 1.415 : 1.001);
  }
}

// Each pivot is in the last row, and there are more tiles in a column than one launch carries.
TEST(LuCases, AnInterchangeAtEveryStep) {
  constexpr int n = 70;
  const Dense<double> d = dominant(random_matrix<double>(n, 8, 4));
  const std::vector<int> ipiv(8, n);
  const Dense<double> a = swapped(d, ipiv, false);
  const Matrix<double> factors = distribute(a, 2);
  Pivots pivots;
  EXPECT_EQ(getrf(factors, pivots), 0);
  EXPECT_EQ(pivots.to_lapack(), ipiv);
  EXPECT_LE(lu_residual(a, load(factors), ipiv), 30);
}

TEST(LuCases, ReversingRowsOnEveryGrid) {
  const Dense<double> values = random_matrix<double>(19, 11, 5);
  const auto reversed =
      Dense<double>::of(19, 11, [&](Index i, Index j) { return values(18 - i, j); });
  const Pivots pivots(context(), std::vector{19, 18, 17, 16, 15, 14, 13, 12, 11});
  for (const Grid grid : grids()) {
    const Matrix<double> a = distribute(values, 3, grid);
    laswp(Side::Left, Direction::Forward, a, pivots);
    EXPECT_TRUE(matches(load(a), reversed));
    laswp(Side::Left, Direction::Backward, a, pivots);
    EXPECT_TRUE(matches(load(a), values));
  }
}

TEST(LuCases, InterchangesSendRowsAndNotColumns) {
  const Plan plan(2);
  const Matrix<double> a(plan.context(), 1000, 10, {.tile = 10, .grid = {2, 1}});
  laswp(Side::Left, Direction::Forward, a, Pivots(plan.context(), std::vector<int>(10, 1000)));
  constexpr Index block = sizeof(double) * 10 * 10;
  EXPECT_EQ(plan.loads()[0].sent, block + sizeof(int) * 2 * 10);
  EXPECT_EQ(plan.loads()[1].sent, block);
}

TEST(LuCases, InterchangedRowsMergeOnTheirWay) {
  const Plan plan(32);
  const Matrix<double> a(plan.context(), 1000, 10, {.tile = 10, .grid = {32, 1}});
  laswp(Side::Left, Direction::Forward, a, Pivots(plan.context(), std::vector<int>(10, 1000)));
  constexpr Index block = sizeof(double) * 10 * 10;
  EXPECT_EQ(plan.loads()[0].received, 2 * block);
  for (const Load& load : plan.loads()) EXPECT_LT(load.received, 4 * block);
}

TEST(LuCases, RightHandSidesMayOverlapTheFactors) {
  const Dense<double> values = random_matrix<double>(7, 7, 5);
  for (const Trans trans : {Trans::No, Trans::Yes}) {
    const Matrix<double> a = distribute(values, 3);
    Pivots pivots;
    EXPECT_EQ(getrf(a, pivots), 0);
    const Matrix<double> b = a.view(0, 2, 7, 3);
    const Dense<double> given = load(b);
    getrs(trans, a, pivots, b);
    EXPECT_LE(solve_error(op(trans, values), load(b), given), 30);
  }
  const Matrix<double> a = distribute(dominant(values), 3);
  EXPECT_EQ(getrf_nopiv(a), 0);
  const Dense<double> given = load(a);
  getrs_nopiv(Trans::No, a, a);
  EXPECT_LE(solve_error(dominant(values), load(a), given), 30);
}

TEST(LuCases, BadArguments) {
  const Dense<double> values = random_matrix<double>(6, 6, 6);
  const Matrix<double> a = distribute(values, 4);
  const Matrix<double> b = distribute(values, 4);
  Pivots pivots(context(), std::vector{1, 2, 3, 4, 5, 7});
  expect_illegal("must be square", [&] { gesv(a.view(0, 0, 6, 5), pivots, b); });
  expect_illegal("B is 5 x 6", [&] { gesv(a, pivots, b.view(0, 0, 5, 6)); });
  expect_illegal("A and X overlap", [&] { mixed_gesv(a, pivots, b, a); });
  expect_illegal("there are 0 pivots", [&] { getrs(Trans::No, a, Pivots(), b); });
  expect_illegal("for 7 rows", [&] { getrs(Trans::Yes, a, pivots, b); });
  expect_illegal("for 7 rows", [&] { getri(a, pivots); });
  expect_illegal("for 7 columns", [&] { laswp(Side::Right, Direction::Forward, a, pivots); });
  expect_illegal("ipiv[1] is 0", [&] { Pivots(context(), std::vector{1, 0}); });
  expect_illegal("not among", [&] { static_cast<void>(pivots.only(2, 7)); });
  expect_illegal("One or Inf", [&] { gecon(Norm::Max, a, 1); });
  expect_illegal("anorm", [&] { gecon(Norm::One, a, -1); });
  const Plan plan(1);
  expect_illegal("another context", [&] {
    laswp(Side::Left, Direction::Forward, a, Pivots(plan.context(), std::vector{2}));
  });
  EXPECT_TRUE(matches(load(a), values));
  EXPECT_TRUE(matches(load(b), values));
  EXPECT_EQ(pivots.size(), 6);
}

// The backward error of a solve with a random matrix, in units of n roundings.
template <Scalar T>
double large_solve_error(const Context& context, Index n, Index tile) {
  const Layout layout{.tile = tile};
  const Matrix<T> a(context, n, n, layout), x(context, n, 1, layout), b(context, n, 1, layout);
  plrnt(a, 1);
  plrnt(x, 2);
  plrnt(b, 2);
  Pivots pivots;
  EXPECT_EQ(gesv(a, pivots, x), 0);
  plrnt(a, 1);
  gemm(-1, a, x, 1, b);
  return lange(Norm::One, b) / (lange(Norm::One, a) * lange(Norm::One, x) * epsilon<T> * n);
}

// A wrong answer would give about 1 / (n epsilon sqrt(n)), which is 0.8 in single precision.
TEST(GpuLu, OffsetsPass32Bits) {
  EXPECT_LE(large_solve_error<float>(context(), 46400, 2048), 0.03);
}

TEST(GpuLu, TightMemory) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "128");
  EXPECT_LE(large_solve_error<double>(Context(), 8192, 512), 1);
}

}  // namespace
}  // namespace anole::testing
