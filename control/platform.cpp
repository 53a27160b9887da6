#include "control/platform.hpp"

#include "control/collectives.hpp"
#include "control/machine_survey.hpp"
#include "control/tuning_file.hpp"
#include "control/turns.hpp"
#include "coreblas/blas.hpp"
#include "runtime/opencl_request.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

using runtime::Communicator;

namespace {

void check_request(const Options& options, const Settings& settings, int ranks) {
  require(options.cpus >= -1 && options.gpus >= -1,
          "{} CPU workers and {} GPUs were asked for; each must be -1 or more", options.cpus,
          options.gpus);
  if (ranks > most_ranks) {
    fail(Code::InternalLimit, "{} ranks are more than the limit of {}", ranks, most_ranks);
  }
  if (settings.serial && ranks > 1) {
    fail(Code::NotSupported, "ANOLE_RUNTIME=serial works on one rank, not on {}", ranks);
  }
}

void require_same_variables(const Communicator& communicator) {
  const std::vector<std::string> all = communicator.gather_bytes(shared_variables()).bytes;
  for (int rank = 1; rank < communicator.size(); ++rank) {
    require(all[rank] == all[0], "{}; pass it to all, as with 'mpirun -x'",
            runtime::describe_difference(0, all[0], rank, all[rank]));
  }
}

std::unique_ptr<runtime::Backend> start_backend(const Platform& platform, const Options& options,
                                                const runtime::Grouping& grouping,
                                                LastingWorkers* lasting) {
  if (platform.settings.serial) return runtime::make_serial();
  // An OpenMP build of the BLAS keeps its thread count per thread.
  const coreblas::ThreadCount one(1);
  return runtime::make_starpu(
      *platform.communicator,
      {options, platform.share, [] { coreblas::exchange_threads(1); }, grouping,
       platform.settings.reproducible, lasting == nullptr ? nullptr : &lasting->workers});
}

// Collective. The workers are not started yet.
LastingWorkers share_out(const Communicator& communicator, const Options& options, bool serial) {
  Collectives ranks(communicator);
  runtime::OpenclRequest opencl;
  std::vector<cudablas::Device> gpus;
  ranks.on_all([&] {
    if (serial) return;
    gpus = runtime::candidate_gpus();
    opencl = runtime::OpenclRequest(options);
  });
  runtime::RankResources share = runtime::share_host(communicator, gpus, opencl.candidates());
  ranks.on_all([&] { opencl.settle(share.opencl); });
  const Tuning tuning = load_tuning(communicator, share);
  share.measured = tuning.measured;
  return {nullptr, communicator.size(), share, tuning};
}

}  // namespace

Platform Platform::start(const void* comm, Options options, LastingWorkers* lasting) {
  require_outside_calls();
  require(Mpi::UntilContextEnds <= options.mpi && options.mpi <= Mpi::Never,
          "{} does not say how long MPI runs", static_cast<int>(options.mpi));
  if (options.mpi == Mpi::Never) {
    require(comm == nullptr, "a context that never calls MPI cannot have a communicator");
    comm = &Communicator::without_mpi;
  }
  Platform platform{Kind::Workers, std::make_unique<Communicator>(comm)};
  const Communicator& communicator = *platform.communicator;
  if (options.mpi == Mpi::UntilExit) communicator.keep_mpi_until_exit();
  Settings& settings = platform.settings;
  Collectives ranks(communicator);
  runtime::Grouping grouping;
  ranks.on_all([&] {
    settings = Settings::from_environment();
    check_request(options, settings, communicator.size());
    grouping = runtime::Grouping(options.cores_per_worker);
  });
  require_same_variables(communicator);
  LastingWorkers own;
  LastingWorkers& used = lasting == nullptr ? own : *lasting;
  if (communicator.any(used.ranks < communicator.size())) {
    used = {};
    used = share_out(communicator, options, settings.serial);
    if (lasting != nullptr && communicator.rank() == 0) remark("the workers start");
  } else {
    used.share.hosts = runtime::first_ranks_of_hosts(communicator);
  }
  platform.share = used.share;
  ranks.on_all([&] { platform.backend = start_backend(platform, options, grouping, lasting); });

  const MachineSurvey found = survey_machine(communicator, platform.backend->topology(),
                                             platform.share, settings.show_groups);
  const Tuning& tuning = used.tuning;
  platform.threads = found.threads;
  platform.machine = found.machine;
  platform.machine.tiles = found.machine.gpus > 0     ? tuning.gpu_tiles
                           : found.machine.opencl > 0 ? tuning.opencl_tiles
                                                      : tuning.cpu_tiles;
  platform.description = found.description + "\ntuning: " + tuning.source;
  if (communicator.rank() == 0) remark("tuning: {}", tuning.source);
  return platform;
}

Platform Platform::calling_thread(std::unique_ptr<runtime::Backend> serial, const Machine& machine,
                                  const Settings& settings, const runtime::RankResources& share) {
  return {Kind::CallingThread,
          std::make_unique<Communicator>(&Communicator::without_mpi),
          std::move(serial),
          machine,
          settings,
          share};
}

}  // namespace anole::detail
