// Stands in for device.cpp in a build without CUDA.
#include "cudablas/device.hpp"

namespace anole::cudablas {

std::vector<Device> devices() { return {}; }
double free_memory() { return 0; }
bool pin(int /*device*/, void* /*memory*/, std::size_t /*bytes*/) { return false; }
bool is_pinned(int /*device*/, const void* /*memory*/) { return false; }
void unpin(void* /*memory*/) {}

}  // namespace anole::cudablas
