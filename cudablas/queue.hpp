// Devices and their memory, as the users of a Queue need them. This header needs no CUDA toolkit.
#pragma once

#include <anole/queue.hpp>

struct CUevent_st;

namespace anole::cudablas {

/// While it lives, `device` is the thread's current one.
class OnDevice {
 public:
  explicit OnDevice(int device);
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int device_, callers_ = 0;
};

/// Device memory that comes and goes in the order of the queue's work, without a wait.
std::shared_ptr<void> allocate(Queue& queue, std::size_t bytes);

void clear(Queue& queue, void* memory, std::size_t bytes);

using Event = std::shared_ptr<CUevent_st>;
/// Marks the end of the work that a stream of `device` has now. Null if that has ended.
Event mark(int device, CUstream_st* stream);
/// Makes a stream's later work wait for an event, unless that is null.
void await(CUstream_st* stream, const Event& event) noexcept;

/// Enqueues a copy between any two memories. `element` is in bytes.
void transfer(Queue& queue, Tile<void> from, Tile<void> to, Index element);

}  // namespace anole::cudablas
