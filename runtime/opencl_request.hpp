// Which OpenCL devices the user wants.
#pragma once

#include <anole/context.hpp>
#include <string>
#include <vector>

#include "clblas/device.hpp"

namespace anole::runtime {

class OpenclRequest {
 public:
  /// Wants none.
  OpenclRequest() = default;
  /// From the options and StarPU's variables, which override them. Throws if they name a device
  /// that is not there.
  explicit OpenclRequest(const Options& options);

  /// The devices that may serve, to be shared out among the host's ranks.
  [[nodiscard]] const std::vector<clblas::Device>& candidates() const { return candidates_; }
  /// Cuts this rank's share down to what was asked for. Throws if that is more.
  void settle(std::vector<clblas::Device>& share) const;

 private:
  [[nodiscard]] std::string inventory() const;

  int least_ = 0, most_ = 0;
  bool with_cuda_ = false;
  std::vector<clblas::Device> present_, candidates_;
};

/// All devices, with StarPU's numbers; -1 for those that its variables hide.
std::vector<clblas::Device> numbered_opencl_devices();

}  // namespace anole::runtime
