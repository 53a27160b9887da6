#include "runtime/starpu/configuration.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/swap.hpp"

namespace anole::runtime::starpu {
namespace {

namespace fs = std::filesystem;

std::vector<cudablas::Device> choose_gpus(int wanted, const Share& share) {
  std::vector<cudablas::Device> gpus = share.gpus;
  const int present = std::min(static_cast<int>(gpus.size()), STARPU_MAXCUDADEVS);
  if (wanted > present) warn("{} GPUs were asked for, but this rank has {}", wanted, present);
  gpus.resize(wanted < 0 ? present : std::min(wanted, present));
  return gpus;
}

int choose_cpus(int wanted, int gpus, const Share& share, int ranks) {
  // A GPU's driver thread is on the critical path, so it gets a core. The thread that moves
  // messages gets one only where that is a small part of the rank.
  constexpr int cores_to_spare_one = 12;
  const int reserved = gpus + (ranks > 1 && share.capacity >= cores_to_spare_one ? 1 : 0) +
                       environment::integer("STARPU_RESERVE_NCPU", 0).value_or(0);
  if (wanted < 0) return std::clamp(share.capacity - reserved, 1, STARPU_MAXCPUS);
  if (wanted == 0 && gpus == 0) {
    warn("no worker was asked for that this rank has; it starts one CPU worker");
    return 1;
  }
  if (wanted > share.capacity && share.confined) {
    warn("{} CPU workers were asked for, but this rank is bound to {} cores; it starts {}", wanted,
         share.capacity, share.capacity);
    return share.capacity;
  }
  if (wanted > STARPU_MAXCPUS) {
    fail(Code::InternalLimit, "{} CPU workers were asked for, but StarPU was built for at most {}",
         wanted, STARPU_MAXCPUS);
  }
  return wanted;
}

fs::path sampling_folder() {
  const auto variable = [](const char* name) {
    return environment::word(name) ? getenv(name) : nullptr;
  };
  if (const char* folder = variable("STARPU_PERF_MODEL_DIR")) return folder;
  for (const char* name : {"XDG_CACHE_HOME", "STARPU_HOME", "HOME"}) {
    if (const char* home = variable(name)) return fs::path(home) / ".starpu" / "sampling";
  }
  return {};
}

int open_lock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const fs::path file = folder / fmt::format("{}.lock", host.data());
  return error || access(folder.c_str(), W_OK) != 0
             ? -1
             : open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
}

}  // namespace

int pipeline_depth() {
  constexpr int starpus_limit = 4;
  return std::max(environment::integer("STARPU_CUDA_PIPELINE", 0, starpus_limit).value_or(2), 1);
}

std::string choose_scheduler(bool with_gpus) {
  const auto named = environment::word("STARPU_SCHED");
  if (!named) return with_gpus ? "dmdas" : "lws";
  if (environment::word("STARPU_SCHED_LIB")) return getenv("STARPU_SCHED");
  std::vector<std::string_view> policies;
  for (starpu_sched_policy** policy = starpu_sched_get_predefined_policies(); *policy != nullptr;
       ++policy) {
    policies.emplace_back((*policy)->policy_name);
  }
  return std::string(policies[*environment::choice("STARPU_SCHED", policies)]);
}

Topology choose_workers(const Request& request, int ranks) {
  // As with any StarPU program, the variables override the arguments.
  const auto variable = [](const char* name, int otherwise) {
    return environment::integer(name, -1).value_or(otherwise);
  };
  Topology topology;
  topology.gpus = choose_gpus(variable("STARPU_NCUDA", request.workers.gpus), request.share);
  const int gpus = static_cast<int>(topology.gpus.size());
  topology.cpus =
      choose_cpus(variable("STARPU_NCPU", variable("STARPU_NCPUS", request.workers.cpus)), gpus,
                  request.share, ranks);
  // While there is a core, this policy offers a GPU nothing but gemm, and the rest would never run.
  if (gpus > 0 && environment::word("STARPU_SCHED") == "modular-gemm") topology.cpus = 0;
  for (const char* limit : {"STARPU_LIMIT_CUDA_MEM", "STARPU_LIMIT_CPU_MEM"}) {
    environment::integer(limit, 0);
  }
  pipeline_depth();

  // Streams fill the multiprocessors that one tile's kernel leaves idle; a small GPU has few.
  constexpr int large_gpu = 64;
  int streams = gpus > 0 && topology.gpus[0].multiprocessors >= large_gpu ? 4 : 2;
  const int tuned = request.share.measured.streams;
  if (tuned > 0 && topology.cpus + gpus * tuned <= STARPU_NMAXWORKERS) streams = tuned;
  topology.streams = environment::integer("STARPU_NWORKER_PER_CUDA", 1, 32).value_or(streams);
#ifndef STARPU_NON_BLOCKING_DRIVERS
  topology.streams = 1;
#endif
  if (topology.cpus + gpus * topology.streams > STARPU_NMAXWORKERS) {
    fail(Code::InternalLimit, "StarPU was built for at most {} workers, streams included",
         STARPU_NMAXWORKERS);
  }
  return topology;
}

bool user_binds_workers() {
  return environment::word("STARPU_WORKERS_CPUID") || environment::word("STARPU_WORKERS_COREID") ||
         environment::word("STARPU_WORKERS_NOBIND");
}

void configure(environment::Overrides& variables, const Topology& topology, const Share& share) {
  variables.suggest("STARPU_SILENT", remark.enabled ? "0" : "1");
  variables.set("STARPU_NWORKER_PER_CUDA", std::to_string(topology.streams));
  variables.set("STARPU_RESERVE_NCPU", "0");
  // StarPU's own binding knows nothing of the other ranks on the host.
  if (!user_binds_workers()) variables.set("STARPU_WORKERS_NOBIND", "1");
  if (!environment::word("STARPU_MPI_THREAD_CPUID") &&
      !environment::word("STARPU_MPI_THREAD_COREID")) {
    variables.suggest("STARPU_MPI_NOBIND", "1");
  }
  // Small tiles are carved from chunks of 32 MiB, and a task waits forever if none can be had.
  constexpr int many_chunks = 1024;
  for (const char* limit : {"STARPU_LIMIT_CUDA_MEM", "STARPU_LIMIT_CPU_MEM"}) {
    if (environment::integer(limit, 0).value_or(many_chunks) < many_chunks) {
      variables.suggest("STARPU_SUBALLOCATOR", "0");
    }
  }
  configure_swap(variables);
  for (const cudablas::Device& gpu : topology.gpus) {
    constexpr double usable = 0.85;  // the rest is for each rank's CUDA context and workspaces
    const auto megabytes = static_cast<int>(usable * gpu.memory / share.ranks_per_gpu / 0x1p20);
    variables.suggest(fmt::format("STARPU_LIMIT_CUDA_{}_MEM", gpu.index),
                      std::to_string(megabytes));
  }
}

StartLock::StartLock(environment::Overrides& variables) : file_(open_lock(sampling_folder())) {
  if (file_ >= 0) {
    flock(file_, LOCK_EX);
    return;
  }
  std::string pattern = fs::temp_directory_path() / "anole-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    fail(Code::Filesystem,
         "StarPU needs a writable folder, and neither {} nor {} is one; set "
         "STARPU_HOME",
         sampling_folder().string(), fs::temp_directory_path().string());
  }
  temporary_ = pattern;
  variables.set("STARPU_PERF_MODEL_DIR", pattern);
}

StartLock::~StartLock() {
  if (file_ >= 0) close(file_);
}

}  // namespace anole::runtime::starpu
