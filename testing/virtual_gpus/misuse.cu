// misuse WHAT: with GPU 0 as the current device, uses GPU 1's `memory`, `stream` or `handle` in a
// call of cuBLAS, its `kernel-memory` or `kernel-stream` in a launch, or `nothing` of it.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <string_view>

namespace {

struct View {
  long rows;
  double* data;
};

__global__ void clear(View view) { view.data[0] = 0; }

struct Resources {
  explicit Resources(int device) {
    cudaSetDevice(device);
    cudaMalloc(&memory, 3 * sizeof(double));
    cudaStreamCreate(&stream);
    cublasCreate(&handle);
  }

  double* memory = nullptr;
  cudaStream_t stream = nullptr;
  cublasHandle_t handle = nullptr;
};

}  // namespace

int main(int argc, char** argv) {
  const Resources other(1);
  const Resources own(0);
  const auto whose = [&](std::string_view what) -> const Resources& {
    return argc > 1 && argv[1] == what ? other : own;
  };

  View view{1, whose("kernel-memory").memory + 1};
  void* arguments[] = {&view};
  cudaLaunchKernel(reinterpret_cast<const void*>(clear), 1, 1, arguments, 0,
                   whose("kernel-stream").stream);
  const double one = 1;
  cublasSetStream(own.handle, whose("stream").stream);
  const cublasStatus_t status =
      cublasDgemm(whose("handle").handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, own.memory, 1,
                  own.memory + 1, 1, &one, whose("memory").memory + 2, 1);
  return status == CUBLAS_STATUS_SUCCESS && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
