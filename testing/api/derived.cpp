// The routines of the C interface that `anole run` lacks.
#include "cli/dense/spectra.hpp"
#include "testing/api/descriptor.hpp"

namespace anole::testing {
namespace {

using D = Dense<double>;

TEST(Derived, IndefiniteFactorsServeArraysAndDescriptors) {
  const D a = sum<double>(1, random_symmetric<double>(true, 0, 9, 1), 1,
                          from_diagonals<double>({-9, 9, 9, -9, 9, 9, -9, 9, 9}));
  const D b = random_matrix<double>(9, 2, 2);
  const Descriptor x(b, 4);
  CHAM_desc_t* t = nullptr;
  std::array<int, 3> signs{};
  const auto count = [&] { return CHAMELEON_Inertia(t, &signs[0], &signs[1], &signs[2]); };
  EXPECT_EQ(CHAMELEON_Alloc_Workspace_dsytrf_aa(9, 9, &t, 1, 1), 0);
  expect_status(illegal, "there are no factors", count);
  EXPECT_EQ(CHAMELEON_dsytrf_aa(ChamUpper, 9, D(a).values.data(), 9, t), 0);
  EXPECT_EQ(CHAMELEON_dsytrs_aa_Tile(t, x), 0);
  EXPECT_TRUE(matches(a * values_of(x), b, 1e-14));
  D array = b;
  EXPECT_EQ(CHAMELEON_dsytrs_aa(9, 2, t, array.values.data(), 9), 0);
  EXPECT_TRUE(world_rank() != 0 || matches(a * array, b, 1e-14));
  EXPECT_EQ(count(), 0);
  EXPECT_THAT(signs, ::testing::ElementsAre(3, 0, 6));
  EXPECT_EQ(CHAMELEON_Dealloc_Workspace(&t), 0);
}

TEST(Derived, IncpivIsLuWithItsPivotsInTheWorkspace) {
  const D a = random_matrix<double>(9, 9, 1);
  const D b = random_matrix<double>(9, 2, 2);
  const Descriptor factors(a, 4), x(b, 4), y(b, 4);
  CHAM_desc_t* l = nullptr;
  int* ipiv = nullptr;
  EXPECT_EQ(CHAMELEON_Alloc_Workspace_dgesv_incpiv_Tile(9, &l, &ipiv, 1, 1), 0);
  expect_status(illegal, "L holds 0 pivots",
                [&] { return CHAMELEON_dtrsmpl_Tile(factors, l, ipiv, y); });
  EXPECT_EQ(CHAMELEON_dgetrf_incpiv_Tile(factors, l, ipiv), 0);
  EXPECT_EQ(CHAMELEON_dgetrs_incpiv_Tile(factors, l, ipiv, x), 0);
  EXPECT_TRUE(matches(a * values_of(x), b, 1e-12));
  EXPECT_EQ(CHAMELEON_dtrsmpl_Tile(factors, l, ipiv, y), 0);
  EXPECT_EQ(CHAMELEON_dtrsm_Tile(ChamLeft, ChamUpper, ChamNoTrans, ChamNonUnit, 1, factors, y), 0);
  EXPECT_TRUE(matches(a * values_of(y), b, 1e-12));

  D lu = a, first = b, second = b;
  EXPECT_EQ(CHAMELEON_dgesv_incpiv(9, 2, lu.values.data(), 9, l, ipiv, first.values.data(), 9), 0);
  EXPECT_EQ(CHAMELEON_dgetrs_incpiv(ChamTrans, 9, 2, lu.values.data(), 9, l, ipiv,
                                    second.values.data(), 9),
            0);
  EXPECT_TRUE(world_rank() != 0 || matches(a * first, transpose(a) * second, 1e-12));
  EXPECT_TRUE(world_rank() != 0 || matches(a * first, b, 1e-12));
  std::free(ipiv);
  EXPECT_EQ(CHAMELEON_Dealloc_Workspace(&l), 0);
}

TEST(Derived, AnInputMayBeTheOutput) {
  const D definite = random_symmetric<double>(true, 9, 9, 2);
  const Descriptor inverted(definite, 4), product(definite, 4);
  EXPECT_EQ(CHAMELEON_dpotrimm_Tile(ChamLower, inverted, inverted, product), 0);
  EXPECT_TRUE(matches(values_of(product), identity<double>(9), 1e-12));

  const Dense<Z> a = random_symmetric<Z>(false, 9, 9, 1);
  Dense<Z> x = a;
  CHAM_desc_t* desc = nullptr;
  EXPECT_EQ(CHAMELEON_Desc_Create(&desc, x.values.data(), ChamComplexDouble, 9, 9, 81, 9, 9, 0, 0,
                                  9, 9, 1, 1),
            0);
  EXPECT_EQ(CHAMELEON_zsytrf_Tile(ChamLower, desc), 0);
  const Dense<Z> b = x;
  EXPECT_EQ(CHAMELEON_zsytrs_Tile(ChamLower, desc, desc), 0);
  EXPECT_TRUE(world_rank() != 0 || matches(a * x, b, 1e-12));
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&desc), 0);
}

