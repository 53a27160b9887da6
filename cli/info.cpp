// anole info
#include <fmt/format.h>

#include <anole/anole.hpp>
#include <anole/opencl.hpp>

#include "cli/commands.hpp"
#include "cli/dense/dense.hpp"

namespace anole::cli {

int info(int threads, int gpus) {
  const Context context({threads, gpus});
  if (context.rank() != 0) return 0;
  std::string mpi = "no";
#ifdef ANOLE_USE_MPI
  mpi.resize(MPI_MAX_LIBRARY_VERSION_STRING);
  int length = 0;
  MPI_Get_library_version(mpi.data(), &length);
  mpi.resize(mpi.find_first_of({',', '\n', '\0'}));
#endif
#ifdef ANOLE_USE_CUDA
  constexpr auto cuda = "yes";
#else
  constexpr auto cuda = "no";
#endif
#ifdef ANOLE_USE_OPENCL
  constexpr auto opencl = "yes";
#else
  constexpr auto opencl = "no";
#endif
  fmt::print("Anole {}, an independent implementation of Chameleon's interface\n", ANOLE_VERSION);
  fmt::print("MPI: {}\nCUDA: {}\nOpenCL: {}\n", mpi, cuda, opencl);
  for (const OpenclDevice& device : opencl_devices(context)) {
    fmt::print("  {}: {}, {:.1f} GiB, precisions {}, {}\n",
               device.number < 0 ? "hidden" : std::to_string(device.number), device.name,
               device.memory / 0x1p30, device.double_precision ? "s d c z" : "s c",
               device.used ? "in use" : "not in use");
  }
  fmt::print("BLAS: {}\n{}\n", blas_library::version(), context.describe());
  fmt::print("default tile size: {} at n = 4096, {} at n = 32768\n", context.tile_size(4096),
             context.tile_size(32768));
  return 0;
}

}  // namespace anole::cli
