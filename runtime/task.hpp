// One unit of work, with its types erased.
#pragma once

#include <memory>
#include <span>

#include "clblas/queue.hpp"
#include "cudablas/queue.hpp"
#include "runtime/array.hpp"
#include "runtime/status.hpp"

namespace anole::runtime {

enum class Access {
  Read,
  Write,  ///< The whole window is overwritten, and not read.
  Update,
  /// The task only adds to the tile, so it may run on any rank. A rank that does not own the tile
  /// adds to a partial tile. Those are summed at the tile's next other use or flush, which
  /// the same call must make.
  Accumulate,
};

/// A codelet's bodies. `arguments` is the codelet itself, or null if it has no fields.
struct Kernel {
  const char* name;
  std::shared_ptr<const void> (*keep)(const void* arguments);
  Index (*cpu)(const void* arguments, std::span<const Tile<void>> tiles);  ///< Returns info.
  void (*cuda)(const void* arguments, Queue& queue,
               std::span<const Tile<void>> tiles);  ///< Or null.
  /// If not null, takes the info of the CUDA body, before any task that depends on this one starts.
  void (*conclude)(const void* arguments, Index info) = nullptr;
  void (*opencl)(const void* arguments, clblas::Queue& queue,
                 std::span<const clblas::Block<void>> tiles) = nullptr;
  char precision = 0;  ///< Of the OpenCL body: s, d, c or z.
  /// The size of the arguments, if a copy of their bytes will do in place of `keep`; otherwise 0.
  std::size_t plain_bytes = 0;
  static constexpr std::size_t most_plain_bytes = 64;
};

/// Two codelets without fields, which start and combine partial tiles of one type of element.
struct Reduction {
  const Kernel* zero;   ///< (Write). Also makes a tile that was never written read as zeros.
  const Kernel* add;    ///< (Update, Read).
  bool single = false;  ///< Whether that type has single precision.
};

struct Operand {
  TileRef tile;
  Window window;
  Access access;
  int owner;
  const Reduction* reduction;

  static Operand whole(TileRef tile, Access access, const Reduction* reduction) {
    return {tile, {0, 0, tile.rows(), tile.cols()}, access, tile.owner(), reduction};
  }
};

/// The call that a task belongs to.
struct Origin {
  std::shared_ptr<detail::Status> status;
  Index call;
  CurrentCall routine = current_call;

  void fail(Code code, const std::string& cause) const {
    status->record({call, static_cast<Index>(code), with_routine(cause)});
  }
};

/// Borrows everything, for the duration of Backend::submit.
struct Task {
  const Kernel* kernel;
  const void* arguments;
  std::span<const Operand> operands;
  double flops;
  int rank;      ///< Where it runs. This rank owns every operand in Write or Update mode.
  int priority;  ///< Higher runs sooner.
  const Origin* origin;

  /// Whether it computes on tiles that it all writes, as the factorization of a panel does.
  [[nodiscard]] bool is_panel() const {
    return flops > 0 && std::ranges::count(operands, Access::Read, &Operand::access) == 0;
  }
};

}  // namespace anole::runtime
