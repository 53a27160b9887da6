// Acquiring tiles, moving them between ranks, and keeping them on disk.
#include <unistd.h>

#include <filesystem>

#include "bench/memory.hpp"
#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

// NOLINTNEXTLINE(performance-no-int-to-ptr): the interface's way to ask for it
void* const out_of_core = CHAMELEON_MAT_OOC;

int shifted(const CHAM_desc_t* desc, int row, int col) {
  return (row + 2 * col + *static_cast<int*>(desc->get_rankof_init_arg)) % world_size();
}

void expect_local_tiles(const CHAM_desc_t* a, const Dense<double>& values) {
  EXPECT_EQ(CHAMELEON_Desc_Acquire(a), 0);
  for (int col = 0; col < a->nt; ++col) {
    for (int row = 0; row < a->mt; ++row) {
      const CHAM_tile_t& tile = *a->get_blktile(a, row, col);
      EXPECT_EQ(tile.rank, a->get_rankof(a, row, col));
      EXPECT_EQ(tile.mat != nullptr, tile.rank == world_rank());
      if (tile.mat == nullptr) continue;
      const Tile<double> stored{static_cast<double*>(tile.mat), tile.m, tile.n, tile.ld};
      EXPECT_TRUE(matches(Dense<double>::of(tile.m, tile.n, stored),
                          Dense<double>::of(tile.m, tile.n, [&](Index i, Index j) {
                            return values(row * a->mb + i, col * a->nb + j);
                          })));
    }
  }
  EXPECT_EQ(CHAMELEON_Desc_Release(a), 0);
}

TEST(Tiles, AcquireWaitsForTasks) {
  for (void* mat : {per_tile, out_of_core, static_cast<void*>(nullptr)}) {
    const Descriptor a(10, 7, 3, mat);
    expect_local_tiles(a, Dense<double>(10, 7));
    RUNTIME_sequence_t* sequence = nullptr;
    RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
    CHAMELEON_Sequence_Create(&sequence);
    EXPECT_EQ(CHAMELEON_dplrnt_Tile_Async(a, 3, sequence, &request), 0);
    expect_local_tiles(a, random_matrix<double>(10, 7, 3));
    EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
    CHAMELEON_Sequence_Destroy(sequence);
    EXPECT_EQ(a->get_blktile(a, 0, 0)->mat != nullptr, mat == nullptr && world_rank() == 0);
  }
}

TEST(Tiles, MoveBetweenAsyncCalls) {
  const Descriptor a(13, 13, 3);
  const Descriptor c(13, 13, 3);
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Sequence_Create(&sequence);
  CHAMELEON_dplrnt_Tile_Async(a, 1, sequence, &request);
  CHAM_desc_t* view = CHAMELEON_Desc_SubMatrix(a, a->mb, 0, a->m - a->mb, a->n);
  void* const ws = CHAMELEON_dgemm_WS_Alloc(ChamNoTrans, ChamNoTrans, a, a, c);
  int shift = 0;
  for (const cham_uplo_t uplo : {ChamUpperLower, ChamUpper, ChamUpperLower, ChamLower}) {
    ++shift;
    EXPECT_EQ(CHAMELEON_Desc_Change_Distribution_Async(uplo, a, shifted, &shift, sequence), 0);
    CHAMELEON_dgemm_Tile_Async(ChamNoTrans, ChamNoTrans, 1, a, a, 1, c, ws, sequence, &request);
  }
  CHAMELEON_dgemm_WS_Free(ws);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
  CHAMELEON_Sequence_Destroy(sequence);
  EXPECT_EQ(a->get_rankof(a, 2, 1), (4 + 4) % world_size());
  EXPECT_EQ(a->get_rankof(a, 1, 2), (5 + 3) % world_size()) << "the last change left it alone";
  EXPECT_EQ(view->get_rankof(view, 1, 1), a->get_rankof(a, 2, 1));
  std::free(view);

  const auto x = random_matrix<double>(13, 13, 1);
  expect_local_tiles(a, x);
  EXPECT_TRUE(matches(values_of(c), sum(4, x * x, 0, x), 1e-13));
  EXPECT_EQ(CHAMELEON_Desc_Change_Distribution(ChamUpperLower, a, nullptr, nullptr), 0);
  EXPECT_EQ(a->get_rankof(a, 1, 2), c->get_rankof(c, 1, 2));
  expect_local_tiles(a, x);
}

TEST(Tiles, RefuseABadMove) {
  const Descriptor a(identity<double>(6), 2);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "given to rank 99", [&] {
    return CHAMELEON_Desc_Change_Distribution(
        ChamLower, a, [](const CHAM_desc_t* /*desc*/, int row, int /*col*/) { return 99 * row; },
        nullptr);
  });
  CHAM_desc_t* view = CHAMELEON_Desc_SubMatrix(a, 2, 2, 4, 4);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "is a view", [&] {
    return CHAMELEON_Desc_Change_Distribution(ChamLower, view, nullptr, nullptr);
  });
  std::free(view);
  EXPECT_TRUE(matches(values_of(a), identity<double>(6)));
  if (world_size() == 1) return;
  const Descriptor block(6, 6, 2, nullptr);
  expect_status(CHAMELEON_ERR_NOT_SUPPORTED, "cannot move", [&] {
    return CHAMELEON_Desc_Change_Distribution(ChamLower, block, nullptr, nullptr);
  });
}

