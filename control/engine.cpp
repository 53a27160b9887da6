#include "control/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <anole/sequence.hpp>
#include <sstream>
#include <utility>

#include "control/host_block.hpp"
#include "control/machine_survey.hpp"
#include "control/observer.hpp"
#include "control/tuning_file.hpp"
#include "coreblas/blas.hpp"
#include "runtime/opencl_request.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

using runtime::Communicator;

namespace {

void require_same_variables(const Communicator& communicator) {
  const std::vector<std::string> all = communicator.gather_bytes(shared_variables()).bytes;
  for (int rank = 1; rank < communicator.size(); ++rank) {
    require(all[rank] == all[0], "{}; pass it to all, as with 'mpirun -x'",
            runtime::describe_difference(0, all[0], rank, all[rank]));
  }
}

[[noreturn]] void refuse_child() {
  fail(Code::NotSupported, "this process was forked from the one that has the context's workers");
}

}  // namespace

Engine::Engine(const void* comm, Options options)
    : communicator_(std::make_unique<Communicator>(comm)) {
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
  require_same_variables(*communicator_);
  share_ = runtime::share_host(*communicator_, !settings.serial, opencl.candidates());
  on_all_ranks([&] { opencl.settle(share_.opencl); });
  const Tuning tuning = load_tuning(*communicator_, share_);
  share_.measured = tuning.measured;
  on_all_ranks([&] { start_backend(options, grouping); });
  topology_ = backend_->topology();
  const MachineSurvey found =
      survey_machine(*communicator_, *topology_, share_, settings.show_groups);
  machine_ = found.machine;
  threads_ = found.threads;
  machine_.tiles = machine_.gpus > 0     ? tuning.gpu_tiles
                   : machine_.opencl > 0 ? tuning.opencl_tiles
                                         : tuning.cpu_tiles;
  description_ = found.description + "\ntuning: " + tuning.source;
  if (communicator_->rank() == 0) remark("tuning: {}", tuning.source);
  observer_ = std::make_unique<Observer>(*this, backend_->recorder());
  communicator_->before_mpi_ends([this] { stop_backend(); });
  compares_steps_ = machine_.ranks > 1;
  exit_hook_ = std::make_unique<ExitHook>([this] { stop_at_exit(); });
}

Engine::Engine(std::unique_ptr<runtime::Backend> backend, const Machine& machine)
    : settings(Settings::from_environment()),
      communicator_(std::make_unique<Communicator>(&Communicator::world_if_any)),
      backend_(std::move(backend)),
      topology_(backend_->topology()),
      machine_(machine) {}

Engine::Engine(const Machine& machine, std::unique_ptr<runtime::Backend> serial)
    : communicator_(std::make_unique<Communicator>(&Communicator::without_mpi)),
      backend_(std::move(serial)),
      topology_(backend_->topology()),
      machine_(machine),
      inline_(true),
      shares_process_(false) {}

Engine::~Engine() {
  close();
  if (!out_of_reach()) return;
  // Their destructors would wait for threads that are gone, or that will never come back.
  for (const void* left : std::initializer_list<const void*>{
           communicator_.release(), backend_.release(), observer_.release(), pinned_.release(),
           exit_hook_.release()}) {
    static_cast<void>(left);
  }
}

void Engine::require_outside_calls() {
  if (ExitHook::inherited()) refuse_child();
  if (Callback::running()) {
    fail(Code::NotSupported, "a callback or a task cannot call a routine, or make or end a matrix");
  }
}

void Engine::enter() const {
  if (process_.forked()) refuse_child();
  if (shares_process_) require_outside_calls();
  const bool contended = turns_->take();
  if (closed_) fail(Code::NotInitialized, "the context has ended");
  if (!contended || !compares_steps_) return;
  channel().leave(
      {Code::NotSupported,
       fmt::format("two threads of rank {} have called at once, so the ranks cannot keep "
                   "their calls in one order",
                   communicator_->rank())});
  channel().throw_if_broken();
}

void Engine::leave(const char* how) const {
  channel().leave({Code::Unexpected, fmt::format("rank {} {}", communicator_->rank(), how)});
}

// The exit handlers of the BLAS and of CUDA free what running tasks use.
void Engine::stop_at_exit() {
  if (Callback::running() || turns_->taken()) {
    halted_ = true;
    backend_->halt();
  } else if (busy() || channel().broken()) {
    leave("has exited");
    close();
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
        *communicator_,
        {options, share_, [] { coreblas::exchange_threads(1); }, grouping, settings.reproducible});
  } catch (...) {
    restore_blas_threads();
    throw;
  }
  restore_blas_threads();
}

