// <chameleon/control.h>
#include "api/chameleon/entry.hpp"
#include "control/observer.hpp"

namespace anole::c_api {
namespace {

// Never destroyed at exit: ending a context is collective, and the other ranks may be gone.
Context* current = nullptr;
bool borrowed = false;
MPI_Comm current_communicator;

int start(const char* function, Options options, int threads_per_worker, MPI_Comm comm) {
  return guarded(function, [&] {
    if (current != nullptr) fail(Code::Reinitialized, "already initialized");
    if (threads_per_worker != -1) options.cores_per_worker = threads_per_worker;
#ifdef ANOLE_USE_MPI
    current = options.mpi == Mpi::Never ? new Context(options) : new Context(comm, options);
#else
    current = new Context(options);
#endif
    current_communicator = comm;
  });
}

template <class Result>
Result query(Result (Context::*property)() const) {
  try {
    return (context().*property)();
  } catch (const Error&) {
    return -1;
  }
}

void observe(runtime::Recorder::Purpose purpose, bool on) {
  if (detail::Observer* observer = engine().observer()) observer->set(purpose, on);
}

void use_groups(bool on) {
  runtime::Backend& backend = engine().backend();
  if (on && backend.topology().groups.empty()) {
    warn(
        "CHAMELEON_PARALLEL_KERNEL has no effect: groups of cores are formed at the start, by "
        "CHAMELEON_InitPar or CHAMELEON_PARALLEL_WORKER_LEVEL");
  }
  backend.use_groups(on);
}

void switch_option(int option, bool on) {
  detail::Settings& settings = engine().settings;
  switch (option) {
    case CHAMELEON_WARNINGS: warn.enabled = on; return;
    case CHAMELEON_GENERIC: settings.generic = on; return;
    case CHAMELEON_AUTOTUNING: return;  // defaults always follow the hardware
    case CHAMELEON_GEMM3M:
      if (on || settings.math == Math::ThreeM) settings.math = on ? Math::ThreeM : Math::Native;
      return;
    case CHAMELEON_GENERATE_TRACE: return observe(runtime::Recorder::Trace, on);
    case CHAMELEON_GENERATE_STATS: return observe(runtime::Recorder::Statistics, on);
    case CHAMELEON_PROGRESS: return observe(runtime::Recorder::Progress, on);
    case CHAMELEON_PARALLEL_KERNEL: return use_groups(on);
    case CHAMELEON_BOUND:
      if (on) fail(Code::NotSupported, "option {} is not supported", option);
      return;
    default: fail(Code::IllegalValue, "there is no option {}", option);
  }
}

void set(int parameter, int value) {
  detail::Settings& settings = engine().settings;
  const auto positive = [value](const char* name) {
    require(value > 0, "the {} is {}, but must be positive", name, value);
    return value;
  };
  const auto second_of_two = [value](const char* name) {
    require(value == 1 || value == 2, "{} is not a {}", value, name);
    return value == 2;
  };
  switch (parameter) {
    case CHAMELEON_TILE_SIZE: settings.tile_size = positive("tile size"); break;
    case CHAMELEON_INNER_BLOCK_SIZE: settings.inner_block = positive("inner block size"); break;
    case CHAMELEON_HOUSEHOLDER_MODE:
      settings.tree_householder = second_of_two("Householder mode");
      break;
    case CHAMELEON_HOUSEHOLDER_SIZE:
      settings.householder_size = positive("Householder size");
      break;
    case CHAMELEON_TRANSLATION_MODE: settings.in_place = !second_of_two("translation mode"); break;
    case CHAMELEON_LOOKAHEAD: settings.lookahead = positive("lookahead"); break;
    case CHAMELEON_MATH: context().set_math(static_cast<Math>(value)); break;
    default: fail(Code::IllegalValue, "there is no parameter {} to set", parameter);
  }
}

Index get(int parameter) {
  const detail::Settings& settings = engine().settings;
  // Without a matrix in sight: the size for one that keeps this machine busy.
  const Index tile = engine().tile_size(engine().machine().devices() > 0 ? 32768 : 4096);
  switch (parameter) {
    case CHAMELEON_TILE_SIZE: return tile;
    case CHAMELEON_INNER_BLOCK_SIZE: return std::min<Index>(settings.inner_block, tile);
    case CHAMELEON_HOUSEHOLDER_MODE:
      return settings.tree_householder ? ChamTreeHouseholder : ChamFlatHouseholder;
    case CHAMELEON_HOUSEHOLDER_SIZE: return settings.householder_size;
    case CHAMELEON_TRANSLATION_MODE: return settings.in_place ? ChamInPlace : ChamOutOfPlace;
    case CHAMELEON_LOOKAHEAD: return settings.lookahead;
    case CHAMELEON_MATH: return static_cast<Index>(settings.math);
    case CHAMELEON_RUNTIME: return RUNTIME_SCHED_STARPU;
    default: fail(Code::IllegalValue, "there is no parameter {} to get", parameter);
  }
}

}  // namespace

Context& context() {
  if (current == nullptr) fail(Code::NotInitialized, "not initialized: call CHAMELEON_Init first");
  return *current;
}

void start_with(std::unique_ptr<Context> context) {
  if (current != nullptr) fail(Code::Reinitialized, "already initialized");
  current = context.release();
}

void borrow(Context* context) {
  if (context != nullptr && current != nullptr) fail(Code::Reinitialized, "already initialized");
  if (context != nullptr) {
    const void* const native = detail::Internals::engine(*context)->communicator().native();
    current_communicator =
        native != nullptr ? *static_cast<const MPI_Comm*>(native) : MPI_COMM_WORLD;
  }
  current = context;
  borrowed = context != nullptr;
}

MPI_Comm users_communicator() { return current_communicator; }

int report(const char* function, const detail::Failure& failure) noexcept {
  if (failure.code < 0) {
    std::fprintf(stderr, "CHAMELEON ERROR: %s(): %s\n", function, failure.cause.c_str());
  }
  return static_cast<int>(failure.code);
}

detail::Failure caught(const char* function, Index call) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    // Large allocations are agreed on. Without a small one, this rank cannot even keep up its part
    // in the call, and the others would wait for it forever.
    if (query(&Context::size) > 1) {
      engine().communicator().channel().leave(
          {Code::OutOfResources,
           fmt::format("rank {} has no memory left in {}", context().rank(), function)});
    }
    return detail::Failure::caught(call);
  } catch (...) {
    return detail::Failure::caught(call);
  }
}

}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

