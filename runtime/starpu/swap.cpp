#include "runtime/starpu/swap.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/memory.hpp"
#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/configuration.hpp"

namespace anole::runtime::starpu {
namespace {

namespace fs = std::filesystem;

constexpr double mebibyte = 0x1p20;
constexpr double unlimited = std::numeric_limits<double>::infinity();

fs::path swap_folder() {
  return environment::word("STARPU_DISK_SWAP") ? getenv("STARPU_DISK_SWAP") : "";
}

double available_in(const fs::path& folder) {
  std::error_code error;
  const fs::space_info space = fs::space(folder, error);
  return error ? 0 : static_cast<double>(space.available);
}

double size_of(unsigned node) {
  const auto bytes = starpu_memory_get_total(node);
  return bytes < 0 ? unlimited : static_cast<double>(bytes);
}

// StarPU takes an empty variable for a value.
void hide(environment::Overrides& variables, const char* name) {
  variables.set(name, "");
  unsetenv(name);
}

}  // namespace

void configure_swap(environment::Overrides& variables) {
  const fs::path folder = swap_folder();
  if (folder.empty()) return hide(variables, "STARPU_DISK_SWAP");

  // The other back ends need libraries of their own, or tiles of whole pages.
  const std::vector<std::string_view> backends{"unistd", "stdio"};
  const auto backend = environment::choice("STARPU_DISK_SWAP_BACKEND", backends).value_or(0);
  variables.set("STARPU_DISK_SWAP_BACKEND", std::string(backends[backend]));
  const auto size = environment::integer("STARPU_DISK_SWAP_SIZE", STARPU_DISK_SIZE_MIN >> 20);
  if (size) {
    variables.set("STARPU_DISK_SWAP_SIZE", std::to_string(*size));
  } else {
    hide(variables, "STARPU_DISK_SWAP_SIZE");
  }

  move_tiles_on_demand(variables);

  std::string probe = folder / "anole-XXXXXX";
  if (mkdtemp(probe.data()) == nullptr) {
    fail(Code::Filesystem, "STARPU_DISK_SWAP={} is not a writable folder: {}", folder.string(),
         std::strerror(errno));
  }
  rmdir(probe.c_str());
  if (const double available = available_in(folder); available < STARPU_DISK_SIZE_MIN) {
    fail(Code::OutOfResources, "the disk is full: STARPU_DISK_SWAP={} has {:.1f} MiB free",
         folder.string(), available / mebibyte);
  }
}

Swap::Swap(int rank, const Topology& topology, const RankResources& share)
    : rank_(rank),
      topology_(topology),
      ranks_on_host_(share.ranks_on_host),
      host_memory_(share.host_memory),
      memory_(0),
      folder_(swap_folder()) {
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    if (starpu_node_get_kind(node) == STARPU_CPU_RAM) memory_ += size_of(node);
    if (starpu_node_get_kind(node) != STARPU_DISK_RAM) continue;
    present_ = true;
    room_ += size_of(node);
  }
  room_ = std::min(room_, free_space());
}

// The ranks of a host are taken to share the disk.
double Swap::free_space() const {
  return folder_.empty() ? unlimited : available_in(folder_) / ranks_on_host_;
}

double Swap::capacity(Index tiles, Index registered) const {
  const auto bookkeeping = [](Index count) {
    return static_cast<double>(count * bookkeeping_bytes);
  };
  constexpr double for_tasks = 64 * mebibyte;  // in flight, and their kernels' buffers
  const double in_host = host_memory_ - bookkeeping(tiles);
  const double in_process = allocatable() - for_tasks - bookkeeping(tiles - registered);
  if (in_host < 0 || (in_process < 0 && tiles > registered)) return -1;
  if (present_) return unlimited;
  double held = 0;
  double on_devices = 0;
  for (unsigned node = 0; node < starpu_memory_nodes_get_count(); ++node) {
    if (starpu_node_get_kind(node) == STARPU_CPU_RAM) {
      held += static_cast<double>(starpu_memory_get_used(node));
    } else {
      on_devices += size_of(node);
    }
  }
  return std::min({memory_, in_host, held + in_process}) + on_devices;
}

double Swap::capacity_with_disk() const {
  if (!present_) return unlimited;
  // A tile in memory may have a copy on the disk, so their sizes do not add up.
  return std::max(memory_, room_) + (topology_.devices() > 0 ? topology_.working_memory : 0);
}

bool Swap::reserve(const Array& array, double bytes) {
  if (!present_) {
    if (bytes > memory_ && topology_.gpus.empty() && environment::word("STARPU_LIMIT_CPU_MEM")) {
      fail(Code::OutOfResources,
           "out of memory: rank {} has {:.1f} MiB of tiles, and STARPU_LIMIT_CPU_MEM allows {:.1f} "
           "MiB; name a folder for the rest in STARPU_DISK_SWAP",
           rank_, bytes / mebibyte, memory_ / mebibyte);
    }
    return false;
  }
  require_memory(array, 0);
  double others = 0;
  double former = 0;
  for (const auto& [owner, taken] : reserved_) (owner == &array ? former : others) += taken;
  const double left = std::min(room_ - others, free_space() + former);
  if (bytes > left) {
    fail(Code::OutOfResources,
         "the disk is too small: rank {} needs {:.1f} MiB for a {} x {} matrix, and has {:.1f} MiB "
         "left in STARPU_DISK_SWAP={}{}",
         rank_, bytes / mebibyte, array.rows, array.cols, left / mebibyte, folder_.string(),
         environment::word("STARPU_DISK_SWAP_SIZE") ? "; see STARPU_DISK_SWAP_SIZE" : "");
  }
  reserved_[&array] = bytes;
  return true;
}

void Swap::require_memory(const Array& array, double bytes) const {
  if (!present_) return;
  // Each worker holds the operands of a task, and one more tile is on its way.
  constexpr int tiles_per_worker = 4;
  const Index tiles = tiles_per_worker * (topology_.cpus + std::ssize(topology_.gpus));
  const double needed = bytes + static_cast<double>(tiles * TileRef{&array, 0, 0}.bytes());
  if (needed <= memory_) return;
  fail(
      Code::OutOfResources,
      "out of memory: rank {} needs {:.1f} MiB of tiles in memory at once, and may use {:.1f} MiB; "
      "raise STARPU_LIMIT_CPU_MEM, or use {} tiles",
      rank_, needed / mebibyte, memory_ / mebibyte, bytes > 0 ? "fewer" : "smaller");
}

}  // namespace anole::runtime::starpu
