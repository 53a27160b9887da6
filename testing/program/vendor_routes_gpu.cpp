// The ways in which a program takes its own arrays through the GPU without Anole.
#include <cublasXt.h>
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "dense.hpp"
#include "vendor.hpp"

namespace anole::testing {
namespace {

// Copy, call, copy. The GPU's memory is allocated ahead, which favours the peer.
template <Scalar T>
Route<T> copying(Operation operation, Index order) {
  const std::shared_ptr<Vendor<T>> vendor = cuda_libraries<T>();
  std::vector<std::shared_ptr<T>> copies(operation == Operation::Gemm ? 3 : 1);
  for (auto& copy : copies) copy = vendor->allocate(order * order);
  return {"pageable copies", [=](int n, const std::vector<T*>& arrays) {
            const Index count = Index{n} * n;
            const auto on_gpu = [&](std::size_t k) { return copies[k % copies.size()].get(); };
            for (std::size_t k = 0; k < arrays.size(); ++k) {
              vendor->copy(arrays[k], on_gpu(k), count);
            }
            vendor->run(operation, Uplo::Lower, n, n, on_gpu(1), on_gpu(2), on_gpu(0));
            vendor->copy(on_gpu(0), arrays[0], count);
          }};
}

template <Scalar T>
Route<T> cublas_xt(int block) {
  cublasXtHandle_t created = nullptr;
  check_peer(cublasXtCreate(&created), "cublasXtCreate");
  const std::shared_ptr<cublasXtContext> handle(created, cublasXtDestroy);
  int device = 0;
  check_peer(cublasXtDeviceSelect(created, 1, &device), "cublasXtDeviceSelect");
  check_peer(cublasXtSetBlockDim(created, block), "cublasXtSetBlockDim");
  return {"cublasXt", [handle](int n, const std::vector<T*>& arrays) {
            auto one = for_precision<T>(0, 1.0, 0, cuDoubleComplex{1, 0});
            const auto array = [&](int k) { return reinterpret_cast<decltype(&one)>(arrays[k]); };
            check_peer(for_precision<T>(0, cublasXtDgemm, 0, cublasXtZgemm)(
                           handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, array(1), n,
                           array(2), n, &one, array(0), n),
                       "cublasXt gemm");
          }};
}

// The same route between cudaHostRegister and cudaHostUnregister.
template <Scalar T>
Route<T> registered(std::string name, const Route<T>& route) {
  return {std::move(name), [run = route.run](int n, const std::vector<T*>& arrays) {
            std::vector<std::shared_ptr<void>> pins;
            pins.reserve(arrays.size());
            for (T* array : arrays) pins.push_back(pin(array, sizeof(T) * n * n));
            run(n, arrays);
          }};
}

}  // namespace

std::shared_ptr<void> pin(void* memory, std::size_t bytes) {
  check_peer(cudaHostRegister(memory, bytes, cudaHostRegisterPortable), "cudaHostRegister");
  return {memory, cudaHostUnregister};
}

template <Scalar T>
std::vector<Route<T>> cuda_routes(Operation operation, Index order) {
  std::vector<Route<T>> routes{copying<T>(operation, order)};
  routes.push_back(registered("registered copies", routes[0]));
  if (operation != Operation::Gemm) return routes;
  // cublasXt sends A and B again for each block of C. So it needs large blocks, yet several for
  // any overlap, and on pageable memory it would lose to a plain copy.
  for (const int cuts : {4, 2}) {
    const int block = static_cast<int>(std::clamp<Index>(order / cuts, 256, 32768 / cuts));
    routes.push_back(
        registered(fmt::format("registered cublasXt in blocks of {}", block), cublas_xt<T>(block)));
  }
  return routes;
}
template std::vector<Route<double>> cuda_routes(Operation, Index);
template std::vector<Route<std::complex<double>>> cuda_routes(Operation, Index);

}  // namespace anole::testing
