// Loading and saving. testing/cli/files.py compares the formats with NumPy and SciPy.
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "testing/cases.hpp"

namespace anole::testing {
namespace {

namespace fs = std::filesystem;

class Files : public ::testing::Test {
 protected:
  Files() {
    int id = world_rank() == 0 ? getpid() : 0;
    combine(&id, sizeof id);
    folder = fs::absolute(fmt::format("anole-files-{}", id));  // hosts may not share TMPDIR
    path = folder / "a";
    if (world_rank() == 0) fs::create_directory(folder);
  }
  ~Files() override {
    context().barrier();
    if (world_rank() == 0) fs::remove_all(folder);
  }

  const std::string& with(const std::string& bytes) const {
    context().barrier();
    if (world_rank() == 0) std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }
  [[nodiscard]] std::string contents() const {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  [[nodiscard]] Dense<Z> read(const std::string& bytes) const {
    return load(anole::load<Z>(context(), with(bytes), {.tile = 2}));
  }
  void refuses(const std::string& bytes, const std::string& cause) const {
    expect_illegal(fmt::format("load: {}: {}", path, cause),
                   [&] { anole::load<Z>(context(), with(bytes)); });
  }

  static std::string npy(const std::string& dictionary, std::size_t bytes = 0) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' +
           dictionary + std::string(bytes, '\0');
  }
  static Dense<Z> by_rows(Index cols, const std::vector<Z>& values) {
    return Dense<Z>::of(std::ssize(values) / cols, cols,
                        [&](Index i, Index j) { return values[i * cols + j]; });
  }

  template <Scalar T>
  void expect_round_trip(Case& c) const {
    const Index m = c.size();
    const Dense<T> values = c.dense<T>(m, c.size());
    const bool by_rows = c.below(2) == 0;
    save(path, c.place(values).matrix, {by_rows ? Order::RowMajor : Order::ColumnMajor});
    const std::vector<T> elements = by_rows ? transpose(values).values : values.values;
    const auto* const bytes = reinterpret_cast<const char*>(elements.data());
    EXPECT_EQ(contents().substr(128), std::string(bytes, bytes + elements.size() * sizeof(T)));
    const auto b = c.place(Dense<T>(m, values.cols, nan<T>));
    anole::load(path, b.matrix);
    EXPECT_TRUE(matches(b.values(), values));
  }

