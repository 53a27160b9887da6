// The ways in which a program takes its own arrays through the GPU without Anole.
#include <cublasXt.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "bench/peers/peer.hpp"
#include "cli/dense/dense.hpp"

namespace anole::cli {
namespace {

// Copy, call, copy. The GPU's memory is allocated ahead, which favours the peer.
template <Scalar T>
Route<T> copying(Operation operation, Index order) {
  const std::shared_ptr<Vendor<T>> vendor = cuda_libraries<T>();
  std::vector<std::shared_ptr<T>> copies;
  for (const Index size : operand_sizes(operation, order)) copies.push_back(vendor->allocate(size));
  return {"pageable copies", [=](int n, const std::vector<T*>& arrays) {
            const std::vector<Index> sizes = operand_sizes(operation, n);
            for (std::size_t k = 0; k < arrays.size(); ++k) {
              vendor->copy(arrays[k], copies[k].get(), sizes[k]);
            }
            vendor->run(operation, Uplo::Lower, {n, n}, copies[1 % copies.size()].get(),
                        copies.back().get(), copies[0].get());
            vendor->copy(copies[0].get(), arrays[0], sizes[0]);
            if (operation == Operation::Gesv) vendor->copy(copies[1].get(), arrays[1], sizes[1]);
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
Route<T> registered(std::string name, Operation operation, const Route<T>& route) {
  return {std::move(name), [operation, run = route.run](int n, const std::vector<T*>& arrays) {
            std::vector<std::shared_ptr<void>> pins;
            for (const Index size : operand_sizes(operation, n)) {
              pins.push_back(pin(arrays[pins.size()], size * sizeof(T)));
            }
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
  routes.push_back(registered("registered copies", operation, routes[0]));
  if (operation != Operation::Gemm) return routes;
  // cublasXt sends A and B again for each block of C. So it needs large blocks, yet several for
  // any overlap, and on pageable memory it would lose to a plain copy.
  for (const int cuts : {4, 2}) {
    const int block = static_cast<int>(std::clamp<Index>(order / cuts, 256, 32768 / cuts));
    routes.push_back(registered(fmt::format("registered cublasXt in blocks of {}", block),
                                operation, cublas_xt<T>(block)));
  }
  return routes;
}
template std::vector<Route<double>> cuda_routes(Operation, Index);
template std::vector<Route<std::complex<double>>> cuda_routes(Operation, Index);

}  // namespace anole::cli
