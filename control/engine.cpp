#include "control/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "control/host_block.hpp"
#include "control/observer.hpp"
#include "control/survey.hpp"
#include "control/tuning_file.hpp"
#include "coreblas/blas.hpp"
#include "runtime/opencl_request.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

using Threads = runtime::Communicator::Threads;

Engine::Engine(const void* comm, Options options) : communicator_(std::in_place, comm) {
  runtime::OpenclRequest opencl;
  runtime::Grouping grouping;
  on_all_ranks([&] {
    require(options.cpus >= -1 && options.gpus >= -1,
            "{} CPU workers and {} GPUs were asked for; each must be -1 or more", options.cpus,
            options.gpus);
    if (communicator_->size() > most_ranks) {
      fail(Code::InternalLimit, "{} ranks are more than the limit of {}", communicator_->size(),
           most_ranks);
    }
    settings = Settings::from_environment();
    if (settings.serial && communicator_->size() > 1) {
      fail(Code::NotSupported, "ANOLE_RUNTIME=serial works on one rank, not on {}",
           communicator_->size());
    }
    grouping = runtime::Grouping(options.cores_per_worker);
    if (!settings.serial) opencl = runtime::OpenclRequest(options);
  });
  if (const auto difference = first_difference(*communicator_, shared_variables())) {
    fail(Code::IllegalValue, "{}; pass it to all, as with 'mpirun -x'", *difference);
  }
  share_ = runtime::share_host(*communicator_, !settings.serial, opencl.candidates());
  on_all_ranks([&] { opencl.settle(share_.opencl); });
  const Tuning tuning = load_tuning(*communicator_, share_);
  share_.measured = tuning.measured;
  on_all_ranks([&] { start_backend(options, grouping); });
  const Survey found = survey(*communicator_, backend_->topology(), share_, settings.show_groups);
  machine_ = found.machine;
  threads_ = found.threads;
  machine_.tiles = machine_.gpus > 0     ? tuning.gpu_tiles
                   : machine_.opencl > 0 ? tuning.opencl_tiles
                                         : tuning.cpu_tiles;
  description_ = found.description + "\ntuning: " + tuning.source;
  if (communicator_->rank() == 0) remark("tuning: {}", tuning.source);
  observer_ = std::make_unique<Observer>(*this, backend_->recorder());
  communicator_->before_mpi_ends([this] { stop_backend(); });
  checks_ = settings.check && machine_.ranks > 1;
}

Engine::Engine(std::unique_ptr<runtime::Backend> backend, const Machine& machine)
    : settings(Settings::from_environment()),
      communicator_(std::in_place, nullptr),
      backend_(std::move(backend)),
      machine_(machine) {}

Engine::Engine(const Machine& machine, std::unique_ptr<runtime::Backend> serial)
    : communicator_(std::in_place, &runtime::Communicator::without_mpi),
      backend_(std::move(serial)),
      machine_(machine),
      inline_(true) {}

Engine::~Engine() { close(); }

void Engine::start_backend(Options options, const runtime::Grouping& grouping) {
  if (settings.serial) {
    backend_ = runtime::make_serial();
    return;
  }
  // An OpenMP build of the BLAS keeps its thread count per thread.
  callers_blas_threads_ = coreblas::exchange_threads(1);
  try {
    backend_ = runtime::make_starpu(
        *communicator_,
        {options, share_, [] { coreblas::exchange_threads(1); }, grouping, settings.reproducible});
  } catch (...) {
    restore_blas_threads();
    throw;
  }
  restore_blas_threads();
}

void Engine::end_observing() {
  if (!observer_ || parting_) return;
  meet([] { return "ends the context"; });
  drain();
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
  observer_.reset();
  if (!closes_alone) {
    drain();
    static_cast<void>(communicator_->any(false));
  }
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
  if (threads_ == Threads::One) drain();
}

void Engine::restore_blas_threads() {
  if (const auto threads = std::exchange(callers_blas_threads_, std::nullopt)) {
    coreblas::exchange_threads(*threads);
  }
}

void Engine::meet_at(const std::string& step) {
  if (!parting_) {
    if (threads_ != Threads::Concurrent) drain();
    const std::string place =
        Caller::current == nullptr ? "" : fmt::format(" in {}", Caller::current);
    parting_ = first_difference(communicator(), step + place + '\n' + settings.shared());
    if (!parting_) return;
    // All ranks have submitted the same tasks so far, but may never meet again.
    closes_alone = true;
    drain();
  }
  fail(Code::IllegalValue, "the ranks are out of step: {}", *parting_);
}

void Engine::wait() {
  meet([] { return "waits"; });
  drain();
}

void Engine::drain() {
  submit_backlog();
  if (observer_) observer_->begin_wait();
  backend().wait();
  if (observer_) observer_->end_wait();
  restore_blas_threads();
}

void Engine::barrier() {
  meet([] { return "enters a barrier"; });
  drain();
  static_cast<void>(communicator_->any(false));
}

std::optional<Failure> Engine::agree(const std::optional<Failure>& mine) {
  meet([] { return "checks for errors"; });
  if (threads_ != Threads::Concurrent) drain();
  const double start = runtime::now();
  const bool failed = communicator_->any(mine.has_value());
  if (observer_) observer_->waited_for_ranks(runtime::now() - start);
  if (!failed) return std::nullopt;
  tiles_ = std::ranges::max(communicator_->gather(tiles_));  // some may have made a matrix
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
  const runtime::Topology& topology = backend().topology();
  if (machine_.ranks > 1 || topology.cpus == 0 || busy() || backend().held()) return 0;
  if (!observer_ || observer_->records() || settings.reproducible) return 0;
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
