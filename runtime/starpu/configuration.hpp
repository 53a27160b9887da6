// From the user's request and StarPU's variables to a set of workers.
#pragma once

#include <set>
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

/// This rank's GPUs that were asked for.
std::vector<cudablas::Device> choose_gpus(const Request& request);

/// Counts the workers, with those of the GPUs that are not `unfit`. Throws if a variable is
/// malformed, where StarPU would abort.
Topology choose_workers(const Request& request, std::vector<cudablas::Device> chosen,
                        const std::set<int>& unfit, int ranks);

/// Whether the user has told StarPU where to put its threads.
bool user_binds_workers();

/// With transfers in the background and memory full, StarPU can leave tasks waiting forever.
void move_tiles_on_demand(environment::Overrides& variables);

/// Sets the variables for what `starpu_conf` has no field.
void configure(environment::Overrides& variables, const Topology& topology,
               const RankResources& share);

}  // namespace anole::runtime::starpu
