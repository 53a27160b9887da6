#include "cudablas/device.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "cudablas/check.hpp"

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
  return {
      .index = index,
      .bus = fmt::format("{:04x}:{:02x}:{:02x}", properties.pciDomainID, properties.pciBusID,
                         properties.pciDeviceID),
      .name = properties.name,
      .multiprocessors = properties.multiProcessorCount,
      .integer_cores = properties.major >= 8,
      .memory = static_cast<double>(properties.totalGlobalMem),
      .flops =
          properties.multiProcessorCount * flops_per_cycle * 1e3 * attribute(cudaDevAttrClockRate),
      .bandwidth = properties.memoryBusWidth / 4.0 * 1e3 * attribute(cudaDevAttrMemoryClockRate),
  };
}

// On the default device, every rank would open a context on the host's first GPU.
bool succeeds_on(int device, auto call) {
  int callers = 0;
  check(cudaGetDevice(&callers));
  check(cudaSetDevice(device));
  const bool succeeded = call() == cudaSuccess;
  cudaGetLastError();
  if (callers != 0) check(cudaSetDevice(callers));
  return succeeded;
}

}  // namespace

std::vector<Device> devices() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    cudaGetLastError();
    return {};
  }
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

bool pin(int device, void* memory, std::size_t bytes) {
  return succeeds_on(device,
                     [&] { return cudaHostRegister(memory, bytes, cudaHostRegisterPortable); });
}

bool is_pinned(int device, const void* memory) {
  cudaPointerAttributes attributes{};
  return succeeds_on(device, [&] { return cudaPointerGetAttributes(&attributes, memory); }) &&
         attributes.type != cudaMemoryTypeUnregistered;
}

void unpin(void* memory) {
  if (cudaHostUnregister(memory) != cudaSuccess) cudaGetLastError();
}

}  // namespace anole::cudablas
