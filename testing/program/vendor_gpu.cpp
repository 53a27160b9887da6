#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <stdexcept>

#include "dense.hpp"
#include "vendor.hpp"
#include "vendor_random.hpp"

namespace anole::testing {
namespace {

std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) {
    cudaGetLastError();
    throw std::runtime_error("the GPU has no room for the peer's matrices; try a smaller -n");
  }
  return {memory, cudaFree};
}

template <Scalar T>
class Cuda final : public Vendor<T> {
 public:
  Cuda() : info_(device_memory(sizeof(int))) {
    check_peer(cublasCreate(&blas_), "cublasCreate");
    check_peer(cusolverDnCreate(&solver_), "cusolverDnCreate");
  }
  ~Cuda() override {
    cusolverDnDestroy(solver_);
    cublasDestroy(blas_);
  }

  std::shared_ptr<T> allocate(Index count) override {
    return std::static_pointer_cast<T>(device_memory(count * sizeof(T)));
  }

  void copy(const T* from, T* to, Index count) override {
    finish(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault), "copy");
  }

  void generate(bool definite, std::uint64_t seed, Tile<T> a) override {
    finish(generate_on_gpu(generator<T>(definite, a.rows, seed), parts(a)), "generator");
  }

  void run(Operation operation, Uplo uplo, int n, int cols, const T* a, const T* b, T* c) override {
    finish(enqueue(operation, fill(uplo), n, cols, cast(a), cast(b), cast(c)), "routine");
  }

 private:
  using Number = std::conditional_t<Complex<T>, cuDoubleComplex, double>;
  static Number* cast(const T* data) { return reinterpret_cast<Number*>(const_cast<T*>(data)); }
  static cublasFillMode_t fill(Uplo uplo) {
    return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  }
  static void finish(int status, const char* call) {
    check_peer(status, call);
    check_peer(cudaStreamSynchronize(nullptr), call);
  }

  int enqueue(Operation operation, cublasFillMode_t uplo, int n, int cols, const Number* a,
              const Number* b, Number* c) {
    constexpr auto left = CUBLAS_SIDE_LEFT;
    constexpr auto plain = CUBLAS_OP_N;
    constexpr auto diag = CUBLAS_DIAG_NON_UNIT;
    const Number one = for_precision<T>(0, 1.0, 0, cuDoubleComplex{1, 0});
    const double real_one = 1;
    const auto pick = [](auto real, auto complex) { return for_precision<T>(0, real, 0, complex); };
    switch (operation) {
      case Operation::Gemm:
        return pick(cublasDgemm, cublasZgemm)(blas_, plain, plain, n, cols, n, &one, a, n, b, n,
                                              &one, c, n);
      case Operation::Gemm3m:
        return pick(cublasDgemm, cublasZgemm3m)(blas_, plain, plain, n, cols, n, &one, a, n, b, n,
                                                &one, c, n);
      case Operation::Hemm:
        return pick(cublasDsymm, cublasZhemm)(blas_, left, uplo, n, cols, &one, a, n, b, n, &one, c,
                                              n);
      case Operation::Her2k:
        return pick(cublasDsyr2k, cublasZher2k)(blas_, uplo, plain, n, n, &one, a, n, b, n,
                                                &real_one, c, n);
      case Operation::Trmm:  // out of place, which is cuBLAS's faster form
        return pick(cublasDtrmm, cublasZtrmm)(blas_, left, uplo, plain, diag, n, cols, &one, a, n,
                                              b, n, c, n);
      case Operation::Trsm:
        return pick(cublasDtrsm, cublasZtrsm)(blas_, left, uplo, plain, diag, n, cols, &one, a, n,
                                              c, n);
      case Operation::Potrf: return potrf(uplo, n, c);
      case Operation::Poinv: {
        check_peer(potrf(uplo, n, c), "potrf");
        int length = 0;
        check_peer(pick(cusolverDnDpotri_bufferSize, cusolverDnZpotri_bufferSize)(solver_, uplo, n,
                                                                                  c, n, &length),
                   "potri");
        return pick(cusolverDnDpotri, cusolverDnZpotri)(
            solver_, uplo, n, c, n, static_cast<Number*>(work(length * sizeof(T))), length, info());
      }
    }
    return -1;
  }

  int potrf(cublasFillMode_t uplo, int n, Number* a) {
    constexpr auto type = Complex<T> ? CUDA_C_64F : CUDA_R_64F;
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    check_peer(cusolverDnXpotrf_bufferSize(solver_, nullptr, uplo, n, type, a, n, type, &bytes,
                                           &host_bytes),
               "potrf");
    host_work_.resize(host_bytes);
    return cusolverDnXpotrf(solver_, nullptr, uplo, n, type, a, n, type, work(bytes), bytes,
                            host_work_.data(), host_bytes, info());
  }

  // It grows in the first call only, which is never timed.
  void* work(std::size_t bytes) {
    if (bytes > work_bytes_) work_ = device_memory(work_bytes_ = bytes);
    return work_.get();
  }
  int* info() { return static_cast<int*>(info_.get()); }

  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  std::shared_ptr<void> info_, work_;
  std::size_t work_bytes_ = 0;
  std::vector<char> host_work_;
};

}  // namespace

bool gpu_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

double gpu_memory() {
  cudaDeviceProp properties{};
  check_peer(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  return static_cast<double>(properties.totalGlobalMem);
}

template <Scalar T>
std::unique_ptr<Vendor<T>> cuda_libraries() {
  return std::make_unique<Cuda<T>>();
}
template std::unique_ptr<Vendor<double>> cuda_libraries();
template std::unique_ptr<Vendor<std::complex<double>>> cuda_libraries();

}  // namespace anole::testing
