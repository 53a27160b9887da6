#include "api/descriptor.hpp"

namespace anole::testing {
namespace {

class Sequences : public ::testing::Test {
 protected:
  void SetUp() override {
    start_c();
    EXPECT_EQ(CHAMELEON_Sequence_Create(&sequence), 0);
  }
  void TearDown() override { EXPECT_EQ(CHAMELEON_Sequence_Destroy(sequence), 0); }

  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t first = RUNTIME_REQUEST_INITIALIZER;
  RUNTIME_request_t second = RUNTIME_REQUEST_INITIALIZER;
};

TEST_F(Sequences, ChainCalls) {
  const Descriptor a(9, 9, 4);
  const Descriptor c(9, 9, 4, nullptr);
  void* ws = CHAMELEON_dgemm_WS_Alloc(ChamNoTrans, ChamTrans, a, a, c);
  EXPECT_NE(ws, nullptr);
  EXPECT_EQ(CHAMELEON_Pause(), 0);
  EXPECT_EQ(CHAMELEON_dlaset_Tile_Async(ChamLower, 1, 1, a, sequence, &first), 0);
  EXPECT_EQ(CHAMELEON_dgemm_Tile_Async(ChamNoTrans, ChamTrans, 1, a, a, 0, c, ws, sequence, &first),
            0);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile_Async(ChamLower, c, sequence, &first), 0);
  EXPECT_EQ(CHAMELEON_Desc_Flush(c, sequence), 0);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0) << "a wait runs the tasks even while paused";
  EXPECT_EQ(CHAMELEON_Resume(), 0);
  CHAMELEON_dgemm_WS_Free(ws);
  EXPECT_TRUE(matches(triangle(Uplo::Lower, values_of(c)), values_of(a)));

  double value = 0;
  EXPECT_EQ(CHAMELEON_dlange_Tile_Async(ChamOneNorm, a, &value, sequence, &first), 0);
  EXPECT_EQ(value, 9) << "a norm is there without a wait";
}

TEST_F(Sequences, KeepTheFirstFailure) {
  Dense<double> values = identity<double>(10);
  values(6, 6) = -1;
  const Descriptor a(values, 2);
  const Descriptor b(values, 2);
  EXPECT_EQ(CHAMELEON_dlacpy_Tile_Async(ChamLower, a, b, sequence, &second), 0);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile_Async(ChamLower, a, sequence, &first), 0);
  expect_status(CHAMELEON_ERR_ILLEGAL_VALUE, "NULL",
                [&] { return CHAMELEON_dpotrf_Tile_Async(ChamLower, nullptr, sequence, &second); });
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 7);
  EXPECT_EQ(sequence->status, 7);
  EXPECT_EQ(sequence->request, &first);
  EXPECT_EQ(first.status, 7);

  EXPECT_EQ(CHAMELEON_dplrnt_Tile_Async(b, 1, sequence, &second), CHAMELEON_ERR_SEQUENCE_FLUSHED);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 7);
  EXPECT_TRUE(matches(values_of(b), values));
}

TEST_F(Sequences, MayBeFlushedOrMissing) {
  const Descriptor a(4, 4, 2);
  expect_status(CHAMELEON_ERR_UNALLOCATED, "sequence is NULL",
                [&] { return CHAMELEON_dplrnt_Tile_Async(a, 1, nullptr, &first); });
  expect_status(CHAMELEON_ERR_UNALLOCATED, "request is NULL",
                [&] { return CHAMELEON_dplrnt_Tile_Async(a, 1, sequence, nullptr); });
  EXPECT_EQ(CHAMELEON_Sequence_Flush(sequence, &first), 0);
  EXPECT_EQ(CHAMELEON_dplrnt_Tile_Async(a, 1, sequence, &second), CHAMELEON_ERR_SEQUENCE_FLUSHED);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), CHAMELEON_ERR_SEQUENCE_FLUSHED);
  EXPECT_EQ(CHAMELEON_dlange_Tile(ChamMaxNorm, a), 0);
}

}  // namespace
}  // namespace anole::testing
