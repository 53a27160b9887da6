#include "cudablas/queue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cudablas/check.hpp"
#include "cudablas/device.hpp"

namespace anole {
namespace {

using cudablas::check;
using cudablas::current_device;

// What cuBLAS asks for on Hopper. Given none, it allocates in the middle of a call.
constexpr std::size_t blas_workspace_bytes = std::size_t{32} << 20;

template <class Resource, auto destroy>
std::shared_ptr<Resource> own(auto create) {
  Resource* resource = nullptr;
  check(create(&resource));
  return {resource, destroy};
}

cudaError_t making_room(const Queue& queue, auto allocate) {
  const cudaError_t status = allocate();
  if (status != cudaErrorMemoryAllocation || queue.make_room == nullptr) return status;
  cudaGetLastError();
  return queue.make_room(queue.device()) ? allocate() : status;
}

auto device_memory(const Queue& queue, std::size_t bytes) {
  return own<void, cudaFree>(
      [&](void** memory) { return making_room(queue, [&] { return cudaMalloc(memory, bytes); }); });
}

int existing(int device) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    throw Error(Code::NotInitialized,
                fmt::format("there is no GPU to use; CUDA says: {}", cudaGetErrorString(status)));
  }
  if (0 <= device && device < count) return device;
  throw Error(Code::IllegalValue, fmt::format("there is no GPU {} among {}", device, count));
}

std::shared_ptr<CUstream_st> new_stream(int device) {
  const cudablas::OnDevice on(existing(device));
  return own<CUstream_st, cudaStreamDestroy>(cudaStreamCreate);
}

}  // namespace

struct Queue::State {
  State(int device, CUstream_st* stream, cublasContext* callers_blas)
      : device(device), stream(stream), blas(callers_blas) {
    const cudablas::OnDevice on(device);
    infos = own<Index, cudaFreeHost>([](Index** memory) {
      return cudaHostAlloc(reinterpret_cast<void**>(memory), infos_in_flight * sizeof(Index),
                           cudaHostAllocMapped);
    });
    solver = own<cusolverDnContext, cusolverDnDestroy>(cusolverDnCreate);
    if (blas != nullptr) return;
    own_blas = own<cublasContext, cublasDestroy>(cublasCreate);
    blas_workspace =
        own<void, cudaFree>([](void** memory) { return cudaMalloc(memory, blas_workspace_bytes); });
    blas = own_blas.get();
  }

  struct Buffer {
    std::shared_ptr<void> memory;
    std::size_t size = 0;
  };
  // cudaFree waits for all work on the GPU, which a user's other queues must not notice.
  void* at_least(Queue& queue, Buffer& buffer, std::size_t bytes) const {
    if (bytes > buffer.size) {
      buffer = {of_worker ? device_memory(queue, bytes) : cudablas::allocate(queue, bytes), bytes};
    }
    return buffer.memory.get();
  }

  int device;
  CUstream_st* stream;
  cublasContext* blas;
  bool of_worker = false;
  std::shared_ptr<CUstream_st> own_stream;
  std::shared_ptr<cublasContext> own_blas;
  std::shared_ptr<cusolverDnContext> solver;
  std::shared_ptr<void> blas_workspace;
  std::shared_ptr<Index> infos;
  int current_info = 0;
  Buffer scratch, staging, flags;
};

Queue::Queue(int device) {
  std::shared_ptr<CUstream_st> stream = new_stream(device);
  state_ = std::make_unique<State>(device, stream.get(), nullptr);
  bind(stream.get());
  state_->own_stream = std::move(stream);
}

Queue::Queue(int device, CUstream_st* stream, cublasContext* blas)
    : state_(std::make_unique<State>(existing(device), stream, blas)) {
  cublasPointerMode_t mode{};
  check(cublasGetPointerMode(state_->blas, &mode));
  if (mode != CUBLAS_POINTER_MODE_HOST) {
    throw Error(Code::IllegalValue, "the cuBLAS handle must be in CUBLAS_POINTER_MODE_HOST");
  }
  bind(stream);
}

