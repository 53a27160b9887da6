// Turns the status codes of CUDA and its libraries into Errors.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <anole/error.hpp>
#include <string>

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
  raise(status == CUSOLVER_STATUS_ALLOC_FAILED, "cuSOLVER: status " + std::to_string(status));
}

}  // namespace anole::cudablas
