#include <cstdarg>

#include "testing/api/descriptor.hpp"

// After support.hpp, which chooses the complex types.
#include <coreblas.h>

#ifdef ANOLE_USE_CUDA
#include <cublas_v2.h>
#endif

namespace anole::testing {
namespace {

template <class T>
Tile<T> elements(const CHAM_tile_t* tile) {
  return {static_cast<T*>(tile->mat), tile->m, tile->n, tile->ld};
}

CHAM_tile_t* next_tile(va_list* rest) {
  va_arg(*rest, const CHAM_desc_t*);
  return va_arg(*rest, CHAM_tile_t*);
}

// The third operand becomes the first plus `*args` times the second.
int add(void* args, cham_uplo_t uplo, int /*row*/, int /*col*/, int ndata,
        const CHAM_desc_t* /*desc*/, CHAM_tile_t* tile, ...) {
  va_list rest;
  va_start(rest, tile);
  const auto b = elements<double>(next_tile(&rest));
  const auto c = elements<double>(next_tile(&rest));
  va_end(rest);
  for (Index j = 0; j < c.cols; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      if (!inside(static_cast<Uplo>(uplo), i, j)) continue;
      c(i, j) = elements<double>(tile)(i, j) + *static_cast<double*>(args) * b(i, j);
    }
  }
  return ndata - 3;
}

TEST(Map, ReadsOperandsOfOtherRanks) {
  const auto x = random_matrix<double>(11, 9, 1);
  const auto y = random_matrix<double>(11, 9, 2);
  const Descriptor a(x, 3);
  const Descriptor b(y, 3);
  double factor = 2;
  cham_map_operator_t op{"add", add, nullptr, nullptr};
  for (const Grid grid : grids()) {
    for (const cham_uplo_t uplo : {ChamLower, ChamUpper, ChamUpperLower}) {
      const Descriptor c(11, 9, 3, per_tile, grid);
      std::array<cham_map_data_t, 3> data{{{ChamR, a}, {ChamR, b}, {ChamW, c}}};
      EXPECT_EQ(CHAMELEON_mapv_Tile(uplo, 3, data.data(), &op, &factor), 0);
      EXPECT_TRUE(matches(values_of(c), triangle(static_cast<Uplo>(uplo), sum(1, x, 2, y)), 1e-15));
    }
  }
}

TEST(Map, TakesAnyElementType) {
  const Descriptor a(7, 7, 3);
  CHAM_desc_t* counts = nullptr;
  EXPECT_EQ(CHAMELEON_Desc_Create(&counts, per_tile, ChamInteger16, 3, 3, 9, 7, 7, 0, 0, 7, 7, 1,
                                  world_size()),
            0);
  const auto count = [](const CHAM_desc_t* /*desc*/, cham_uplo_t /*uplo*/, int row, int /*col*/,
                        CHAM_tile_t* tile, void* /*args*/) {
    elements<std::int16_t>(tile)(0, 0) += row + 1;
    return tile->flttype == ChamInteger16 ? 0 : 1;
  };
  EXPECT_EQ(CHAMELEON_map_Tile(ChamRW, ChamUpperLower, counts, count, nullptr), 0);
  EXPECT_EQ(CHAMELEON_map_Tile(ChamRW, ChamLower, counts, count, nullptr), 0);

  struct Widen {
    static int body(void* /*args*/, cham_uplo_t /*uplo*/, int /*row*/, int /*col*/, int /*ndata*/,
                    const CHAM_desc_t* /*desc*/, CHAM_tile_t* tile, ...) {
      va_list rest;
      va_start(rest, tile);
      const auto to = elements<double>(next_tile(&rest));
      va_end(rest);
      for (Index j = 0; j < to.cols; ++j) {
        for (Index i = 0; i < to.rows; ++i) to(i, j) = elements<std::int16_t>(tile)(i, j);
      }
      return 0;
    }
  };
  std::array<cham_map_data_t, 2> data{{{ChamR, counts}, {ChamW, a}}};
  cham_map_operator_t op{nullptr, Widen::body, nullptr, nullptr};
  EXPECT_EQ(CHAMELEON_mapv_Tile(ChamUpperLower, 2, data.data(), &op, nullptr), 0);
  EXPECT_TRUE(matches(values_of(a), Dense<double>::of(7, 7, [](Index i, Index j) {
                        const Index count = (i / 3 + 1) * (i >= j ? 2 : 1);
                        return i % 3 + j % 3 != 0 ? 0.0 : static_cast<double>(count);
                      })));
  EXPECT_EQ(CHAMELEON_Desc_Destroy(&counts), 0);
}

TEST(Map, ACallbacksResultReachesAllRanks) {
  const Descriptor a(8, 8, 2);
  const auto refuse = [](const CHAM_desc_t* /*desc*/, cham_uplo_t /*uplo*/, int row, int col,
                         CHAM_tile_t* /*tile*/, void* args) {
    return row == 3 && col == 1 ? *static_cast<int*>(args) : 0;
  };
  int result = -7;
  expect_status(-7, "returned -7 on tile (3, 1)",
                [&] { return CHAMELEON_map_Tile(ChamR, ChamLower, a, refuse, &result); });
  EXPECT_EQ(CHAMELEON_map_Tile(ChamR, ChamUpper, a, refuse, &result), 0);

  result = 5;
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Sequence_Create(&sequence);
  EXPECT_EQ(CHAMELEON_map_Tile_Async(ChamR, ChamLower, a, refuse, &result, sequence, &request), 0);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 5);
  EXPECT_EQ(request.status, 5);
  CHAMELEON_Sequence_Destroy(sequence);
}

