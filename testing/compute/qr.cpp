#include "bench/memory.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Qr : public ::testing::Test {};
TYPED_TEST_SUITE(Qr, Precisions, );

constexpr double threshold = 30;  // that of LAPACK's tests

template <Scalar T>
Dense<T> adjoint_if(bool wanted, const Dense<T>& a) {
  return wanted ? adjoint(a) : a;
}

// The first `cols` columns of Q.
template <Scalar T>
Dense<T> formed(const Matrix<T>& factors, const Reflectors<T>& t, Index cols, Index tile) {
  const Matrix<T> q(context(), factors.rows(), cols, {.tile = tile});
  ungqr(factors, t, q);
  return load(q);
}

// Q has at least as many columns as R has rows that are not zero.
template <Scalar T>
void expect_qr(const Dense<T>& a, const Dense<T>& q, const Dense<T>& factors) {
  const Dense<T> r = triangle(Uplo::Upper, factors).view(0, 0, q.cols, a.cols);
  const auto order = static_cast<double>(a.rows);
  EXPECT_LE(in_ulps(q * r - a, norm(a) * order), threshold);
  EXPECT_LE(in_ulps(adjoint(q) * q - identity<T>(q.cols), order), threshold);
}

template <Scalar T>
void expect_factored(const Dense<T>& a, Index tile, Grid grid = full_grid()) {
  SCOPED_TRACE(fmt::format("{} x {}, tile {}, {} x {}", a.rows, a.cols, tile, grid.p, grid.q));
  const Matrix<T> factors = distribute(a, tile, grid);
  Reflectors<T> t;
  geqrf(factors, t);
  expect_qr(a, formed(factors, t, std::min(a.rows, a.cols), tile), load(factors));
}

template <Scalar T>
Index lapack_gels(Dense<T> a, Dense<T>& b) {
  return for_precision<T>(LAPACKE_sgels, LAPACKE_dgels, LAPACKE_cgels, LAPACKE_zgels)(
      LAPACK_COL_MAJOR, 'N', a.rows, a.cols, b.cols, a.padded(), a.ld(), b.values.data(), b.ld());
}

// One case in three is tall enough for a tree.
std::pair<Index, Index> shape(Case& c) {
  if (c.below(3) != 0) return {c.size(), c.size()};
  return {10 + 4 * c.size() + c.below(20), c.below(6)};
}

TYPED_TEST(Qr, TradesFactorsWithLapack) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const auto [longer, n] = shape(c);
    const Index m = std::max(longer, n);
    Dense<T> a = c.dense<T>(m, n);
    for (Index i = 1; n > 0 && i < m; ++i) a(i, 0) = 0;  // a real A then has a zero in tau
    const auto ours = c.place(a);
    const auto tau = c.place(Dense<T>(n, 1));
    Reflectors<T> t;
    geqrf(ours.matrix, t);
    get_tau(ours.matrix, t, tau.matrix);
    Dense<T> q = ours.values();
    Dense<T> scalars = tau.values();
    TWINS(LAPACKE_, orgqr, ungqr)(LAPACK_COL_MAJOR, m, n, n, q.padded(), q.ld(), scalars.padded());
    expect_qr(a, q, ours.values());

    Dense<T> factors = a;
    TWINS(LAPACKE_, geqrf, geqrf)
    (LAPACK_COL_MAJOR, m, n, factors.padded(), a.ld(), scalars.padded());
    const auto theirs = c.place(factors);
    const auto their_tau = c.place(scalars);
    larft(theirs.matrix, their_tau.matrix, t);
    expect_qr(a, formed(theirs.matrix, t, n, 5), factors);
  });
}

TYPED_TEST(Qr, FactorsFormsAndApplies) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const auto [m, n] = shape(c);
    const bool lq = c.below(2) == 0;
    const Dense<T> a = c.dense<T>(m, n);
    const auto factors = c.place(adjoint_if(lq, a));
    Reflectors<T> t;
    lq ? gelqf(factors.matrix, t) : geqrf(factors.matrix, t);
    const Dense<T> packed = adjoint_if(lq, factors.values());

    // From here on, perhaps the Q of the first columns alone.
    const Index k = c.below(2) == 0 ? n : c.below(n + 1);
    const Matrix<T> first = factors.matrix.view(0, 0, lq ? k : m, lq ? m : k);
    const Index cols = std::max(std::min(m, k), m > 20 ? c.below(8) : m);
    const auto out = c.place(adjoint_if(lq, Dense<T>(m, cols, nan<T>)));
    lq ? unglq(first, t, out.matrix) : ungqr(first, t, out.matrix);
    const Dense<T> q = adjoint_if(lq, out.values());
    expect_qr(a.view(0, 0, m, k), q, packed.view(0, 0, m, k));

    // Q takes [X; 0] to q X, and Q^H takes that back.
    const bool right = c.below(2) == 0;
    const bool back = c.below(2) == 0;
    const Dense<T> x = c.dense<T>(cols, c.size());
    const auto padded =
        Dense<T>::of(m, x.cols, [&](Index i, Index j) { return i < cols ? x(i, j) : T{0}; });
    const auto product = c.place(adjoint_if(right, back ? q * x : padded));
    const Side side = right ? Side::Right : Side::Left;
    const Apply apply = (back != right) != lq ? Apply::Adjoint : Apply::Q;
    lq ? unmlq(side, apply, first, t, product.matrix)
       : unmqr(side, apply, first, t, product.matrix);
    const Dense<T> error = adjoint_if(right, product.values()) - (back ? padded : q * x);
    EXPECT_LE(in_ulps(error, norm(x) * m), threshold);
    EXPECT_TRUE(matches(adjoint_if(lq, factors.values()), packed));
  });
}

