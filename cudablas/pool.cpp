#include "cudablas/pool.hpp"

#include <cstdint>

#include "cudablas/check.hpp"
#include "cudablas/queue.hpp"

namespace anole::cudablas {
namespace {

// It does not wait for the program's work on the default stream.
std::shared_ptr<CUstream_st> independent_stream(int device) {
  const OnDevice on(device);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

std::shared_ptr<CUmemPoolHandle_st> new_pool(int device) {
  const OnDevice on(device);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties));
  return {pool, cudaMemPoolDestroy};
}

}  // namespace

Pool::Pool(int device)
    : stream_(independent_stream(device)), pool_(new_pool(device)), queue_(device, stream_.get()) {}

std::shared_ptr<void> Pool::zeros(std::size_t bytes) {
  const OnDevice on(queue_.device());
  // At each wait, the pool gives back what it holds beyond a threshold that counts used memory too.
  const auto keep_spare = [this](std::int64_t change) {
    constexpr std::uint64_t spare = 64 << 20;
    std::uint64_t threshold = (used_ += change) + spare;
    cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &threshold);
  };
  void* memory = nullptr;
  if (cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream_.get()) != cudaSuccess) {
    cudaGetLastError();
    return nullptr;
  }
  const auto size = static_cast<std::int64_t>(bytes);
  keep_spare(size);
  std::shared_ptr<void> block(memory, [=, this](void* address) {
    cudaFreeAsync(address, stream_.get());
    keep_spare(-size);
  });
  clear(queue_, memory, bytes);
  return block;
}

}  // namespace anole::cudablas
