// libanole_scalapack: the Fortran symbols of the PBLAS and ScaLAPACK.
#include <anole/mpi.h>

#include <cstdio>

#include "api/dropin/routines.hpp"
#include "api/scalapack/descriptor.hpp"

using namespace anole::dropin;

namespace {

// The program's BLACS, which may be in any library.
struct Blacs {
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(find_next(name));
  }

  Blacs() {
    const char* lack = nullptr;
    if (grid_info == nullptr || get == nullptr || communicator == nullptr) {
      lack = "the program's BLACS has no C interface";
    } else if (find_next("PMPI_Comm_size") != find_ours("PMPI_Comm_size")) {
      lack = "the program uses another MPI than Anole was built with";
    }
    usable = lack == nullptr;
    if (!usable) std::fprintf(stderr, "anole: all calls are forwarded: %s\n", lack);
  }

  using GridInfo = void(int context, int* rows, int* cols, int* row, int* col);
  using Get = void(int context, int what, int* value);
  using Communicator = MPI_Comm(int handle);
  GridInfo* grid_info = find<GridInfo>("Cblacs_gridinfo");
  Get* get = find<Get>("Cblacs_get");
  Communicator* communicator = find<Communicator>("Cblacs2sys_handle");
  bool usable;
};

// A bad index stays bad.
int from_zero(Int index) { return std::max(*index, 0) - 1; }

}  // namespace

bool anole::dropin::offer(const Service& service, const Call& call) {
  static const Blacs blacs;
  if (!blacs.usable) return false;
  const int context = Descriptor(call.a.descriptor).context;
  MPI_Comm comm{};
  ProcessGrid grid{&comm, -1, -1, -1, -1};
  blacs.grid_info(context, &grid.rows, &grid.cols, &grid.row, &grid.col);
  if (grid.row < 0) return false;
  constexpr int system_handle = 10;
  int handle = 0;
  blacs.get(context, system_handle, &handle);
  comm = blacs.communicator(handle);
  return service.scalapack(call, grid);
}

#define MATRIX(x) void *x, Int i##x, Int j##x, Int desc##x
#define FIELD(x) .x = {x, Descriptor(desc##x).ld, desc##x, from_zero(i##x), from_zero(j##x)}
#define NAMES(x) x, i##x, j##x, desc##x

ANOLE_DEFINE_ROUTINES(p)
