#include "clblas/device.hpp"

#include <array>
#include <span>

#include "clblas/api.hpp"

namespace anole::clblas {

Device describe(cl_device_id id) {
  const auto number = [id]<class Value>(Value /*type*/, cl_device_info which) {
    return static_cast<double>(query<Value>(clGetDeviceInfo, id, which));
  };
  const bool cpu =
      (query<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  const bool own_memory = !cpu && number(cl_bool{}, CL_DEVICE_HOST_UNIFIED_MEMORY) == 0;
  const double cycles = number(cl_uint{}, CL_DEVICE_MAX_COMPUTE_UNITS) * 1e6 *
                        std::max(number(cl_uint{}, CL_DEVICE_MAX_CLOCK_FREQUENCY), 500.0);

  constexpr cl_device_info pci_bus_info = 0x410F;  // of cl_khr_pci_bus_info
  const auto pci = query<std::array<cl_uint, 4>>(clGetDeviceInfo, id, pci_bus_info);
  return {.id = id,
          .name = query<std::string>(clGetDeviceInfo, id, CL_DEVICE_NAME),
          .bus = pci == decltype(pci){}
                     ? ""
                     : fmt::format("{:04x}:{:02x}:{:02x}", pci[0], pci[1], pci[2]),
          .cpu = cpu,
          .own_memory = own_memory,
          .doubles = number(cl_device_fp_config{}, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
          .memory = number(cl_ulong{}, CL_DEVICE_GLOBAL_MEM_SIZE),
          .largest_buffer = number(cl_ulong{}, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          .flops = cycles * (own_memory ? 48 : 2),
          .bandwidth = own_memory ? 4 * cycles : 10e9};
}

std::vector<Device> devices() {
  constexpr cl_uint most = 64;
  std::array<cl_platform_id, most> platforms{};
  cl_uint count = 0;
  if (clGetPlatformIDs(most, platforms.data(), &count) != CL_SUCCESS) return {};
  std::vector<Device> found;
  for (cl_platform_id platform : std::span(platforms).first(std::min(count, most))) {
    std::array<cl_device_id, most> ids{};
    constexpr auto kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
    if (clGetDeviceIDs(platform, kinds, most, ids.data(), &count) != CL_SUCCESS) continue;
    for (cl_device_id id : std::span(ids).first(std::min(count, most))) {
      found.push_back(describe(id));
    }
  }
  return found;
}

}  // namespace anole::clblas
