// Where GPU kernels run. This header needs no CUDA toolkit.
#pragma once

#include <anole/config.h>

#include <anole/types.hpp>
#include <cstddef>
#include <memory>

struct CUstream_st;
struct cublasContext;
struct cusolverDnContext;

namespace anole {

/// A stream of one GPU, with library handles and scratch memory bound to it. It needs no Context,
/// and shares nothing with other queues. One thread uses it at a time. Only a build with CUDA has
/// its functions; <anole/gpu.hpp> has the routines.
class Queue {
 public:
  /// Makes a stream on the GPU that CUDA numbers `device`. Throws if there is none.
  ANOLE_API explicit Queue(int device);
  /// Borrows a stream of that GPU, and a cuBLAS handle unless it is null. The handle is bound to
  /// the stream, and must take its scalars from the host.
  ANOLE_API Queue(int device, CUstream_st* stream, cublasContext* blas = nullptr);
  /// Waits for the queue's work, and destroys what the queue itself has made.
  ANOLE_API ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// CUDA's number for the GPU.
  [[nodiscard]] ANOLE_API int device() const;
  /// The cudaStream_t, for work of the program's own.
  [[nodiscard]] ANOLE_API CUstream_st* stream() const;
  /// The cublasHandle_t, which is bound to that stream.
  [[nodiscard]] ANOLE_API cublasContext* blas() const;
  /// Waits for the work on this queue, and for no other.
  ANOLE_API void sync() const;

  // The rest is for Anole's own kernels, and is not exported. They only enqueue work, with the
  // queue's device current.

  /// A worker's queue. The stream, of the current device, is idle or gone when the queue ends.
  explicit Queue(CUstream_st* stream);
  /// Whether it is one.
  [[nodiscard]] bool of_worker() const;
  /// The cusolverDnHandle_t, which is bound to the stream.
  [[nodiscard]] cusolverDnContext* solver() const;

  /// Enqueues on another stream from now on. The caller orders the two.
  void bind(CUstream_st* stream) noexcept;

  /// Device memory for the work that is enqueued before the next request.
  void* scratch(std::size_t bytes);
  /// The same, for a codelet's copies of its operands. The kernels that it calls leave this alone.
  void* staging(std::size_t bytes);
  /// The same, cleared, through which the blocks of one of our kernels signal to each other.
  void* flags(std::size_t bytes);

  /// Called with the device when that has no room for such memory. Says whether it has freed some.
  bool (*make_room)(int device) = nullptr;

  /// Where a kernel stores LAPACK's info if it fails. The host can read it once the work has run.
  [[nodiscard]] Index* info() const;
  /// Moves `info()` on to a cleared place. The last `infos_in_flight` places stay valid.
  const Index* next_info();
  static constexpr int infos_in_flight = 16;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace anole
