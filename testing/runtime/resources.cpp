// Nothing runs out, and nothing grows.
#include "bench/memory.hpp"
#include "testing/support.hpp"

namespace anole::testing {
namespace {

using M = Matrix<double>;

TEST(Resources, RemoteTilesAreAFewPanels) {
  if (world_size() == 1) GTEST_SKIP();
  constexpr Index n = 4096;
  const Layout layout{.tile = 128, .grid = full_grid(), .memory = Memory::Block};
  const std::array abc{M(context(), n, n, layout), M(context(), n, n, layout),
                       M(context(), n, n, layout)};
  for (const M& a : abc) plghe(n, Uplo::General, a, 1);
  gemm(1, abc[0](0, 0), abc[1](0, 0), 0, abc[2](1, 1));  // the libraries' own buffers
  reset_peak_memory();
  const double before = host_memory();
  gemm(1, abc[0], abc[1], 0, abc[2]);
  EXPECT_EQ(potrf(abc[0]), 0);
  if (context().gpus() > 0) return;  // whose libraries load more as they go
  EXPECT_LT(host_memory("VmHWM:") - before, 48) << "the other rank's half of B has 64 MiB";
}

TEST(Resources, ShapesNextToATileEdgeNeedLittleMemory) {
  const auto decompose = [](Index m, Index n, Index tile) {
    const Layout layout{.tile = tile};
    const M a(context(), m, n, layout), u(context(), m, n, layout), vh(context(), n, n, layout);
    std::vector<double> s(n);
    Reflectors<double> t;
    plrnt(a, 1);
    EXPECT_EQ(gesvd(a, s, u, vh), 0);
    geqrf(a, t);
    ungqr(a, t, u);
  };
  if (context().gpus() > 0) GTEST_SKIP() << "a GPU's libraries load more as they go";
  decompose(60, 50, 16);  // the libraries' own buffers
  for (const Index tile : {255, 256, 257}) {
    malloc_trim(0);
    reset_peak_memory();
    const double before = host_memory();
    decompose(487, 283, tile);
    EXPECT_LT(host_memory("VmHWM:") - before, 40) << "A has 1 MiB; tile " << tile;
  }
}

TEST(Resources, TagsDoNotRunOut) {
  // 12 million tiles are numbered; the last few of each matrix travel.
  for (int round = 1; round <= 300; ++round) {
    const M corner = M(context(), 400, 400, {.tile = 2}).view(392, 392, 8, 8);
    laset(Uplo::General, 0, round * round, corner);
    EXPECT_EQ(potrf(corner), 0);
    EXPECT_DOUBLE_EQ(lange(Norm::Max, corner), round);  // a GPU's square root is not exact
  }
  std::vector<M> held{distribute(Dense<double>(4, 4, 1), 2)};
  Sequence sequence(context());
  for (int k = 1; k < 200; ++k) {
    held.push_back(M(context(), 400, 400, {.tile = 2}).view(396, 396, 4, 4));
    async::lacpy(sequence, Uplo::General, transpose(held[k - 1]), held[k]);
  }
  sequence.wait();
  EXPECT_EQ(lange(Norm::One, held.back()), 4);
}

TEST(Resources, MoreTasksThanTheWindowHolds) {
  const Dense<double> values = random_symmetric<double>(true, 120, 120, 1);
  const M a = distribute(values, 2);  // 37820 tasks
  EXPECT_EQ(potrf(a), 0);
  EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, load(a)), values, 1e-12));
}

TEST(Resources, MemoryPerTileStaysFlat) {
  const auto per_tile = [](Index side) {
    const double before = heap_memory();
    const M a(context(), side, side, {.tile = 1, .memory = Memory::Block});
    const M b(context(), side, side, {.tile = 1, .memory = Memory::Block});
    lacpy(Uplo::General, transpose(a), b);
    return (heap_memory() - before) / static_cast<double>(side * side);
  };
  per_tile(8);  // the libraries' own buffers
  const double usual = per_tile(32);
  EXPECT_LT(per_tile(102), 1.25 * usual);
  EXPECT_LT(usual / 2, ANOLE_OWN_STARPU ? 7 << 10 : 23 << 10) << "what the budget allows a tile";
}

TEST(Resources, MemoryStaysFlat) {
  constexpr Index n = 250;
  const M source = distribute(random_symmetric<double>(true, n, n, 1), 64);
  std::array<double, 2> settled{};
  for (int round = 0; round < 2000; ++round) {
    if (round == 50) settled = {host_memory(), context().gpus() > 0 ? used_gpu_memory() : 0};
    const M a(context(), n, n,
              {.tile = 128, .memory = round % 2 == 0 ? Memory::PerTile : Memory::Block});
    const M b(context(), n, 3, {.tile = 128});
    lacpy(Uplo::Lower, source, a);
    EXPECT_EQ(posv(a, b), 0);
    if (round % 40 > 1) continue;  // these take much longer
    std::vector<double> w(n);
    EXPECT_EQ(heevd(Job::Vectors, Uplo::Lower, a, w), 0);
    EXPECT_EQ(gels(a, b), 0);
  }
  EXPECT_LT(host_memory() - settled[0], 8);
  if (context().gpus() == 0) return;
  EXPECT_LT(used_gpu_memory() - settled[1], 64);
}

}  // namespace
}  // namespace anole::testing