TEST(Map, RefusesBadArguments) {
  const Descriptor a(8, 8, 2);
  const Descriptor coarse(8, 8, 4);
  const Descriptor small(8, 6, 2);
  const Descriptor on_zero(8, 8, 2, per_tile, {1, 1});
  cham_map_operator_t op{"add", add, nullptr, nullptr};
  const auto expect_refusal = [&](int code, const char* text, std::vector<cham_map_data_t> data) {
    expect_status(code, text, [&] {
      return CHAMELEON_mapv_Tile(ChamLower, static_cast<int>(data.size()), data.data(), &op,
                                 nullptr);
    });
  };
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "ndata is 0", {});
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "NULL", {{ChamR, nullptr}});
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "access must be", {{cham_access_t{}, a}});
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "not cut", {{ChamR, a}, {ChamW, coarse}});
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "smaller", {{ChamR, a}, {ChamW, small}});
  if (world_size() > 1) {
    expect_refusal(CHAMELEON_ERR_NOT_SUPPORTED, "written on ranks",
                   {{ChamW, a}, {ChamRW, on_zero}});
  }
  op.cpufunc = nullptr;
  expect_refusal(CHAMELEON_ERR_ILLEGAL_VALUE, "neither", {{ChamR, a}});
}

TEST(Map, TileGeneratorsGiveTheRoutinesMatrices) {
  const Descriptor a(10, 10, 4);
  const auto generate = [](const CHAM_desc_t* desc, cham_uplo_t /*uplo*/, int row, int col,
                           CHAM_tile_t* tile, void* /*args*/) {
    TCORE_dplgsy(3, tile->m, tile->n, tile, desc->m, row * desc->mb, col * desc->nb, 51);
    return 0;
  };
  EXPECT_EQ(CHAMELEON_map_Tile(ChamW, ChamUpperLower, a, generate, nullptr), 0);
  EXPECT_TRUE(matches(values_of(a), random_symmetric<double>(false, 3, 10, 51)));

  Dense<Z> z(6, 6);
  CORE_zplghe(2, 6, 6, z.values.data(), 6, 6, 0, 0, 7);
  EXPECT_TRUE(matches(z, random_symmetric<Z>(true, 2, 6, 7)));
  Dense<std::complex<float>> c(6, 6);
  CORE_cplgsy({1, 2}, 6, 6, c.values.data(), 6, 6, 0, 0, 7);
  EXPECT_TRUE(matches(c, random_symmetric<std::complex<float>>(false, {1, 2}, 6, 7)));
  Dense<float> block(2, 3);
  CORE_splrnt(2, 3, block.values.data(), 2, 9, 4, 1, 7);
  const auto whole = random_matrix<float>(9, 9, 7);
  EXPECT_TRUE(matches(
      block, Dense<float>::of(2, 3, [&](Index i, Index j) { return whole(4 + i, 1 + j); })));
}

#ifdef ANOLE_USE_CUDA
int scale_on_gpu(cublasHandle_t handle, void* args, cham_uplo_t /*uplo*/, int /*row*/, int /*col*/,
                 int /*ndata*/, const CHAM_desc_t* /*desc*/, CHAM_tile_t* tile, ...) {
  const auto a = elements<double>(tile);
  for (Index j = 0; j < a.cols; ++j) {
    if (cublasDscal(handle, tile->m, static_cast<double*>(args), &a(0, j), 1) != 0) return -1;
  }
  return 0;
}

int fail_on_gpu(cublasHandle_t /*handle*/, void* /*args*/, cham_uplo_t /*uplo*/, int row,
                int /*col*/, int /*ndata*/, const CHAM_desc_t* /*desc*/, CHAM_tile_t* /*tile*/,
                ...) {
  return row == 1 ? 9 : 0;
}

TEST(Map, ACudaBodyAloneNeedsAGpu) {
  const Descriptor a(4, 4, 2);
  if (CHAMELEON_GetGpuNbr() > 0) GTEST_SKIP();
  cham_map_data_t data{ChamRW, a};
  cham_map_operator_t op{"scale", nullptr, scale_on_gpu, nullptr};
  expect_status(CHAMELEON_ERR_NOT_SUPPORTED, "has no GPU",
                [&] { return CHAMELEON_mapv_Tile(ChamLower, 1, &data, &op, nullptr); });
}

TEST(GpuMap, RunsTheCudaBody) {
  const auto x = random_matrix<double>(300, 200, 1);
  const Descriptor a(x, 64);
  cham_map_data_t data{ChamRW, a};
  cham_map_operator_t op{"scale", nullptr, scale_on_gpu, nullptr};
  double factor = 4;
  EXPECT_EQ(CHAMELEON_mapv_Tile(ChamUpperLower, 1, &data, &op, &factor), 0);
  EXPECT_TRUE(matches(values_of(a), sum(4, x, 0, x)));

  op.cudafunc = fail_on_gpu;
  EXPECT_EQ(CHAMELEON_mapv_Tile(ChamUpperLower, 1, &data, &op, nullptr), 9);
}
#endif

}  // namespace
}  // namespace anole::testing
