#include "cudablas/device.hpp"

#include <cuda_runtime_api.h>
#include <fmt/ranges.h>

#include <fstream>
#include <future>

#include "cudablas/check.hpp"
#include "cudablas/features.hpp"

namespace anole::cudablas {
namespace {

Device describe(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  const auto attribute = [index](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index));
    return static_cast<double>(value);
  };
  // A multiprocessor has 128 single-precision lanes. Cards with the full double-precision rate
  // (half of that) double it again on their tensor cores.
  const double ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  const double flops_per_cycle = 2 * 128 / (ratio <= 2 ? 1 : ratio);
  const std::string bus = fmt::format("{:04x}:{:02x}:{:02x}", properties.pciDomainID,
                                      properties.pciBusID, properties.pciDeviceID);
  const auto* uuid = reinterpret_cast<const unsigned char*>(properties.uuid.bytes);
  int numa_node = -1;
  std::ifstream("/sys/bus/pci/devices/" + bus + ".0/numa_node") >> numa_node;
  return {
      .index = index,
      .uuid = fmt::format("{:02x}", fmt::join(uuid, uuid + sizeof properties.uuid, "")),
      .bus = bus,
      .name = properties.name,
      .multiprocessors = properties.multiProcessorCount,
      .integer_cores = properties.major >= 8,
      .wgmma = has_wgmma(properties.major),
      .memory = static_cast<double>(properties.totalGlobalMem),
      .flops =
          properties.multiProcessorCount * flops_per_cycle * 1e3 * attribute(cudaDevAttrClockRate),
      .bandwidth = properties.memoryBusWidth / 4.0 * 1e3 * attribute(cudaDevAttrMemoryClockRate),
      .single_speedup = ratio <= 2 ? 1 : ratio,
      .numa_node = numa_node,
  };
}

bool succeeded(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

// The current device belongs to the thread. Selecting the caller's again would open a context on
// it, which by default is the host's first GPU. So another device gets a thread of its own.
bool succeeds_on(int device, auto call) {
  int callers = 0;
  if (succeeded(cudaGetDevice(&callers)) && callers == device) return succeeded(call());
  const auto elsewhere = [&] { return succeeded(cudaSetDevice(device)) && succeeded(call()); };
  return std::async(std::launch::async, elsewhere).get();
}

}  // namespace

std::vector<Device> devices() {
  int count = 0;
  if (!succeeded(cudaGetDeviceCount(&count))) return {};
  std::vector<Device> found;
  found.reserve(count);
  for (int index = 0; index < count; ++index) found.push_back(describe(index));
  return found;
}

double free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

double free_memory(int device) {
  std::size_t free = 0;
  std::size_t total = 0;
  const bool known = succeeds_on(device, [&] { return cudaMemGetInfo(&free, &total); });
  return known ? static_cast<double>(free) : 0;
}

bool has_kernels(int device) {
  cudaFuncAttributes attributes{};
  return succeeds_on(device, [&] { return cudaFuncGetAttributes(&attributes, any_kernel()); });
}

int current_device() {
  int device = 0;
  succeeded(cudaGetDevice(&device));
  return device;
}

void run_on(int device, const std::function<void()>& action) {
  succeeds_on(device, [&] { return action(), cudaSuccess; });
}

void KeepDevice::select(int device) { succeeded(cudaSetDevice(device)); }

bool pin(int device, void* memory, std::size_t bytes) {
  return succeeds_on(device,
                     [&] { return cudaHostRegister(memory, bytes, cudaHostRegisterPortable); });
}

bool is_pinned(int device, const void* memory) {
  cudaPointerAttributes attributes{};
  return succeeds_on(device, [&] { return cudaPointerGetAttributes(&attributes, memory); }) &&
         attributes.type != cudaMemoryTypeUnregistered;
}

int gpu_of(int device, const void* memory) {
  cudaPointerAttributes attributes{};
  succeeds_on(device, [&] { return cudaPointerGetAttributes(&attributes, memory); });
  const bool on_gpu =
      attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
  return on_gpu ? attributes.device : -1;
}

void unpin(int device, void* memory) {
  succeeds_on(device, [&] { return cudaHostUnregister(memory); });
}

void* allocate_pinned(int device, std::size_t bytes) {
  void* memory = nullptr;
  const auto allocate = [&] { return cudaHostAlloc(&memory, bytes, cudaHostAllocPortable); };
  return succeeds_on(device, allocate) ? memory : nullptr;
}

void free_pinned(int device, void* memory) {
  succeeds_on(device, [&] { return cudaFreeHost(memory); });
}

}  // namespace anole::cudablas
