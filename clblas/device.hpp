// The OpenCL devices of this host. In a build without OpenCL, there are none.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

struct _cl_device_id;

namespace anole::clblas {

struct Device {
  _cl_device_id* id;
  std::string name;
  std::string bus;  ///< The PCI address, in the form of cudablas::Device; empty if unknown.
  bool cpu;         ///< It is the host's own cores.
  bool own_memory;
  bool doubles;
  double memory, largest_buffer;  ///< Bytes.
  double flops, bandwidth;        ///< Per second: rough guesses, as OpenCL tells neither.
  int index = -1;                 ///< The runtime's number for it.
};

Device describe(_cl_device_id* id);

/// In the order of the platforms. This loads every installed driver.
std::vector<Device> devices();

/// Values for CLBlast's kernel Xgemm, by name; and those for each precision that has any.
using Parameters = std::map<std::string, std::size_t>;
using Tuning = std::map<char, Parameters>;

}  // namespace anole::clblas