Queue::Queue(CUstream_st* stream) : Queue(current_device(), stream) { state_->of_worker = true; }

Queue::~Queue() {
  if (state_->of_worker) return;
  int callers = device();
  cudaGetDevice(&callers);
  cudaSetDevice(device());
  state_->scratch = state_->staging = state_->flags = {};
  cudaStreamSynchronize(stream());
  state_.reset();
  cudaSetDevice(callers);
}

int Queue::device() const { return state_->device; }
bool Queue::of_worker() const { return state_->of_worker; }
CUstream_st* Queue::stream() const { return state_->stream; }
cublasContext* Queue::blas() const { return state_->blas; }
cusolverDnContext* Queue::solver() const { return state_->solver.get(); }

void Queue::sync() const {
  const cudablas::OnDevice on(device());
  check(cudaStreamSynchronize(stream()));
}

// These calls fail only on a null handle.
void Queue::bind(CUstream_st* stream) noexcept {
  state_->stream = stream;
  cublasSetStream(blas(), stream);
  if (state_->own_blas) {
    cublasSetWorkspace(blas(), state_->blas_workspace.get(), blas_workspace_bytes);
  }
  cusolverDnSetStream(solver(), stream);
}

void* Queue::scratch(std::size_t bytes) { return state_->at_least(*this, state_->scratch, bytes); }
void* Queue::staging(std::size_t bytes) { return state_->at_least(*this, state_->staging, bytes); }

void* Queue::flags(std::size_t bytes) {
  constexpr std::size_t seldom_outgrown = 1 << 20;
  void* const memory = state_->at_least(*this, state_->flags, std::max(bytes, seldom_outgrown));
  cudablas::clear(*this, memory, bytes);
  return memory;
}

Index* Queue::info() const { return state_->infos.get() + state_->current_info; }

const Index* Queue::next_info() {
  state_->current_info = (state_->current_info + 1) % infos_in_flight;
  *info() = 0;
  return info();
}

namespace cudablas {

OnDevice::OnDevice(int device) : device_(device), callers_(current_device()) {
  if (callers_ != device_) check(cudaSetDevice(device_));
}

OnDevice::~OnDevice() {
  if (callers_ != device_) cudaSetDevice(callers_);
}

std::shared_ptr<void> allocate(Queue& queue, std::size_t bytes) {
  void* memory = nullptr;
  check(making_room(queue, [&] { return cudaMallocAsync(&memory, bytes, queue.stream()); }));
  return {memory, [&queue](void* block) { cudaFreeAsync(block, queue.stream()); }};
}

void clear(Queue& queue, void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, queue.stream()));
}

Event mark(int device, CUstream_st* stream) {
  const OnDevice on(device);
  if (const cudaError_t status = cudaStreamQuery(stream); status != cudaErrorNotReady) {
    check(status);
    return nullptr;
  }
  Event event = own<CUevent_st, cudaEventDestroy>(
      [](cudaEvent_t* made) { return cudaEventCreateWithFlags(made, cudaEventDisableTiming); });
  check(cudaEventRecord(event.get(), stream));
  return event;
}

// This fails only on a GPU that has failed, which the next task reports.
void await(CUstream_st* stream, const Event& event) noexcept {
  if (event) cudaStreamWaitEvent(stream, event.get());
}

void transfer(Queue& queue, Tile<void> from, Tile<void> to, Index element) {
  if (from.rows == 0 || from.cols == 0) return;
  if (from.ld == from.rows && to.ld == to.rows) {
    return check(cudaMemcpyAsync(to.data, from.data, from.rows * from.cols * element,
                                 cudaMemcpyDefault, queue.stream()));
  }
  check(cudaMemcpy2DAsync(to.data, to.ld * element, from.data, from.ld * element,
                          from.rows * element, from.cols, cudaMemcpyDefault, queue.stream()));
}

}  // namespace cudablas
}  // namespace anole
