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

cudaError_t create_urgent_stream(cudaStream_t* stream) {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  return cudaStreamCreateWithPriority(stream, cudaStreamNonBlocking, greatest);
}

}  // namespace

Queue::Queue(CUstream_st* stream)
    : stream_(stream),
      urgent_(own<CUstream_st, cudaStreamDestroy>(create_urgent_stream)),
      handover_(own<CUevent_st, cudaEventDestroy>([](cudaEvent_t* event) {
        return cudaEventCreateWithFlags(event, cudaEventDisableTiming);
      })),
      blas_(own<cublasContext, cublasDestroy>(cublasCreate)),
      solver_(own<cusolverDnContext, cusolverDnDestroy>(cusolverDnCreate)),
      blas_workspace_(device_memory(blas_workspace_bytes)),
      scratch_(device_memory(0)),
      infos_(own<Index, cudaFreeHost>([](Index** infos) {
        return cudaHostAlloc(reinterpret_cast<void**>(infos), infos_in_flight * sizeof(Index),
                             cudaHostAllocMapped);
      })) {
  continue_on(stream);
}

void Queue::continue_on(CUstream_st* stream) {
  check(cudaEventRecord(handover_.get(), stream_));
  check(cudaStreamWaitEvent(stream, handover_.get()));
  stream_ = stream;
  check(cublasSetStream(blas(), stream));  // also forgets the workspace
  check(cublasSetWorkspace(blas(), blas_workspace_.get(), blas_workspace_bytes));
  check(cusolverDnSetStream(solver(), stream));
}

void* Queue::scratch(std::size_t bytes) {
  if (bytes > scratch_bytes_) {
    scratch_ = device_memory(bytes);  // cudaFree waits for the work that uses the old block
    scratch_bytes_ = bytes;
  }
  return scratch_.get();
}

const Index* Queue::next_info() {
  current_info_ = (current_info_ + 1) % infos_in_flight;
  *info() = 0;
  return info();
}

Queue::Urgent::Urgent(Queue& queue) : queue_(queue), usual_(queue.stream_) {
  queue.continue_on(queue.urgent_.get());
}

Queue::Urgent::~Urgent() {
  try {
    queue_.continue_on(usual_);
  } catch (const Error&) {
    queue_.stream_ = usual_;  // the device is lost, and the next call on it will say so
  }
}

}  // namespace anole
