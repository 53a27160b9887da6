// cli/options.sh and hosts/hosts.sh compare plans with what real runs send.
#include <numeric>
#include <set>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

using ::testing::ElementsAre;

auto column(const Plan& plan, Index Load::*field, Index unit = 1) {
  std::vector<Index> values;
  for (const Load& load : plan.loads()) values.push_back(load.*field / unit);
  return values;
}

// Figures that are worked out for native products. With int8's limits lifted, a plan has others.
class NativePlans : public ::testing::Test {
  const Variable math_{"ANOLE_MATH", "native"};
};

TEST_F(NativePlans, CholeskyOnTwoRanks) {
  constexpr Index tile = sizeof(double) * 10 * 10;
  Plan plan(2);
  const Matrix<double> a(plan.context(), 30, 30, {.tile = 10, .grid = {2, 1}});
  potrf(Uplo::Lower, a);
  // Tiles (0, 0), then (1, 0), (1, 1), go to the other rank.
  EXPECT_THAT(column(plan, &Load::tasks), ElementsAre(7, 3));
  EXPECT_THAT(column(plan, &Load::sent, tile), ElementsAre(1, 2));
  EXPECT_THAT(column(plan, &Load::received, tile), ElementsAre(2, 1));
  EXPECT_THAT(column(plan, &Load::memory, tile), ElementsAre(4 + 2, 2 + 1));
  EXPECT_NEAR(plan.loads()[0].flops + plan.loads()[1].flops, 30 * 30 * 30 / 3.0, 30 * 30);

  plan.restart();
  EXPECT_THAT(column(plan, &Load::sent), ElementsAre(0, 0));
  EXPECT_THAT(column(plan, &Load::memory, tile), ElementsAre(4, 2));
}

TEST_F(NativePlans, PacingBoundsTheCopiesOfPanels) {
  constexpr Index side = 2048;
  const Plan plan(4);
  const Layout layout{.tile = side, .grid = {2, 2}};
  const Matrix<double> a(plan.context(), 20 * side, 20 * side, layout);
  const Matrix<double> c(plan.context(), 20 * side, 20 * side, layout);
  gemm(1.0, a, a, 0.0, c);
  // A rank holds 200 tiles, and receives 200, but at most 20 per step, for three steps at once.
  constexpr Index tile = sizeof(double) * side * side;
  EXPECT_THAT(column(plan, &Load::received, tile), ::testing::Each(200));
  EXPECT_THAT(column(plan, &Load::memory, tile),
              ::testing::Each(::testing::AllOf(::testing::Gt(220), ::testing::Le(260))));
}

constexpr Options one_gpu{.cpus = 0, .gpus = 1};

Index sum_of(const Plan& plan, Index Load::*field) {
  const std::vector<Index> values = column(plan, field);
  return std::accumulate(values.begin(), values.end(), Index{0});
}

TEST(Plans, ATileEntersAHostOnceAndNoRankSendsItOften) {
  constexpr int ranks = 1024;
  constexpr Index tile = sizeof(double) * 8 * 8;
  for (const int per_host : {4, 6, 32}) {
    if (world_size() > 1) break;
    Plan plan(ranks, one_gpu, {.ranks_per_host = per_host});
    const auto matrix = [&](Index mt, Index nt) {
      return Matrix<double>(plan.context(), 8 * mt, 8 * nt, {.tile = 8, .grid = {32, 32}});
    };
    // Counts the hosts of a tile's readers, other than its own.
    const auto entries = [&](int owner, std::vector<int> readers) {
      std::set<int> hosts{owner / per_host};
      for (const int rank : readers) hosts.insert(rank / per_host);
      return std::ssize(hosts) - 1;
    };
    const auto expect_tree = [&](Index expected, const char* routine) {
      EXPECT_EQ(sum_of(plan, &Load::from_other_hosts), expected * tile) << routine;
      EXPECT_LE(std::ranges::max(column(plan, &Load::fanout)), 6) << routine;
      plan.restart();
    };

    constexpr Index n = 40;
    const auto a = matrix(n, 3);
    const auto b = matrix(3, n);
    const auto c = matrix(n, n);
    const auto owners = [&](Index first_row, Index end_row, Index first_col, Index end_col) {
      std::vector<int> all;
      for (Index i = first_row; i < end_row; ++i) {
        for (Index j = first_col; j < end_col; ++j) all.push_back(c.owner(i, j));
      }
      return all;
    };
    gemm(1.0, a, b, 0.0, c);
    Index expected = 0;
    for (Index k = 0; k < 3; ++k) {
      for (Index i = 0; i < n; ++i) {
        expected += entries(a.owner(i, k), owners(i, i + 1, 0, n)) +
                    entries(b.owner(k, i), owners(0, n, i, i + 1));
      }
    }
    expect_tree(expected, "gemm");

    potrf(Uplo::Lower, c);
    expected = 0;
    for (Index k = 0; k < n; ++k) {
      for (Index i = k; i < n; ++i) {
        std::vector<int> readers = owners(i, n, i, i + 1);
        for (const int rank : owners(i, i + 1, k, i)) readers.push_back(rank);
        expected += entries(c.owner(i, k), readers);
      }
    }
    expect_tree(expected, "potrf");
  }
}