TYPED_TEST(Qr, SolversMatchLapack) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const auto [rows, cols] = shape(c);
    Dense<T> a = adjoint_if(c.below(2) == 0, c.dense<T>(rows, cols));
    const Index least = std::min(a.rows, a.cols);
    const Index most = std::max(a.rows, a.cols);
    for (Index k = 0; k < least; ++k) a(k, k) += 4;  // well conditioned
    Dense<T> b = c.dense<T>(most, c.size());
    Dense<T> expected = b;
    EXPECT_EQ(lapack_gels(a, expected), 0);
    for (Index j = 0; j < b.cols; ++j) {
      for (Index i = a.rows; i < most; ++i) b(i, j) = nan<T>;
    }

    const auto in = c.place(a);
    const auto out = c.place(b);
    Reflectors<T> t;
    Sequence sequence(context());
    const Index form = c.below(3);
    if (form == 0) async::gels(sequence, in.matrix, t, out.matrix);
    if (form == 1 && a.rows > a.cols) {
      async::geqrf(sequence, in.matrix, t);
      async::geqrs(sequence, in.matrix, t, out.matrix);
    } else if (form == 1) {
      async::gelqf(sequence, in.matrix, t);
      async::gelqs(sequence, in.matrix, t, out.matrix);
    }
    t = {};
    EXPECT_EQ(form == 2 ? gels(in.matrix, out.matrix) : sequence.wait(), 0);
    const Dense<T> x = out.values();
    EXPECT_TRUE(matches(x.view(0, 0, a.cols, b.cols), expected.view(0, 0, a.cols, b.cols),
                        threshold * epsilon<T>));
    if (least == 0) return;
    const auto residual = [&](const Dense<T>& y) {
      return norm(y.view(a.cols, 0, most - a.cols, y.cols), 'F');
    };
    EXPECT_NEAR(residual(x), residual(expected),
                threshold * epsilon<T> * norm(b.view(0, 0, a.rows, b.cols), 'F'));
  });
}

// 259 tile rows need a tree even on one GPU.
TYPED_TEST(Qr, DeficientAndBadlyScaledColumns) {
  using T = TypeParam;
  constexpr Index n = 6;
  const double huge = std::pow(std::numeric_limits<Real<T>>::max(), 0.8);
  for (const Index m : {9, 1035}) {
    const Dense<T> random = random_matrix<T>(m, n, 7);
    const auto check = [&](auto element) {
      const auto value = [&](Index i, Index j) { return narrow<T>(Z(element(i, j))); };
      expect_factored(Dense<T>::of(m, n, value), 4);
    };
    check([](Index /*i*/, Index /*j*/) { return 0; });
    check([](Index /*i*/, Index /*j*/) { return 1; });
    check([](Index i, Index j) { return i == j ? -1 : 0; });
    check([&](Index i, Index j) { return i == m - 1 - j ? 1 : 0; });
    check([](Index i, Index j) { return 1.0 / static_cast<double>(1 + i + j); });
    check([&](Index i, Index j) { return j == 1 ? T{0} : random(i, j % 3); });
    check([&](Index i, Index j) { return Z(random(i, j)) * huge; });
    check([&](Index i, Index j) { return Z(random(i, j)) / huge; });
  }
}