int CHAMELEON_Init(int ncpus, int ngpus) {
  return start(__func__, {ncpus, ngpus}, 1, MPI_COMM_WORLD);
}
int CHAMELEON_InitPar(int ncpus, int ngpus, int threads_per_worker) {
  return start(__func__, {ncpus, ngpus}, threads_per_worker, MPI_COMM_WORLD);
}
int CHAMELEON_InitParComm(int ncpus, int ngpus, int threads_per_worker, MPI_Comm comm) {
  return start(__func__, {ncpus, ngpus}, threads_per_worker, comm);
}

int CHAMELEON_InitMpi(int ncpus, int ngpus, cham_mpi_t mpi) {
  return start(__func__, {.cpus = ncpus, .gpus = ngpus, .mpi = static_cast<Mpi>(mpi)}, 1,
               MPI_COMM_WORLD);
}

int CHAMELEON_Finalize(void) {
  return guarded(__func__, [] {
    detail::require_outside_calls();
    require(!borrowed, "the context is the C++ program's to end");
    const std::unique_ptr<Context> ending(&context());
    current = nullptr;
    detail::Internals::engine(*ending)->end_observing();
  });
}

int CHAMELEON_Initialized(void) { return current != nullptr ? 1 : 0; }

int CHAMELEON_Version(int* major, int* minor, int* micro) {
  return guarded(__func__, [&] {
    require(major != nullptr || minor != nullptr || micro != nullptr, "all arguments are NULL");
    if (major != nullptr) *major = CHAMELEON_VERSION_MAJOR;
    if (minor != nullptr) *minor = CHAMELEON_VERSION_MINOR;
    if (micro != nullptr) *micro = CHAMELEON_VERSION_MICRO;
  });
}

int CHAMELEON_Comm_rank(void) { return query(&Context::rank); }
int CHAMELEON_My_Mpi_Rank(void) { return query(&Context::rank); }
int CHAMELEON_Comm_size(void) { return query(&Context::size); }
int CHAMELEON_GetThreadNbr(void) { return query(&Context::cpus); }
int CHAMELEON_GetGpuNbr(void) { return query(&Context::gpus); }

int CHAMELEON_Distributed_start(void) {
  return guarded(__func__, [] { context().barrier(); });
}
int CHAMELEON_Distributed_stop(void) {
  return guarded(__func__, [] { context().barrier(); });
}

int CHAMELEON_Pause(void) {
  return guarded(__func__, [] { engine().backend().pause(true); });
}
int CHAMELEON_Resume(void) {
  return guarded(__func__, [] { engine().backend().pause(false); });
}

int CHAMELEON_Enable(int option) {
  return guarded(__func__, [&] { switch_option(option, true); });
}
int CHAMELEON_Disable(int option) {
  return guarded(__func__, [&] { switch_option(option, false); });
}
int CHAMELEON_Set(int parameter, int value) {
  return guarded(__func__, [&] { set(parameter, value); });
}
int CHAMELEON_Get(int parameter, int* value) {
  return guarded(__func__, [&] { given(value, "value") = static_cast<int>(get(parameter)); });
}
int CHAMELEON_Tile_Size(int order) {
  return guarded(__func__, [&] { return context().tile_size(order); });
}

long long CHAMELEON_Bytes_Sent(void) { return query(&Context::bytes_sent); }

int CHAMELEON_Set_update_progress_callback(void (*callback)(int done, int total)) {
  detail::Progress::callback = callback;
  return CHAMELEON_SUCCESS;
}

void RUNTIME_kernelprofile_display(void) {
  guarded(__func__, [] {
    if (detail::Observer* observer = engine().observer()) observer->print_statistics();
  });
}
