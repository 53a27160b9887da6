#include "runtime/starpu/slabs.hpp"

#include <sys/mman.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/report.hpp"
#include "runtime/serial/on_queue.hpp"
#include "runtime/starpu/allocation_cache.hpp"
#include "runtime/starpu/device_homes.hpp"

namespace anole::runtime::starpu {
namespace {

// Pages that are never touched take no memory, as those of an unused triangle.
std::shared_ptr<void> host_zeros(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (bytes < huge_page) {
    constexpr std::size_t line = 64;
    void* memory = std::aligned_alloc(line, (bytes / line + 1) * line);
    return {memory == nullptr ? nullptr : std::memset(memory, 0, bytes), std::free};
  }
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return nullptr;
  madvise(memory, bytes, MADV_HUGEPAGE);
  return {memory, [bytes](void* block) { munmap(block, bytes); }};
}

}  // namespace

Slabs::Slabs(const Topology& topology, double host_memory) {
  if (host_memory == 0 || !topology.opencl.empty() || topology.gpus.size() > 1) return;
  if (topology.gpus.empty()) memory_ = std::min(host_memory, topology.working_memory);
  // Going back to another device after each call would make a context there.
  if (topology.gpus.empty() || topology.gpus[0].index != cudablas::current_device()) return;
  gpu_ = topology.gpus[0].index;
  node_ = node_of(*gpu_);
  memory_ = topology.working_memory;
}

Slabs::~Slabs() {
  for (const Array* array : arrays()) retire(*array);
  free_retired();
}

bool Slabs::crowd(Index other_bytes) const {
  return gpu_ && !slabs_.empty() && static_cast<double>(bytes_ + other_bytes) > 0.9 * memory_;
}

// Long columns start on cache lines. On the host, no large power of two parts them, or a row's
// elements would collide in the caches.
Slabs::Slab Slabs::measure(const Array& array) const {
  const Index unit = (gpu_ ? 256 : 64) / array.element;
  Index ld = array.rows;
  if (array.rows >= 8 * unit) ld = (ld + unit - 1) / unit * unit;
  if (!gpu_ && ld * array.element % 2048 == 0) ld += unit;
  return {nullptr, ld, ld * array.cols * array.element};
}

bool Slabs::offer(const Array& array, Index other_bytes) {
  if (has(array)) return true;
  const double elements = static_cast<double>(array.rows) * static_cast<double>(array.cols);
  if (!array.contiguous || array.home || elements == 0 || elements > memory_) return false;
  const auto [memory, ld, bytes] = measure(array);
  if (std::max(ld * array.element, array.cols) > INT_MAX) return false;
  const auto share = [this](Index total) { return static_cast<double>(total) / memory_; };
  // Cores gain nothing from a direct call on a large square, and lose by the gaps in its tiles.
  constexpr Index longest_on_host = 8192;
  const bool fits =
      gpu_ ? share(bytes_ + bytes) <= 0.4 && share(bytes_ + bytes + other_bytes) <= 0.9
           : share(bytes_ + bytes) <= 0.125 && std::min(array.rows, array.cols) <= longest_on_host;
  return fits && allocate(array, 0);
}

bool Slabs::allocate(const Array& array, int flags) {
  return try_to_allocate(array, flags) ||
         (gpu_ && empty_cache(*gpu_) && try_to_allocate(array, flags));
}

bool Slabs::try_to_allocate(const Array& array, int flags) {
  Slab slab = measure(array);
  if (starpu_memory_allocate(node_, slab.bytes, flags) != 0) return false;
  if (!gpu_) slab.memory = host_zeros(slab.bytes);
#ifdef ANOLE_USE_CUDA
  try {
    if (gpu_) slab.memory = pool().zeros(slab.bytes);
  } catch (const Error&) {
    slab.memory.reset();  // tiles need no pool, and can wait for memory
  }
  enqueued_ = pool_ != nullptr;
#endif
  if (slab.memory == nullptr) {
    starpu_memory_deallocate(node_, slab.bytes);
    return false;
  }
  bytes_ += slab.bytes;
  slabs_.emplace(&array, std::move(slab));
  return true;
}

std::vector<const Array*> Slabs::arrays() const {
  std::vector<const Array*> all;
  for (const auto& [array, slab] : slabs_) all.push_back(array);
  return all;
}

Location Slabs::locate(TileRef tile) {
  const Array& array = *tile.array;
  if (!has(array) && !allocate(array, STARPU_MEMORY_OVERFLOW)) {
    fail(Code::OutOfResources, "out of memory: there is no room for a {} x {} workspace",
         array.rows, array.cols);
  }
  const Slab& slab = slabs_.at(&array);
  return Location{slab.memory.get(), slab.ld}.at(tile.i * array.tile_rows, tile.j * array.tile_cols,
                                                 array.element);
}

void Slabs::retire(const Array& array) {
  if (auto node = slabs_.extract(&array)) retired_.push_back(std::move(node.mapped()));
}

void Slabs::free_retired() {
  Index freed = 0;
  for (const Slab& slab : std::exchange(retired_, {})) freed += slab.bytes;
  if (freed == 0) return;
  starpu_memory_deallocate(node_, freed);
  bytes_ -= freed;
  enqueued_ = pool_ != nullptr;
  if (freed >= notable_bytes) wait();  // so that the pool gives it back
}

#ifdef ANOLE_USE_CUDA
cudablas::Pool& Slabs::pool() {
  if (pool_) return *pool_;
  pool_ = std::make_shared<cudablas::Pool>(*gpu_);
  pool_->queue().make_room = empty_cache;
  return *pool_;
}
#endif

Backend& Slabs::runner() {
  if (runner_) return *runner_;
  const Locator locator = [this](TileRef tile) { return locate(tile); };
#ifdef ANOLE_USE_CUDA
  if (gpu_) return *(runner_ = make_serial(pool().queue(), locator));
#endif
  return *(runner_ = make_serial(locator));
}

void Slabs::run(const Task& task) {
  runner().submit(task);
  enqueued_ = pool_ != nullptr;
}

void Slabs::wait() {
  if (!std::exchange(enqueued_, false)) return;
  runner().wait();
#ifdef ANOLE_USE_CUDA
  cudaStreamSynchronize(pool_->queue().stream());  // a failure shows in the next task
#endif
}

}  // namespace anole::runtime::starpu
