#include "cudablas/high_priority_stream.hpp"

#include "cudablas/check.hpp"

namespace anole::cudablas {

HighPriorityStream::HighPriorityStream(Queue& queue) : queue_(queue), usual_(queue.stream()) {
  if (!queue.of_worker()) return;
  int lowest = 0;
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest));
  stream_.reset(stream);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  event_.reset(event);
  check(cudaEventRecord(event, usual_));
  check(cudaStreamWaitEvent(stream, event, 0));
  queue.bind(stream);
}

HighPriorityStream::~HighPriorityStream() {
  if (!stream_) return;
  queue_.bind(usual_);
  cudaEventRecord(event_.get(), stream_.get());
  cudaStreamWaitEvent(usual_, event_.get(), 0);
}

void HighPriorityStream::Destroy::operator()(CUstream_st* stream) const {
  cudaStreamDestroy(stream);
}
void HighPriorityStream::Destroy::operator()(CUevent_st* event) const { cudaEventDestroy(event); }

}  // namespace anole::cudablas
