// Services for a program's own StarPU tasks, once Backend::allow_user_tasks has agreed to them.
#pragma once

#include <anole/types.hpp>
#include <cstddef>
#include <optional>

namespace anole::runtime::starpu {

struct Buffer {
  Tile<void> tile;
  Index label;  ///< As given to Backend::export_handle; 0 for a handle that was not exported.
  std::size_t position;  ///< Among the task's operands.
};

/// What a buffer of the task on this thread holds, if it is one, and has the matrix interface.
std::optional<Buffer> inspect_buffer(const void* buffer);

/// A handle for scratch space, and its end once its tasks have run.
void* make_scratch(std::size_t bytes);
void drop_scratch(void* handle);

/// Bracket tasks for StarPU's traces.
void push_iteration(unsigned long iteration);
void pop_iteration();

}  // namespace anole::runtime::starpu
