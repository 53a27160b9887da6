#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

// Only rank 0's exists, but all ranks know it by one name.
class File {
 public:
  explicit File(const std::string& text) {
    int id = world_rank() == 0 ? getpid() : 0;
    combine(&id, sizeof id);
    path = std::filesystem::temp_directory_path() / fmt::format("anole-table-{}", id);
    if (world_rank() == 0) std::ofstream(path, std::ios::binary) << text;
  }
  ~File() {
    if (world_rank() == 0) std::filesystem::remove(path);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::string path;
};

TEST(Distributions, ATableIsReadRowByRowAndRepeats) {
  const Plan six(6);
  for (const char* text : {"2 3\n0 1 2\n3 4 5\n", "2 3 0 1 2 3 4 5", "# a grid\r2 3\r0 1 2#\r3 4 5",
                           "\xEF\xBB\xBF\r\n2\t3\r\n\r\n 0\t1\t2 \r\n3\t4\t5\r\n\r\n"}) {
    const Distribution table = Distribution::read(six.context(), File(text).path);
    const Matrix<double> a(six.context(), 5, 7, {.tile = 1, .owner = table});
    for (int k = 0; k < 35; ++k)
      EXPECT_EQ(a.owner(k % 5, k / 5), k % 5 % 2 * 3 + k / 5 % 3) << text;
  }
}

TEST(Distributions, AMalformedFileIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", ":1: the file ends before the number of rows"},
      {"\n2\n\n", ":2: the file ends before the number of columns"},
      {"0 1", ":1: the number of rows must be an integer from 1 to"},
      {"1 99999999999", "not '99999999999'"},
      {"5000 5000", ":1: a 5000 x 5000 table exceeds the limit"},
      {"2 2\r\n0 0\r\n\r\n0\r\n", ":4: the file ends after 3 of the 2 x 2 ranks"},
      {"1 2\n0 0\n0", ":3: there is more than the 1 x 2 ranks"},
      {"1 2\n0,0", "not '0,0'"},
      {"1 1\n-1", ":2: a rank must be"},
      {fmt::format("1 1\n\n{}", world_size()),
       fmt::format(":3: a rank must be an integer from 0 to {}", world_size() - 1)},
      {std::string("\xFF\xFE"
                   "1\0",
                   4),
       "not ASCII or UTF-8"}};
  for (const auto& [text, cause] : cases) {
    const File file(text);
    expect_error(Code::IllegalValue, cause, [&] { Distribution::read(context(), file.path); });
  }
  const std::string gone = "no-such-table";
  expect_error(Code::Filesystem, "No such file", [&] { Distribution::read(context(), gone); });
  expect_error(Code::Filesystem, "directory", [] { Distribution::read(context(), "."); });
}

// Row i and column i together have r ranks in the basic form, and r - 1 in the extended one.
TEST(Distributions, TheSymmetricOneIsEvenAndKeepsRowsWithTheirColumns) {
  for (int r = 2; r <= 12; ++r) {
    for (const bool basic : {false, true}) {
      if (basic && r % 2 == 1) continue;
      const int ranks = basic ? r * r / 2 : r * (r - 1) / 2;
      const Distribution table = Distribution::symmetric(ranks);
      std::vector<int> tiles(ranks);
      for (int i = 0; i < table.cols(); ++i) {
        std::set<int> cross;
        for (int j = 0; j < table.cols(); ++j) {
          ++tiles.at(table(i, j));
          cross.insert({table(i, j), table(j, i)});
        }
        EXPECT_EQ(cross.size(), basic ? r : r - 1) << ranks;
      }
      EXPECT_THAT(tiles, ::testing::Each(tiles[0])) << ranks;
    }
  }
}

TEST(Distributions, OtherCountsNameTheNearestSymmetricOnes) {
  expect_error(Code::IllegalValue, "for 3 and 6", [] { Distribution::symmetric(4); });
  expect_error(Code::IllegalValue, "for 28 and 32", [] { Distribution::symmetric(30); });
  expect_error(Code::IllegalValue, "not for 0", [] { Distribution::symmetric(0); });
  expect_error(Code::IllegalValue, "1 to 32768", [] { Distribution::symmetric(32896); });
}

TEST(Distributions, CholeskyIsRightOnTheSymmetricOne) {
  const Dense<Z> values = random_symmetric<Z>(true, 29, 29, 5);
  const Matrix<Z> a(context(), 29, 29,
                    {.tile = 4, .owner = Distribution::symmetric(std::min(world_size(), 3))});
  store(values, a);
  EXPECT_EQ(potrf(Uplo::Lower, a), 0);
  EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, load(a)), values, 1e-12));
}

TEST(Distributions, TheCInterfaceHoldsTablesByColumns) {
  start_c();
  const int last = world_size() - 1;
  const File file(fmt::format("2 3\n0 {0} 0\n0 {0} {0}\n", last));
  custom_dist_t* table = nullptr;
  EXPECT_EQ(chameleon_getrankof_custom_init(&table, file.path.c_str()), 0);
  EXPECT_EQ(table->dist_file, file.path);
  EXPECT_THAT(std::vector(table->blocks_dist, table->blocks_dist + 6),
              ::testing::ElementsAre(0, 0, last, last, 0, last));
  const Descriptor a(9, 9, 2, per_tile, {1, 1}, nullptr, nullptr, chameleon_getrankof_custom,
                     table);
  EXPECT_EQ(chameleon_getrankof_custom_destroy(&table), 0);
  EXPECT_EQ(table, nullptr);
  EXPECT_EQ(a->get_rankof(a, 2, 2), 0);
  EXPECT_EQ(a->get_rankof(a, 3, 2), last);
  CHAM_desc_t* copy = CHAMELEON_Desc_Copy(a, per_tile);
  EXPECT_TRUE(copy != nullptr && copy->get_rankof(copy, 3, 2) == last) << "without the table";
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&copy), 0);

  EXPECT_EQ(chameleon_getrankof_symmetric_init(&table, 28), 0);
  EXPECT_EQ(table->blocks_dist[5 + 13 * table->dist_m], Distribution::symmetric(28)(5, 13));
  EXPECT_EQ(chameleon_getrankof_custom_destroy(&table), 0);
}

TEST(Distributions, TheCInterfaceReturnsErrors) {
  start_c();
  const File file("1 1\nzero");
  custom_dist_t* table = nullptr;
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(chameleon_getrankof_custom_init(&table, file.path.c_str()),
            CHAMELEON_ERR_ILLEGAL_VALUE);
  EXPECT_EQ(chameleon_getrankof_custom_init(&table, nullptr), CHAMELEON_ERR_ILLEGAL_VALUE);
  EXPECT_EQ(chameleon_getrankof_symmetric_init(&table, 4), CHAMELEON_ERR_ILLEGAL_VALUE);
  EXPECT_EQ(chameleon_getrankof_custom_destroy(&table), CHAMELEON_ERR_UNALLOCATED);
  EXPECT_THAT(captured_stderr(), ::testing::HasSubstr(file.path + ":2: "));
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "rank -1", [] {
    CHAM_desc_t* desc = nullptr;
    return CHAMELEON_Desc_Create_User(&desc, per_tile, ChamRealDouble, 2, 2, 4, 4, 4, 0, 0, 4, 4, 1,
                                      1, nullptr, nullptr, chameleon_getrankof_custom, nullptr);
  });
}

}  // namespace
}  // namespace anole::testing
