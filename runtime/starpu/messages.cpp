#include "runtime/starpu/messages.hpp"

#include "runtime/cuda_aware.hpp"

namespace anole::runtime::starpu {
namespace {

// Holds its tile from the end of the tasks before it until its own end.
struct TileMessage : Message {
  using Message::Message;
  ~TileMessage() override {
    if (bytes.data != nullptr) starpu_data_release_on_node(handle, node);
    if (paced) paced->finish_one();
  }

  static void submit(std::unique_ptr<TileMessage> message) {
    message->channel->enlist(*message);
    TileMessage* const self = message.release();
    starpu_data_acquire_on_node_cb_sequential_consistency_sync_jobids(
        self->handle, STARPU_MAIN_RAM, self->outgoing ? STARPU_R : STARPU_W,
        self->from_gpu ? choose_node : nullptr, post, self, 1, 1, nullptr, nullptr, self->priority);
  }

  static void choose_node(void* argument, int* node, starpu_data_access_mode /*mode*/) {
    auto& self = *static_cast<TileMessage*>(argument);
    if (starpu_data_is_on_node(self.handle, STARPU_MAIN_RAM) != 0) return;
    for (unsigned k = 0; k < starpu_memory_nodes_get_count(); ++k) {
      if (starpu_node_get_kind(k) == STARPU_CUDA_RAM &&
          starpu_data_is_on_node(self.handle, k) != 0) {
        *node = self.node = static_cast<int>(k);
        self.gpu = starpu_memory_node_get_devid(k);
      }
    }
  }

  static void post(void* argument) {
    std::unique_ptr<TileMessage> self(static_cast<TileMessage*>(argument));
    const auto& matrix = *static_cast<const starpu_matrix_interface*>(
        starpu_data_get_interface_on_node(self->handle, self->node));
    const auto element = static_cast<Index>(matrix.elemsize);
    self->bytes = {reinterpret_cast<char*>(matrix.ptr), matrix.nx * element, matrix.ny,
                   matrix.ld * element};
    Channel& channel = *self->channel;
    channel.post(std::move(self));
  }

  Channel* channel = nullptr;
  starpu_data_handle_t handle = nullptr;
  int node = STARPU_MAIN_RAM;
  bool from_gpu = false;
  std::shared_ptr<Step> paced;
};

// All its columns are the same memory.
struct StandIn : Message {
  StandIn(TileRef tile, int peer, bool outgoing)
      : Message(peer, outgoing, 0), column(tile.rows() * tile.array->element) {
    bytes = {column.data(), std::ssize(column), tile.cols(), 0};
  }

  std::vector<char> column;
};

}  // namespace

Messages::Messages(const Communicator& communicator, std::vector<int> hosts)
    : communicator_(communicator),
      hosts_(std::move(hosts)),
      from_gpus_(communicator.size() > 1 && starpu_cuda_worker_get_count() > 0 &&
                 mpi_takes_gpu_memory()) {}

void Messages::send(starpu_data_handle_t handle, int to, int priority, std::shared_ptr<Step> step) {
  communicator_.count_sent(static_cast<Index>(starpu_data_get_size(handle)));
  auto message = std::make_unique<TileMessage>(to, true, priority);
  message->channel = &communicator_.channel();
  message->handle = handle;
  // Within a host, MPI would have the receiver open this GPU, which its launcher may have hidden.
  message->from_gpu = from_gpus_ && hosts_[to] != hosts_[communicator_.rank()];
  if (step) ++step->unfinished;
  message->paced = std::move(step);
  TileMessage::submit(std::move(message));
}

void Messages::receive(starpu_data_handle_t handle, int from, int priority) {
  auto message = std::make_unique<TileMessage>(from, false, priority);
  message->channel = &communicator_.channel();
  message->handle = handle;
  TileMessage::submit(std::move(message));
}

void Messages::stand_in(TileRef tile, int peer, bool outgoing) {
  Channel& channel = communicator_.channel();
  constexpr int most_in_flight = 64;
  if (++stand_ins_ % most_in_flight == 0) channel.flush();
  auto message = std::make_unique<StandIn>(tile, peer, outgoing);
  channel.enlist(*message);
  channel.post(std::move(message));
}

}  // namespace anole::runtime::starpu
