// The routines on diagonals, rows and columns, and the element-wise ones between precisions.
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class Lines : public ::testing::Test {};
TYPED_TEST_SUITE(Lines, Precisions, );

template <Scalar T>
Dense<T> products(const Dense<T>& a, const Dense<T>& b) {
  return Dense<T>::of(a.rows, a.cols, [&](Index i, Index j) { return a(i, j) * b(i, j); });
}

template <Scalar T>
Dense<T> sums_of_columns(const Dense<T>& a) {
  return transpose(a) * Dense<T>(a.rows, 1, 1);
}

template <Scalar From, Scalar To>
void expect_converts(Case& c) {
  if constexpr (ConversionOf<To, From>) {
    const Uplo uplo = c.part();
    const Index m = c.size();
    Dense<From> source = c.dense<From>(m, c.size());
    if (!source.values.empty()) source(0, 0) = std::numeric_limits<Real<From>>::max();
    const Dense<To> start = c.dense<To>(m, source.cols);
    const auto a = c.place(poisoned(uplo, source));
    const auto b = c.place(start);
    convert(uplo, a.matrix, b.matrix);
    const auto rounded =
        Dense<To>::of(m, source.cols, [&](Index i, Index j) { return narrow<To>(source(i, j)); });
    EXPECT_TRUE(matches(b.values(), blend(uplo, rounded, start)));
  }
}

TYPED_TEST(Lines, ConvertRoundsOnce) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    expect_converts<T, float>(c);
    expect_converts<T, double>(c);
    expect_converts<T, std::complex<float>>(c);
    expect_converts<T, Z>(c);
  });
}

TYPED_TEST(Lines, ElementsRowsAndColumnsAreScaled) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    const Index n = c.size();
    const std::array values{c.dense<T>(m, n), c.dense<T>(m, n), c.dense<T>(m, 1), c.dense<T>(n, 1)};
    const auto a = c.place(values[0]);
    hadamard(c.place(values[1]).matrix, a.matrix);
    scale_rows(c.place(values[2]).matrix, a.matrix);
    scale_columns(c.place(values[3]).matrix, a.matrix);
    hadamard(conjugate(a.matrix), a.matrix);
    const Dense<T> scaled =
        products(products(values[0], values[1]), values[2] * transpose(values[3]));
    EXPECT_TRUE(matches(a.values(), products(conjugate(scaled), scaled), 0.2 * epsilon<T>));
  });
}

TYPED_TEST(Lines, Diagonals) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    Dense<T> expected = c.dense<T>(m, c.size());
    const Index count = std::min(m, expected.cols);
    const auto old = Dense<T>::of(count, 1, [&](Index k, Index) { return expected(k, k); });
    const Dense<T> fresh = c.dense<T>(count, 1);
    const std::array alpha{c.scalar<T>(), c.scalar<T>()};
    const auto a = c.place(expected);
    const auto d = c.place(Dense<T>(count, 1, nan<T>));
    get_diagonal(a.matrix, d.matrix);
    EXPECT_TRUE(matches(d.values(), old));
    EXPECT_LE(std::abs(trace(a.matrix) - sums_of_columns(old)(0, 0)), rounding<T>(count));

    set_diagonal(c.place(fresh).matrix, a.matrix);
    add_diagonal(alpha[0], d.matrix, a.matrix);
    shift_diagonal(alpha[1], a.matrix);
    for (Index k = 0; k < count; ++k)
      expected(k, k) = fresh(k, 0) + alpha[0] * old(k, 0) + alpha[1];
    EXPECT_TRUE(matches(a.values(), expected, rounding<T>(1)));
  });
}

TYPED_TEST(Lines, ADiagonalAndAColumnOfOneMatrix) {
  using T = TypeParam;
  const Dense<T> start = random_matrix<T>(7, 7, 1);
  const Matrix<T> a = distribute(start, 3);
  const Matrix<T> b = distribute(start, 3);
  get_diagonal(a, a.view(0, 4, 7, 1));
  set_diagonal(b.view(0, 2, 7, 1), b);
  EXPECT_TRUE(matches(
      load(a), Dense<T>::of(7, 7, [&](Index i, Index j) { return start(i, j == 4 ? i : j); })));
  EXPECT_TRUE(matches(
      load(b), Dense<T>::of(7, 7, [&](Index i, Index j) { return start(i, j == i ? 2 : j); })));
}

