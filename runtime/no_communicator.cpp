// Stands in for communicator.cpp in a build without MPI.
#include "runtime/communicator.hpp"

#include <cstdlib>

namespace anole::runtime {

struct Communicator::State {};

// NOLINTBEGIN(readability-convert-member-functions-to-static,performance-unnecessary-value-param)
Communicator::Communicator(const void* /*comm*/) {}
Communicator::~Communicator() = default;
const void* Communicator::native() const { return nullptr; }
Communicator::Threads Communicator::threads() const { return Threads::Concurrent; }
void Communicator::before_mpi_ends(std::function<void()> /*function*/) {}
void Communicator::poll_politely() const {}
bool Communicator::any(bool mine) const { return mine; }
bool Communicator::same(std::uint64_t /*value*/, std::chrono::seconds /*patience*/,
                        const std::function<void()>& /*late*/) const {
  return true;
}
void Communicator::abort() const { std::abort(); }
void Communicator::sum(std::span<double> /*values*/) const {}
Communicator::Gathered Communicator::gather_bytes(const std::string& mine, Among /*among*/) const {
  return {{mine}, 0};
}
// NOLINTEND(readability-convert-member-functions-to-static,performance-unnecessary-value-param)

}  // namespace anole::runtime
