#include "cudablas/queue.hpp"

#include "cudablas/check.hpp"

namespace anole {
namespace {

using cudablas::check;

// What cuBLAS asks for on Hopper. Given none, it allocates in the middle of a call.
constexpr std::size_t blas_workspace_bytes = std::size_t{32} << 20;

template <class Resource, auto destroy>
std::unique_ptr<Resource, void (*)(Resource*)> own(auto create) {
  Resource* resource = nullptr;
  check(create(&resource));
  return {resource, [](Resource* r) { destroy(r); }};
}

auto device_memory(std::size_t bytes) {
  return own<void, cudaFree>([bytes](void** memory) { return cudaMalloc(memory, bytes); });
}

}  // namespace

Queue::Queue(CUstream_st* stream)
    : blas_(own<cublasContext, cublasDestroy>(cublasCreate)),
      solver_(own<cusolverDnContext, cusolverDnDestroy>(cusolverDnCreate)),
      blas_workspace_(device_memory(blas_workspace_bytes)),
      infos_(own<Index, cudaFreeHost>([](Index** infos) {
        return cudaHostAlloc(reinterpret_cast<void**>(infos), infos_in_flight * sizeof(Index),
                             cudaHostAllocMapped);
      })) {
  bind(stream);
}

// These calls fail only on a null handle.
void Queue::bind(CUstream_st* stream) noexcept {
  stream_ = stream;
  cublasSetStream(blas(), stream);
  cublasSetWorkspace(blas(), blas_workspace_.get(), blas_workspace_bytes);
  cusolverDnSetStream(solver(), stream);
}

void* Queue::Buffer::at_least(std::size_t bytes) {
  if (bytes > size) {
    memory = device_memory(bytes);  // cudaFree waits for the work that uses the old block
    size = bytes;
  }
  return memory.get();
}

const Index* Queue::next_info() {
  current_info_ = (current_info_ + 1) % infos_in_flight;
  *info() = 0;
  return info();
}

}  // namespace anole
