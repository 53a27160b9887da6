// <magma_v2.h>: devices, queues and memory.
#include <chrono>
#include <cstdlib>
#include <functional>

#include "api/magma/entry.hpp"

namespace anole::magma {
namespace {

int count_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  throw Refusal{MAGMA_ERR_NOT_INITIALIZED,
                fmt::format("there is no GPU to use; CUDA says: {}", cudaGetErrorString(status))};
}

struct Device {
  int number;
};
std::tuple<> take(Position& at, Device device) {
  const int count = count_devices();
  at.next(0 <= device.number && device.number < count, "there is no GPU {} among {}", device.number,
          count);
  return {};
}

std::shared_ptr<cusparseContext> new_sparse_handle(const Queue& queue) {
  const int callers = current_device();
  check(cudaSetDevice(queue.device()));
  cusparseHandle_t handle = nullptr;
  const cusparseStatus_t status = cusparseCreate(&handle);
  check(cudaSetDevice(callers));
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw Refusal{MAGMA_ERR_UNKNOWN, fmt::format("cuSPARSE: {}", cusparseGetErrorString(status))};
  }
  cusparseSetStream(handle, queue.stream());
  return {handle, cusparseDestroy};
}

// What `get` returns, or else `otherwise`.
template <class Result>
Result property(const char* function, magma_queue_t queue, Result otherwise, auto get) {
  enqueue(function, queue, [&](Queue& q) { otherwise = std::invoke(get, q); });
  return otherwise;
}

int as_code(Code code) {
  switch (code) {
    case Code::NotInitialized: return MAGMA_ERR_NOT_INITIALIZED;
    case Code::IllegalValue:
    case Code::InternalLimit: return MAGMA_ERR_ILLEGAL_VALUE;
    case Code::OutOfResources: return MAGMA_ERR_DEVICE_ALLOC;
    default: return MAGMA_ERR_UNKNOWN;
  }
}

}  // namespace

int current_device() {
  count_devices();
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

int report(const char* function) noexcept {
  const auto say = [&](int code, const char* cause) {
    std::fprintf(stderr, "MAGMA ERROR: %s: %s\n", function, cause);
    return code;
  };
  try {
    throw;
  } catch (const Refusal& refusal) {
    return say(refusal.code, refusal.cause.c_str());
  } catch (const Error& error) {
    return say(as_code(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return say(MAGMA_ERR_HOST_ALLOC, "out of host memory");
  } catch (const std::exception& error) {
    return say(MAGMA_ERR_UNKNOWN, error.what());
  }
}

int allocate(const char* function, Place place, void** result, std::size_t count,
             std::size_t size) {
  const auto body = [&] {
    *result = nullptr;
    if (count > PTRDIFF_MAX / size) {
      throw Refusal{place == Place::Device ? MAGMA_ERR_DEVICE_ALLOC : MAGMA_ERR_HOST_ALLOC,
                    fmt::format("no memory has room for {} elements", count)};
    }
    const std::size_t bytes = std::max<std::size_t>(count, 1) * size;
    if (place != Place::Host) count_devices();
    if (place == Place::Device) check(cudaMalloc(result, bytes));
    if (place == Place::Pinned) {
      check(cudaHostAlloc(result, bytes, cudaHostAllocPortable), MAGMA_ERR_HOST_ALLOC);
    }
    if (place == Place::Host && posix_memalign(result, 64, bytes) != 0) throw std::bad_alloc();
  };
  return enter(function, body, Given{result});
}

}  // namespace anole::magma

using namespace anole;
using namespace anole::magma;

magma_int_t magma_init() {
  return enter(__func__, [] { count_devices(); });
}
magma_int_t magma_finalize() { return MAGMA_SUCCESS; }

magma_int_t magma_setdevice(magma_device_t device) {
  return enter(
      __func__, [&] { check(cudaSetDevice(device)); }, Device{device});
}
magma_int_t magma_getdevice(magma_device_t* device) {
  return enter(
      __func__, [&] { *device = current_device(); }, Given{device});
}
magma_int_t magma_getdevices(magma_device_t* devices, magma_int_t size, magma_int_t* count) {
  const auto list = [&] {
    *count = 0;
    for (const int all = std::min(size, count_devices()); *count < all; ++*count) {
      devices[*count] = *count;
    }
  };
  return enter(__func__, list, Given{devices, size > 0}, size, Given{count});
}

const char* magma_strerror(magma_int_t code) {
  switch (code) {
    case MAGMA_SUCCESS: return "success";
    case MAGMA_ERR_NOT_INITIALIZED: return "there is no GPU to use";
    case MAGMA_ERR_ILLEGAL_VALUE: return "an illegal value";
    case MAGMA_ERR_HOST_ALLOC: return "out of host memory";
    case MAGMA_ERR_DEVICE_ALLOC: return "out of device memory";
    default:
      if (code > 0) return "a numerical failure; the code is LAPACK's info";
      return code > -100 ? "a bad argument; the code is minus its position" : "an unknown error";
  }
}

double magma_wtime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
double magma_sync_wtime(magma_queue_t queue) {
  enqueue(__func__, queue, std::mem_fn(&Queue::sync));
  return magma_wtime();
}

magma_int_t magma_queue_create(magma_device_t device, magma_queue_t* queue) {
  if (queue != nullptr) *queue = nullptr;
  const auto create = [&] {
    check(cudaSetDevice(device));
    *queue = new magma_queue{Queue(device)};
  };
  return enter(__func__, create, Device{device}, Given{queue});
}
magma_int_t magma_queue_create_from_cuda(magma_device_t device, cudaStream_t stream,
                                         cublasHandle_t cublas, cusparseHandle_t cusparse,
                                         magma_queue_t* queue) {
  if (queue != nullptr) *queue = nullptr;
  const auto create = [&] {
    check(cudaSetDevice(device));
    *queue = new magma_queue{Queue(device, stream, cublas), {cusparse, [](auto* /*kept*/) {}}};
    if (cusparse != nullptr) cusparseSetStream(cusparse, stream);
  };
  const Given optional{nullptr, false};
  return enter(__func__, create, Device{device}, optional, optional, optional, Given{queue});
}
magma_int_t magma_queue_destroy(magma_queue_t queue) {
  return enqueue(__func__, queue, [&](Queue& /*q*/) { delete queue; });
}
magma_int_t magma_queue_sync(magma_queue_t queue) {
  return enqueue(__func__, queue, std::mem_fn(&Queue::sync));
}

magma_device_t magma_queue_get_device(magma_queue_t queue) {
  return property(__func__, queue, -1, &Queue::device);
}
cudaStream_t magma_queue_get_cuda_stream(magma_queue_t queue) {
  return property(__func__, queue, cudaStream_t{}, &Queue::stream);
}
cublasHandle_t magma_queue_get_cublas_handle(magma_queue_t queue) {
  return property(__func__, queue, cublasHandle_t{}, &Queue::blas);
}
cusparseHandle_t magma_queue_get_cusparse_handle(magma_queue_t queue) {
  return property(__func__, queue, cusparseHandle_t{}, [&](Queue& q) {
    if (!queue->sparse) queue->sparse = new_sparse_handle(q);
    return queue->sparse.get();
  });
}

magma_int_t magma_free(void* memory) {
  return enter(__func__, [&] {
    if (memory != nullptr) check(cudaFree(memory));
  });
}
magma_int_t magma_free_cpu(void* memory) {
  std::free(memory);
  return MAGMA_SUCCESS;
}
magma_int_t magma_free_pinned(void* memory) {
  return enter(__func__, [&] {
    if (memory != nullptr) check(cudaFreeHost(memory));
  });
}
