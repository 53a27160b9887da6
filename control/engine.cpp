#include "control/engine.hpp"

#include <anole/sequence.hpp>

#include "control/observer.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

using runtime::Communicator;

Engine::Engine(Platform platform)
    : settings(platform.settings),
      platform_(std::move(platform)),
      collectives_(*platform_.communicator),
      topology_(platform_.backend->topology()) {
  if (platform_.kind != Platform::Kind::Workers) return;
  observer_ = std::make_unique<Observer>(*this, platform_.backend->recorder());
  platform_.communicator->before_mpi_ends([this] { stop_backend(); });
  exit_hook_ = std::make_unique<ExitHook>([this] { stop_at_exit(); });
}

Engine::~Engine() {
  close();
  if (!out_of_reach()) return;
  // Their destructors would wait for threads that are gone, or that will never come back.
  for (const void* left : std::initializer_list<const void*>{
           platform_.communicator.release(), platform_.backend.release(), observer_.release(),
           staging_memory.release(), exit_hook_.release()}) {
    static_cast<void>(left);
  }
}

void Engine::enter() const {
  if (process_.forked()) refuse_child();
  if (!on_calling_thread()) require_outside_calls();
  const bool contended = turns_->take();
  if (closed_) fail(Code::NotInitialized, "the context has ended");
  if (!contended || !has_peers()) return;
  channel().leave(
      {Code::NotSupported,
       fmt::format("two threads of rank {} have called at once, so the ranks cannot keep "
                   "their calls in one order",
                   platform_.communicator->rank())});
  channel().throw_if_broken();
}

void Engine::leave(const char* how) const {
  channel().leave(
      {Code::Unexpected, fmt::format("rank {} {}", platform_.communicator->rank(), how)});
}

// The exit handlers of the BLAS and of CUDA free what running tasks use.
void Engine::stop_at_exit() {
  if (Callback::running() || turns_->taken()) {
    halted_ = true;
    platform_.backend->halt();
  } else if (busy() || channel().broken()) {
    leave("has exited");
    close();
  }
}

void Engine::end_observing() {
  if (!observer_ || channel().reported()) return;
  check_collective([] { return "ends the context"; });
  drain();
  std::exchange(observer_, nullptr)->finish();
}

void Engine::stop_backend() {
  if (!platform_.backend) return;
  if (platform_.closes_alone) observer_.reset();
  try {
    end_observing();
  } catch (const Error& error) {
    if (platform_.communicator->rank() == 0 || channel().broken()) warn("{}", error.what());
  }
  observer_.reset();
  drain();
  try {
    if (!platform_.closes_alone && !channel().reported())
      static_cast<void>(platform_.communicator->any(false));
  } catch (const Error& error) {
    warn("{}", error.what());
  }
  closed_ = true;
  exit_hook_.reset();
  staging_memory.reset();
  platform_.backend.reset();
}

void Engine::close() {
  if (out_of_reach() || !platform_.communicator) return;
  const auto turn = turns_->borrow();
  if (std::uncaught_exceptions() > exceptions_ && platform_.backend &&
      platform_.communicator->size() > 1 && !platform_.closes_alone) {
    leave("has ended its context because of an exception");
  }
  stop_backend();
  platform_.communicator.reset();
}

runtime::Backend& Engine::backend() const {
  enter();
  return *platform_.backend;
}

const Communicator& Engine::communicator() const {
  if (closed_) fail(Code::NotInitialized, "the context has ended");
  return *platform_.communicator;
}

const runtime::Topology& Engine::topology() const {
  static_cast<void>(communicator());
  return topology_;
}

Index Engine::tile_size(Index order) const {
  return settings.tile_size != 0 ? settings.tile_size : default_tile_size(machine(), order);
}

int Engine::blas_threads() const {
  return std::min(busy() ? one_blas_thread_->former() : coreblas::threads(),
                  topology_.cores() + topology_.devices());
}

Index Engine::next_call() const {
  enter();
  return calls_;
}

Index Engine::begin_call() {
  channel().progress_in_background();
  if (!busy() && !on_calling_thread()) one_blas_thread_.emplace(1);
  if (observer_) observer_->begin_call();
  return calls_++;
}

void Engine::end_call() {
  if (observer_) observer_->end_call();
  // No thread but the caller's may call MPI, so the tiles can only move before it returns.
  if (platform_.threads == Communicator::Threads::One) drain();
  platform_.backend->end_call();
}

void Engine::announce(const std::string& step) {
  try {
    collectives_.announce(step, settings.shared(), settings.check);
  } catch (const Error&) {
    drain();  // the program may free its arrays next
    throw;
  }
}

void Engine::order_aliases(std::span<const runtime::Operand> operands) {
  while (!aliases.admit(operands)) {
    platform_.backend->wait();
    aliases.forget_uses();
  }
}

void Engine::wait() {
  const Caller caller;
  check_collective([] { return "waits"; });
  drain();
  channel().throw_if_broken();
}

std::optional<Failure> Engine::wait_for(const Status& sequence) {
  const Caller caller;
  check_collective([] { return "waits for one sequence"; });
  runtime::Backend& backend = *platform_.backend;
  const bool paused = backend.paused();
  backend.pause(false);  // another rank's tasks may need any of ours
  backend.await(sequence);
  std::optional<Failure> failure;
  try {
    failure = agree(sequence.first());
    // Only a whole wait puts the workers to sleep, and ends a shortage of memory.
    if ((failure && failure->code < 0) || !communicator().any(!backend.done(nullptr))) {
      drain();
    } else {
      backend.give_back(sequence);
      std::erase_if(kept_, [](const auto& object) { return object.use_count() == 1; });
    }
  } catch (const Error&) {
    drain();
    throw;
  }
  backend.pause(paused);
  return failure;
}

void Engine::drain() {
  if (observer_) observer_->begin_wait();
  platform_.backend->wait();
  aliases.forget_uses();
  if (observer_) observer_->end_wait();
  one_blas_thread_.reset();
  std::exchange(kept_, {}).clear();
}

void Engine::barrier() {
  const Caller caller;
  check_collective([] { return "enters a barrier"; });
  drain();
  static_cast<void>(platform_.communicator->any(false));
}

std::optional<Failure> Engine::agree(const std::optional<Failure>& mine) {
  const Caller caller;
  enter();
  std::optional<Failure> first = collectives_.agree(mine);
  if (observer_) observer_->waited_for_ranks(collectives_.last_delay());
  return first;
}

void Engine::on_all_ranks(const std::function<void()>& action) {
  const Caller caller;
  enter();
  collectives_.on_all(action);
  if (observer_) observer_->waited_for_ranks(collectives_.last_delay());
}

void Engine::enrol(runtime::Array& array) {
  const Caller caller;
  enter();
  array.first_id = collectives_.number_tiles(array.mt() * array.nt());
}

void Engine::release(const runtime::Array& array, ClaimedTiles& claimed) {
  if (out_of_reach() || closed_) return;
  if (!on_calling_thread() && runtime::on_starpu_worker()) require_outside_calls();
  const auto turn = turns_->borrow();
  if (platform_.backend) platform_.backend->release(array);
  budget.give_back(claimed);
  if (array.mt() * array.nt() > 0) aliases.remove(array.first_id);
}

}  // namespace anole::detail
