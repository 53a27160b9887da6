// Turns the status codes of CUDA and its libraries into Errors.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <anole/error.hpp>
#include <string>

#include "cudablas/device.hpp"

namespace anole::cudablas {

[[noreturn]] inline void raise(bool out_of_memory, const std::string& cause) {
  throw Error(out_of_memory ? Code::OutOfResources : Code::Unexpected, cause);
}

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  raise(status == cudaErrorMemoryAllocation, std::string("CUDA: ") + cudaGetErrorString(status));
}

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  raise(status == CUBLAS_STATUS_ALLOC_FAILED,
        std::string("cuBLAS: ") + cublasGetStatusString(status));
}

inline void check(cusolverStatus_t status) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  // Without the memory to load its kernels, it reports an internal error.
  const bool full = status == CUSOLVER_STATUS_ALLOC_FAILED ||
                    (status == CUSOLVER_STATUS_INTERNAL_ERROR && free_memory() < 0x1p28);
  raise(full, full ? "cuSOLVER: out of memory" : "cuSOLVER: status " + std::to_string(status));
}

}  // namespace anole::cudablas
