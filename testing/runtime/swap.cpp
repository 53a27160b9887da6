// With a swap folder, what has no room set aside neither stalls a rank nor aborts it.
#include <filesystem>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

class SlowSwap : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    std::filesystem::create_directory(folder);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  const std::filesystem::path folder =
      std::filesystem::current_path() / fmt::format("swap-{}", getpid());
  const Variable swap{"STARPU_DISK_SWAP", folder};
  const Variable limit{"STARPU_LIMIT_CPU_MEM", "8"};
};

TEST_F(SlowSwap, TilesWithoutRoomFillTheDisk) {
  const Variable size("STARPU_DISK_SWAP_SIZE", "16");
  const Context context({.cpus = 1, .gpus = 0});
  const auto fill = [&](Index n) {
    const Matrix<double> a(context, n, n, {.tile = 128, .grid = {1, 1}});
    laset(Uplo::General, 1, 1, a);
    return lange(Norm::One, a);
  };
  expect_error(Code::OutOfResources, "rank 0 would hold", [&] { fill(4096); });
  EXPECT_EQ(fill(1280), 1280);
}

TEST_F(SlowSwap, AFileExceedsMemory) {
  const Context context({.cpus = 1, .gpus = 0});
  const Layout layout{.tile = 128, .memory = Memory::OutOfCore};
  const Matrix<double> a(context, 20000, 256, layout);
  const std::string path = folder / "a.npy";
  plrnt(a, 1);
  save(path, a, {Order::RowMajor});
  geadd(-1, anole::load<double>(context, path, layout), 1, a);
  EXPECT_EQ(lange(Norm::Max, a), 0);
}

TEST_F(SlowSwap, AColumnOfTilesExceedsMemory) {
  const Context context({.cpus = 1, .gpus = 0});
  const auto on = [&](int rank) {
    return Matrix<double>(context, 32768, 128,
                          {.tile = 128,
                           .memory = Memory::OutOfCore,
                           .owner = [rank](Index /*i*/, Index /*j*/) { return rank; }});
  };
  const Matrix<double> a = on(0), b = on(world_size() - 1);
  Sequence sequence(context);
  async::laset(sequence, Uplo::General, 1, 1, a);
  async::laset(sequence, Uplo::General, 2, 2, b);
  async::geadd(sequence, 1, a, 1, b);
  EXPECT_EQ(lange(Norm::One, b), 3 * 32768);
}

}  // namespace
}  // namespace anole::testing