TYPED_TEST(Lines, SumsAndDots) {
  using T = TypeParam;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    const Index n = c.size();
    const std::array values{c.dense<T>(m, n), c.dense<T>(m, n)};
    const Dense<T> terms = products(conjugate(values[0]), values[1]);
    const auto a = c.place(values[0]);
    const auto b = c.place(values[1]);
    const auto columns = c.place(Dense<T>(n, 1, nan<T>));
    const auto rows = c.place(Dense<T>(m, 1, nan<T>));
    column_sums(a.matrix, columns.matrix);
    row_sums(a.matrix, rows.matrix);
    EXPECT_TRUE(matches(columns.values(), sums_of_columns(values[0]), rounding<T>(m)));
    EXPECT_TRUE(matches(rows.values(), sums_of_columns(transpose(values[0])), rounding<T>(n)));
    column_dots(a.matrix, b.matrix, columns.matrix);
    row_dots(a.matrix, b.matrix, rows.matrix);
    EXPECT_TRUE(matches(columns.values(), sums_of_columns(terms), rounding<T>(m)));
    EXPECT_TRUE(matches(rows.values(), sums_of_columns(transpose(terms)), rounding<T>(n)));
    const auto total = [](const Dense<T>& x) { return sums_of_columns(sums_of_columns(x))(0, 0); };
    EXPECT_LE(std::abs(anole::sum(a.matrix) - total(values[0])), rounding<T>(m + n));
    EXPECT_LE(std::abs(dot(a.matrix, b.matrix) - total(terms)), rounding<T>(m + n));
    EXPECT_LE(std::abs(dot(a.matrix, a.matrix) - T(std::pow(norm(values[0], 'F'), 2))),
              rounding<T>(m * n) * 4);
  });
}

TYPED_TEST(Lines, NormsKeepTheirRangeAndShowNan) {
  using T = TypeParam;
  using R = Real<T>;
  for_share_of_cases<T>([](Case& c) {
    const Index m = c.size();
    const Index n = c.size();
    const R scale =
        c.any<R>({1, std::numeric_limits<R>::max() / 32, std::numeric_limits<R>::min() * 1024});
    Dense<T> values = dense::sum<T>(scale, c.dense<T>(m, n), 0, {});
    if (m > 0 && n > 1) values(c.below(m), 1) = nan<T>;
    const auto [which, letter] = c.any<std::pair<Norm, char>>(
        {{Norm::One, 'O'}, {Norm::Inf, 'M'}, {Norm::Max, 'M'}, {Norm::Frobenius, 'F'}});
    Dense<R> expected(n, 1);
    for (Index j = 0; j < n; ++j) {
      expected(j, 0) =
          m > 0 && j == 1 ? nan<R> : static_cast<R>(norm(values.view(0, j, m, 1), letter));
    }
    const auto s = c.place(Dense<R>(n, 1, -1));
    if (c.below(2) == 0) {
      column_norms(which, c.place(values).matrix, s.matrix);
    } else {
      row_norms(which, c.place(transpose(values)).matrix, s.matrix);
    }
    EXPECT_TRUE(matches(s.values(), expected, scale * rounding<T>(m)));
  });
}

TEST(LineArguments, SizesMustFit) {
  const Matrix<double> a(context(), 4, 3);
  const Matrix<double> d(context(), 5, 1);
  expect_illegal("get_diagonal: d is 5 x 1, but must be 3 x 1", [&] { get_diagonal(a, d); });
  expect_illegal("scale_rows: d is 5 x 1, but must be 4 x 1", [&] { scale_rows(d, a); });
  expect_illegal("scale_columns: d is 5 x 1, but must be 3 x 1", [&] { scale_columns(d, a); });
  expect_illegal("row_sums: s is 5 x 1, but must be 4 x 1", [&] { row_sums(a, d); });
  expect_illegal("column_norms: s is 5 x 1", [&] { column_norms(Norm::One, a, d); });
  expect_illegal("dot: B is 5 x 1, but must be 4 x 3", [&] { dot(a, d); });
  expect_illegal("hadamard: B is 5 x 1", [&] { hadamard(a, d); });
  expect_illegal("convert: B is 2 x 2",
                 [&] { convert(Uplo::General, a, Matrix<float>(context(), 2, 2)); });
}

}  // namespace
}  // namespace anole::testing
