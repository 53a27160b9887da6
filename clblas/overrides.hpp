// CLBlast's parameters are global, for each model of device.
#pragma once

#include <vector>

#include "clblas/device.hpp"

namespace anole::clblas {

/// Sets them for as long as it lives. Objects must end in the reverse order of their start.
class Overrides {
 public:
  Overrides(const Device& device, const Tuning& tuning);
  ~Overrides();
  Overrides(const Overrides&) = delete;
  Overrides& operator=(const Overrides&) = delete;

 private:
  struct Setting {
    const char* kernel;
    char precision;
    Parameters values;
  };
  void replace(const Setting& setting);
  [[nodiscard]] bool apply(const Setting& setting) const;

  _cl_device_id* device_;
  std::vector<Setting> former_;
};

}  // namespace anole::clblas
