// Where GPU kernels run. This header needs no CUDA toolkit.
#pragma once

#include <anole/types.hpp>
#include <cstddef>
#include <memory>

struct CUstream_st;
struct cublasContext;
struct cusolverDnContext;

namespace anole {

/// A stream, with library handles and scratch memory bound to it. One thread uses it at a time,
/// with its device current. Kernels only enqueue work on it; none waits for the GPU.
class Queue {
 public:
  /// Borrows `stream`, which belongs to the current device.
  explicit Queue(CUstream_st* stream);

  [[nodiscard]] CUstream_st* stream() const { return stream_; }
  [[nodiscard]] cublasContext* blas() const { return blas_.get(); }
  [[nodiscard]] cusolverDnContext* solver() const { return solver_.get(); }

  /// Enqueues on another stream from now on. The caller orders the two.
  void bind(CUstream_st* stream) noexcept;

  /// Device memory for the work that is enqueued before the next request.
  void* scratch(std::size_t bytes) { return scratch_.at_least(bytes); }
  /// The same, for a codelet's copies of its operands. The kernels that it calls leave this alone.
  void* staging(std::size_t bytes) { return staging_.at_least(bytes); }

  /// Where a kernel stores LAPACK's info if it fails. The host can read it once the work has run.
  [[nodiscard]] Index* info() const { return infos_.get() + current_info_; }
  /// Moves `info()` on to a cleared place. The last `infos_in_flight` places stay valid.
  const Index* next_info();
  static constexpr int infos_in_flight = 16;

 private:
  template <class Resource>
  using Owned = std::unique_ptr<Resource, void (*)(Resource*)>;
  struct Buffer {
    Owned<void> memory{nullptr, nullptr};
    std::size_t size = 0;
    void* at_least(std::size_t bytes);
  };

  CUstream_st* stream_ = nullptr;
  Owned<cublasContext> blas_;
  Owned<cusolverDnContext> solver_;
  Owned<void> blas_workspace_;
  Buffer scratch_, staging_;
  Owned<Index> infos_;
  int current_info_ = 0;
};

}  // namespace anole
