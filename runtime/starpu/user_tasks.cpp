#include "runtime/starpu/user_tasks.hpp"

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"

namespace anole::runtime::starpu {

std::optional<Buffer> inspect_buffer(const void* buffer) {
  if (starpu_is_initialized() == 0) return std::nullopt;
  const starpu_task* task = starpu_task_get_current();
  if (task == nullptr || task->cl == nullptr) return std::nullopt;
  void* const* buffers = task->dyn_interfaces != nullptr ? task->dyn_interfaces : task->interfaces;
  const std::size_t count = STARPU_TASK_GET_NBUFFERS(task);
  for (std::size_t k = 0; k < count; ++k) {
    if (buffers[k] != buffer) continue;
    starpu_data_handle_t handle = STARPU_TASK_GET_HANDLE(task, k);
    if (starpu_data_get_interface_id(handle) != STARPU_MATRIX_INTERFACE_ID) break;
    const auto& matrix = *static_cast<const starpu_matrix_interface*>(buffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
    return Buffer{{reinterpret_cast<void*>(matrix.ptr), matrix.nx, matrix.ny, matrix.ld},
                  reinterpret_cast<std::intptr_t>(starpu_data_get_user_data(handle)),
                  k};
  }
  return std::nullopt;
}

void* make_scratch(std::size_t bytes) {
  if (bytes > std::numeric_limits<int>::max()) {
    fail(Code::InternalLimit, "{} bytes of scratch space exceed the limit of 2 GiB", bytes);
  }
  starpu_data_handle_t handle = nullptr;
  starpu_matrix_data_register(&handle, -1, 0, bytes, bytes, 1, 1);
  return handle;
}

void drop_scratch(void* handle) {
  starpu_data_unregister_submit(static_cast<starpu_data_handle_t>(handle));
}

void push_iteration(unsigned long iteration) { starpu_iteration_push(iteration); }
void pop_iteration() { starpu_iteration_pop(); }

}  // namespace anole::runtime::starpu
