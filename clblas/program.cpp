#include "clblas/program.hpp"

#include <bit>

namespace anole::clblas {

Program::Program(cl_context context, cl_device_id device, char precision) {
  const auto most = query<std::size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  group_ = std::clamp<Index>(std::bit_floor(most), 1, 256);
  square_ = std::min<Index>(precision == 'z' ? 32 : 64, group_);  // within 32 KiB of local memory

  const char* source =
#include "kernels.inc"
      ;
  const auto program = create<clReleaseProgram>("reading the kernels", clCreateProgramWithSource,
                                                context, 1, &source, nullptr);
  const std::string options =
      fmt::format("-DDOUBLE={:d} -DCOMPLEX={:d} -DGROUP={} -DSIDES={} -DSQUARE={}",
                  precision == 'd' || precision == 'z', precision == 'c' || precision == 'z',
                  group_, sides, square_);
  if (const cl_int status =
          clBuildProgram(program.get(), 1, &device, options.c_str(), nullptr, nullptr)) {
    const auto log =
        query<std::string>(clGetProgramBuildInfo, program.get(), device, CL_PROGRAM_BUILD_LOG);
    if (!log.empty()) throw Error(Code::Unexpected, log);
    check(status, "compiling the kernels");
  }
  for (const char* name :
       {"set", "add", "generate", "move_rows", "substitute", "multiply", "cholesky"}) {
    kernels_.emplace(name, create<clReleaseKernel>(name, clCreateKernel, program.get(), name));
  }
}

}  // namespace anole::clblas
