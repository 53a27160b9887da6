#include "testing/api/descriptor.hpp"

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

// While the workers are paused, only a call that blocks can change a buffer.
TEST_F(Sequences, CallsBlockWhereChameleonsDo) {
  const auto blocks = [&](const std::function<int(CHAM_desc_t*)>& call) {
    const Dense<double> before = random_matrix<double>(4, 4, 1);
    Dense<double> buffer = before;
    const Descriptor c(4, 4, 4, buffer.values.data(), {1, 1});
    EXPECT_EQ(CHAMELEON_Pause(), 0);
    EXPECT_EQ(call(c), 0);
    const Dense<double> on_return = buffer;
    EXPECT_EQ(CHAMELEON_Resume(), 0);
    EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 0);
    std::array<bool, 2> seen{on_return.values != before.values, on_return.values != buffer.values};
    combine(seen.data(), sizeof seen);
    const auto [early, late] = seen;
    EXPECT_NE(early, late);
    return early;
  };
  using Desc = CHAM_desc_t*;
  const Descriptor a(random_matrix<double>(4, 4, 2), 4);
  const Descriptor factors(random_matrix<double>(4, 4, 3), 4);
  const Descriptor t(1, 1, 1);
  CHAM_ipiv_t* ipiv = nullptr;
  EXPECT_EQ(CHAMELEON_Ipiv_Create(&ipiv, a, nullptr), 0);
  RUNTIME_sequence_t* const s = sequence;
  RUNTIME_request_t* const r = &first;
  constexpr auto no = ChamNoTrans;

  void* const token = CHAMELEON_dgetrf_WS_Alloc(a);
  for (void* ws : {token, static_cast<void*>(nullptr)}) {
    const std::vector<std::function<int(Desc)>> with_ws{
        [&](Desc c) { return CHAMELEON_dgemm_Tile_Async(no, no, 1, a, a, 0, c, ws, s, r); },
        [&](Desc c) {
          return CHAMELEON_dsymm_Tile_Async(ChamLeft, ChamLower, 1, a, a, 0, c, ws, s, r);
        },
        [&](Desc c) { return CHAMELEON_dgetrf_nopiv_Tile_Async(c, ws, s, r); },
        [&](Desc c) { return CHAMELEON_dgesv_nopiv_Tile_Async(factors, c, ws, s, r); },
        [&](Desc c) { return CHAMELEON_dgetrf_Tile_Async(c, ipiv, ws, s, r); },
        [&](Desc c) { return CHAMELEON_dgesv_Tile_Async(factors, ipiv, c, ws, s, r); },
        [&](Desc c) { return CHAMELEON_dgetrs_Tile_Async(no, factors, ipiv, c, ws, s, r); }};
    for (const auto& call : with_ws) {
      EXPECT_EQ(blocks(call), ws == nullptr) << "call " << &call - with_ws.data();
    }
  }
  CHAMELEON_dgetrf_WS_Free(token);
  EXPECT_EQ(CHAMELEON_Ipiv_Destroy(&ipiv), 0);
  EXPECT_FALSE(blocks([&](Desc c) { return CHAMELEON_dgetrf_nopiv_Tile_Async(c, s, r); }));

  const std::vector<std::function<int(Desc)>> qr_and_lq{
      [&](Desc c) { return CHAMELEON_dgeqrf_Tile_Async(c, t, s, r); },
      [&](Desc c) { return CHAMELEON_dormqr_Tile_Async(ChamLeft, no, a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dorgqr_Tile_Async(a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dgeqrs_Tile_Async(a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dgelqf_Tile_Async(c, t, s, r); },
      [&](Desc c) { return CHAMELEON_dormlq_Tile_Async(ChamLeft, no, a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dorglq_Tile_Async(a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dgelqs_Tile_Async(a, t, c, s, r); },
      [&](Desc c) { return CHAMELEON_dgels_Tile_Async(no, a, t, c, s, r); }};
  for (const auto& call : qr_and_lq) {
    EXPECT_TRUE(blocks(call)) << "call " << &call - qr_and_lq.data();
  }
}

TEST_F(Sequences, ACallThatBlocksLeavesItsInfoInTheSequence) {
  Dense<double> values = identity<double>(6);
  values(4, 4) = 0;
  const Descriptor a(values, 2);
  EXPECT_EQ(CHAMELEON_dgetrf_nopiv_Tile_Async(a, nullptr, sequence, &first), 0);
  EXPECT_EQ(sequence->status, 5);
  EXPECT_EQ(first.status, 5);
  EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), 5);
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
