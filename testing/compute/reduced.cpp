// A precision for each tile, against dense results in double precision.
#include "testing/api/descriptor.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

template <class T>
class ReducedTiles : public ::testing::Test {};
using ReduciblePrecisions = ::testing::Types<double, Z>;
TYPED_TEST_SUITE(ReducedTiles, ReduciblePrecisions, );

// Of points on a line; a phase makes it complex. It falls by so many decades from end to end.
template <Scalar T>
Dense<T> covariance(Index n, double decades) {
  return Dense<T>::of(n, n, [=](Index i, Index j) {
    const double apart = static_cast<double>(i - j) / static_cast<double>(n);
    const double size = std::pow(10.0, -decades * std::abs(apart)) * (1 + std::cos(40 * apart));
    return narrow<T>(std::polar(size + (i == j ? 0.5 : 0), Complex<T> ? 30 * apart : 0));
  });
}

// Its far tiles are zero, and fill in.
template <Scalar T>
Dense<T> arrow(Index n) {
  const Dense<T> random = random_matrix<T>(n, n, 1);
  return hermitian(Uplo::Lower, Dense<T>::of(n, n, [&](Index i, Index j) {
                     return i == j ? T(std::sqrt(n) + 1) : j < 2 ? random(i, j) : T{0};
                   }));
}

template <Scalar T>
double backward_error(Uplo uplo, const Dense<T>& a, const Dense<T>& factored) {
  const Dense<T> l = triangle(Uplo::Lower, uplo == Uplo::Lower ? factored : adjoint(factored));
  return norm(a - l * adjoint(l), 'F') / norm(a, 'F');
}

TYPED_TEST(ReducedTiles, CopiesAreWithinTheTolerance) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.part();
    const double tolerance = std::pow(10.0, -static_cast<double>(c.below(14) + 1));
    const double scale = std::pow(10.0, 140 * (static_cast<double>(c.below(5)) - 2));
    const Dense<T> noise = c.dense<T>(c.size(), c.size());
    const auto a = Dense<T>::of(noise.rows, noise.cols, [&](Index i, Index j) {
      return noise(i, j) * (scale * std::pow(0.3, std::abs(i - j)));
    });
    const auto in = c.place(poisoned(uplo, a));
    const auto out = c.place(Dense<T>(a.rows, a.cols, nan<T>));
    gerst(gered(uplo, tolerance, in.matrix), out.matrix);
    const double size = norm(triangle(uplo, a), 'F');
    EXPECT_LE(norm(triangle(uplo, out.values()) - triangle(uplo, a), 'F'), tolerance / 3 * size);
    EXPECT_TRUE(matches(out.values(), poisoned(uplo, a), tolerance * size));
    EXPECT_TRUE(matches(in.values(), poisoned(uplo, a)));
  });
}

TYPED_TEST(ReducedTiles, CholeskyIsWithinTheTolerance) {
  using T = TypeParam;
  for_each_case([](Case& c) {
    const Uplo uplo = c.below(2) == 0 ? Uplo::Lower : Uplo::Upper;
    const double tolerance = std::pow(10.0, -static_cast<double>(c.below(10) + 3));
    const Index n = c.size() + 1;
    const double scale = std::pow(10.0, 140 * (static_cast<double>(c.below(3)) - 1));
    const Dense<T> a =
        sum<T>(scale, c.below(3) == 0 ? arrow<T>(n) : covariance<T>(n, c.below(30)), 0, {});
    const auto in = c.place(poisoned(uplo, a));
    const Reduced<T> factor = hered(uplo, tolerance, in.matrix);
    EXPECT_EQ(potrf(factor), 0);
    gerst(factor, in.matrix);
    EXPECT_LE(backward_error(uplo, a, in.values()), tolerance);

    const Dense<T> b = c.dense<T>(n, c.size());
    const auto x = c.place(b);
    potrs(factor, x.matrix);
    EXPECT_LE(norm(a * x.values() - b, 'F'), 2 * tolerance * norm(a, 'F') * norm(x.values(), 'F'));
    EXPECT_NEAR(logdet(factor), logdet(in.matrix), 1e-12 * n * (1 + std::abs(std::log(scale))));
  });
}

