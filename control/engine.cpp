#include "control/engine.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "control/host_block.hpp"
#include "control/observer.hpp"
#include "control/tuning_file.hpp"
#include "coreblas/blas.hpp"
#include "runtime/costs.hpp"
#include "runtime/opencl_request.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

using Threads = runtime::Communicator::Threads;

std::string describe_groups(const runtime::Topology& topology) {
  std::string text;
  for (const std::vector<int>& group : topology.groups) {
    text += fmt::format("{}{{{}}}", text.empty() ? "groups " : " ", fmt::join(group, ","));
  }
  return text;
}

std::string describe_rank(int rank, const runtime::Topology& topology,
                          const runtime::Share& share) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  std::string line =
      fmt::format("rank {} on {}: {} CPU workers; cores {}{}", rank, host.data(), topology.cpus,
                  fmt::join(share.cores, ","), share.exclusive ? "" : " (shared with other ranks)");
  if (!topology.groups.empty()) line += "; " + describe_groups(topology);
  for (const cudablas::Device& gpu : topology.gpus) {
    line += fmt::format("; GPU {} ({}, {} streams{})", gpu.index, gpu.name, topology.streams,
                        share.ranks_per_gpu > 1 ? ", shared with other ranks" : "");
  }
  for (const clblas::Device& device : topology.opencl) {
    line += fmt::format("; OpenCL {} ({}{}{})", device.index, device.name,
                        device.doubles ? "" : ", single precision only",
                        share.ranks_per_opencl > 1 ? ", shared with other ranks" : "");
  }
  return line;
}

}  // namespace

Engine::Engine(const void* comm, Options options) : communicator_(std::in_place, comm) {
  runtime::OpenclRequest opencl;
  runtime::Grouping grouping;
  on_all_ranks([&] {
    require(options.cpus >= -1 && options.gpus >= -1,
            "{} CPU workers and {} GPUs were asked for; each must be -1 or more", options.cpus,
            options.gpus);
    settings = Settings::from_environment();
    if (settings.serial && communicator_->size() > 1) {
      fail(Code::NotSupported, "ANOLE_RUNTIME=serial works on one rank, not on {}",
           communicator_->size());
    }
    grouping = runtime::Grouping(options.cores_per_worker);
    if (!settings.serial) opencl = runtime::OpenclRequest(options);
  });
  require_same_variables();
  share_ = runtime::share_host(*communicator_, !settings.serial, opencl.candidates());
  on_all_ranks([&] { opencl.settle(share_.opencl); });
  const Tuning tuning = load_tuning(*communicator_, share_);
  share_.measured = tuning.measured;
  on_all_ranks([&] { start_backend(options, grouping); });
  survey();
  machine_.tiles = machine_.gpus > 0     ? tuning.gpu_tiles
                   : machine_.opencl > 0 ? tuning.opencl_tiles
                                         : tuning.cpu_tiles;
  description_ += "\ntuning: " + tuning.source;
  if (communicator_->rank() == 0) remark("tuning: {}", tuning.source);
  observer_ = std::make_unique<Observer>(*this, backend_->recorder());
  communicator_->before_mpi_ends([this] { stop_backend(); });
}

Engine::Engine(std::unique_ptr<runtime::Backend> backend, const Machine& machine)
    : settings(Settings::from_environment()),
      communicator_(std::in_place, nullptr),
      backend_(std::move(backend)),
      machine_(machine) {}

Engine::Engine(const Machine& machine, std::unique_ptr<runtime::Backend> serial)
    : communicator_(std::in_place), backend_(std::move(serial)), machine_(machine), inline_(true) {}

Engine::~Engine() { close(); }

void Engine::require_same_variables() {
  const auto all = communicator_->gather_bytes(shared_variables()).bytes;
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    std::istringstream first(all[0]);
    std::istringstream other(all[rank]);
    for (std::string a, b; std::getline(first, a) && std::getline(other, b);) {
      require(a == b, "rank 0 has {} but rank {} has {}; pass it to all, as with 'mpirun -x'", a,
              rank, b);
    }
  }
}

