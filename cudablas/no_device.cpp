// Stands in for device.cpp in a build without CUDA.
#include "cudablas/device.hpp"

namespace anole::cudablas {

std::vector<Device> devices() { return {}; }
double free_memory() { return 0; }
double free_memory(int /*device*/) { return 0; }
int KeepDevice::current() { return 0; }
void KeepDevice::select(int /*device*/) {}
bool pin(int /*device*/, void* /*memory*/, std::size_t /*bytes*/) { return false; }
bool is_pinned(int /*device*/, const void* /*memory*/) { return false; }
void unpin(void* /*memory*/) {}

}  // namespace anole::cudablas
