// A queue with device memory of its own. This header needs no CUDA toolkit.
#pragma once

#include <anole/queue.hpp>

struct CUmemPoolHandle_st;

namespace anole::cudablas {

/// Its memory comes and goes in the order of the queue's work. A little is kept between uses, so a
/// small block costs no call into the kernel. Whatever is allocated must be freed before it ends.
class Pool {
 public:
  /// Throws if the GPU is full, or has no pools.
  explicit Pool(int device);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  [[nodiscard]] Queue& queue() { return queue_; }

  /// Null if there is no room.
  std::shared_ptr<void> zeros(std::size_t bytes);

 private:
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<CUmemPoolHandle_st> pool_;
  Queue queue_;
  std::int64_t used_ = 0;  // bytes
};

}  // namespace anole::cudablas
