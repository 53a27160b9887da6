#include "runtime/starpu/messages.hpp"

#include <utility>

namespace anole::runtime::starpu {

#ifdef ANOLE_USE_MPI

namespace {

void count_sent(const Communicator& communicator, const Slot& slot) {
  communicator.count_sent(static_cast<Index>(starpu_data_get_size(slot.handle)));
}

}  // namespace

bool send(const Communicator& communicator, Slot& slot, int to, int priority) {
  slot.shared = true;
  if (starpu_mpi_cached_send_set(slot.handle, to) != 0) return false;
  count_sent(communicator, slot);
  starpu_mpi_isend_detached_prio(slot.handle, to, starpu_mpi_data_get_tag(slot.handle), priority,
                                 native(communicator), nullptr, nullptr);
  return true;
}

bool receive(const Communicator& communicator, Slot& slot, int from, int priority) {
  slot.shared = slot.defined = true;
  if (starpu_mpi_cached_receive_set(slot.handle) != 0) return false;
  slot.away = false;
  starpu_mpi_irecv_detached_prio(slot.handle, from, starpu_mpi_data_get_tag(slot.handle), priority,
                                 native(communicator), nullptr, nullptr);
  return true;
}

void drop_copies(const Communicator& communicator, Slot& slot) {
  if (std::exchange(slot.shared, false)) starpu_mpi_cache_flush(native(communicator), slot.handle);
}

void reduce(const Communicator& communicator, Slot& slot, const std::vector<int>& contributors,
            starpu_codelet* add, int priority) {
  // The contributions ran as ordinary tasks, on their ranks alone. This names those ranks to
  // StarPU-MPI, which builds the same tree on each; it submits nothing.
  for (const int rank : contributors) {
    starpu_mpi_task_post_build(native(communicator), add, STARPU_MPI_REDUX, slot.handle,
                               STARPU_EXECUTE_ON_NODE, rank, 0);
  }
  starpu_data_set_reduction_methods(slot.handle, add, nullptr);
  starpu_mpi_redux_data_prio_tree(native(communicator), slot.handle, priority, 2);
  slot.dirty = true;
  // Whatever the tree's shape, each rank but its root sends once.
  if (starpu_mpi_data_get_rank(slot.handle) != communicator.rank()) count_sent(communicator, slot);
}

#else

bool send(const Communicator& /*communicator*/, Slot& /*slot*/, int /*to*/, int /*priority*/) {
  return false;
}
bool receive(const Communicator& /*communicator*/, Slot& /*slot*/, int /*from*/, int /*priority*/) {
  return false;
}
void drop_copies(const Communicator& /*communicator*/, Slot& /*slot*/) {}
void reduce(const Communicator& /*communicator*/, Slot& /*slot*/,
            const std::vector<int>& /*contributors*/, starpu_codelet* /*add*/, int /*priority*/) {}

#endif

}  // namespace anole::runtime::starpu
