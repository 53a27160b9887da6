#include "runtime/starpu/adoption.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/opencl_workers.hpp"

namespace anole::runtime::starpu {

Topology adopted_workers() {
  if (starpu_is_paused() != 0) {
    fail(Code::NotSupported, "the program has paused StarPU; call starpu_resume first");
  }
  const starpu_sched_policy* policy = starpu_sched_get_sched_policy();
  Topology topology{.runtime = fmt::format(
                        "StarPU {}.{}.{} started by the program, scheduler {}",
                        STARPU_MAJOR_VERSION, STARPU_MINOR_VERSION, STARPU_RELEASE_VERSION,
                        policy != nullptr && policy->policy_name != nullptr ? policy->policy_name
                                                                            : "without a name"),
                    .cpus = static_cast<int>(starpu_cpu_worker_get_count()),
                    .streams = 1};
  std::vector<int> devices;  // of each stream
  for (int worker = 0; worker < static_cast<int>(starpu_worker_get_count()); ++worker) {
    if (starpu_worker_get_type(worker) != STARPU_CUDA_WORKER) continue;
    devices.push_back(starpu_worker_get_devid(worker));
  }
  for (const cudablas::Device& gpu : cudablas::devices()) {
    const auto streams = std::count(devices.begin(), devices.end(), gpu.index);
    if (streams == 0) continue;
    topology.gpus.push_back(gpu);
    topology.streams = static_cast<int>(streams);
  }
  if (topology.gpus.empty() && !devices.empty()) {
    fail(Code::NotSupported, "the program's StarPU has CUDA workers, and this build has no CUDA");
  }
  topology.opencl = running_opencl_devices();
  if (topology.opencl.size() != starpu_opencl_worker_get_count()) {
    fail(Code::NotSupported,
         "the program's StarPU has OpenCL workers, and this build has no OpenCL");
  }
  if (topology.devices() == 0 && topology.cpus == 0) {
    fail(Code::NotSupported, "the program's StarPU has neither CPU nor CUDA workers");
  }
  return topology;
}

// StarPU has no call that tells, but it names the thread that moves messages.
bool messages_started() {
  std::error_code ignored;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", ignored)) {
    std::string name;
    if (std::getline(std::ifstream(thread.path() / "comm"), name); name == "MPI") return true;
  }
  return false;
}

void keep_forever(std::shared_ptr<const void> object) {
  static auto& kept = *new std::vector<std::shared_ptr<const void>>;
  kept.push_back(std::move(object));
}

}  // namespace anole::runtime::starpu
