// Waits that leave other sequences running.
#include <thread>

#include "testing/api/descriptor.hpp"
#include "testing/cases.hpp"

namespace anole::testing {
namespace {

// A task on rank 0 that does not end until it is let go, so a wait for it would hang.
class Blocker {
 public:
  explicit Blocker(const Context& context) : sequence(context), tile_(context, 1, 1) {
    async::map(sequence, Uplo::General, tile_, [this](Tile<double>, Index, Index) {
      running_ = true;
      free_.wait(false);
    });
    while (context.rank() == 0 && !running_) std::this_thread::yield();
  }
  void let_go() {
    free_ = true;
    free_.notify_all();
  }

  Sequence sequence;

 private:
  Matrix<double> tile_;
  std::atomic<bool> running_ = false, free_ = false;
};

// Each rank has two workers and one queue, so no task waits behind the blocker.
class LifecycleOwnWaits : public ::testing::Test {
 protected:
  void SetUp() override {
    bool too_few = own.cpus() < 2;
    combine(&too_few, sizeof too_few);
    if (too_few) GTEST_SKIP() << "a rank is bound to one core";
  }

  const bool stopped = (stop(), true);
  const Variable scheduler{"STARPU_SCHED", "eager"};
  Context own{{.cpus = 2}};
};

TEST_F(LifecycleOwnWaits, AnotherSequenceGoesOn) {
  const Dense<double> values = random_symmetric<double>(true, 20, 20, 1);
  Dense<double> array = values;
  const Matrix<double> a = Matrix<double>::wrap(own, array.tile(), 4);
  const Matrix<double> spread(own, 20, 20, {.tile = 3});
  Blocker other(own);
  Sequence sequence(own);
  EXPECT_TRUE(sequence.done());
  for (const double factor : {1, 4}) {
    std::ranges::transform(values.values, array.values.begin(),
                           [=](double x) { return factor * x; });
    async::lacpy(sequence, Uplo::General, a, spread);
    async::potrf(sequence, Uplo::Lower, spread);
    async::lacpy(sequence, Uplo::General, spread, a);
    EXPECT_EQ(sequence.wait_own(), 0);
    EXPECT_TRUE(sequence.done());
    EXPECT_EQ(other.sequence.done(), world_rank() != 0);
    if (world_rank() != 0) continue;
    EXPECT_TRUE(matches(cholesky_product(Uplo::Lower, array),
                        dense::sum<double>(factor, values, 0, {}), 1e-12));
  }
  other.let_go();
  while (!other.sequence.done()) std::this_thread::yield();
  EXPECT_EQ(other.sequence.wait_own(), 0);
}

TEST_F(LifecycleOwnWaits, ANumericalFailureReachesItsOwnSequence) {
  const Matrix<double> zeros(own, 8, 8, {.tile = 2});
  laset(Uplo::General, 0, 1, zeros.view(0, 0, 5, 5));
  Blocker other(own);
  Sequence sequence(own);
  async::potrf(sequence, Uplo::Lower, zeros);
  EXPECT_EQ(sequence.wait_own(), 6);
  other.let_go();
  EXPECT_EQ(other.sequence.wait_own(), 0);
}

TEST_F(LifecycleOwnWaits, AnArrayCanBeReadWhileAnotherSequenceReadsIt) {
  Dense<double> array(6, 6);
  const Matrix<double> a = Matrix<double>::wrap(own, array.tile(), 6);
  std::atomic<bool> free = false;
  Sequence writer(own);
  Sequence reader(own);
  async::laset(writer, Uplo::General, 3, 3, a);
  async::map(
      reader, Uplo::General, [&](Tile<const double>, Index, Index) { free.wait(false); }, reads(a));
  EXPECT_EQ(writer.wait_own(), 0);
  EXPECT_TRUE(matches(array, Dense<double>(6, 6, world_rank() == 0 ? 3 : 0)));
  free = true;
  free.notify_all();
  EXPECT_EQ(reader.wait(), 0);
}

// The blocker has the one core, so the products run on a device, whose copies must not outlast a
// wait. PoCL can be that device.
TEST(GpuOwnWaits, ArraysComeBackFromADevice) {
  stop();
  const Variable scheduler("STARPU_SCHED", "eager");
  const Context own({.cpus = 1});
  const Dense<double> x = random_matrix<double>(24, 24, 1);
  std::array arrays{x, x, x};
  const auto wrapped = [&](int k) { return Matrix<double>::wrap(own, arrays[k].tile(), 8); };
  const std::array m{wrapped(0), wrapped(1), wrapped(2)};
  Blocker other(own);
  std::array sequences{Sequence(own), Sequence(own)};
  for (const double factor : {1, 2}) {
    const Dense<double> a = dense::sum<double>(factor, x, 0, {});
    std::ranges::copy(a.values, arrays[0].values.begin());
    async::gemm(sequences[0], 1, m[0], m[0], 0, m[1]);
    async::gemm(sequences[1], 1, m[1], m[0], 0, m[2]);
    EXPECT_EQ(sequences[0].wait_own(), 0);
    EXPECT_TRUE(world_rank() != 0 || matches(arrays[1], a * a, 1e-13));
    EXPECT_EQ(sequences[1].wait_own(), 0);
    EXPECT_TRUE(world_rank() != 0 || matches(arrays[2], a * a * a, 1e-12));
  }
  other.let_go();
  other.sequence.wait();
}

// The last rank has no task, but its device must still send the product.
TEST(GpuOwnWaits, ARankWithoutTasksSendsFromItsDevice) {
  stop();
  const Context own({.cpus = 0});
  const Dense<double> x = random_matrix<double>(24, 24, 1);
  const Layout on_last{.tile = 8, .owner = [](Index, Index) { return world_size() - 1; }};
  const Matrix<double> a(own, 24, 24, on_last);
  const Matrix<double> product(own, 24, 24, on_last);
  store(x, a);
  gemm(1, a, a, 0, product);
  Dense<double> array(24, 24);
  const auto on_first = Matrix<double>::wrap(own, array.tile(), 8);
  Sequence sequence(own);
  async::lacpy(sequence, Uplo::General, product, on_first);
  EXPECT_EQ(sequence.wait_own(), 0);
  EXPECT_TRUE(world_rank() != 0 || matches(array, x * x, 1e-13));
}

// Two sequences take turns on one matrix, so each wait needs the other's tasks too.
TEST(OwnWaits, CoverWhatASequenceDependsOn) {
  for_each_case([](Case& c) {
    const Index n = c.size();
    const Dense<double> start = c.dense<double>(n, n);
    const auto a = c.place(start);
    const auto b = c.place(Dense<double>(n, n));
    std::array sequences{Sequence(context()), Sequence(context())};
    for (int round = 0; round < 4; ++round) {
      async::lascal(sequences[c.below(2)], Uplo::General, 2, a.matrix);
      async::geadd(sequences[c.below(2)], 1, a.matrix, 1, b.matrix);
      EXPECT_EQ(sequences[c.below(2)].wait_own(), 0);
    }
    EXPECT_TRUE(matches(b.values(), dense::sum<double>(30, start, 0, {}), 1e-14));
  });
}

TEST(OwnWaits, RunPausedWorkersAndReportErrors) {
  const Descriptor a(6, 6, 2);
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  EXPECT_EQ(CHAMELEON_Sequence_Create(&sequence), 0);
  CHAMELEON_Pause();
  CHAMELEON_dlaset_Tile_Async(ChamUpperLower, 1, 1, a, sequence, &request);
  CHAMELEON_dpotrf_Tile_Async(ChamLower, a, sequence, &request);
  EXPECT_EQ(CHAMELEON_Sequence_Wait_Own(sequence), 2);
  EXPECT_EQ(request.status, 2);
  int done = 0;
  EXPECT_EQ(CHAMELEON_Sequence_Test(sequence, &done), 0);
  EXPECT_EQ(done, 1);
  CHAMELEON_Resume();
  expect_status(illegal, "done is NULL",
                [&] { return CHAMELEON_Sequence_Test(sequence, nullptr); });
  CHAMELEON_Sequence_Destroy(sequence);

  Sequence failing(chameleon_context());
  async::map(failing, Uplo::General, from_descriptor<double>(a),
             [](Tile<double>, Index, Index) { throw std::runtime_error("no data"); });
  expect_error(Code::Unexpected, "no data", [&] { failing.wait_own(); });
}

}  // namespace
}  // namespace anole::testing