TEST(Derived, LatmsHasTheSpectrumThatItReports) {
  start_c();
  for (const cham_sym_t sym : {ChamNonsymPosv, ChamSymPosv, ChamHermPoev, ChamHermGeev}) {
    for (const int mode : {0, 1, -2, 3, 4, 5, 6}) {
      SCOPED_TRACE(fmt::format("sym {}, mode {}", static_cast<int>(sym), mode));
      constexpr int n = 5;
      Dense<Z> a(sym == ChamNonsymPosv ? 8 : n, n);
      Values<Z> d{5, 0, 3, 1, 1};
      EXPECT_EQ(CHAMELEON_zlatms(a.rows, n, ChamDistUniform, 7, sym, d.data(), mode, 100, 3,
                                 a.values.data(), a.ld()),
                0);
      if (mode == 4 && sym != ChamHermGeev) {
        EXPECT_THAT(d, ::testing::Pointwise(::testing::DoubleNear(1e-14),
                                            {3.0, 2.2575, 1.515, 0.7725, 0.03}));
      }
      if (world_rank() != 0) continue;
      const bool eigenvalues = sym == ChamHermPoev || sym == ChamHermGeev;
      std::ranges::sort(d);
      if (!eigenvalues) std::ranges::reverse(d);
      EXPECT_THAT(eigenvalues ? lapack_eigenvalues(a) : lapack_singular_values(a),
                  ::testing::Pointwise(::testing::DoubleNear(1e-13), d));
      EXPECT_TRUE(sym == ChamNonsymPosv || matches(a, eigenvalues ? adjoint(a) : transpose(a)));
      EXPECT_GT(std::abs(a(n - 1, 0)), 1e-6);
    }
  }
  const Descriptor a(4, 3, 2);
  const auto latms = [&](cham_sym_t sym, int mode, double cond) {
    return [&a, sym, mode, cond] {
      return CHAMELEON_dlatms_Tile(ChamDistNormal, 1, sym, nullptr, mode, cond, 1, a);
    };
  };
  expect_status(illegal, "mode is 7", latms(ChamNonsymPosv, 7, 2));
  expect_status(illegal, "cond is 0.5", latms(ChamNonsymPosv, 3, 0.5));
  expect_status(illegal, "d is NULL", latms(ChamNonsymPosv, 0, 2));
  expect_status(illegal, "must be 4 x 4", latms(ChamHermPoev, 3, 2));
}

