// OpenCL's handles for the devices that a context works on.
#pragma once

#include <CL/cl.h>

#include <anole/opencl.hpp>
#include <array>
#include <vector>

namespace anole::cli {

/// `opencl_devices` lists those of all platforms, in OpenCL's own order.
inline std::vector<cl_device_id> devices_in_use(const Context& context) {
  const std::vector<OpenclDevice> all = opencl_devices(context);
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  std::vector<cl_device_id> used;
  for (std::size_t place = 0, platform = 0; place < all.size(); ++platform) {
    std::array<cl_device_id, 64> ids{};
    cl_uint count = 0;
    clGetDeviceIDs(platforms.at(platform), CL_DEVICE_TYPE_ALL, ids.size(), ids.data(), &count);
    for (cl_uint k = 0; k < count; ++k) {
      if (all.at(place++).used) used.push_back(ids.at(k));
    }
  }
  return used;
}

}  // namespace anole::cli