void Engine::end_observing() {
  if (!observer_ || channel().reported()) return;
  check_collective([] { return "ends the context"; });
  drain();
  std::exchange(observer_, nullptr)->finish();
}

void Engine::stop_backend() {
  if (!backend_) return;
  if (closes_alone) observer_.reset();
  try {
    end_observing();
  } catch (const Error& error) {
    if (communicator_->rank() == 0 || channel().broken()) warn("{}", error.what());
  }
  observer_.reset();
  drain();
  try {
    if (!closes_alone && !channel().reported()) static_cast<void>(communicator_->any(false));
  } catch (const Error& error) {
    warn("{}", error.what());
  }
  closed_ = true;
  exit_hook_.reset();
  pinned_.reset();
  backend_.reset();
}

void Engine::close() {
  if (out_of_reach() || !communicator_) return;
  const auto turn = turns_->borrow();
  if (std::uncaught_exceptions() > exceptions_ && backend_ && communicator_->size() > 1 &&
      !closes_alone) {
    leave("has ended its context because of an exception");
  }
  stop_backend();
  communicator_.reset();
}

runtime::Backend& Engine::backend() const {
  enter();
  return *backend_;
}

const Communicator& Engine::communicator() const {
  if (closed_) fail(Code::NotInitialized, "the context has ended");
  return *communicator_;
}

const runtime::Topology& Engine::topology() const {
  static_cast<void>(communicator());
  return *topology_;
}

Index Engine::tile_size(Index order) const {
  return settings.tile_size != 0 ? settings.tile_size : default_tile_size(machine_, order);
}

void Engine::submit_backlog() {
  if (backlog) std::exchange(backlog, nullptr)();
}

Index Engine::next_call() const {
  enter();
  return calls_;
}

Index Engine::begin_call() {
  channel().progress_in_background();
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
  // No thread but the caller's may call MPI, so the tiles can only move before it returns.
  if (threads_ == Communicator::Threads::One) drain();
  backend_->end_call();
}

void Engine::restore_blas_threads() {
  if (const auto threads = std::exchange(callers_blas_threads_, std::nullopt)) {
    coreblas::exchange_threads(*threads);
  }
}

void Engine::announce(const std::string& step) {
  try {
    channel().announce(step + '\n' + settings.shared());
    if (!settings.check) return;
    constexpr std::chrono::seconds patience(10);
    if (!channel().await_steps(patience)) {
      warn("rank {} {}, and has waited {} s for the other ranks to do so", communicator_->rank(),
           step, patience.count());
    }
    while (!channel().await_steps(patience)) continue;
    channel().throw_if_broken();
  } catch (const Error&) {
    drain();  // the program may free its arrays next
    throw;
  }
}

void Engine::order_aliases(std::span<const runtime::Operand> operands) {
  while (!aliases.admit(operands)) {
    backend_->wait();
    aliases.forget_uses();
  }
}

void Engine::wait() {
  const Caller caller;
  check_collective([] { return "waits"; });
  drain();
  channel().throw_if_broken();
}

void Engine::drain() {
  submit_backlog();
  if (observer_) observer_->begin_wait();
  backend_->wait();
  aliases.forget_uses();
  if (observer_) observer_->end_wait();
  restore_blas_threads();
  std::exchange(kept_, {}).clear();
}

void Engine::barrier() {
  const Caller caller;
  check_collective([] { return "enters a barrier"; });
  drain();
  static_cast<void>(communicator_->any(false));
}

std::optional<Failure> Engine::agree(const std::optional<Failure>& mine) {
  const Caller caller;
  enter();
  const double start = runtime::now();
  const bool failed = communicator_->any(mine.has_value(), "checks for errors");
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
  const Caller caller;
  enter();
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
  if (machine_.ranks > 1 || topology_->cpus == 0 || backend().paused() || busy()) return 0;
  if (!observer_ || observer_->records() || settings.reproducible) return 0;
  return std::min(coreblas::threads(), topology_->cores() + topology_->devices());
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
  const Caller caller;
  enter();
  array.first_id = std::exchange(tiles_, tiles_ + array.mt() * array.nt());
}

void Engine::release(const runtime::Array& array, ClaimedTiles& claimed) {
  if (out_of_reach() || closed_) return;
  if (shares_process_ && runtime::on_starpu_worker()) require_outside_calls();
  const auto turn = turns_->borrow();
  if (backend_) backend_->release(array);
  budget.give_back(claimed);
  if (array.mt() * array.nt() > 0) aliases.remove(array.first_id);
}

Index outcome(const std::optional<Failure>& failure) {
  if (failure && failure->code < 0) throw Error(static_cast<Code>(failure->code), failure->cause);
  return failure ? failure->code : 0;
}

}  // namespace anole::detail
