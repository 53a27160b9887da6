#include "control/host_block.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "control/engine.hpp"
#include "runtime/memory.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

HostBlock::HostBlock(const Engine& engine, std::size_t bytes)
    : bytes_(std::max<std::size_t>(bytes, 1)), memory_(MAP_FAILED) {
  // Linux may promise more than it has, and kill the process later.
  const double available = engine.share().host_memory;
  if (static_cast<double>(bytes) <= available) {
    memory_ = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  }
  if (memory_ == MAP_FAILED) {
    fail(Code::OutOfResources,
         "out of memory: rank {} cannot allocate {:.1f} GiB for its tiles; its host allows {:.1f} "
         "GiB",
         engine.communicator().rank(), static_cast<double>(bytes) / 0x1p30, available / 0x1p30);
  }
  madvise(memory_, bytes_, MADV_HUGEPAGE);
  const auto& gpus = engine.topology().gpus;
  if (gpus.empty() || bytes == 0) return;
  if (gpus.front().numa_node == gpus.back().numa_node) {
    runtime::prefer_numa_node(gpus.front().numa_node, memory_, bytes_);
  }
  if (cudablas::pin(gpus.front().index, memory_, bytes_)) pinned_for_ = gpus.front().index;
  if (!pinned_for_)
    warn("{} bytes could not be pinned; their copies to the GPU will be slow", bytes);
}

HostBlock::~HostBlock() {
  if (pinned_for_) cudablas::unpin(*pinned_for_, memory_);
  munmap(memory_, bytes_);
}

}  // namespace anole::detail