void Engine::start_backend(Options options, const runtime::Grouping& grouping) {
  if (settings.serial) {
    backend_ = runtime::make_serial();
    return;
  }
  // An OpenMP build of the BLAS keeps its thread count per thread.
  callers_blas_threads_ = coreblas::exchange_threads(1);
  try {
    backend_ = runtime::make_starpu(
        *communicator_, {options, share_, [] { coreblas::exchange_threads(1); }, grouping});
  } catch (...) {
    restore_blas_threads();
    throw;
  }
  restore_blas_threads();
}

void Engine::survey() {
  const runtime::Topology& topology = backend_->topology();
  struct Rank {
    int cpus, gpus, opencl;
    double flops, flops_alone, memory;
    Threads threads;
    double working_memory, gpu_task_limit;
    bool integer_cores;
  };
  double gpu_memory = 0;
  for (const cudablas::Device& gpu : topology.gpus) gpu_memory += gpu.memory;
  double opencl_memory = 0;
  for (const clblas::Device& device : topology.opencl)
    opencl_memory += device.own_memory ? device.memory : 0;
  const int opencl = static_cast<int>(topology.opencl.size());
  const auto ranks = communicator_->gather(Rank{
      topology.cpus > 0 ? topology.cpus : opencl, static_cast<int>(topology.gpus.size()), opencl,
      runtime::Rates(topology, share_).total_flops(),
      runtime::Rates(topology, {.measured = share_.measured}).total_flops(),
      share_.memory + gpu_memory / share_.ranks_per_gpu + opencl_memory / share_.ranks_per_opencl,
      communicator_->threads(), topology.working_memory, topology.gpu_task_limit,
      !topology.gpus.empty() &&
          std::ranges::all_of(topology.gpus, &cudablas::Device::integer_cores)});
  machine_ = {.ranks = communicator_->size(),
              .first_rank_flops = ranks[0].flops_alone,
              .integer_cores = true};
  for (const Rank& rank : ranks) {
    machine_.cpus += rank.cpus;
    machine_.gpus += rank.gpus;
    machine_.opencl += rank.opencl;
    machine_.flops += rank.flops;
    machine_.memory += rank.memory;
    machine_.working_memory = std::min(machine_.working_memory, rank.working_memory);
    machine_.gpu_task_limit = std::min(machine_.gpu_task_limit, rank.gpu_task_limit);
    machine_.integer_cores &= rank.integer_cores;
    threads_ = std::min(threads_, rank.threads);
  }
  if (machine_.gpus > 0) machine_.opencl = 0;

  const int me = communicator_->rank();
  const auto lines = communicator_->gather_bytes(describe_rank(me, topology, share_)).bytes;
  description_ = fmt::format("runtime: {}\n{}", topology.runtime, fmt::join(lines, "\n"));
  if (me == 0) remark("runtime: {}", topology.runtime);
  remark("{}", lines[me]);
  if (settings.show_groups && !topology.groups.empty()) {
    fmt::print(stderr, "anole: rank {} has the {}\n", me, describe_groups(topology));
  }
}

void Engine::end_observing() {
  if (!observer_) return;
  wait();
  std::exchange(observer_, nullptr)->finish();
}

void Engine::stop_backend() {
  if (!backend_) return;
  if (closes_alone) observer_.reset();
  try {
    end_observing();
  } catch (const Error& error) {
    if (communicator_->rank() == 0) warn("{}", error.what());
  }
  if (!closes_alone) barrier();
  pinned_.reset();
  backend_.reset();
}

void Engine::close() {
  stop_backend();
  communicator_.reset();
}

runtime::Backend& Engine::backend() const {
  if (!backend_) fail(Code::NotInitialized, "the context has ended");
  return *backend_;
}

