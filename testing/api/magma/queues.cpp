#include <atomic>
#include <future>

#include "testing/api/magma/device.hpp"

namespace anole::testing {
namespace {

using ::testing::HasSubstr;

void expect_refusal(int code, const std::string& text, const std::function<int()>& call) {
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(call(), code) << text;
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), HasSubstr(text));
}

TEST(NoGpu, IsNamedAsTheCause) {
  magma_queue_t queue = nullptr;
  double* memory = nullptr;
  double a = 4;
  int info = 0;
  const int code = MAGMA_ERR_NOT_INITIALIZED;
  expect_refusal(code, "magma_init: there is no GPU", magma_init);
  expect_refusal(code, "no GPU", [&] { return magma_queue_create(0, &queue); });
  expect_refusal(code, "no GPU", [&] { return magma_dmalloc(&memory, 1); });
  expect_refusal(code, "no GPU", [&] { return magma_dpotrf(MagmaLower, 1, &a, 1, &info); });
  EXPECT_EQ(info, code);
  EXPECT_EQ(a, 4);
  EXPECT_THROW(Queue(0), Error);
}

TEST(NoGpu, BadArgumentsAreNamedByPosition) {
  double x = 7;
  double* list[] = {&x};
  magma_queue_t queues[] = {nullptr};
  int info = 0;
  const auto symv = [&](magma_uplo_t uplo, int n, int ld, int inc, int lwork) {
    return [=, &x] {
      return magmablas_dsymv_work(uplo, n, 1, &x, ld, &x, inc, 0, &x, 1, &x, lwork, nullptr);
    };
  };
  expect_refusal(-1, "MagmaUpper or MagmaLower, not 123", symv(MagmaFull, 1, 1, 1, 1));
  expect_refusal(-2, "it is -1, but must be at least 0", symv(MagmaLower, -1, 1, 1, 1));
  expect_refusal(-5, "it is 1, but must be at least 2", symv(MagmaLower, 2, 1, 1, 1));
  expect_refusal(-7, "the increment is 0", symv(MagmaLower, 1, 1, 0, 1));
  expect_refusal(-12, "has 129 elements, but needs 130", symv(MagmaLower, 65, 65, 1, 129));
  expect_refusal(-13, "the queue is NULL", symv(MagmaLower, 1, 1, 1, 1));
  expect_refusal(-1, "the queue is NULL", [] { return magma_queue_sync(nullptr); });
  expect_refusal(-3, "NULL", [&] { return magma_dsetmatrix(1, 1, nullptr, 1, &x, 1, nullptr); });
  expect_refusal(-2, "MagmaNoTrans or MagmaConjTrans", [] {
    return magma_zherk(MagmaLower, MagmaTrans, 0, 0, 1, nullptr, 1, 1, nullptr, 1, nullptr);
  });
  const auto over_queues = [&](int lhwork, int ldwork, int ngpu) {
    return magmablas_dsymv_mgpu(MagmaLower, 1, 1, list, 1, 0, &x, 1, 0, &x, 1, &x, lhwork, list,
                                ldwork, ngpu, 64, queues);
  };
  expect_refusal(-13, "workspace", [&] { return over_queues(0, 2, 1); });
  expect_refusal(-15, "at least 2", [&] { return over_queues(1, 1, 1); });
  expect_refusal(-16, "at most 8", [&] { return over_queues(9, 2, 9); });
  expect_refusal(-18, "element 0 is NULL", [&] { return over_queues(1, 2, 1); });
  expect_refusal(-9, "workspace",
                 [&] { return magma_dsytrd(MagmaLower, 2, &x, 2, &x, &x, &x, &x, 1, &info); });
  expect_refusal(MAGMA_ERR_HOST_ALLOC, "room", [&] { return magma_dmalloc_cpu(list, SIZE_MAX); });
  EXPECT_EQ(info, -9);
  EXPECT_EQ(x, 7);
}

TEST(Queues, ALackOfMemoryOrDevicesIsReported) {
  magma_queue_t queue = nullptr;
  double* memory = nullptr;
  std::array<magma_device_t, MagmaMaxGPUs> devices{};
  int count = 0;
  EXPECT_EQ(magma_init(), 0);
  EXPECT_EQ(magma_getdevices(devices.data(), MagmaMaxGPUs, &count), 0);
  EXPECT_GT(count, 0);
  expect_refusal(-1, "there is no GPU 99", [&] { return magma_queue_create(99, &queue); });
  expect_refusal(MAGMA_ERR_DEVICE_ALLOC, "out of memory",
                 [&] { return magma_dmalloc(&memory, 1ULL << 50); });
  EXPECT_EQ(magma_dmalloc_pinned(&memory, 8), 0);
  EXPECT_EQ(magma_free_pinned(memory), 0);
}

TEST(Queues, CreatingOneSelectsItsDevice) {
  int count = 0;
  EXPECT_EQ(cudaGetDeviceCount(&count), cudaSuccess);
  if (count < 2) GTEST_SKIP() << "there is only one GPU";
  for (const magma_device_t device : {1, 0}) {
    magma_queue_t queue = nullptr;
    magma_device_t current = -1;
    EXPECT_EQ(magma_queue_create(device, &queue), 0);
    EXPECT_EQ(magma_getdevice(&current), 0);
    EXPECT_EQ(current, device);
    EXPECT_EQ(magma_queue_destroy(queue), 0);
  }
}

