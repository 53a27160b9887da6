#pragma once

#include "cudablas/queue.hpp"

struct CUevent_st;

namespace anole::cudablas {

/// While it lives, a worker's queue works on a stream of the highest priority, in its turn. A panel
/// is hundreds of small kernels; each would otherwise wait for all the blocks of the products that
/// other streams have launched before it.
class HighPriorityStream {
 public:
  explicit HighPriorityStream(Queue& queue);
  ~HighPriorityStream();
  HighPriorityStream(const HighPriorityStream&) = delete;
  HighPriorityStream& operator=(const HighPriorityStream&) = delete;

 private:
  // Destroying either does not wait: CUDA frees it once its work is done.
  struct Destroy {
    void operator()(CUstream_st* stream) const;
    void operator()(CUevent_st* event) const;
  };

  Queue& queue_;
  CUstream_st* usual_;
  std::unique_ptr<CUstream_st, Destroy> stream_;
  std::unique_ptr<CUevent_st, Destroy> event_;
};

}  // namespace anole::cudablas
