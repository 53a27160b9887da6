#include <algorithm>
#include <anole/opencl.hpp>

#include "control/storage.hpp"
#include "runtime/opencl_request.hpp"

std::vector<anole::OpenclDevice> anole::opencl_devices(const Context& context) {
  const auto& mine = detail::Internals::engine(context)->topology().opencl;
  std::vector<OpenclDevice> all;
  for (const clblas::Device& device : runtime::numbered_opencl_devices()) {
    all.push_back({device.index, device.name, device.memory, device.doubles,
                   std::ranges::count(mine, device.id, &clblas::Device::id) != 0});
  }
  return all;
}