// Each rank has a swap folder of its own, and no GPU.
class LifecycleOnDisk : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    std::filesystem::create_directory(folder);
  }
  void TearDown() override {
    stop();
    std::filesystem::remove_all(folder);
  }

  static int create(CHAM_desc_t** desc, int n, int tile) {
    return CHAMELEON_Desc_Create_OOC(desc, ChamRealDouble, tile, tile, tile * tile, n, n, 0, 0, n,
                                     n, full_grid().p, full_grid().q);
  }

  const std::filesystem::path folder =
      std::filesystem::current_path() / fmt::format("swap-{}", getpid());
  const Variable swap{"STARPU_DISK_SWAP", folder};
  const Variable no_gpu{"STARPU_NCUDA", "0"};
  const Variable cpus{"STARPU_NCPU", "2"};
};

TEST_F(LifecycleOnDisk, SolvesWithAQuarterOfTheMemory) {
  constexpr int n = 4096;  // 128 MiB
  const Variable limit("STARPU_LIMIT_CPU_MEM", std::to_string(32 / world_size()));
  const Descriptor a(n, n, 128, out_of_core);
  const Descriptor b(n, 2, 128, out_of_core);
  const Descriptor x(n, 2, 128);
  EXPECT_EQ(a->ooc, 1);
  CHAMELEON_dplrnt_Tile(b, 2);
  CHAMELEON_dplrnt_Tile(x, 2);
  const double before = host_memory();
  CHAMELEON_dplgsy_Tile(n, ChamUpperLower, a, 1);
  EXPECT_EQ(CHAMELEON_dposv_Tile(ChamLower, a, x), 0);
  EXPECT_LT(host_memory() - before, 96) << "the limit, and room for handles and the BLAS";
  double on_disk = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) on_disk += static_cast<double>(entry.file_size()) / 0x1p20;
  }
  EXPECT_GT(on_disk, 80 / world_size());
  expect_status(CHAMELEON_ERR_OUT_OF_RESOURCES, "in memory at once",
                [&] { return CHAMELEON_Desc_Acquire(a); });

  CHAMELEON_dplgsy_Tile(n, ChamUpperLower, a, 1);
  int shift = 1;
  EXPECT_EQ(CHAMELEON_Desc_Change_Distribution(ChamLower, a, shifted, &shift), 0);
  EXPECT_EQ(CHAMELEON_dgemm_Tile(ChamNoTrans, ChamNoTrans, -1, a, x, 1, b), 0);
  EXPECT_LT(CHAMELEON_dlange_Tile(ChamMaxNorm, b), 1e-13);
}

TEST_F(LifecycleOnDisk, AnEmptyProductNeedsNoRoom) {
  const Variable limit("STARPU_LIMIT_CPU_MEM", "24");
  const Matrix<double> a(context(), 2048, 2048, {.tile = 512, .memory = Memory::OutOfCore});
  const Matrix<double> x(context(), 2048, 1024, {.tile = 1024});
  const Matrix<double> none = x.view(0, 0, 2048, 0);
  EXPECT_NO_THROW(gemm(1, a, none, 0, none));
  EXPECT_NO_THROW(gemm(1, transpose(none), a, 0, transpose(none)));
}

TEST_F(LifecycleOnDisk, ABadFolderOnOneRankFailsAll) {
  const std::array<std::tuple<const char*, std::string, int, const char*>, 4> bad{{
      {"STARPU_DISK_SWAP", folder / "missing", CHAMELEON_ERR_FILESYSTEM, "No such file"},
      {"STARPU_DISK_SWAP", "/dev/null", CHAMELEON_ERR_FILESYSTEM, "not a writable folder"},
      {"STARPU_DISK_SWAP_SIZE", "3", CHAMELEON_ERR_ILLEGAL_VALUE, "STARPU_DISK_SWAP_SIZE=3"},
      {"STARPU_DISK_SWAP_BACKEND", "tape", CHAMELEON_ERR_ILLEGAL_VALUE, "unistd, stdio"},
  }};
  const Variable unset("STARPU_DISK_SWAP", world_rank() == 0 ? folder.string() : "");
  for (const auto& [name, value, code, message] : bad) {
    std::optional<Variable> variable;
    if (world_rank() == 0) variable.emplace(name, value);
    expect_status(code, message, [] { return CHAMELEON_Init(1, 0); });
  }
}

TEST_F(LifecycleOnDisk, RoomIsCheckedBeforehand) {
  const Variable limit("STARPU_LIMIT_CPU_MEM", "8");
  const Variable size("STARPU_DISK_SWAP_SIZE", world_rank() == 0 ? "48" : "");
  const Layout layout{.tile = 64, .grid = {1, 1}, .memory = Memory::OutOfCore};
  const auto create = [&] { return Matrix<double>(context(), 2048, 2048, layout); };  // 32 MiB
  {
    const Matrix<double> first = create();
    expect_error(Code::OutOfResources, "the disk is too small: rank 0 needs 32.0 MiB", create);
  }
  EXPECT_EQ(lange(Norm::Max, create()), 0) << "the first has given its room back";
  expect_error(Code::OutOfResources, "use smaller tiles", [] {
    Matrix<double>(context(), 1024, 1024, {.tile = 1024, .memory = Memory::OutOfCore});
  });
}

TEST_F(LifecycleOnDisk, ALimitWithoutAFolder) {
  const Variable limit("STARPU_LIMIT_CPU_MEM", "8");
  const Variable unset("STARPU_DISK_SWAP", "");
  start_c();
  CHAM_desc_t* a = nullptr;
  expect_status(CHAMELEON_ERR_OUT_OF_RESOURCES, "name a folder",
                [&] { return create(&a, 4096, 128); });
  EXPECT_EQ(a, nullptr);
}

}  // namespace
}  // namespace anole::testing
