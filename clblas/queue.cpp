#include "clblas/queue.hpp"

#include "clblas/api.hpp"
#include "clblas/device_state.hpp"

namespace anole::clblas {
namespace {

Owned<_cl_mem> allocate(const DeviceState& state, cl_mem_flags flags, std::size_t bytes) {
  return create<clReleaseMemObject>("allocating a workspace", clCreateBuffer, state.context(),
                                    flags, bytes, nullptr);
}

}  // namespace

Queue::Queue(DeviceState& state)
    : state_(state),
      queue_(state.new_queue()),
      pinned_(allocate(state, CL_MEM_ALLOC_HOST_PTR, sizeof(Index))) {
  cl_int status = CL_SUCCESS;
  host_info_ = static_cast<Index*>(clEnqueueMapBuffer(native(), pinned_.get(), CL_TRUE,
                                                      CL_MAP_READ | CL_MAP_WRITE, 0, sizeof(Index),
                                                      0, nullptr, nullptr, &status));
  check(status, "mapping a buffer");
}

Queue::~Queue() {
  clEnqueueUnmapMemObject(native(), pinned_.get(), host_info_, 0, nullptr, nullptr);
  clFinish(native());
}

// OpenCL keeps a released buffer until the work on it has run.
cl_mem Queue::at_least(Buffer& buffer, std::size_t bytes) {
  if (bytes > buffer.size) {
    buffer = {};
    buffer = {allocate(state_, CL_MEM_READ_WRITE, bytes), bytes};
  }
  return buffer.memory.get();
}

cl_mem Queue::fresh_info() {
  constexpr Index zero = 0;
  cl_mem info = at_least(info_, sizeof zero);
  check(
      clEnqueueFillBuffer(native(), info, &zero, sizeof zero, 0, sizeof zero, 0, nullptr, nullptr),
      "clearing a buffer");
  return info;
}

void Queue::publish_info() {
  check(clEnqueueReadBuffer(native(), info_.memory.get(), CL_FALSE, 0, sizeof(Index), host_info_, 0,
                            nullptr, nullptr),
        "reading a buffer");
  published_ = true;
}

}  // namespace anole::clblas