const runtime::Communicator& Engine::communicator() const {
  static_cast<void>(backend());
  return *communicator_;
}

Index Engine::tile_size(Index order) const {
  return settings.tile_size != 0 ? settings.tile_size : default_tile_size(machine_, order);
}

void Engine::submit_backlog() {
  if (backlog) std::exchange(backlog, nullptr)();
}

Index Engine::begin_call() {
  submit_backlog();
  // Each task has its own cores, so the BLAS must not start threads of its own.
  if (!callers_blas_threads_ && !inline_) callers_blas_threads_ = coreblas::exchange_threads(1);
  if (observer_) observer_->begin_call();
  return calls_++;
}

void Engine::expect(double flops) {
  if (observer_) observer_->expect(flops);
}

void Engine::end_call() {
  if (observer_) observer_->end_call();
  // The program may call MPI as soon as we return, and StarPU's thread must not do so meanwhile.
  if (threads_ == Threads::One) wait();
}

void Engine::restore_blas_threads() {
  if (const auto threads = std::exchange(callers_blas_threads_, std::nullopt)) {
    coreblas::exchange_threads(*threads);
  }
}

void Engine::wait() {
  submit_backlog();
  if (observer_) observer_->begin_wait();
  backend().wait();
  if (observer_) observer_->end_wait();
  restore_blas_threads();
}

void Engine::barrier() {
  wait();
  static_cast<void>(communicator_->any(false));
}

std::optional<Failure> Engine::agree(const std::optional<Failure>& mine) {
  if (threads_ != Threads::Concurrent) wait();
  const double start = runtime::now();
  const bool failed = communicator_->any(mine.has_value());
  if (observer_) observer_->waited_for_ranks(runtime::now() - start);
  if (!failed) return std::nullopt;
  std::optional<Failure> first;
  const std::string text = mine ? fmt::format("{} {} {}", mine->call, mine->code, mine->cause) : "";
  for (const std::string& theirs : communicator_->gather_bytes(text).bytes) {
    std::istringstream fields(theirs);
    Failure failure{};
    if (!(fields >> failure.call >> failure.code)) continue;
    std::getline(fields >> std::ws, failure.cause, '\0');
    if (!first || failure < *first) first = failure;
  }
  return first;
}

void Engine::on_all_ranks(const std::function<void()>& action) {
  std::optional<Failure> mine;
  try {
    action();
  } catch (...) {
    mine = Failure::caught(0);
  }
  outcome(agree(mine));
}

char* Engine::pinned(std::size_t bytes) {
  if (!pinned_ || pinned_->size() < bytes) pinned_ = std::make_unique<HostBlock>(*this, bytes);
  return pinned_->data();
}

int Engine::inline_threads() const {
  const bool busy = callers_blas_threads_ || backend().held();
  const runtime::Topology& topology = backend().topology();
  if (machine_.ranks > 1 || topology.cpus == 0 || busy || !observer_ || observer_->records())
    return 0;
  return std::min(coreblas::threads(), topology.cores() + topology.devices());
}

Engine::Inline::Inline(Engine& engine)
    : engine_(engine),
      usual_(runtime::make_serial()),
      callers_threads_(coreblas::exchange_threads(engine.inline_threads())) {
  engine.inline_ = true;
  std::swap(engine.backend_, usual_);
}

Engine::Inline::~Inline() {
  std::swap(engine_.backend_, usual_);
  engine_.inline_ = false;
  coreblas::exchange_threads(callers_threads_);
}

void Engine::enrol(runtime::Array& array) {
  array.first_id = std::exchange(tiles_, tiles_ + array.mt() * array.nt());
}

void Engine::release(const runtime::Array& array) {
  if (backend_) backend_->release(array);
}

Index outcome(const std::optional<Failure>& failure) {
  if (failure && failure->code < 0) throw Error(static_cast<Code>(failure->code), failure->cause);
  return failure ? failure->code : 0;
}

}  // namespace anole::detail
