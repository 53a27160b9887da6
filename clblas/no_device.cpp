// Stands in for the whole folder in a build without OpenCL.
#include "clblas/device.hpp"

namespace anole::clblas {

std::vector<Device> devices() { return {}; }

}  // namespace anole::clblas