// One pass of Cholesky QR, two, or Householder QR: the choice must never show in the errors.
TYPED_TEST(Qr, AccuracyDoesNotDependOnTheCondition) {
  using T = TypeParam;
  constexpr Index m = 240;
  constexpr Index n = 30;
  const Dense<T> left = random_matrix<T>(m, n, 1);
  const Dense<T> right = random_matrix<T>(n, 1, 2);
  for (double gap = 1; gap > epsilon<T> / 10; gap /= gap > 0.05 ? 1.5 : 4) {
    SCOPED_TRACE(fmt::format("columns at angles of {}", gap));
    const Dense<T> a = sum<T>(gap, left, 1 - gap, left.view(0, 0, m, 1) * adjoint(right));
    const Matrix<T> factors = distribute(a, n);
    Reflectors<T> t;
    geqrf(factors, t);
    const Dense<T> q = formed(factors, t, n, n);
    const Dense<T> r = triangle(Uplo::Upper, load(factors)).view(0, 0, n, n);
    EXPECT_LE(in_ulps(q * r - a, norm(a)), threshold);  // with no allowance for the order
    EXPECT_LE(in_ulps(adjoint(q) * q - identity<T>(n), n), 4);
  }
}

// Tiles large enough for a GPU to take them, in a tree whose last tile is short.
TYPED_TEST(Qr, TallWithLargeTiles) {
  using T = TypeParam;
  constexpr Index tile = 72;
  const Dense<T> a = random_matrix<T>((context().gpus() > 0 ? 258 : 66) * tile + 5, tile + 9, 3);
  expect_factored(a, tile, {world_size(), 1});
  const Matrix<T> wide = distribute(adjoint(a), tile, {1, world_size()});
  Reflectors<T> t;
  gelqf(wide, t);
  expect_qr(a, formed(adjoint(wide), t, a.cols, tile), adjoint(load(wide)));
}

// Several cores cut it into narrow panels, and those into short domains.
TEST(QrCases, TallWithFewTiles) {
  if (world_size() > 1) GTEST_SKIP();
  stop();
  const Variable workers("STARPU_NCPU", "5");
  Dense<double> a = random_matrix<double>(9001, 300, 4);
  for (Index j = 0; j < a.cols; ++j) a(j, j) *= j % 2 == 0 ? 1e9 : 1;
  expect_factored(a, 280);
  stop();
}

TEST(QrCases, ShapesNextToATileEdge) {
  for (const Index tile : {16, 56}) {
    expect_factored(random_matrix<Z>(60, 50, 1), tile);
    expect_factored(random_matrix<Z>(50, 60, 2), tile);
  }
  for (const Index tile : {56, 255, 256, 257}) {
    expect_factored(random_matrix<double>(487, 283, 3), tile);
  }
}

TEST(QrCases, RankDeficiencyIsLapacksInfo) {
  for (const Index m : {10, 140}) {
    for (const bool wide : {false, true}) {
      for (const Index zero : {0, 4, 6}) {
        const Dense<Z> random = random_matrix<Z>(m, 7, 5);
        const auto element = [&](Index i, Index j) {
          return j == zero || j == 6 ? 0 : random(i, j);
        };
        const Dense<Z> a = adjoint_if(wide, Dense<Z>::of(m, 7, element));
        const Dense<Z> values = random_matrix<Z>(m, 2, 6);
        Dense<Z> lapacks = values;
        const Index info = lapack_gels(a, lapacks);
        EXPECT_EQ(info, zero + 1);

        const Matrix<Z> factors = distribute(a, 2);
        const Matrix<Z> b = distribute(values, 2);
        Reflectors<Z> t;
        EXPECT_EQ(gels(factors, t, b), info);
        EXPECT_TRUE(matches(load(b), values));
        EXPECT_EQ(wide ? gelqs(factors, t, b) : geqrs(factors, t, b), info);
      }
    }
  }
  const Matrix<double> b = distribute(Dense<double>(5, 2, 1), 2);
  EXPECT_EQ(gels(distribute(Dense<double>(5, 3), 2), b), 0);
  EXPECT_TRUE(matches(load(b), Dense<double>(5, 2)));
}

TEST(QrCases, NanAndInfinitySpread) {
  for (const double bad : {nan<double>, std::numeric_limits<double>::infinity()}) {
    Dense<double> a = random_matrix<double>(140, 5, 1);
    a(77, 0) = bad;
    const Matrix<double> b = distribute(Dense<double>(140, 1, 1), 2);
    EXPECT_EQ(gels(distribute(a, 2), b), 0);
    EXPECT_TRUE(std::isnan(load(b)(0, 0)));
  }
}

TEST(QrCases, FactorsMayMoveOrBeOverwritten) {
  const Dense<Z> a = random_matrix<Z>(23, 10, 1);
  const Matrix<Z> factors = distribute(a, 4);
  Reflectors<Z> t;
  geqrf(factors, t);
  const Dense<Z> packed = load(factors);
  expect_qr(a, formed(distribute(packed, 3, {1, 1}), t, 10, 5), packed);
  ungqr(factors, t, factors);
  expect_qr(a, load(factors), packed);
}

