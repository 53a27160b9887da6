// Stands in for device.cpp in a build without CUDA.
#include "cudablas/device.hpp"

namespace anole::cudablas {

std::vector<Device> devices() { return {}; }
double free_memory() { return 0; }
double free_memory(int /*device*/) { return 0; }
bool has_kernels(int /*device*/) { return false; }
int current_device() { return 0; }
void run_on(int /*device*/, const std::function<void()>& /*action*/) {}
void KeepDevice::select(int /*device*/) {}
bool pin(int /*device*/, void* /*memory*/, std::size_t /*bytes*/) { return false; }
bool is_pinned(int /*device*/, const void* /*memory*/) { return false; }
int gpu_of(int /*device*/, const void* /*memory*/) { return -1; }
void unpin(int /*device*/, void* /*memory*/) {}
void* allocate_pinned(int /*device*/, std::size_t /*bytes*/) { return nullptr; }
void free_pinned(int /*device*/, void* /*memory*/) {}

}  // namespace anole::cudablas
