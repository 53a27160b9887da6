#include "runtime/starpu/opencl_workers.hpp"

#include <algorithm>

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/configuration.hpp"

namespace anole::runtime::starpu {

#ifdef ANOLE_USE_OPENCL

namespace {

const starpu_matrix_interface& matrix_in(const void* buffer) {
  return *static_cast<const starpu_matrix_interface*>(buffer);
}

// NOLINTBEGIN(performance-no-int-to-ptr): StarPU keeps addresses as integers
template <class Element>
clblas::Block<Element> block_in(const void* buffer, Index unit = 1) {
  const starpu_matrix_interface& matrix = matrix_in(buffer);
  return {reinterpret_cast<cl_mem>(matrix.dev_handle),
          static_cast<Index>(matrix.offset / matrix.elemsize) * unit, matrix.nx * unit, matrix.ny,
          matrix.ld * unit};
}

Index element_of(const void* buffer) { return static_cast<Index>(matrix_in(buffer).elemsize); }

Tile<char> bytes_in(const void* buffer) {
  const starpu_matrix_interface& matrix = matrix_in(buffer);
  return {reinterpret_cast<char*>(matrix.ptr), matrix.nx * element_of(buffer), matrix.ny,
          matrix.ld * element_of(buffer)};
}
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace

// StarPU would copy a tile of a larger array by columns, and leak an event for each.
struct OpenclWorkers::Copies {
  const starpu_data_copy_methods* stock = starpu_interface_matrix_ops.copy_methods;
  starpu_data_copy_methods ours = *stock;

  Copies() {
    ours.ram_to_opencl_async = [](void* from, unsigned, void* to, unsigned node, cl_event* done) {
      *done = on(node).upload(bytes_in(from).as_const(), block_in<char>(to, element_of(to)));
      return -EAGAIN;
    };
    ours.opencl_to_ram_async = [](void* from, unsigned node, void* to, unsigned, cl_event* done) {
      *done = on(node).download(block_in<const char>(from, element_of(from)), bytes_in(to));
      return -EAGAIN;
    };
    starpu_interface_matrix_ops.copy_methods = &ours;
  }
  ~Copies() { starpu_interface_matrix_ops.copy_methods = stock; }
};

std::vector<clblas::Device> running_opencl_devices() {
  std::vector<clblas::Device> running;
  for (int k = 0; k < static_cast<int>(starpu_opencl_worker_get_count()); ++k) {
    const int index = starpu_worker_get_devid(starpu_worker_get_by_type(STARPU_OPENCL_WORKER, k));
    cl_device_id id = nullptr;
    starpu_opencl_get_device(index, &id);
    running.push_back(clblas::describe(id));
    running.back().index = index;
  }
  return running;
}

OpenclWorkers::OpenclWorkers(const std::vector<clblas::Device>& devices, const Measured& measured) {
  if (!std::ranges::equal(devices, running_opencl_devices(), {}, &clblas::Device::id,
                          &clblas::Device::id)) {
    fail(Code::NotSupported,
         "StarPU has not started the OpenCL devices that were asked for: it lists them once per "
         "process, and may drop one that has the number of a CUDA GPU");
  }
  for (int k = 0; k < std::ssize(devices); ++k) {
    const clblas::Device& device = devices[k];
    const int worker = starpu_worker_get_by_type(STARPU_OPENCL_WORKER, k);
    const unsigned node = starpu_worker_get_memory_node(worker);
    cl_command_queue queue = nullptr;
    starpu_opencl_get_queue(device.index, &queue);
    const bool tuned = device.name == measured.opencl_name;
    by_node_[node] = {
        worker, device,
        std::make_shared<clblas::DeviceState>(device, queue, opencl_pipeline_depth(),
                                              tuned ? measured.clblast : clblas::Tuning{})};
    // CLBlast copies all operands into one buffer, and counts its elements in 32 bits.
    const auto memory = static_cast<double>(starpu_memory_get_total(node));
    task_limit_ = std::min(
        {task_limit_, memory / opencl_pipeline_depth(), device.largest_buffer / 2, 0x1p32});
  }
  current_ = this;
  if (!devices.empty()) copies_ = std::make_shared<Copies>();
}

const std::vector<int>& OpenclWorkers::able(char precision) {
  const auto [known, fresh] = able_.try_emplace(precision);
  if (!fresh) return known->second;
  for (const auto& [node, entry] : by_node_) {
    if (!entry.device.doubles && (precision == 'd' || precision == 'z')) continue;
    try {
      entry.state->compile(precision);
      known->second.push_back(entry.worker);
    } catch (const Error& error) {
      // The message names temporary files, so only the device tells whether it is news.
      if (!complaints_.insert(entry.device.name).second) continue;
      warn(
          "the kernels of precision {} do not work on OpenCL device {} ({}), so the other "
          "workers take its tasks:\n{}",
          precision, entry.device.index, entry.device.name, error.what());
    }
  }
  return known->second;
}

clblas::DeviceState::Receipt OpenclWorkers::run(const Kernel& kernel, const void* arguments,
                                                std::span<void* const> buffers,
                                                const Window* windows) {
  std::vector<clblas::Block<void>> tiles;
  for (std::size_t k = 0; k < buffers.size(); ++k) {
    const auto [row, col, rows, cols] = windows[k];
    tiles.push_back(block_in<void>(buffers[k]).view(row, col, rows, cols));
  }
  return on(starpu_worker_get_local_memory_node()).run([&](clblas::Queue& queue) {
    kernel.opencl(arguments, queue, tiles);
  });
}

clblas::DeviceState& OpenclWorkers::on(unsigned node) { return *current_->by_node_.at(node).state; }

#else

std::vector<clblas::Device> running_opencl_devices() { return {}; }
OpenclWorkers::OpenclWorkers(const std::vector<clblas::Device>& /*devices*/,
                             const Measured& /*measured*/) {}
const std::vector<int>& OpenclWorkers::able(char precision) { return able_[precision]; }
clblas::DeviceState::Receipt OpenclWorkers::run(const Kernel& /*kernel*/, const void* /*arguments*/,
                                                std::span<void* const> /*buffers*/,
                                                const Window* /*windows*/) {
  return {};
}

#endif

OpenclWorkers::~OpenclWorkers() {
  copies_.reset();
  // The last first, since each gives CLBlast back the parameters that it found.
  while (!by_node_.empty()) by_node_.erase(std::prev(by_node_.end()));
  current_ = nullptr;
}

}  // namespace anole::runtime::starpu
