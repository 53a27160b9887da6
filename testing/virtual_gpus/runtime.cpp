// Preloaded, this shows a process the first GPU as VIRTUAL_GPUS of them, each with an equal part of
// its memory. It ends the program at a kernel that is given another device's memory or stream. With
// VIRTUAL_GPUS_REPORT set, it prints the traffic and each device's peak at exit.
#include <cuda_runtime_api.h>

#include <cstring>

#include "testing/virtual_gpus/ledger.hpp"

using anole::virtual_gpus::count;
using anole::virtual_gpus::current;
using anole::virtual_gpus::Ledger;

namespace {

Ledger& ledger() { return Ledger::get(); }

template <class Object>
cudaError_t entered(cudaError_t status, Object** made, std::size_t bytes = 0) {
  if (status == cudaSuccess && *made != nullptr) ledger().enter(*made, bytes);
  return status;
}

// Finds the words of a kernel's argument that are addresses on another device, and clears their
// upper halves. Such a word may be a small field and stale padding, which that leaves intact. If it
// is a pointer, the kernel faults. Returns one of the addresses, or null.
const void* spoil_foreign_addresses(void* argument, std::size_t bytes) {
  const void* found = nullptr;
  for (std::size_t k = 0; k + sizeof(void*) <= bytes; k += sizeof(void*)) {
    char* const word = static_cast<char*>(argument) + k;
    const void* address = nullptr;
    std::memcpy(&address, word, sizeof address);
    if (const int owner = ledger().owner(address); owner == Ledger::host || owner == current)
      continue;
    std::memset(word + sizeof(int), 0, sizeof(int));
    found = address;
  }
  return found;
}

cudaMemcpy3DPeerParms on_the_real_gpu(cudaMemcpy3DPeerParms copy) {
  copy.srcDevice = copy.dstDevice = 0;
  ledger().count_copy(copy.dstPtr.ptr, copy.srcPtr.ptr,
                      copy.extent.width * copy.extent.height * copy.extent.depth);
  return copy;
}

__attribute__((destructor)) void report() {
  if (std::getenv("VIRTUAL_GPUS_REPORT") != nullptr) ledger().report();
}

cudaError_t checked_launch(const void* kernel, void** arguments, cudaStream_t stream, auto launch) {
  const char* name = "a kernel";
  cudaFuncGetName(&name, kernel);
  ledger().require_on(current, stream, name);
  std::size_t offset = 0;
  std::size_t bytes = 0;
  const void* suspect = nullptr;
  for (int k = 0; cudaFuncGetParamInfo(kernel, k, &offset, &bytes) == cudaSuccess; ++k) {
    if (const void* found = spoil_foreign_addresses(arguments[k], bytes)) suspect = found;
  }
  cudaGetLastError();  // from asking past the last parameter
  const cudaError_t status = launch();
  if (suspect != nullptr && cudaStreamSynchronize(stream) != cudaSuccess) {
    ledger().require_on(current, suspect, name);
  }
  return status;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// Devices.

cudaError_t cudaGetDeviceCount(int* devices) {
  const cudaError_t status = ANOLE_NEXT(cudaGetDeviceCount)(devices);
  if (status == cudaSuccess) *devices = count();
  return status;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= count()) return ANOLE_NEXT(cudaSetDevice)(-1);
  current = device;
  ledger().open();
  return ANOLE_NEXT(cudaSetDevice)(0);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
  return ANOLE_NEXT(cudaDeviceGetAttribute)(value, which, 0);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  const cudaError_t status = ANOLE_NEXT(cudaGetDeviceProperties)(properties, 0);
  properties->totalGlobalMem /= count();
  properties->pciBusID += device;
  properties->uuid.bytes[0] = static_cast<char>(device);
  return status;
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  *can = device != peer ? 1 : 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) { return cudaSuccess; }

// Memory.

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const cudaError_t status = ANOLE_NEXT(cudaMemGetInfo)(free, total);
  ledger().open();
  *total /= count();
  *free = std::min(*free, *total - std::min(*total, ledger().held()));
  return status;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return entered(ANOLE_NEXT(cudaMalloc)(memory, bytes), memory, bytes);
}

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream) {
  ledger().require_on(current, stream, __func__);
  return entered(ANOLE_NEXT(cudaMallocAsync)(memory, bytes, stream), memory, bytes);
}

cudaError_t cudaFree(void* memory) {
  ledger().remove(memory);
  return ANOLE_NEXT(cudaFree)(memory);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  ledger().remove(memory);
  return ANOLE_NEXT(cudaFreeAsync)(memory, stream);
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags) {
  ledger().open();
  return ANOLE_NEXT(cudaHostAlloc)(memory, bytes, flags);
}

cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned flags) {
  ledger().open();
  return ANOLE_NEXT(cudaHostRegister)(memory, bytes, flags);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const cudaError_t status = ANOLE_NEXT(cudaPointerGetAttributes)(attributes, address);
  if (const int owner = ledger().owner(address); owner != Ledger::host) attributes->device = owner;
  return status;
}

// Streams and events.

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return entered(ANOLE_NEXT(cudaStreamCreate)(stream), stream);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return entered(ANOLE_NEXT(cudaStreamCreateWithFlags)(stream, flags), stream);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return entered(ANOLE_NEXT(cudaStreamCreateWithPriority)(stream, flags, priority), stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  ledger().remove(stream);
  return ANOLE_NEXT(cudaStreamDestroy)(stream);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return entered(ANOLE_NEXT(cudaEventCreateWithFlags)(event, flags), event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  ledger().remove(event);
  return ANOLE_NEXT(cudaEventDestroy)(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const int owner = ledger().owner(stream);
  ledger().require_on(owner == Ledger::host ? current : owner, event, __func__);
  return ANOLE_NEXT(cudaEventRecord)(event, stream);
}

// Work.

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared, cudaStream_t stream) {
  return checked_launch(kernel, arguments, stream, [&] {
    return ANOLE_NEXT(cudaLaunchKernel)(kernel, grid, block, arguments, shared, stream);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return checked_launch(kernel, arguments, config->stream,
                        [&] { return ANOLE_NEXT(cudaLaunchKernelExC)(config, kernel, arguments); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  ledger().require_on(current, memory, __func__);
  ledger().require_on(current, stream, __func__);
  return ANOLE_NEXT(cudaMemsetAsync)(memory, value, bytes, stream);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  ledger().count_copy(to, from, bytes);
  return ANOLE_NEXT(cudaMemcpyAsync)(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  ledger().count_copy(to, from, width * height);
  return ANOLE_NEXT(cudaMemcpy2DAsync)(to, to_pitch, from, from_pitch, width, height, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                           std::size_t bytes) {
  ledger().count_copy(to, from, bytes);
  return ANOLE_NEXT(cudaMemcpyPeer)(to, 0, from, 0, bytes);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int /*to_device*/, const void* from, int /*from_device*/,
                                std::size_t bytes, cudaStream_t stream) {
  ledger().count_copy(to, from, bytes);
  return ANOLE_NEXT(cudaMemcpyPeerAsync)(to, 0, from, 0, bytes, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  const cudaMemcpy3DPeerParms real = on_the_real_gpu(*copy);
  return ANOLE_NEXT(cudaMemcpy3DPeer)(&real);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  const cudaMemcpy3DPeerParms real = on_the_real_gpu(*copy);
  return ANOLE_NEXT(cudaMemcpy3DPeerAsync)(&real, stream);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
