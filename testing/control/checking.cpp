// ANOLE_CHECK. In each test, the last rank strays.
#include <thread>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

class LifecycleCheck : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    if (world_size() == 1) GTEST_SKIP();
  }

  // Every rank gets the error, from then on, and can still end its context.
  void expect_parting(const std::string& text,
                      const std::function<void(const Matrix<double>&)>& program) {
    Context own({.cpus = 1, .gpus = 0});
    context_ = &own;
    const Matrix<double> a(own, 12, 12, {.tile = 3});
    Sequence earlier(own);
    async::plghe(earlier, 12, Uplo::General, a, 1);
    expect_error(Code::IllegalValue, text, [&] { program(a); });
    expect_error(Code::IllegalValue, text, [&] { potrf(a); });
  }

  const bool stray = world_rank() == world_size() - 1;
  const std::string other = fmt::format(", but rank {} ", world_size() - 1);
  Context* context_ = nullptr;

 private:
  Variable check_{"ANOLE_CHECK", "1"};
};

TEST_F(LifecycleCheck, NamesCallsThatDiffer) {
  using Square = const Matrix<double>&;
  expect_parting("rank 0 calls potrf(lower 12 x 12 of matrix #0 in 3 x 3 tiles)" + other +
                     "calls getrf_nopiv(",
                 [&](Square a) { stray ? getrf_nopiv(a) : potrf(a); });
  expect_parting(other + "calls potrf(lower 9 x 9 of",
                 [&](Square a) { potrf(stray ? a.view(0, 0, 9, 9) : a); });
  expect_parting(other + "calls potrf(upper",
                 [&](Square a) { potrf(stray ? Uplo::Upper : Uplo::Lower, a); });
  expect_parting(other + "calls gemm(0, 1,", [&](Square a) { gemm(stray ? 0 : 1, a, a, 1, a); });
  expect_parting(other + "enters a barrier",
                 [&](Square a) { stray ? context_->barrier() : void(lange(Norm::One, a)); });
  expect_parting(other + "has the tile size 5", [&](Square a) {
    if (stray) context_->set_tile_size(5);
    potrf(a);
  });
  expect_parting(other + "makes a 7 x 6 matrix",
                 [&](Square /*a*/) { Matrix<double>(*context_, stray ? 7 : 6, 6); });
  expect_parting("on the distribution with the hash", [&](Square /*a*/) {
    Matrix<double>(*context_, 6, 6, {.owner = [&](Index, Index) { return stray ? 1 : 0; }});
  });
}

TEST_F(LifecycleCheck, NamesTheFunctionsOfTheCInterface) {
  Dense<double> a = identity<double>(8);
  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  EXPECT_EQ(CHAMELEON_dpotrf(ChamLower, 8, a.values.data(), 8), 0);
  expect_status(illegal, "in CHAMELEON_dpotrf" + other + "calls potrf(lower 6 x 6",
                [&] { return CHAMELEON_dpotrf(ChamLower, stray ? 6 : 8, a.values.data(), 8); });
  EXPECT_EQ(CHAMELEON_Finalize(), 0);

  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  expect_status(
      illegal, "in CHAMELEON_dpotrf" + other + "ends the context in CHAMELEON_Finalize", [&] {
        return stray ? CHAMELEON_Finalize() : CHAMELEON_dpotrf(ChamLower, 8, a.values.data(), 8);
      });
  stop();
}

using SlowCheck = LifecycleCheck;
TEST_F(SlowCheck, NamesTheCallInWhichARankWaits) {
  const Matrix<double> a(context(), 4, 4);
  if (stray) std::this_thread::sleep_for(std::chrono::seconds(11));
  ::testing::internal::CaptureStderr();
  laset(Uplo::General, 1, 1, a);
  const std::string printed = captured_stderr();
  EXPECT_EQ(printed.find("calls laset(1, 1, 4 x 4") != std::string::npos, !stray) << printed;
  EXPECT_EQ(lange(Norm::One, a), 4);
  stop();
}

}  // namespace
}  // namespace anole::testing