  fs::path folder;
  std::string path;
};

TEST_F(Files, AnyViewIsSavedAndLoadedIntoAnyOther) {
  for_share_of_cases<float>([this](Case& c) { expect_round_trip<float>(c); });
  for_share_of_cases<Z>([this](Case& c) { expect_round_trip<Z>(c); });
}

TEST_F(Files, TilesAndColumnsMayExceedTheBuffer) {
  for (const Order order : {Order::ColumnMajor, Order::RowMajor}) {
    for (const Layout& layout : {Layout{50000, 17}, Layout{700, 2}}) {
      const Matrix<Z> a(context(), layout.tile == 700 ? 70000 : 50001, layout.tile == 700 ? 3 : 18,
                        layout);
      plrnt(a, 1);
      save(path, a, {order});
      const Matrix<Z> b = anole::load<Z>(context(), path, {.tile = 3000});
      geadd(-1, a, 1, b);
      EXPECT_EQ(lange(Norm::Max, b), 0);
    }
  }
}

TEST_F(Files, VectorsHaveOneDimension) {
  const Dense<float> values = random_matrix<float>(1, 7, 1);
  save(path, distribute(values, 2), {.vector = true});
  const FileInfo info = inspect(context(), world_rank() == 0 ? path : "");
  EXPECT_EQ(std::tie(info.rows, info.cols, info.complex, info.single, info.vector),
            std::tuple(7, 1, false, true, true));
  const Matrix<float> row(context(), 1, 7);
  anole::load(path, row);
  EXPECT_TRUE(matches(load(row), values));
  expect_illegal("is not a vector",
                 [&] { save(path, Matrix<Z>(context(), 2, 2), {.vector = true}); });
  expect_illegal("the file is 7 x 1, but the matrix is 6 x 1",
                 [&] { anole::load(path, Matrix<Z>(context(), 6, 1)); });
}

TEST_F(Files, BadNpyFilesAreNamed) {
  const auto header = [](const char* type, const char* shape) {
    return fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}}}", type, shape);
  };
  const std::string good = npy(header("'<f8'", "(2L, 3L)"), 48);
  EXPECT_TRUE(matches(read(good), Dense<Z>(2, 3)));
  for (std::size_t size = 1; size < good.size(); size += size < 12 ? 1 : 13) {
    refuses(good.substr(0, size), "the file is truncated");
  }
  refuses(npy(header("'<f8'", "(4000000000, 4000000000)"), 48),
          "the file is truncated: it has 6 of its 4000000000 x 4000000000 elements");
  refuses(npy(header("'<f8'", "(1, 1, 1)"), 8), "the array has 3 dimensions");
  refuses(npy(header("'<f8'", "(-1, 1)"), 8), "the header is malformed at '-1, 1)}'");
  refuses(npy(header("'|O'", "(1,)"), 8), "the dtype '|O' is none of");
  refuses(npy(header("[('x', '<f8')]", "(1,)"), 8), "the array has a structured dtype");
  refuses(npy("{'descr': '<f8'}"), "the header lacks one of");
  refuses(std::string("\x93NUMPY\4\0\0\0", 10), "the format's version is 4.0");
  refuses("", "the file is empty");
  refuses("PK\3\4", "this is a zip archive");
  refuses("\x1F\x8B\x08", "this is compressed by gzip");
  refuses("1,2\n\x1B",
          "this is neither a .npy nor a Matrix Market file: it starts with '1,2\\x0A\\x1B'");
  expect_illegal("the file is complex, but the matrix is real",
                 [&] { anole::load<double>(context(), with(npy(header("'<c8'", "()"), 8))); });
  expect_error(Code::Filesystem, "No such file", [&] { inspect(context(), folder / "none"); });
  expect_error(Code::Filesystem, "not a regular file", [&] { inspect(context(), folder); });
}

TEST_F(Files, MatrixMarketAsPeopleSaveIt) {
  const Dense<Z> expected = by_rows(3, {1.5, 0, -20, 0, 0, 4});
  for (const char* text :
       {"%%MatrixMarket matrix coordinate real general\n2 3 3\n1 1 1.5\n1 3 -20\n2 3 4\n",
        "\xEF\xBB\xBF%%matrixmarket MATRIX Coordinate Double GENERAL \r\n%\r\n\r\n % \xC3\xA9\r\n"
        " 2\t3  4\r\n2 3 +1.\r\n\r\n1 3 -2.0D+01 % why\r\n1 1 .15e1\r\n2 3 3\r\n\r\n",
        "\n%MatrixMarket matrix array real\r2 3\r1.5\r0\r0\r0\r-20\r4"}) {
    EXPECT_TRUE(matches(read(text), expected)) << text;
  }
  const auto of_kind = [this](const char* kind, const char* rest) {
    return read(fmt::format("%%MatrixMarket {}\n{}", kind, rest));
  };
  EXPECT_TRUE(matches(of_kind("matrix array complex hermitian", "2 2\n1 0\n2 3\n4 0\n"),
                      by_rows(2, {1, {2, -3}, {2, 3}, 4})));
  EXPECT_TRUE(matches(of_kind("matrix coordinate complex symmetric", "2 2 1\n1 2 2 3\n"),
                      by_rows(2, {0, {2, 3}, {2, 3}, 0})));
  EXPECT_TRUE(matches(of_kind("matrix array integer skew-symmetric", "3 3\n1\n2\n3\n"),
                      by_rows(3, {0, -1, -2, 1, 0, -3, 2, 3, 0})));
  EXPECT_TRUE(matches(of_kind("matrix coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n"),
                      by_rows(2, {0, 1, 1, 1})));
  EXPECT_TRUE(matches(of_kind("vector coordinate real general", "3 1\n2 -inf\n"),
                      by_rows(1, {0, -HUGE_VAL, 0})));
  EXPECT_TRUE(matches(of_kind("matrix array real general", "0 3\n"), Dense<Z>(0, 3)));
}