TEST(QrCases, RightHandSidesMayOverlapTheFactors) {
  for (const bool wide : {false, true}) {
    const Dense<Z> values = random_matrix<Z>(7, 7, 1);
    const Matrix<Z> a = distribute(values, 3);
    Reflectors<Z> t;
    wide ? gelqf(a, t) : geqrf(a, t);
    const Matrix<Z> b = a.view(0, 2, 7, 3);
    const Dense<Z> given = load(b);
    EXPECT_EQ(wide ? gelqs(a, t, b) : geqrs(a, t, b), 0);
    EXPECT_LE(in_ulps(values * load(b) - given, norm(values) * norm(load(b))), threshold);
  }
}

TEST(QrCases, BadArgumentsTouchNothing) {
  const Dense<double> values = random_matrix<double>(6, 4, 1);
  const Matrix<double> a = distribute(values, 2);
  const Matrix<double> c = distribute(values, 2);
  const Matrix<double> five = c.view(0, 0, 5, 4);
  Reflectors<double> t;
  expect_illegal("T holds no factorization", [&] { geqrs(a, t, c); });
  expect_illegal("B is 5 x 4, but must be 6 x 4", [&] { gels(a, five); });
  EXPECT_TRUE(matches(load(a), values));
  geqrf(a.view(0, 0, 6, 3), t);
  expect_illegal("T has 3 reflectors of length 6, but A needs 4", [&] { ungqr(a, t, c); });
  geqrf(a, t);
  expect_illegal("routine is for LQ", [&] { unmlq(Side::Right, Apply::Q, a, t, c); });
  expect_illegal("must have 6 rows", [&] { unmqr(Side::Left, Apply::Q, a, t, five); });
  expect_illegal("must have 6 columns", [&] { unmqr(Side::Right, Apply::Q, a, t, c); });
  expect_illegal("Q has 4 columns of length 5", [&] { ungqr(a, t, five); });
  expect_illegal("no more rows than columns", [&] { gelqs(a, t, c); });
  EXPECT_TRUE(matches(load(c), values));
}

// No rank does much more than its share of a tall matrix, or sends more than a few triangles.
TEST(QrCases, ATallMatrixUsesEveryRank) {
  constexpr int ranks = 8;
  constexpr Index n = 256;
  constexpr Index m = 2000 * n;
  const Plan plan(ranks, {.cpus = 4});
  const Matrix<double> a(plan.context(), m, n, {.tile = n, .grid = {ranks, 1}});
  Reflectors<double> t;
  geqrf(a, t);
  constexpr double share = 1.0 * m * n / ranks;
  for (const Load& load : plan.loads()) {
    EXPECT_GT(load.flops, 2 * share * n);
    EXPECT_LT(load.flops, 5 * share * n);
    EXPECT_LT(load.sent, 20 * n * n * sizeof(double));
    EXPECT_LT(load.memory, 1.25 * share * sizeof(double));
  }
}

// The best X for B = A 1 is ones. The matrix is large, and so is never in one piece.
template <Scalar T>
void expect_fits(const Context& context, Index m, Index n, const Layout& layout) {
  const Matrix<T> a(context, m, n, layout);
  const Matrix<T> ones(context, n, 1, layout);
  const Matrix<T> b(context, m, 1, layout);
  m == n ? plgtr(std::sqrt(static_cast<Real<T>>(n)), Uplo::General, a, 1) : plrnt(a, 1);
  laset(Uplo::General, 1, 1, ones);
  gemm(1, a, ones, 0, b);
  EXPECT_EQ(gels(a, b), 0);
  EXPECT_TRUE(matches(load(b.view(0, 0, n, 1)), Dense<T>(n, 1, 1), 1000 * epsilon<T>));
}

TEST(Resources, QrMemoryStaysFlat) {
  std::array<double, 2> settled{};
  for (int round = 0; round < 300; ++round) {
    if (round == 50) settled = {host_memory(), context().gpus() > 0 ? used_gpu_memory() : 0};
    expect_fits<double>(context(), 250, 125, {.tile = 128});
  }
  EXPECT_LT(host_memory() - settled[0], 8) << "a round's T has 0.12 MiB";
  if (context().gpus() == 0) return;
  EXPECT_LT(used_gpu_memory() - settled[1], 64);
}

TEST(Gpu, QrOfLargePanelsAndTrees) {
  expect_fits<double>(context(), 9000, 5000, {.tile = 2048});
  expect_fits<Z>(context(), 100000, 1100, {.tile = 1024});
  expect_fits<float>(context(), 300000, 300, {.tile = 2048});
}

TEST(Gpu, QrInTightMemory) {
  stop();
  const Variable limit("STARPU_LIMIT_CUDA_MEM", "128");
  expect_fits<double>(Context(), 8192, 8192, {.tile = 512});
  const Variable less("STARPU_LIMIT_CUDA_MEM", "4");
  expect_fits<double>(Context({.cpus = 0}), 2048, 1024, {.tile = 512});
}

}  // namespace
}  // namespace anole::testing