TEST(Queues, BorrowedStreamsAndHandlesOutliveTheQueue) {
  cudaStream_t stream = nullptr;
  cublasHandle_t blas = nullptr;
  cudaStreamCreate(&stream);
  cublasCreate(&blas);
  const OnGpu<double> a(Dense<double>(300, 300, 1));
  const OnGpu<double> c(Dense<double>(300, 300));
  magma_queue_t queue = nullptr;
  EXPECT_EQ(magma_queue_create_from_cuda(0, stream, blas, nullptr, &queue), 0);
  EXPECT_EQ(magma_queue_get_cuda_stream(queue), stream);
  EXPECT_EQ(magma_queue_get_cublas_handle(queue), blas);
  EXPECT_NE(magma_queue_get_cusparse_handle(queue), nullptr);
  magma_dgemm(MagmaNoTrans, MagmaNoTrans, 300, 300, 300, 1, a, a.ld, a, a.ld, 0, c, c.ld, queue);
  magma_queue_destroy(queue);
  const double one = 1;
  EXPECT_EQ(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 300, 300, 300, &one, a, a.ld, a, a.ld, &one,
                        c, c.ld),
            0);
  EXPECT_TRUE(matches(c.values(), Dense<double>(300, 300, 600)));
  EXPECT_EQ(cublasDestroy(blas), 0);
  EXPECT_EQ(cudaStreamDestroy(stream), 0);
}

TEST(Queues, ABusyQueueHoldsNoOtherUp) {
  const std::array<OwnQueue, 2> queues;
  const int n = 2000;
  const OnGpu<double> a(Dense<double>(n, n, 1));
  const OnGpu<double> y(Dense<double>(n, 1));
  const auto product = [&](magma_queue_t queue) {
    Dense<double> result(n, 1);
    magmablas_dsymv(MagmaLower, n, 1, a, a.ld, a, 1, 0, y, 1, queue);
    magma_dgetvector(n, y, 1, raw(result), 1, queue);
    EXPECT_TRUE(matches(result, Dense<double>(n, 1, n)));
  };
  product(queues[0]);  // CUDA stops all streams to load a kernel

  struct Gate {
    std::promise<void> open;
    std::atomic<bool> opened = false;
  } gate;
  const auto hold = [](void* data) {
    auto& held = *static_cast<Gate*>(data);
    held.opened =
        held.open.get_future().wait_for(std::chrono::seconds(5)) == std::future_status::ready;
  };
  cudaLaunchHostFunc(magma_queue_get_cuda_stream(queues[0]), hold, &gate);
  product(queues[1]);
  gate.open.set_value();
  magma_queue_sync(queues[0]);
  EXPECT_TRUE(gate.opened);
}

TEST(Queues, ThreadsGetTheBitsThatTheyGetAlone) {
  const auto work = [](int seed) {
    const int n = 560 + 40 * seed;
    const OwnQueue queue;
    const OnGpu<double> a(random_symmetric<double>(true, n, n, seed));
    const OnGpu<double> b(random_matrix<double>(n, n, seed));
    const OnGpu<double> x(random_matrix<double>(n, 2, seed));
    std::vector<int> ipiv(n);
    int info = 0;
    for (int k = 0; k < 50; ++k) {
      magmablas_dsymv(MagmaLower, n, 1.0 / n, a, a.ld, x + k % 2 * x.ld, 1, 0,
                      x + (1 - k % 2) * x.ld, 1, queue);
    }
    magma_dgemm(MagmaNoTrans, MagmaTrans, n, n, 2, 1, x, x.ld, x, x.ld, 1, b, b.ld, queue);
    magma_queue_sync(queue);
    EXPECT_EQ(magma_dpotrf_gpu(MagmaLower, n, a, a.ld, &info), 0);
    magma_dtrsm(MagmaLeft, MagmaLower, MagmaNoTrans, MagmaNonUnit, n, n, 1, a, a.ld, b, b.ld,
                queue);
    magma_queue_sync(queue);
    EXPECT_EQ(magma_dgetrf_gpu(n, n, b, b.ld, ipiv.data(), &info), 0);
    return b.values().values;
  };
  std::array<std::future<std::vector<double>>, 4> together;
  for (int k = 0; k < 4; ++k) together[k] = std::async(std::launch::async, work, k);
  for (auto& result : together) result.wait();
  for (int k = 0; k < 4; ++k) EXPECT_TRUE(together[k].get() == work(k));
}

TEST(Queues, TheCxxInterfaceRefusesOperandsThatDoNotFit) {
  Queue queue(0);
  const OnGpu<double> a(Dense<double>(4, 4, 1));
  const Tile<double> all{a, 4, 4, a.ld};
  EXPECT_THROW(gpu::gemm(queue, Trans::No, Trans::No, 1, all.view(0, 0, 4, 3).as_const(),
                         all.as_const(), 0, all),
               Error);
  EXPECT_THROW(gpu::potrf(queue, Uplo::General, all), Error);
  EXPECT_TRUE(matches(a.values(), Dense<double>(4, 4, 1)));
  EXPECT_EQ(gpu::potrf(queue, Uplo::Lower, all), 2);
}

}  // namespace
}  // namespace anole::testing
