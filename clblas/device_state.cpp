#include "clblas/device_state.hpp"

#include "clblas/gemm.hpp"
#include "clblas/program.hpp"
#include "clblas/self_test.hpp"

namespace anole::clblas {
namespace {

// Both sides are counted in bytes.
cl_event copy(auto enqueue, cl_command_queue queue, auto device, auto host) {
  using Sizes = std::array<std::size_t, 3>;
  const auto size = [](Index bytes) { return static_cast<std::size_t>(bytes); };
  cl_event done = nullptr;
  check(enqueue(queue, device.buffer, CL_FALSE, Sizes{size(device.offset), 0, 0}.data(),
                Sizes{}.data(), Sizes{size(host.rows), size(host.cols), 1}.data(), device.ld, 0,
                host.ld, 0, host.data, 0, nullptr, &done),
        "copying a tile");
  clFlush(queue);
  return done;
}

}  // namespace

DeviceState::DeviceState(const Device& device, cl_command_queue main, int depth,
                         const Tuning& tuning)
    : main_(main),
      context_(query<cl_context>(clGetCommandQueueInfo, main, CL_QUEUE_CONTEXT)),
      device_(device),
      uploads_(new_queue()),
      downloads_(new_queue()),
      overrides_(device, tuning) {
  for (int k = 0; k < depth; ++k) queues_.emplace_back(*this);
  for (const char precision : {'s', 'd', 'c', 'z'}) programs_[precision] = nullptr;
}

DeviceState::~DeviceState() { release_gemm_programs(); }

Owned<_cl_command_queue> DeviceState::new_queue() const {
  return create<clReleaseCommandQueue>("creating a queue", clCreateCommandQueue, context_,
                                       device_.id, 0);
}

void DeviceState::compile(char precision) {
  programs_.at(precision) = std::make_unique<Program>(context_, device_.id, precision);
  Queue queue(*this);
  self_test(queue, device_, precision);
}

DeviceState::Receipt DeviceState::run(const std::function<void(Queue&)>& body) {
  Queue& queue = queues_[turn_++ % queues_.size()];
  running_ = &queue;
  cold_ = false;
  try {
    body(queue);
    cl_event done = nullptr;
    check(clEnqueueMarkerWithWaitList(queue.native(), 0, nullptr, &done), "ending a task");
    clFlush(queue.native());
    const cl_int status = clEnqueueBarrierWithWaitList(main_, 1, &done, nullptr);
    clReleaseEvent(done);
    check(status, "ending a task");
  } catch (...) {
    clFinish(queue.native());  // the caller is about to give up the task's tiles
    throw;
  }
  return {queue.take_info(), cold_};
}

cl_event DeviceState::upload(Tile<const char> from, Block<char> to) {
  return copy(clEnqueueWriteBufferRect, uploads_.get(), to, from);
}

cl_event DeviceState::download(Block<const char> from, Tile<char> to) {
  return copy(clEnqueueReadBufferRect, downloads_.get(), from, to);
}

}  // namespace anole::clblas