TEST(Derived, CescaCentresAndScales) {
  constexpr int m = 7, n = 5;
  const D a = sum<double>(1, random_matrix<double>(m, n, 1), 1, D(m, n, 1));
  const auto centring = [](Index k) {
    return sum<double>(1, identity<double>(k), -1.0 / k, D(k, k, 1));
  };
  D rows(m, 1), cols(1, n);
  const auto cesca = [&](int center, int scale, cham_store_t axis) {
    const Descriptor x(a, 3);
    EXPECT_EQ(CHAMELEON_dcesca_Tile(center, scale, axis, x, rows.values.data(), cols.values.data()),
              0);
    return values_of(x);
  };
  const D gram = a * transpose(a);
  const D centred = a * centring(n);
  EXPECT_TRUE(matches(cesca(1, 0, ChamColumnwise), centring(m) * a, 1e-14));
  EXPECT_TRUE(matches(
      cesca(1, 1, ChamRowwise),
      D::of(m, n, [&](Index i, Index j) { return centred(i, j) / std::sqrt(gram(i, i)); }), 1e-14));
  EXPECT_TRUE(matches(cesca(1, 0, ChamEltwise), centring(m) * centred, 1e-14));

  const D residuals = cesca(1, 1, ChamEltwise);
  EXPECT_TRUE(matches(rows, a * D(n, 1, 1), 1e-14));
  EXPECT_TRUE(matches(cols, D(1, m, 1) * a, 1e-14));
  const D products = rows * cols;
  const double total = (D(1, m, 1) * rows)(0, 0);
  const auto original = [&](Index i, Index j) {
    return residuals(i, j) * std::sqrt(products(i, j)) + products(i, j) / total;
  };
  EXPECT_TRUE(matches(D::of(m, n, original), a, 1e-14));
  const Descriptor x(a, 3);
  expect_status(illegal, "needs centring",
                [&] { return CHAMELEON_dcesca_Tile(0, 1, ChamEltwise, x, nullptr, nullptr); });
}

TEST(Derived, EachTileOfABatchIsAProblem) {
  constexpr int tile = 3;
  const D b = random_matrix<double>(2 * tile, 3 * tile, 1);
  const Descriptor a(2 * tile, 3 * tile, tile), x(b, tile), c(b, tile), small(tile, tile, tile);
  EXPECT_EQ(CHAMELEON_dplgsy_batch_Tile(tile, a, 10), 0);
  EXPECT_EQ(CHAMELEON_dgemm_batch_Tile(ChamNoTrans, ChamTrans, 2, a, x, 1, c), 0);
  EXPECT_EQ(CHAMELEON_dsyrk_batch_Tile(ChamLower, ChamNoTrans, 1, x, 1, a), 0);
  EXPECT_EQ(CHAMELEON_dpotrf_batch_Tile(ChamLower, a), 0);
  EXPECT_EQ(CHAMELEON_dtrsm_batch_Tile(ChamLeft, ChamLower, ChamNoTrans, ChamNonUnit, 1, a, x), 0);
  const D factors = values_of(a), solutions = values_of(x), products = values_of(c);
  for (Index k = 0; k < 6; ++k) {
    const auto of = [k](const D& all) { return all.view(k % 2 * tile, k / 2 * tile, tile, tile); };
    const D first = random_symmetric<double>(true, tile, tile, 10 + k);
    const D l = triangle(Uplo::Lower, of(factors));
    EXPECT_TRUE(matches(of(products), sum<double>(2, first * transpose(of(b)), 1, of(b)), 1e-14));
    EXPECT_TRUE(matches(l * transpose(l) - of(b) * transpose(of(b)), first, 1e-14));
    EXPECT_TRUE(matches(l * of(solutions), of(b), 1e-14));
  }
  expect_status(illegal, "A has 2 x 3 tiles", [&] {
    return CHAMELEON_dgemm_batch_Tile(ChamNoTrans, ChamNoTrans, 1, a, small, 0, c);
  });
}

TEST(Derived, DescriptorsPrintTheirLayout) {
  const Descriptor a(5, 5, 2, CHAMELEON_MAT_ALLOC_GLOBAL, {1, 1});
  ::testing::internal::CaptureStdout();
  CHAMELEON_Desc_Print(a);
  const std::string text = ::testing::internal::GetCapturedStdout();
  EXPECT_EQ(std::ranges::count(text, '\n'), world_rank() == 0 ? 9 : 0);
  EXPECT_TRUE(world_rank() != 0 ||
              text.find("tile (2, 1) is 1 x 2, ld 1, offset 18\n") != std::string::npos)
      << text;
  EXPECT_EQ(CHAMELEON_dlamch(), LAPACKE_dlamch('e'));
  EXPECT_EQ(CHAMELEON_slamch(), LAPACKE_slamch('e'));
}

}  // namespace
}  // namespace anole::testing
