// Copies of tiles, on other ranks and on GPUs, never go stale.
#include <atomic>
#include <random>
#include <thread>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

using M = Matrix<double>;
using D = Dense<double>;

M on_rank(int rank, const D& values, Index tile) {
  const M a(context(), values.rows, values.cols,
            {.tile = tile, .owner = [=](Index, Index) { return rank % world_size(); }});
  store(values, a);
  return a;
}

TEST(Coherence, ACopyIsNeitherStaleNorCountedTwice) {
  for (const char* name : {"summa_a", "summa_b", "summa_c"}) {
    const Variable algorithm("CHAMELEON_GEMM_ALGO", name);
    const M c = on_rank(0, D(2, 2, 10), 2);
    const M a = on_rank(1, D(2, 2, 1), 2);
    const std::array readers{on_rank(1, D(2, 2), 2), on_rank(2, D(2, 2), 2)};
    Sequence sequence(context());
    for (int round = 0; round < 2; ++round) {
      for (const M& reader : readers) async::geadd(sequence, 1, c, 1, reader);
      async::gemm(sequence, 1, a, a, 1, c);
    }
    sequence.wait();
    EXPECT_TRUE(matches(load(c), D(2, 2, 14))) << name;
    for (const M& reader : readers) EXPECT_TRUE(matches(load(reader), D(2, 2, 22))) << name;
  }
}

TEST(Coherence, RandomChainsOfAsynchronousCalls) {
  constexpr Index n = 11;
  std::mt19937 random(7);
  const std::vector<Grid> all = grids();
  std::vector<D> expected;
  std::vector<M> matrices;
  for (int k = 0; k < 4; ++k) {
    expected.push_back(random_matrix<double>(n, n, k));
    matrices.push_back(distribute(expected.back(), 3 + k / 3, all[random() % all.size()]));
  }
  Sequence sequence(context());
  for (int call = 0; call < 150; ++call) {
    const std::array pick{random() % 4, random() % 4, random() % 4, random() % 4};
    const auto [a, b, c, kind] = pick;
    if (kind == 0) {
      async::geadd(sequence, 0.75, transpose(matrices[a]), -0.5, matrices[c]);
      expected[c] = sum(0.75, transpose(expected[a]), -0.5, expected[c]);
      continue;
    }
    const Variable algorithm("CHAMELEON_GEMM_ALGO", fmt::format("summa_{}", "?abc"[kind]));
    async::gemm(sequence, 0.25, matrices[a], matrices[b], 1, matrices[c]);
    expected[c] = sum(0.25, expected[a] * expected[b], 1.0, expected[c]);
  }
  EXPECT_EQ(sequence.wait(), 0);
  for (int k = 0; k < 4; ++k) {
    EXPECT_TRUE(matches(load(matrices[k]), expected[k], 1e-10 * norm(expected[k], 'M')));
  }
}

TEST(Coherence, TheProgramMayChangeItsArrayBetweenCalls) {
  constexpr Index n = 400;
  D buffer(n, n);
  const M a = M::wrap(context(), buffer.tile(), n);
  const M c(context(), n, n, {.tile = n, .owner = [](Index, Index) { return world_size() - 1; }});
  for (const double value : {1, 2, 3}) {
    std::fill(buffer.values.begin(), buffer.values.end(), value);
    gemm(1, a, a, 0, c);
    EXPECT_EQ(lange(Norm::Max, c), n * value * value);
  }
}

TEST(Coherence, OperandsMayBeDroppedWhileTheirTasksRun) {
  const M total(context(), 6, 6, {.tile = 2});
  Sequence sequence(context());
  for (int round = 0; round < 30; ++round) {
    const M term(context(), 6, 6, {.tile = 3});
    async::laset(sequence, Uplo::General, 1, 1, term);
    async::geadd(sequence, 1, term, 1, total);
  }
  sequence.wait();
  EXPECT_TRUE(matches(load(total), D(6, 6, 30)));
}

TEST(Overlap, AnAsynchronousCallReturnsBeforeItsTasksEnd) {
  const M a(context(), 4, 4, {.tile = 2});
  std::atomic<bool> returned = false;
  Sequence sequence(context());
  async::map(sequence, Uplo::General, a,
             [&](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) { returned.wait(false); });
  async::laset(sequence, Uplo::Lower, 0, 4, a);
  async::potrf(sequence, Uplo::Lower, a);
  returned = true;
  returned.notify_all();
  EXPECT_EQ(sequence.wait(), 0);
  EXPECT_EQ(lange(Norm::Max, a), 2);
}

#ifdef ANOLE_USE_MPI
TEST(Coherence, TheProgramsOwnMessagesDoNotMix) {
  const D values = random_symmetric<double>(true, 40, 40, 1);
  const M a = distribute(values, 4);
  const M b = distribute(values, 4);
  const M c(context(), 40, 40, {.tile = 4});
  Sequence sequence(context());
  async::potrf(sequence, Uplo::Lower, a);
  async::gemm(sequence, 1, b, b, 0, c);
  const int left = (world_rank() + world_size() - 1) % world_size();
  for (int tag = 0; tag < 100; ++tag) {
    int token = 1000 * world_rank() + tag;
    MPI_Sendrecv_replace(&token, 1, MPI_INT, (world_rank() + 1) % world_size(), tag, MPI_ANY_SOURCE,
                         MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_EQ(token, 1000 * left + tag);
  }
  EXPECT_EQ(sequence.wait(), 0);
  EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, load(a)), values, 1e-12));
  EXPECT_TRUE(matches(load(c), values * values, 1e-11));
}
#endif

}  // namespace
}  // namespace anole::testing
