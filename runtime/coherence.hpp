// Who sends which tile to whom, which copies are stale, and how partial sums meet. Real runs and
// plans share it, and differ only in their executors.
#pragma once

#include <map>
#include <vector>

#include "runtime/broadcast_tree.hpp"
#include "runtime/task.hpp"

namespace anole::runtime {

/// Carries out what Coherence decides, for the rank that each function names first. None waits.
class Executor {
 public:
  Executor() = default;
  virtual ~Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  /// Runs a task on its rank, where all its operands are.
  virtual void run(const Task& task) = 0;
  /// Makes the owner's tile read as zeros, unless it has a value.
  virtual void define(const Operand& tile, int priority, const Origin& origin) = 0;
  virtual void send(int from, int to, const Operand& tile, int priority) = 0;
  virtual void receive(int to, int from, const Operand& tile, int priority) = 0;
  /// Gives a rank that is not the owner a partial tile of zeros.
  virtual void begin_partial(int rank, const Operand& tile, int priority, const Origin& origin) = 0;
  virtual void receive_and_add(int to, int from, const Operand& tile, int priority,
                               const Origin& origin) = 0;
  /// Only the owner's tile counts from now on. These ranks free their copies, or partial tiles.
  virtual void discard(std::span<const int> ranks, TileRef tile) = 0;
};

/// Every rank gives it every task, in the same order. A tile's owner has its current value, which
/// goes over a tree to the ranks that need a copy. A copy serves until the tile is written or
/// flushed. A rank may leave out another's task that moves no tile and makes no copy stale.
class Coherence {
 public:
  static constexpr int every_rank = -1;
  /// The executor acts for `rank` alone, or for `every_rank`. `hosts` has a number for each rank.
  Coherence(Executor& executor, int rank, std::vector<int> hosts)
      : executor_(executor), rank_(rank), hosts_(std::move(hosts)) {}

  void submit(const Task& task);
  /// Gives these ranks a copy, ahead of the tasks that read it.
  void broadcast(const Operand& tile, std::span<const int> ranks, int priority,
                 const Origin& origin);
  /// Sums the tile's partial tiles, and drops its copies.
  void flush(TileRef tile);
  /// The same for all its tiles.
  void flush(const Array& array);
  void drop_all_copies();
  /// Brings a tile to its next owner. The caller frees what the other ranks hold of it.
  void hand_over(const Operand& tile, int to, const Origin& origin);
  /// For an array whose tiles the executor is about to free.
  void forget(const Array& array);

 private:
  struct Copies {
    Copies(TileRef tile, int owner) : tile(tile), tree(owner) {}
    TileRef tile;
    BroadcastTree tree;  // every rank knows it
  };
  // A tile whose partial tiles have not been summed yet. Every rank knows all its contributors.
  struct Sum {
    Operand target;
    int priority;
    Origin origin;
    std::vector<int> contributors{};  // in order, without the owner
  };

  [[nodiscard]] bool acts_for(int rank) const { return rank_ == every_rank || rank == rank_; }
  void contribute(const Operand& operand, const Task& task);
  void finish_sum(TileRef tile);
  void drop_copies(TileRef tile);

  Executor& executor_;
  int rank_;
  std::vector<int> hosts_;
  std::map<Index, Copies> copies_;  // by tile number, like the sums
  std::map<Index, Sum> sums_;
};

}  // namespace anole::runtime
