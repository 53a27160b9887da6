// <chameleon/runtime.h> and <runtime/starpu/cham_tile_interface.h>
#include <chameleon/timer.h>

#include <deque>

#include "api/chameleon/descriptor.hpp"
#include "compute/core/tasks.hpp"
#include "runtime/starpu/user_tasks.hpp"

// After entry.hpp, which chooses the complex types.
#include <runtime/starpu/cham_tile_interface.h>

namespace anole::c_api {
namespace {

// An exported tile's label holds its owner and its type.
constexpr Index types = 256;

int open_iterations = 0;

runtime::Backend& starpu_backend(const detail::Engine& of = engine()) {
  runtime::Backend& backend = of.backend();
  if (!backend.allow_user_tasks()) {
    fail(Code::NotSupported, "StarPU tasks need StarPU, and the runtime is {}",
         backend.topology().runtime);
  }
  return backend;
}

int parameter(int name) {
  int value = 0;
  CHAMELEON_Get(name, &value);
  return value;
}

void describe(CHAM_context_t& shown) {
  shown.scheduler = RUNTIME_SCHED_STARPU;
  shown.nworkers = context().cpus();
  shown.ncudas = context().gpus();
  const runtime::Topology& topology = engine().topology();
  const bool grouped = !topology.groups.empty();
  shown.nthreads_per_worker = grouped ? (topology.cores() + topology.cpus - 1) / topology.cpus : 1;
  shown.parallel_enabled = grouped ? 1 : 0;
  shown.warnings_enabled = warn.enabled ? 1 : 0;
  shown.generic_enabled = engine().settings.generic ? 1 : 0;
  shown.runtime_paused = !detail::Callback::running() && engine().backend().paused() ? 1 : 0;
  shown.householder = static_cast<cham_householder_t>(parameter(CHAMELEON_HOUSEHOLDER_MODE));
  shown.translation = static_cast<cham_translation_t>(parameter(CHAMELEON_TRANSLATION_MODE));
  shown.nb = parameter(CHAMELEON_TILE_SIZE);
  shown.ib = parameter(CHAMELEON_INNER_BLOCK_SIZE);
  shown.rhblock = parameter(CHAMELEON_HOUSEHOLDER_SIZE);
  shown.lookahead = parameter(CHAMELEON_LOOKAHEAD);
  shown.comm = users_communicator();
}

void resize_scratch(void*& handle, std::size_t& size, std::size_t bytes) {
  if (handle == nullptr && bytes == 0) return;
  starpu_backend();
  void* const fresh = bytes > 0 ? runtime::starpu::make_scratch(bytes) : nullptr;
  if (handle != nullptr) runtime::starpu::drop_scratch(handle);
  handle = fresh;
  size = bytes;
}

int set_scratch(const char* function, RUNTIME_option_t* options, std::size_t worker_bytes,
                std::size_t host_bytes) {
  return guarded(function, [&] {
    RUNTIME_option_t& own = given(options, "options");
    resize_scratch(own.ws_worker, own.ws_wsize, worker_bytes);
    resize_scratch(own.ws_host, own.ws_hsize, host_bytes);
  });
}

}  // namespace

void* export_handle(runtime::TileRef tile, cham_flttype_t type) {
  const auto& storage = static_cast<const detail::Storage&>(*tile.array);
  require_own_tiles(storage);
  storage.stageable = false;
  // Not collective, so it takes no call number. Zeroing a tile has nothing to report.
  static const runtime::Origin nowhere{std::make_shared<detail::Status>(), 0};
  const auto operand = detail::Tasks::untyped(tile, runtime::Access::Update);
  return starpu_backend(*storage.engine)
      .export_handle(operand, operand.owner * types + type, nowhere);
}

}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

CHAM_context_t* CHAMELEON_GetContext(void) {
  static CHAM_context_t shown;
  if (CHAMELEON_Initialized() == 0) return nullptr;
  const int status = guarded(__func__, [] {
    if (!detail::Callback::running()) engine().backend().allow_user_tasks();
    describe(shown);
  });
  return status == CHAMELEON_SUCCESS ? &shown : nullptr;
}

void* RUNTIME_data_getaddr(const CHAM_desc_t* A, int row, int col) {
  void* handle = nullptr;
  guarded(__func__, [&] {
    const runtime::TileRef tile = stored_tile(A, row, col);
    require_restored(A);
    handle = export_handle(tile, A->dtyp);
  });
  return handle;
}

CHAM_tile_t* cti_interface_get(void* buffer) {
  thread_local std::deque<CHAM_tile_t> tiles;  // by operand
  CHAM_tile_t* result = nullptr;
  guarded(__func__, [&] {
    const auto found = runtime::starpu::inspect_buffer(buffer);
    require(found.has_value(), "this is not the buffer of a tile in the running task");
    const auto& [tile, label, position] = *found;
    if (tiles.size() <= position) tiles.resize(position + 1);
    result = &tiles[position];
    *result = {tile.data,
               static_cast<int>(label / types),
               static_cast<int>(tile.rows),
               static_cast<int>(tile.cols),
               static_cast<int>(tile.ld),
               CHAMELEON_TILE_FULLRANK,
               static_cast<int8_t>(label % types)};
  });
  return result;
}

void RUNTIME_options_init(RUNTIME_option_t* options, CHAM_context_t* /*context*/,
                          RUNTIME_sequence_t* sequence, RUNTIME_request_t* request) {
  guarded(__func__, [&] {
    RUNTIME_option_t& own = given(options, "options") = {};
    own.sequence = sequence;
    own.request = request;
    own.workerid = -1;
    own.withcuda = context().gpus() > 0 ? 1 : 0;
  });
}

void RUNTIME_options_finalize(RUNTIME_option_t* options, CHAM_context_t* /*context*/) {
  set_scratch(__func__, options, 0, 0);
}
int RUNTIME_options_ws_alloc(RUNTIME_option_t* options, size_t worker_bytes, size_t host_bytes) {
  return set_scratch(__func__, options, worker_bytes, host_bytes);
}
int RUNTIME_options_ws_free(RUNTIME_option_t* options) {
  return set_scratch(__func__, options, 0, 0);
}

void RUNTIME_iteration_push(CHAM_context_t* /*context*/, unsigned long iteration) {
  guarded(__func__, [&] {
    starpu_backend();
    runtime::starpu::push_iteration(iteration);
    ++open_iterations;
  });
}

void RUNTIME_iteration_pop(CHAM_context_t* /*context*/) {
  guarded(__func__, [] {
    starpu_backend();
    require(open_iterations > 0, "no iteration has been pushed");
    --open_iterations;
    runtime::starpu::pop_iteration();
  });
}

void RUNTIME_barrier(CHAM_context_t* /*context*/) {
  guarded(__func__, [] { context().barrier(); });
}
int RUNTIME_comm_rank(CHAM_context_t* /*context*/) { return CHAMELEON_Comm_rank(); }
int RUNTIME_comm_size(CHAM_context_t* /*context*/) { return CHAMELEON_Comm_size(); }
double RUNTIME_get_time(void) { return CHAMELEON_timer(); }
