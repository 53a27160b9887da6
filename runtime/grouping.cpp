#include "runtime/grouping.hpp"

#include <fmt/ranges.h>
#include <hwloc.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::runtime {
namespace {

constexpr auto level_variable = "CHAMELEON_PARALLEL_WORKER_LEVEL";

// From the largest to the smallest.
std::vector<std::string> levels_of(hwloc_topology_t host) {
  std::vector<std::string> levels;
  levels.reserve(hwloc_topology_get_depth(host) + 1);
  for (int depth = 0; depth < hwloc_topology_get_depth(host); ++depth) {
    levels.emplace_back(hwloc_obj_type_string(hwloc_get_depth_type(host, depth)));
  }
  levels.insert(levels.begin() + 1, hwloc_obj_type_string(HWLOC_OBJ_NUMANODE));
  return levels;
}

// Without a name, the level is that of the shared cache, or else the package.
int depth_of(hwloc_topology_t host, const std::optional<std::string>& level) {
  if (!level) {
    const int cache = hwloc_get_type_depth(host, HWLOC_OBJ_L3CACHE);
    return cache >= 0 ? cache : hwloc_get_type_or_above_depth(host, HWLOC_OBJ_PACKAGE);
  }
  int depth = HWLOC_TYPE_DEPTH_UNKNOWN;
  hwloc_type_sscanf_as_depth(level->c_str(), nullptr, host, &depth);
  require(depth >= 0 || depth == HWLOC_TYPE_DEPTH_NUMANODE,
          "{} names '{}', and the levels of this host are: {}", level_variable, *level,
          fmt::join(levels_of(host), ", "));
  return depth;
}

std::map<int, int> objects_at(const std::optional<std::string>& level) {
  hwloc_topology_t host = nullptr;
  hwloc_topology_init(&host);
  const std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)> owner(host,
                                                                          hwloc_topology_destroy);
  hwloc_topology_load(host);
  const int depth = depth_of(host, level);
  std::map<int, int> objects;
  for (hwloc_obj_t object = nullptr;
       (object = hwloc_get_next_obj_by_depth(host, depth, object)) != nullptr;) {
    for (int thread = -1; (thread = hwloc_bitmap_next(object->cpuset, thread)) >= 0;) {
      objects.emplace(thread, object->logical_index);
    }
  }
  return objects;
}

}  // namespace

Grouping::Grouping(int cores_per_worker) {
  require(cores_per_worker >= 1, "{} cores per worker were asked for; it must be 1 or more",
          cores_per_worker);
  const std::optional<bool> wanted = environment::flag("CHAMELEON_PARALLEL_KERNEL");
  if (wanted == false) return;
  most_cores_ = cores_per_worker;
  std::optional<std::string> level = environment::text(level_variable);
  if (const std::size_t colon = level.value_or("").find(':'); colon != std::string::npos) {
    const char* last = level->data() + level->size();
    const auto [end, error] = std::from_chars(level->data() + colon + 1, last, per_object_);
    require(error == std::errc{} && end == last && per_object_ >= 1,
            "{}={} is not a level, or a level, a colon and a positive count", level_variable,
            *level);
    level->erase(colon);
  }
  if (level || (wanted && most_cores_ == 1)) object_of_ = objects_at(level);
}

std::vector<std::vector<int>> Grouping::split(const std::vector<int>& cores) const {
  if (most_cores_ == 1 && object_of_.empty()) return {};
  std::map<int, std::vector<int>> by_object;
  for (const int core : cores) {
    by_object[object_of_.contains(core) ? object_of_.at(core) : -1].push_back(core);
  }
  std::vector<std::vector<int>> groups;
  for (const auto& [object, members] : by_object) {
    const auto size = std::ssize(members);
    const auto least = most_cores_ == 1 ? 1 : (size - 1) / most_cores_ + 1;
    const auto count = std::clamp<std::ptrdiff_t>(per_object_, least, size);
    for (std::ptrdiff_t k = 0; k < count; ++k) {
      groups.emplace_back(members.begin() + k * size / count,
                          members.begin() + (k + 1) * size / count);
    }
  }
  return groups;
}

}  // namespace anole::runtime
