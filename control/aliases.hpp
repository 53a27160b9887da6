// Matrices over the same memory of the program's. Tasks are ordered by their tiles, and a back end
// does not know that the tiles of two matrices are the same memory.
#pragma once

#include <anole/types.hpp>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/task.hpp"

namespace anole::detail {

/// Whether two blocks of bytes have one in common. It is exact for blocks of one array, whose
/// columns may interleave without touching; others overlap if the ranges that they span do.
bool overlap(Tile<const char> a, Tile<const char> b);

/// Matrices are known by the numbers of their first tiles.
class Aliases {
 public:
  /// Enters this rank's memory of a new matrix. Returns the live matrices that it overlaps here.
  std::vector<Index> enter(Index matrix, std::vector<Tile<const char>> blocks);
  void remove(Index matrix) { memory_.erase(matrix); }

  /// Notes a task's operands. Returns false if it must wait for all earlier tasks, because one of
  /// them has used the same memory through another matrix, and either of the two writes it. The
  /// answer is the same on all ranks.
  bool admit(std::span<const runtime::Operand> operands);
  /// Whether a task has used the matrix since the last wait.
  [[nodiscard]] bool in_use(Index matrix) const { return used_.contains(matrix); }
  /// After a wait.
  void forget_uses();

 private:
  std::map<Index, std::vector<Tile<const char>>> memory_;  // in the order of addresses
  // Whether a matrix that tasks have used was written: as itself, and through a newer alias.
  std::unordered_map<Index, bool> used_, used_through_alias_;
};

}  // namespace anole::detail