TEST_F(Files, MatrixMarketFillsAnyView) {
  for_share_of_cases<Z>([this](Case& c) {
    const Index m = c.size();
    const Dense<Z> values = c.dense<Z>(m, c.size());
    std::string text =
        fmt::format("%%MatrixMarket matrix array complex general\n{} {}\n", m, values.cols);
    for (const Z x : values.values) text += fmt::format("{} {}\n", x.real(), x.imag());
    const auto a = c.place(Dense<Z>(m, values.cols, nan<Z>));
    anole::load(with(text), a.matrix);
    EXPECT_TRUE(matches(a.values(), values));
  });
}

TEST_F(Files, BadMatrixMarketFilesNameTheirLine) {
  const std::string general = "%%MatrixMarket matrix coordinate real general\r\n% note\r\n";
  const std::string array = "%%MatrixMarket matrix array real general\n";
  refuses("%%MatrixMarket matrix dense real\n",
          "line 1: the format is 'dense', but must be one of array, coordinate");
  refuses(general, "line 2: the file is truncated before the sizes");
  refuses(general + "2 2\n", "line 3: the sizes must be the rows and the columns, and the entries");
  refuses(general +
              "2 2 1\n1\xC2\xA0"
              "1 5\n",
          "line 4: an entry must be 3 numbers with blanks between, not '1\\xC2\\xA01 5'");
  refuses(general + "900000 900000 2\n1 1 1\n", "line 4: the file is truncated: it has 1 of its 2");
  refuses(array + "900000 900000\n1\n", "line 2: the file is truncated");
  refuses(general + "2 2 1\n0 1 1\n", "line 4: the row must be an integer from 1 to 2, not '0'");
  refuses(general + "2 2 1\n1 1 1,5\n", "line 4: '1,5' is not a number");
  refuses(general + "2 2 1\n1 1 1e999\n", "line 4: '1e999' is beyond the range");
  refuses(general + "2 2 1\n1 1 1\n2 2 1\n", "line 5: the file goes on after its 1 entries");
  refuses(array + "2 2\n1 2\n3 4\n", "line 3: an entry must be 1 number, not '1 2'");
  refuses(array + std::string(3 << 19, '%'), "line 2 exceeds 1 MiB");
  refuses("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n",
          "line 4: a matrix with a symmetry must list one triangle");
  refuses("%%MatrixMarket matrix array real hermitian\n2 1\n", "line 2: a 2 x 1 matrix cannot");

  const Dense<Z> start = random_matrix<Z>(2, 1, 1);
  const Matrix<Z> a = distribute(start, 1);
  expect_illegal("not a number", [&] { anole::load(with(array + "2 1\n1\nx\n"), a); });
  EXPECT_TRUE(matches(load(a), start));
}

TEST_F(Files, AFailedSaveLeavesTheOldFile) {
  const Matrix<double> a(context(), 100, 100, {.tile = 10});
  with("old");
  // Rank 0 cannot set the space aside; another rank runs out in the middle of its tiles.
  for (const int failing : {0, world_size() - 1}) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{world_rank() == failing ? 40000 : usual.rlim_cur, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    std::string cause;
    setrlimit(RLIMIT_FSIZE, &small);
    try {
      save(path, a);
    } catch (const Error& error) {
      cause = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    context().barrier();
    EXPECT_THAT(cause, ::testing::MatchesRegex("save: cannot write .*/a.*: File too large"));
    EXPECT_EQ(contents(), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
    context().barrier();
  }
  expect_error(Code::Filesystem, "No such file", [&] { save(folder / "none" / "a", a); });
  expect_error(Code::Filesystem, "not a regular file", [&] { save(folder, a); });
}

TEST_F(Files, SavingKeepsALinkAndThePermissions) {
  with("old");
  if (world_rank() == 0) {
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("a", folder / "link");
  }
  save(folder / "link", Matrix<float>(context(), 2, 2));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::file_size(path), 144);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

}  // namespace
}  // namespace anole::testing
