// From the user's request and StarPU's variables to a set of workers.
#pragma once

#include <filesystem>
#include <string>

#include "runtime/backend.hpp"
#include "runtime/environment.hpp"

namespace anole::runtime::starpu {

/// Tasks that StarPU keeps on each stream.
int pipeline_depth();
/// Likewise on each OpenCL device, where they run side by side.
int opencl_pipeline_depth();

/// The policy in STARPU_SCHED, or the default. Throws if StarPU does not have it.
std::string choose_scheduler(bool with_gpus);

/// Counts the workers. Throws if a variable is malformed, where StarPU would abort.
Topology choose_workers(const Request& request, int ranks);

/// Whether the user has told StarPU where to put its threads.
bool user_binds_workers();

/// With transfers in the background and memory full, StarPU can leave tasks waiting forever.
void move_tiles_on_demand(environment::Overrides& variables);

/// Sets the variables for what `starpu_conf` has no field.
void configure(environment::Overrides& variables, const Topology& topology, const Share& share);

/// StarPU times the host's buses on its first start, and aborts if it cannot store the result or
/// reads one that is half written. This lets one process start at a time, and finds a writable
/// folder.
class StartLock {
 public:
  explicit StartLock(environment::Overrides& variables);
  ~StartLock();
  StartLock(const StartLock&) = delete;
  StartLock& operator=(const StartLock&) = delete;

  /// A folder that stands in for a read-only home, for the caller to remove; or empty.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

 private:
  int file_;
  std::filesystem::path temporary_;
};

}  // namespace anole::runtime::starpu
