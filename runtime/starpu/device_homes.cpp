#include "runtime/starpu/device_homes.hpp"

#include "cudablas/queue.hpp"
#include "runtime/report.hpp"

namespace anole::runtime::starpu {

int node_of(int gpu) {
  if (gpu < 0) return STARPU_MAIN_RAM;
  return static_cast<int>(
      starpu_worker_get_memory_node(starpu_worker_get_by_devid(STARPU_CUDA_WORKER, gpu)));
}

// The task updates the tile where it is, so nothing is copied before the event.
void follow_stream([[maybe_unused]] starpu_data_handle_t tile,
                   [[maybe_unused]] const Location& home) {
#ifdef ANOLE_USE_CUDA
  cudablas::Event event = cudablas::mark(home.gpu, home.stream);
  if (!event) return;
  static starpu_codelet awaiting = [] {
    starpu_codelet codelet{};
    codelet.cuda_funcs[0] = [](void** /*buffers*/, void* argument) {
      const std::unique_ptr<cudablas::Event> awaited(static_cast<cudablas::Event*>(argument));
      cudablas::await(starpu_cuda_get_local_stream(), *awaited);
    };
    codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
    codelet.nbuffers = 1;
    codelet.modes[0] = STARPU_RW;
    codelet.name = "await_stream";
    return codelet;
  }();
  starpu_task* task = starpu_task_create();
  task->cl = &awaiting;
  task->handles[0] = tile;
  task->cl_arg = new cudablas::Event(std::move(event));
  task->execute_on_a_specific_worker = 1;
  task->workerid = starpu_worker_get_by_devid(STARPU_CUDA_WORKER, home.gpu);
  if (starpu_task_submit(task) != 0) fail(Code::Unexpected, "GPU {} has no worker", home.gpu);
#endif
}

}  // namespace anole::runtime::starpu
