#pragma once

#include "cudablas/check.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {

/// While it lives, the queue's solver works on a stream of the highest priority, in its turn. A
/// panel is hundreds of small kernels; each would otherwise wait for all the blocks of the products
/// that other streams have launched before it.
class Urgent {
 public:
  explicit Urgent(Queue& queue) : queue_(queue) {
    int lowest = 0;
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest));
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    event_.reset(event);
    check(cudaEventRecord(event, queue.stream()));
    check(cudaStreamWaitEvent(stream, event, 0));
    check(cusolverDnSetStream(queue.solver(), stream));
  }
  ~Urgent() {
    cusolverDnSetStream(queue_.solver(), queue_.stream());
    cudaEventRecord(event_.get(), stream_.get());
    cudaStreamWaitEvent(queue_.stream(), event_.get(), 0);
  }
  Urgent(const Urgent&) = delete;
  Urgent& operator=(const Urgent&) = delete;

 private:
  Queue& queue_;
  // Destroying these does not wait: CUDA frees them once their work is done.
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

}  // namespace anole::cudablas
