#include <sstream>

#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Elementwise : public ::testing::Test {};
TYPED_TEST_SUITE(Elementwise, Precisions, );

TYPED_TEST(Elementwise, Laset) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const std::array value{c.scalar<T>(), c.scalar<T>()};
    const Index m = c.size();
    const Dense<T> start = c.dense<T>(m, c.size());
    const auto a = c.place(start);
    laset(uplo, value[0], value[1], a.matrix);
    const auto set =
        Dense<T>::of(m, start.cols, [&](Index i, Index j) { return value[i == j ? 1 : 0]; });
    EXPECT_TRUE(matches(a.values(), blend(uplo, set, start)));
  });
}

TYPED_TEST(Elementwise, Lacpy) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const Index m = c.size();
    Dense<T> source = c.dense<T>(m, c.size());
    if (!source.values.empty()) source(0, 0) = std::numeric_limits<Real<T>>::infinity();
    const Dense<T> start = c.dense<T>(m, source.cols);
    const auto a = c.place(poisoned(uplo, source));
    const auto b = c.place(start);
    lacpy(uplo, a.matrix, b.matrix);
    EXPECT_TRUE(matches(b.values(), blend(uplo, source, start)));
  });
}

TYPED_TEST(Elementwise, Geadd) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const std::array factor{c.scalar<T>(), c.scalar<T>()};
    const std::array size{c.size(), c.size()};
    const std::array values{c.dense<T>(size[0], size[1]), c.dense<T>(size[0], size[1])};
    const auto a = c.place(unless_zero(factor[0], values[0]));
    const auto b = c.place(unless_zero(factor[1], values[1]));
    geadd(factor[0], a.matrix, factor[1], b.matrix);
    EXPECT_TRUE(
        matches(b.values(), sum<T>(factor[0], values[0], factor[1], values[1]), 8 * epsilon<T>));
  });
}

TYPED_TEST(Elementwise, TraddAndLascal) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const std::array factor{c.scalar<T>(), c.scalar<T>(), c.scalar<T>()};
    const std::array size{c.size(), c.size()};
    const std::array values{c.dense<T>(size[0], size[1]), c.dense<T>(size[0], size[1])};
    const auto a = c.place(unless_zero(factor[0], poisoned(uplo, values[0])));
    const auto b = c.place(blend(uplo, unless_zero(factor[1], values[1]), values[1]));
    tradd(uplo, factor[0], a.matrix, factor[1], b.matrix);
    const Dense<T> added = b.values();
    EXPECT_TRUE(matches(added,
                        blend(uplo, sum<T>(factor[0], values[0], factor[1], values[1]), values[1]),
                        8 * epsilon<T>));
    lascal(uplo, factor[2], b.matrix);
    EXPECT_TRUE(
        matches(b.values(), blend(uplo, sum<T>(factor[2], added, 0, {}), added), 16 * epsilon<T>));
  });
}

TYPED_TEST(Elementwise, PlgtrSetsTheTilesOfATrapezoid) {
  using T = TypeParam;
  constexpr Index tile = 4;
  const T bump = narrow<T>({3, 4});
  for (const auto& [m, n] : {std::pair<Index, Index>(13, 6), {6, 13}}) {
    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper, Uplo::General}) {
      const Matrix<T> a = distribute(Dense<T>(m, n, nan<T>), tile);
      plgtr(bump, uplo, a, 5);
      const Dense<T> full = random_trapezoid<T>(bump, m, n, 5);
      EXPECT_TRUE(matches(load(a), Dense<T>::of(m, n, [&](Index i, Index j) {
                            return inside(uplo, i / tile, j / tile) ? full(i, j) : nan<T>;
                          })));
    }
  }
}

// What `print` writes on this rank.
template <Scalar T>
std::string printed(std::string_view header, Uplo uplo, const Matrix<T>& a) {
  ::testing::internal::CaptureStdout();
  print(stdout, header, uplo, a);
  return ::testing::internal::GetCapturedStdout();
}

TYPED_TEST(Elementwise, PrintedNumbersReadBackExactly) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const Index m = c.size();
    const Dense<T> values = c.dense<T>(m, c.size());
    const std::string text = printed("", uplo, c.place(poisoned(uplo, values)).matrix);
    EXPECT_EQ(std::ranges::count(text, '\n'), world_rank() == 0 && values.cols > 0 ? m : 0);
    if (world_rank() != 0) return;
    std::istringstream words(text);
    Dense<T> read(m, values.cols, nan<T>);
    for (Index i = 0; i < m; ++i) {
      for (Index j = 0; j < read.cols; ++j) {
        std::string word;
        words >> word;
        if (word != ".") std::istringstream(word) >> read(i, j);
      }
    }
    EXPECT_TRUE(matches(read, poisoned(uplo, values)));
  });
}

