#include <anole/context.hpp>
#include <anole/sequence.hpp>

#include "control/dropin_context.hpp"
#include "control/observer.hpp"
#include "control/storage.hpp"
#include "runtime/report.hpp"

namespace anole {

using detail::Internals;

namespace {

void check(const CallOptions& options) {
  const Math math = options.math.value_or(Math::Native);
  require(Math::Native <= math && math <= Math::Auto, "{} is not a math mode",
          static_cast<int>(math));
  require(options.lookahead.value_or(1) >= 1, "the lookahead must be positive");
}

// One context runs at a time, and the program's own comes first.
std::shared_ptr<detail::Engine> start_for_program(const void* comm, Options options) {
  const detail::Caller caller("Context");
  detail::require_outside_calls();
  detail::DropInContext& shared = detail::DropInContext::get();
  const std::lock_guard lock(shared.mutex);
  shared.leave();
  return std::make_shared<detail::Engine>(detail::Platform::start(comm, options));
}

}  // namespace

Context::Context(Options options) : engine_(start_for_program(nullptr, options)) {}

#ifdef ANOLE_USE_MPI
Context::Context(MPI_Comm comm, Options options) : engine_(start_for_program(&comm, options)) {}
#endif

Context::~Context() { engine_->close(); }

int Context::rank() const { return engine_->communicator().rank(); }
int Context::size() const { return engine_->communicator().size(); }
int Context::cpus() const { return engine_->topology().cpus; }
int Context::gpus() const { return static_cast<int>(engine_->topology().gpus.size()); }
Index Context::tile_size(Index order) const { return engine_->tile_size(order); }

void Context::set_tile_size(Index size) {
  require(size >= 0, "the tile size {} is negative", size);
  engine_->settings.tile_size = size;
}

void Context::set_progress(bool shown) {
  const detail::Caller caller(__func__);
  static_cast<void>(engine_->backend());  // takes this thread's turn
  if (auto* observer = engine_->observer()) observer->set(runtime::Recorder::Progress, shown);
}

void Context::set_direct_calls(bool allowed) { engine_->settings.direct_calls = allowed; }

void Context::set_interrupted(bool interrupted) noexcept { anole::interrupted = interrupted; }

Math Context::math() const { return engine_->settings.math; }

void Context::set_math(Math math) {
  check({.math = math});
  engine_->settings.math = math;
}

Int8Counts Context::int8_counts() const {
  const auto& counts = engine_->products.by_route;
  return {counts[0], counts[1], counts[2], counts[3], counts[4]};
}

void Context::barrier() {
  const detail::Caller caller(__func__);
  engine_->barrier();
}

Index Context::bytes_sent() const { return engine_->communicator().bytes_sent(); }
std::string Context::describe() const { return engine_->description(); }

Sequence::Sequence(const Context& context, CallOptions options)
    : engine_(Internals::engine(context)),
      status_(std::make_shared<detail::Status>()),
      options_(options) {
  check(options);
}

Sequence::Sequence(const MatrixBase& matrix, CallOptions options)
    : engine_(Internals::storage(matrix).engine),
      status_(std::make_shared<detail::Status>()),
      options_(options) {
  check(options);
}

Sequence Sequence::with(CallOptions options) const {
  check(options);
  Sequence same = *this;
  same.options_ = options;
  return same;
}

Index Sequence::wait() {
  const detail::Caller caller;
  engine_->wait();
  return detail::outcome(engine_->agree(status_->first()));
}

Index Sequence::wait_own() { return detail::outcome(engine_->wait_for(*status_)); }

bool Sequence::done() const {
  const detail::Caller caller;
  return engine_->backend().done(status_.get());
}

}  // namespace anole
