// The program's functions on the tiles of several matrices.
#include "testing/cases.hpp"

#ifdef ANOLE_USE_CUDA
#include <cublas_v2.h>
#endif

namespace anole::testing {
namespace {

TEST(MapOperands, AnyTilingsViewsAndPrecisions) {
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const Index m = c.size();
    const Index n = c.size();
    const Dense<Z> source = c.dense<Z>(m, n);
    const Dense<Z> sums = c.dense<Z>(m, n);
    const Dense<float> old = c.dense<float>(m, n);
    const auto a = c.place(source);
    const auto b = c.place(old);
    const auto s = c.place(sums);
    const auto body = [=](Tile<const Z> x, Tile<float> y, Tile<Z> z, Index row, Index col) {
      for (Index j = 0; j < x.cols; ++j) {
        for (Index i = 0; i < x.rows; ++i) {
          if (!inside(uplo, row + i, col + j)) continue;
          y(i, j) = static_cast<float>(100 * (row + i) + col + j);
          z(i, j) += x(i, j);
        }
      }
    };
    map(uplo, body, reads(a.matrix), writes(b.matrix), updates(s.matrix));
    const auto places =
        Dense<float>::of(m, n, [](Index i, Index j) { return static_cast<float>(100 * i + j); });
    EXPECT_TRUE(matches(a.values(), source));
    EXPECT_TRUE(matches(b.values(), blend(uplo, places, old)));
    EXPECT_TRUE(matches(s.values(), blend(uplo, dense::sum<Z>(1, source, 1, sums), sums)));
  });
}

TEST(MapOperands, AnInputMayOverlapTheOutput) {
  const Dense<double> start = random_matrix<double>(9, 12, 1);
  const Matrix<double> a = distribute(start, 3);
  const auto copy = [](Tile<const double> x, Tile<double> y, Index, Index) {
    for (Index j = 0; j < x.cols; ++j) std::copy_n(&x(0, j), x.rows, &y(0, j));
  };
  map(Uplo::General, copy, reads(a.view(0, 0, 9, 9)), writes(a.view(0, 3, 9, 9)));
  EXPECT_TRUE(matches(load(a).view(0, 3, 9, 9), start.view(0, 0, 9, 9)));

  const auto nothing = [](auto, auto, Index, Index) {};
  expect_illegal("overlap", [&] { map(Uplo::General, nothing, writes(a), updates(a)); });
  expect_illegal("map: a later matrix is 9 x 9, but must be 9 x 12",
                 [&] { map(Uplo::General, nothing, reads(a), writes(a.view(0, 0, 9, 9))); });
  expect_illegal("the function is empty", [&] { map(Uplo::General, a, nullptr); });
}

TEST(MapOperands, ReduceGivesEveryRankTheSameResult) {
  struct Largest {
    double value;
    Index row, col;
  };
  const auto larger = [](Largest x, Largest y) { return y.value > x.value ? y : x; };
  for_each_case([&](Case& c) {
    const Index m = c.size();
    const std::array values{c.dense<double>(m, m), c.dense<double>(m, m)};
    const auto search = [&](Tile<const double> x, Tile<const double> y, Index row, Index col) {
      Largest found{-1, -1, -1};
      for (Index j = 0; j < x.cols; ++j) {
        for (Index i = std::max<Index>(col + j - row, 0); i < x.rows; ++i) {
          found = larger(found, {std::abs(x(i, j) - y(i, j)), row + i, col + j});
        }
      }
      return found;
    };
    const auto a = c.place(values[0]);
    const Largest found = reduce(Uplo::Lower, search, Largest{-1, -1, -1}, larger, a.matrix,
                                 c.place(values[1]).matrix);
    const Largest expected =
        search({values[0].values.data(), m, m, m}, {values[1].values.data(), m, m, m}, 0, 0);
    EXPECT_EQ(std::tie(found.value, found.row, found.col),
              std::tie(expected.value, expected.row, expected.col));
  });
}

TEST(MapOperands, ReduceFoldsByColumns) {
  const Matrix<float> a(context(), 4, 4, {.tile = 2});
  const auto digit = [](Tile<const float>, Index row, Index col) { return 1 + row / 2 + col; };
  const auto append = [](Index digits, Index next) { return 10 * digits + next; };
  EXPECT_EQ(reduce(Uplo::General, digit, Index{9}, append, a), 91234);
  const auto failing = [](Tile<const float>, Index row, Index) -> Index {
    if (row == 2) throw std::runtime_error("no data");
    return 0;
  };
  expect_error(Code::Unexpected, "reduce: no data, in the callback for tile (1, 0)",
               [&] { reduce(Uplo::General, failing, Index{0}, append, a); });
}

TEST(MapOperands, ACudaBodyRunsOnAGpuOrIsRefused) {
  const Dense<double> start = random_matrix<double>(9, 7, 1);
  const Matrix<double> a = distribute(start, 4);
  const Matrix<double> b = distribute(start, 4);
  const auto add = []([[maybe_unused]] Queue& queue, [[maybe_unused]] Tile<const double> x,
                      [[maybe_unused]] Tile<double> y, Index, Index) {
#ifdef ANOLE_USE_CUDA
    const double one = 1;
    EXPECT_EQ(cublasDgeam(queue.blas(), CUBLAS_OP_N, CUBLAS_OP_N, x.rows, x.cols, &one, x.data,
                          x.ld, &one, y.data, y.ld, y.data, y.ld),
              CUBLAS_STATUS_SUCCESS);
#endif
  };
  const auto call = [&] { map(Uplo::General, Bodies{nullptr, add}, reads(a), updates(b)); };
  if (context().gpus() == 0) return expect_error(Code::NotSupported, "has no GPU", call);
  call();
  EXPECT_TRUE(matches(load(b), dense::sum<double>(2, start, 0, {})));
}

}  // namespace
}  // namespace anole::testing