// On a GPU, a tile spans several blocks of each kernel.
TYPED_TEST(ReducedTiles, FarTilesTakeLessPrecision) {
  using T = TypeParam;
  const Index tile = context().gpus() > 0 && context().cpus() == 0 ? 301 : 23;
  const Index n = 6 * tile - 5;
  const Matrix<T> a(context(), n, n, {.tile = tile});
  const Dense<T> values = covariance<T>(n, 12);
  store(values, a);
  constexpr double tolerance = 1e-8;
  const Reduced<T> factor = hered(Uplo::Lower, tolerance, a);
  EXPECT_EQ(factor.precision(tile, tile), Precision::Double);
  EXPECT_EQ(factor.precision(3 * tile, tile), Precision::Single);
  EXPECT_EQ(factor.precision(n - 1, 0), Precision::Half);
  EXPECT_LT(factor.bytes(), 0.75 * 21 * tile * tile * sizeof(T));
  expect_error(Code::IllegalValue, "no tile", [&] { return factor.precision(0, n - 1); });
  EXPECT_EQ(potrf(factor), 0);
  EXPECT_EQ(factor.precision(n - 1, 0), Precision::Half);

  const Matrix<T> l(context(), n, n, {.tile = tile});
  gerst(factor, l);
  const double size = lanhe(Norm::Frobenius, Uplo::Lower, a);
  herk(Uplo::Lower, -1, l, 1, a, {.math = Math::Native});
  EXPECT_THAT(lanhe(Norm::Frobenius, Uplo::Lower, a) / size,
              ::testing::AllOf(::testing::Gt(1e-13), ::testing::Le(tolerance)));
}

TYPED_TEST(ReducedTiles, FailuresAreReported) {
  using T = TypeParam;
  for (const T bad : {T{-1}, nan<T>}) {
    Dense<T> a = covariance<T>(20, 10);
    a(13, 13) = bad;
    const Reduced<T> factor = hered(Uplo::Lower, 1e-6, distribute(a, 4));
    EXPECT_EQ(potrf(factor), 14);
    expect_error(Code::IllegalValue, "no factor", [&] { logdet(factor); });
    expect_error(Code::IllegalValue, "already", [&] { potrf(factor); });
  }
  const Matrix<T> a = distribute(covariance<T>(8, 10), 4);
  for (const double tolerance : {-1.0, 1.0, std::nan("")}) {
    expect_error(Code::IllegalValue, "tolerance", [&] { hered(Uplo::Lower, tolerance, a); });
  }
  expect_error(Code::IllegalValue, "triangle", [&] { potrf(gered(Uplo::General, 0.1, a)); });
  expect_error(Code::IllegalValue, "A is 4 x 8",
               [&] { gerst(gered(Uplo::General, 0.1, a), a.view(0, 0, 4, 8)); });
}

TEST(ReducedInC, OtherRoutinesGetTheValuesBack) {
  start_c();
  constexpr int n = 40;
  const Dense<double> a = covariance<double>(n, 12);
  for (const cham_uplo_t part : {ChamLower, ChamUpper}) {
    const auto uplo = static_cast<Uplo>(part);
    const Matrix<double> tiles(chameleon_context(), n, n, {.tile = 6});
    store(poisoned(uplo, a), tiles);
    const std::shared_ptr<CHAM_desc_t> desc = to_descriptor(tiles);
    EXPECT_EQ(CHAMELEON_dhered_Tile(part, 1e-6, desc.get()), 0);
    EXPECT_NEAR(CHAMELEON_dlansy_Tile(ChamFrobeniusNorm, part, desc.get()) / norm(a, 'F'), 1, 1e-6);
    EXPECT_EQ(CHAMELEON_dhered_Tile(part, 1e-6, desc.get()), 0);
    expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "gerst",
                  [&] { return CHAMELEON_Desc_Acquire(desc.get()); });
    EXPECT_EQ(RUNTIME_data_getaddr(desc.get(), 0, 0), nullptr);
    EXPECT_EQ(CHAMELEON_dpotrf_Tile(part, desc.get()), 0);
    EXPECT_EQ(CHAMELEON_dgerst_Tile(part, desc.get()), 0);
    const Dense<double> factored = load(tiles);
    EXPECT_TRUE(matches(factored, poisoned(uplo, factored)));
    EXPECT_THAT(backward_error(uplo, a, factored),
                ::testing::AllOf(::testing::Gt(1e-12), ::testing::Le(1e-6)));

    laset(uplo, 0, -1, tiles);
    EXPECT_EQ(CHAMELEON_dgered_Tile(part, 1e-6, desc.get()), 0);
    EXPECT_EQ(CHAMELEON_dpotrf_Tile(part, desc.get()), 1);
    expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "tolerance",
                  [&] { return CHAMELEON_dgered_Tile(part, -1, desc.get()); });
    expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "wrong precision",
                  [&] { return CHAMELEON_zgerst_Tile(part, desc.get()); });
    expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "NULL",
                  [&] { return CHAMELEON_dgerst_Tile(part, nullptr); });
  }
}

}  // namespace
}  // namespace anole::testing
