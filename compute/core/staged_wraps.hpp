// Pinned staging for wrapped arrays in ordinary memory, from a blocking call's start to its wait.
//
// The call's tasks get tiles of per-tile memory in place of the array's. Each is filled before its
// first use, and copied back at the end of each routine that has written it. Asynchronous calls use
// the array itself, since a chain of them would copy its outputs back again and again.
#pragma once

#include <map>
#include <variant>

#include "compute/core/pinned_staging.hpp"
#include "compute/core/tasks.hpp"

namespace anole::detail {

class StagedWraps {
 public:
  /// Whether the matrix should be staged, for a task that may run on a GPU and is its first since
  /// the last wait. `bytes` are those of the call's matrices.
  static bool pays(const Tasks& tasks, const Storage& storage, double bytes);

  /// The first matrix sets the size of the pieces.
  StagedWraps(const Sequence& sequence, const Storage& first, double bytes);

  /// Stages a matrix from now on, unless its tiles or its elements are of another size.
  void add(const Storage& storage);
  /// The tile itself, unless it is staged.
  [[nodiscard]] runtime::TileRef stand_in(runtime::TileRef tile) const;
  /// The operands with their stand-ins, whose copies are submitted if the task needs them.
  std::vector<runtime::Operand> redirect(Tasks& tasks, std::span<const runtime::Operand> operands);
  /// Those that bring it in.
  [[nodiscard]] int tasks_per_tile() const;
  /// Copies a tile back if need be, and frees its stand-in. False if it has none.
  bool evict(Tasks& tasks, runtime::TileRef tile);
  /// Submits the copies of the tiles that have been written, in the order of their first writes.
  void copy_back(Tasks& tasks);

 private:
  enum class State : char { Absent, Current, Written };
  struct Staged {
    std::size_t which;
    MatrixBase tiles;
    std::vector<State> states;
  };

  void copy(Tasks& tasks, const Staged& staged, Index i, Index j, bool in);

  Index tile_, element_;
  // Only the size of an element matters to a copy.
  std::variant<PinnedStaging<float>, PinnedStaging<double>, PinnedStaging<std::complex<double>>>
      staging_;
  std::map<Index, Staged> matrices_;  // by the numbers of their first tiles
  std::vector<std::tuple<Staged*, Index, Index>> written_;
};

}  // namespace anole::detail
