// <chameleon/data.h>, and the way between descriptors and matrices. The routines behind them have
// tests of their own.
#include <filesystem>

#include "testing/api/descriptor.hpp"

// After support.hpp, which chooses the complex types.
#include <runtime/starpu/chameleon_starpu.h>

namespace anole::testing {
namespace {

using Numbers = Dense<double>;

Numbers column(const std::vector<double>& x) {
  return Numbers::of(std::ssize(x), 1, [&](Index i, Index) { return x[i]; });
}

// 1 4
// 2 5
// 3 6
Numbers counting() {
  return Numbers::of(3, 2, [](Index i, Index j) { return static_cast<double>(1 + i + 3 * j); });
}

TEST(DataInC, Reductions) {
  const Descriptor a(counting(), 2);
  const Descriptor two(2, 1, 2);
  const Descriptor three(3, 1, 2);
  const auto gives = [](int status, const Descriptor& s, const std::vector<double>& expected) {
    EXPECT_EQ(status, 0);
    EXPECT_TRUE(matches(values_of(s), column(expected)));
  };
  gives(CHAMELEON_Desc_Sums(ChamColumnwise, a, nullptr, two), two, {6, 15});
  gives(CHAMELEON_Desc_Sums(ChamRowwise, a, a, three), three, {17, 29, 45});
  gives(CHAMELEON_Desc_Norms(ChamMaxNorm, ChamRowwise, a, three), three, {4, 5, 6});
  gives(CHAMELEON_Desc_Get_Diagonal(a, two), two, {1, 5});
  std::array<double, 3> results{};
  EXPECT_EQ(CHAMELEON_Desc_Trace(a, &results[0]), 0);
  EXPECT_EQ(CHAMELEON_Desc_Sum(a, nullptr, &results[1]), 0);
  EXPECT_EQ(CHAMELEON_Desc_Sum(a, a, &results[2]), 0);
  EXPECT_THAT(results, ::testing::ElementsAre(6, 21, 91));
  expect_status(illegal, "result is NULL", [&] { return CHAMELEON_Desc_Trace(a, nullptr); });
  expect_status(illegal, "lines is 0", [&] { return CHAMELEON_Desc_Sums({}, a, nullptr, two); });
  expect_status(illegal, "norm is 0",
                [&] { return CHAMELEON_Desc_Norms({}, ChamRowwise, a, two); });
  expect_status(illegal, "descriptor is NULL", [&] { return CHAMELEON_Desc_Hadamard(a, nullptr); });
}

TEST(DataInC, Updates) {
  const Descriptor a(counting(), 2);
  const Descriptor d(column({2, 3}), 1);
  const double ten = 10;
  EXPECT_EQ(CHAMELEON_Desc_Hadamard(a, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Scale(ChamRight, d, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Set_Diagonal(d, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Add_Diagonal(&ten, d, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Add_Diagonal(&ten, nullptr, a), 0);
  EXPECT_EQ(CHAMELEON_Desc_Scale(ChamLeft, Descriptor(column({1, 1, -1}), 2), a), 0);
  EXPECT_THAT(values_of(a).values, ::testing::ElementsAre(32, 8, -18, 48, 43, -108));
}

TEST(DataInC, FilesAndPrecisions) {
  const Descriptor a(counting(), 2);
  const Matrix<std::complex<float>> low(chameleon_context(), 3, 2);
  const auto b = to_descriptor(low);
  EXPECT_EQ(CHAMELEON_Desc_Convert(ChamUpperLower, a, b.get()), 0);
  expect_status(illegal, "B is real",
                [&] { return CHAMELEON_Desc_Convert(ChamLower, b.get(), a); });

  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("anole-{}.npy", getpid());
  const char* const given = world_rank() == 0 ? path.c_str() : nullptr;
  EXPECT_EQ(CHAMELEON_Desc_Save(given, b.get(), 2), 0);
  int m = 0;
  int n = 0;
  cham_flttype_t type{};
  EXPECT_EQ(CHAMELEON_File_Info(given, &m, &n, &type), 0);
  EXPECT_EQ(std::tie(m, n, type), std::tuple(3, 2, ChamComplexFloat));
  const auto c = to_descriptor(Matrix<Z>(chameleon_context(), 3, 2, {.tile = 1}));
  EXPECT_EQ(CHAMELEON_Desc_Load(given, c.get()), 0);
  std::vector<Z> everywhere(6);
  EXPECT_EQ(CHAMELEON_Desc_Allgather(c.get(), everywhere.data(), 3), 0);
  EXPECT_EQ(everywhere, (std::vector<Z>{1, 2, 3, 4, 5, 6}));
  std::filesystem::remove(path);
  expect_status(CHAMELEON_ERR_FILESYSTEM, "No such file",
                [&] { return CHAMELEON_Desc_Load(given, a); });
  expect_status(illegal, "path is NULL", [&] { return CHAMELEON_Desc_Load(nullptr, a); });
}

TEST(DataInC, WrappedArrays) {
  start_c();
  const int ranks = world_size();
  Numbers mine(3, 2, world_rank() + 1);
  const std::array desca{1, 0, 3 * ranks, 2, 3, 2, ranks - 1, 0, 3};
  std::array<CHAM_desc_t*, 3> all{};
  double* const array = mine.values.data();
  EXPECT_EQ(CHAMELEON_Desc_Wrap(&all[0], ChamRealDouble, 0, 3, 2, array, 3, nullptr), 0);
  EXPECT_EQ(CHAMELEON_Desc_Wrap_Rows(&all[1], ChamRealDouble, 2, 3, 2, array, 3, nullptr), 0);
  EXPECT_EQ(CHAMELEON_Desc_Wrap_ScaLAPACK(&all[2], ChamRealDouble, array, desca.data(), 'c', ranks,
                                          1, nullptr),
            0);
  const auto by_blocks = [&](int shift) {
    return Numbers::of(3 * ranks, 2, [=](Index i, Index) { return 1.0 + (i / 3 + shift) % ranks; });
  };
  EXPECT_TRUE(matches(values_of(all[1]), by_blocks(0)));
  EXPECT_TRUE(matches(values_of(all[2]), by_blocks(ranks - 1)));
  if (ranks > 1) {
    expect_status(CHAMELEON_ERR_NOT_SUPPORTED, "span several",
                  [&] { return CHAMELEON_Desc_Acquire(all[1]); });
  }
  CHAM_desc_t* copy = CHAMELEON_Desc_Copy(all[2], per_tile);
  EXPECT_EQ(copy->get_rankof(copy, 0, 0), ranks - 1);
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&copy), 0);
  for (CHAM_desc_t*& desc : all) {
    EXPECT_EQ(CHAMELEON_dlascal_Tile(ChamUpperLower, 2, desc), 0);
    EXPECT_EQ(CHAMELEON_Desc_Destroy(&desc), 0);
  }
  EXPECT_TRUE(matches(mine, Numbers(3, 2, world_rank() == 0 ? 8 : 4 * (world_rank() + 1))));
}

TEST(DataInC, AMatrixOutlivesItsDescriptor) {
  std::optional<Matrix<double>> a;
  {
    const Descriptor block(5, 5, 2, CHAMELEON_MAT_ALLOC_GLOBAL);
    EXPECT_EQ(CHAMELEON_dlaset_Tile(ChamUpperLower, 1, 2, block), 0);
    expect_illegal("wrong precision", [&] { from_descriptor<float>(block); });
    a = from_descriptor<double>(block);
  }
  const auto view = to_descriptor(a->view(1, 1, 3, 4));
  expect_illegal("cannot transpose", [&] { to_descriptor(transpose(*a)); });
  a.reset();
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamInfNorm, view.get()), 5);
}

TEST(DataInC, AContextIsLentToTheCInterface) {
  const Numbers values = random_matrix<double>(70, 70, 1);
  const Matrix<double> a(context(), 70, 70);
  store(values, a);
  expect_error(Code::NotInitialized, "not initialized", [&] { to_descriptor(a); });
  {
    const CInterface lent(context());
    const auto desc = to_descriptor(a);
    EXPECT_EQ(CHAMELEON_dlascal_Tile(ChamUpperLower, 2, desc.get()), 0);
    EXPECT_EQ(CHAMELEON_Desc_Acquire(desc.get()), 0);
    const CHAM_tile_t& tile = *desc->get_blktile(desc.get(), 0, 0);
    if (tile.rank == world_rank()) {
      EXPECT_EQ(static_cast<double*>(tile.mat)[tile.ld], 2 * values(0, 1));
    }
    EXPECT_EQ(CHAMELEON_Desc_Release(desc.get()), 0);
    expect_status(illegal, "C++ program's", CHAMELEON_Finalize);
    expect_error(Code::Reinitialized, "already", [] { CInterface again(context()); });
  }
  EXPECT_EQ(CHAMELEON_Initialized(), 0);
  EXPECT_TRUE(matches(load(a), dense::sum<double>(2, values, 0, {})));
}

TEST(LifecycleHandles, AProgramsTaskOnAMatrixIsOrderedWithTheRoutines) {
  stop();
  const Context own;
  static starpu_codelet negate{};
  negate.cpu_funcs[0] = [](void** buffers, void* /*none*/) {
    *static_cast<double*>(cti_interface_get(buffers[0])->mat) *= -1;
  };
  negate.nbuffers = STARPU_VARIABLE_NBUFFERS;
  const Matrix<double> a(own, 4, 4, {.tile = 2});
  Sequence sequence(own);
  async::laset(sequence, Uplo::General, 1, 1, a);
  starpu_data_handle_t handle = starpu_handle(transpose(a), 0, 1);
  if (a.owner(1, 0) == own.rank()) {
    EXPECT_EQ(starpu_task_insert(&negate, STARPU_RW, handle, 0), 0);
  }
  async::lascal(sequence, Uplo::General, 3, a);
  sequence.wait();
  Numbers expected(4, 4, 3);
  expected(2, 0) = -3;
  EXPECT_TRUE(matches(load(a), expected));
  expect_illegal("there is no tile (2, 0)", [&] { starpu_handle(a, 2, 0); });
}

}  // namespace
}  // namespace anole::testing