TEST(Plans, ARankThatSkipsOthersTasksDoesItsOwnPart) {
  constexpr int ranks = 12;
  const auto loads = [](std::optional<int> only, const Layout& layout) {
    const Plan plan(ranks, one_gpu, {.ranks_per_host = 2, .only_rank = only});
    const Matrix<double> a(plan.context(), 95, 95, layout);
    const Matrix<double> c(plan.context(), 95, 95, layout);
    Sequence sequence(plan.context());
    async::gemm(sequence, 1, transpose(a), a, 0, c);
    async::syrk(sequence, Uplo::Upper, 1, c.view(20, 10, 70, 30), 1, a.view(10, 10, 70, 70));
    async::potrf(sequence, Uplo::Upper, c);
    async::gemm(sequence, 1, c, a, 1, transpose(c));
    sequence.wait();
    return plan.loads();
  };
  const auto scattered = [](Index i, Index j) { return static_cast<int>((i * i + 5 * j) % ranks); };
  for (const Layout& layout :
       {Layout{.tile = 10, .grid = {3, 4}}, Layout{.tile = 10, .owner = scattered}}) {
    const std::vector<Load> all = loads(std::nullopt, layout);
    for (int rank = 0; rank < ranks; ++rank) {
      const auto figures = [](const Load& x) { return std::tuple(x.tasks, x.sent, x.received); };
      EXPECT_EQ(figures(loads(rank, layout)[rank]), figures(all[rank])) << rank;
    }
  }
}

TEST(Plans, TheDefaultGridFollowsTheHosts) {
  const auto grid_rows = [](int ranks, int per_host) {
    const Plan plan(ranks, one_gpu, {.ranks_per_host = per_host});
    const Matrix<double> a(plan.context(), 2, 1, {.tile = 1});
    return ranks / a.owner(1, 0);
  };
  EXPECT_EQ(grid_rows(64, 64), 8);
  EXPECT_EQ(grid_rows(64, 1), 8);
  // A row of 16 and a column of 4 both span 4 hosts.
  EXPECT_EQ(grid_rows(64, 4), 4);
}

TEST_F(NativePlans, PredictionsWhereOneResourceDecides) {
  constexpr Index n = 16000;
  constexpr double flops = 2.0 * n * n * n;
  const auto predict = [](double bandwidth, Index tile, auto routine) {
    const Plan plan(2, {.cpus = 4}, {.ranks_per_host = 1, .flops = 1e10, .bandwidth = bandwidth});
    routine(Matrix<double>(plan.context(), n, n, {.tile = tile}),
            Matrix<double>(plan.context(), n, n, {.tile = tile}));
    return plan.prediction();
  };
  const auto product = [](const auto& a, const auto& c) { gemm(1.0, a, a, 0.0, c); };

  const Prediction fast = predict(1e10, 1000, product);
  EXPECT_NEAR(fast.seconds, flops / 8e10, 0.01 * fast.seconds);
  EXPECT_NEAR(fast.efficiency, 1, 0.01);
  EXPECT_EQ(fast.bottleneck, Bottleneck::Workers);

  // Each rank sends its half of A.
  const Prediction slow = predict(1e6, 1000, product);
  EXPECT_NEAR(slow.seconds, 0.5 * sizeof(double) * n * n / 1e6, 0.4 * slow.seconds);
  EXPECT_EQ(slow.bottleneck, Bottleneck::Network);

  // On 2 x 2 tiles, potrf, trsm, syrk and potrf follow each other.
  const Prediction chain =
      predict(1e10, n / 2, [](const auto& a, const auto& /*c*/) { potrf(Uplo::Lower, a); });
  EXPECT_NEAR(chain.seconds, flops / 6 / 1e10, 0.01 * chain.seconds);
  EXPECT_EQ(chain.bottleneck, Bottleneck::CriticalPath);
}

// The chase alone is twice a rank's part of the first stage.
TEST(Plans, NoStageOfTheEigensolverStaysOnOneRank) {
  constexpr Index n = 12288;
  const Plan plan(64, {.cpus = 1, .gpus = 0});
  const Matrix<double> a(plan.context(), n, n, {.tile = 384});
  std::vector<double> w(n);
  heevd(Job::Values, Uplo::Lower, a, std::span(w));
  const double chase = 6.0 * n * n * 96;
  EXPECT_LT(plan.loads()[0].flops, 0.8 * chase);
}

TEST(Plans, BadArguments) {
  expect_illegal("at least one rank", [] { const Plan plan(4, {}, {.ranks_per_host = 0}); });
  expect_illegal("cannot be -1 seconds", [] { const Plan plan(4, {}, {.latency = -1}); });
  expect_error(Code::IllegalValue, "not for 0", [] { const Plan plan(0); });
  expect_error(Code::IllegalValue, "needs a CPU worker", [] { const Plan plan(4, {0, 0}); });
  start_c();
  Plan plan(4);
  expect_error(Code::Reinitialized, "already", [&] { plan.start_c_interface(); });
  EXPECT_EQ(plan.loads().size(), 4);
}

}  // namespace
}  // namespace anole::testing
