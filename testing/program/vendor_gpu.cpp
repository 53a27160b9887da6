#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <fmt/core.h>

#include <stdexcept>

#include "dense.hpp"
#include "vendor.hpp"

namespace anole::testing {
namespace {

// All three libraries use 0 for success.
void check(int status, const char* call) {
  if (status != 0)
    throw std::runtime_error(fmt::format("the peer's {} failed: status {}", call, status));
}

std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) {
    throw std::runtime_error("the GPU has no room for the peer's matrices; try a smaller -n");
  }
  return {memory, cudaFree};
}

template <Scalar T>
class Cuda final : public Vendor<T> {
 public:
  Cuda() : info_(device_memory(sizeof(int))) {
    check(cublasCreate(&blas_), "cublasCreate");
    check(cusolverDnCreate(&solver_), "cusolverDnCreate");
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

  void gemm(int n, int cols, const T* a, const T* b, T* c) override {
    finish(for_precision<T>(0, cublasDgemm, 0, cublasZgemm)(blas_, CUBLAS_OP_N, CUBLAS_OP_N, n,
                                                            cols, n, &one_, cast(a), n, cast(b), n,
                                                            &one_, cast(c), n),
           "gemm");
  }

  // The workspace is allocated by the first call, which is never timed.
  void potrf(Uplo uplo, int n, T* a) override {
    constexpr auto type = Complex<T> ? CUDA_C_64F : CUDA_R_64F;
    if (!work_) {
      std::size_t host_bytes = 0;
      check(cusolverDnXpotrf_bufferSize(solver_, nullptr, fill(uplo), n, type, a, n, type,
                                        &work_bytes_, &host_bytes),
            "potrf");
      work_ = device_memory(work_bytes_ + 1);
      host_work_.resize(host_bytes);
    }
    finish(cusolverDnXpotrf(solver_, nullptr, fill(uplo), n, type, a, n, type, work_.get(),
                            work_bytes_, host_work_.data(), host_work_.size(),
                            static_cast<int*>(info_.get())),
           "potrf");
  }

  void trsm(Uplo uplo, int n, int cols, const T* a, T* b) override {
    finish(for_precision<T>(0, cublasDtrsm, 0, cublasZtrsm)(blas_, CUBLAS_SIDE_LEFT, fill(uplo),
                                                            CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n,
                                                            cols, &one_, cast(a), n, cast(b), n),
           "trsm");
  }

 private:
  using Number = std::conditional_t<Complex<T>, cuDoubleComplex, double>;
  static Number* cast(const T* data) { return reinterpret_cast<Number*>(const_cast<T*>(data)); }
  static cublasFillMode_t fill(Uplo uplo) {
    return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  }
  static void finish(int status, const char* call) {
    check(status, call);
    check(cudaStreamSynchronize(nullptr), call);
  }

  const Number one_ = for_precision<T>(0, 1.0, 0, cuDoubleComplex{1, 0});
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

template <Scalar T>
std::unique_ptr<Vendor<T>> cuda_libraries() {
  return std::make_unique<Cuda<T>>();
}
template std::unique_ptr<Vendor<double>> cuda_libraries();
template std::unique_ptr<Vendor<std::complex<double>>> cuda_libraries();

}  // namespace anole::testing
