// Stands in for the folder mpi/ in a build without MPI.
#include "runtime/communicator.hpp"

namespace anole::runtime {

struct Communicator::State {
  Channel channel;
};

// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param)
Communicator::Communicator(const void* /*comm*/) : state_(std::make_unique<State>()) {}
Communicator::~Communicator() = default;
const void* Communicator::native() const { return nullptr; }
Channel& Communicator::channel() const { return state_->channel; }
Communicator::Threads Communicator::threads() const { return Threads::Concurrent; }
void Communicator::before_mpi_ends(std::function<void()> /*function*/) {}
void Communicator::poll_politely() const {}
void Communicator::keep_mpi_until_exit() const {}
void Communicator::combine(std::span<double> /*values*/, Combine /*how*/) const {}
void Communicator::broadcast(Tile<char> /*bytes*/) const {}
Communicator::Gathered Communicator::gather_bytes(const std::string& mine, Among /*among*/) const {
  return {{mine}, 0};
}
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param)

}  // namespace anole::runtime