TEST(Print, LinesUpColumnsAndReportsAFileThatTakesNothing) {
  const Matrix<float> a = distribute(Dense<float>(2, 2, -0.25), 1);
  EXPECT_EQ(printed("A =", Uplo::Lower, a), world_rank() != 0
                                                ? ""
                                                : "A =\n"
                                                  "           -0.25               .\n"
                                                  "           -0.25           -0.25\n");
  expect_error(Code::IllegalValue, "the file is null", [&] { print(nullptr, "", Uplo::Lower, a); });
  char byte = 0;
  std::FILE* read_only = fmemopen(&byte, 1, "r");
  expect_error(Code::Filesystem, "cannot write", [&] { print(read_only, "", Uplo::Lower, a); });
  std::fclose(read_only);
}

TYPED_TEST(Elementwise, AMatrixMayBeAddedToItsOwnTranspose) {
  using T = TypeParam;
  const Dense<T> values = random_matrix<T>(9, 9, 2);
  const Matrix<T> a = distribute(values, 4);
  geadd(1, adjoint(a), 1, a);
  EXPECT_TRUE(matches(load(a), sum<T>(1, adjoint(values), 1, values)));
}

TYPED_TEST(Elementwise, TwoHalvesOfATileBothArrive) {
  using T = TypeParam;
  Dense<T> buffer(10, 10, nan<T>);
  const auto a = Matrix<T>::wrap(context(), buffer.tile(), 4);
  Sequence sequence(context());
  async::laset(sequence, Uplo::Lower, 1, 1, a);
  async::laset(sequence, Uplo::Upper, 2, 2, a.view(0, 1, 9, 9));
  sequence.wait();
  if (world_rank() != 0) return;
  EXPECT_TRUE(matches(buffer, blend(Uplo::Lower, Dense<T>(10, 10, 1), Dense<T>(10, 10, 2))));
}

TYPED_TEST(Elementwise, GeneratorsFollowTheirDefinition) {
  using T = TypeParam;
  for (const Grid grid : grids()) {
    for (const Index tile : {5, 16, 200}) {
      const Index n = tile == 200 ? 333 : 23;
      const Matrix<T> all(context(), n + 3, n + 1, {.tile = tile, .grid = grid});
      const Matrix<T> a = all.view(0, 0, n, n);
      plrnt(all, 51);
      EXPECT_TRUE(matches(load(all), random_matrix<T>(n + 3, n + 1, 51)));
      const T bump = narrow<T>({3, 4});
      plgsy(bump, Uplo::General, a, ~0ULL);
      EXPECT_TRUE(matches(load(a), random_symmetric<T>(false, bump, n, ~0ULL)));

      store(Dense<T>(n, n, nan<T>), a);
      plghe(7, Uplo::Lower, a, 9);
      const Dense<T> full = random_symmetric<T>(true, 7, n, 9);
      const auto lower_tiles = Dense<T>::of(
          n, n, [&](Index i, Index j) { return i / tile >= j / tile ? full(i, j) : nan<T>; });
      EXPECT_TRUE(matches(load(a), lower_tiles));
    }
  }
}

TEST(Generator, GivesThePublishedValues) {
  const Matrix<double> d(context(), 4, 1, {.tile = 3});
  const Matrix<float> s(context(), 4, 1, {.tile = 3});
  plrnt(d, 51);
  plrnt(s, 51);
  EXPECT_THAT(load(d).values, ::testing::ElementsAre(0.5, -0.09502631571538822, 0.3618566720722742,
                                                     -0.4475488368293993));
  EXPECT_THAT(load(s).values,
              ::testing::ElementsAre(0.5F, -0.0950263143F, 0.361856669F, -0.447548866F));
}

TEST(Generator, AViewKeepsItsOffsetAndHasItsOwnHeight) {
  const Matrix<Z> view = Matrix<Z>(context(), 13, 11, {.tile = 4}).view(3, 2, 9, 8);
  plrnt(view, 8);
  const Dense<Z> stream = random_matrix<Z>(200, 1, 8);
  EXPECT_TRUE(matches(load(view), Dense<Z>::of(9, 8, [&](Index i, Index j) {
                        return stream(3 + i + (2 + j) * 9, 0);
                      })));
}

}  // namespace
}  // namespace anole::testing
