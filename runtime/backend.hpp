// What the algorithms need from a runtime.
#pragma once

#include <anole/context.hpp>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cudablas/device.hpp"
#include "runtime/communicator.hpp"
#include "runtime/grouping.hpp"
#include "runtime/placement.hpp"
#include "runtime/task.hpp"

namespace anole::runtime {

class Recorder;

/// Submission is not paced while a rank holds fewer bytes than this of other ranks' tiles.
inline constexpr Index notable_bytes = Index{16} << 20;

/// Submission pauses when a rank has more.
inline constexpr int most_tasks_in_flight = 16384;

/// What StarPU keeps on the host for each tile that a rank has dealt with, beside its elements.
#ifdef ANOLE_PATCHED_STARPU
inline constexpr Index bookkeeping_bytes = Index{7} << 10;
#else
inline constexpr Index bookkeeping_bytes = Index{23} << 10;
#endif

/// The workers of this rank.
struct Topology {
  std::string runtime;  ///< Its name and scheduler, for people.
  int cpus = 0;
  std::vector<cudablas::Device> gpus{};
  int streams = 0;  ///< Per GPU.
  /// Bytes of tiles that can stay next to the workers; others go to the host, or to disk.
  double working_memory = std::numeric_limits<double>::infinity();
  /// The most bytes that a task's tiles may have for all streams of a GPU to make progress.
  double gpu_task_limit = std::numeric_limits<double>::infinity();
  std::vector<clblas::Device> opencl{};
  /// The cores of each CPU worker, as in RankResources; empty unless the user has asked for groups.
  std::vector<std::vector<int>> groups{};

  /// Each has a thread that drives it.
  [[nodiscard]] int devices() const { return static_cast<int>(gpus.size() + opencl.size()); }
  /// How many devices own tiles: the GPUs, or without any the OpenCL devices. Unless they are all
  /// alike it is 1, and the scheduler shares out the work.
  [[nodiscard]] int tile_owners() const {
    const auto alike = [](const auto& list) {
      const auto like_first = [&](const auto& device) { return device.name == list[0].name; };
      return std::ranges::all_of(list, like_first) ? static_cast<int>(list.size()) : 1;
    };
    return std::max(gpus.empty() ? alike(opencl) : alike(gpus), 1);
  }
  /// Of the CPU workers.
  [[nodiscard]] int cores() const {
    int count = cpus;
    for (const std::vector<int>& group : groups) count += static_cast<int>(group.size()) - 1;
    return count;
  }
};

/// Every rank submits every task, in the same order. A back end runs the tasks of its own rank, as
/// if one after the other, and moves the tiles that they need.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  /// Waits for all tasks, and releases all arrays.
  virtual ~Backend() = default;

  [[nodiscard]] virtual const Topology& topology() const = 0;

  /// Null if no task runs.
  [[nodiscard]] virtual std::shared_ptr<Recorder> recorder() const { return nullptr; }

  /// Returns at once, unless too many tasks are in flight.
  virtual void submit(const Task& task) = 0;

  /// Whether a call on these arrays can be direct: no task is in flight, and each has a slab.
  virtual bool admit_direct(std::span<const Array* const> /*arrays*/) { return false; }
  /// Runs a task of such a call on the calling thread, or enqueues it on the GPU from there. An
  /// array that is used for the first time gets a slab.
  virtual void run_direct(const Task& task) { submit(task); }
  /// While the result lives, this thread's kernels share their work with all of the workers' cores.
  virtual std::shared_ptr<void> lead_cores() { return nullptr; }

  /// Sends a tile to these ranks, ahead of the tasks that read it there.
  virtual void broadcast(const Operand& /*tile*/, std::span<const int> /*ranks*/, int /*priority*/,
                         const Origin& /*origin*/) {}

  /// Leaves an array's tiles on their owners alone. Tasks that write them, and otherwise only read
  /// broadcast tiles, then concern no rank but their own. Returns the one rank whose such tasks
  /// this process must submit, or nothing if it must submit all.
  virtual std::optional<int> isolate(const Array& /*array*/) { return std::nullopt; }

  /// Says that the tile will not be needed soon: its partial tiles are summed, its copies on other
  /// ranks and devices are dropped, and it is sent home if it has one.
  virtual void flush(TileRef /*tile*/) {}

  /// Says that the tile's values will not be read, so its memory may go if it is the runtime's.
  virtual void abandon(TileRef /*tile*/) {}

  /// Copies a tile to the host once its tasks have ended, so that a GPU can drop it at no cost.
  virtual void spill(TileRef /*tile*/) {}

  /// Waits until at most so many tasks are in flight. Tiles are fetched ahead for those.
  virtual void throttle(int /*tasks*/) {}

  /// Ends a step of an algorithm. Buffers for remote tiles are allocated at submission, so this
  /// waits while more than `steps` steps hold a notable amount of them.
  virtual void limit_lookahead(int /*steps*/) {}

  /// Follows a call's last task. Waits for its messages, if they cannot move in the background.
  virtual void end_call() {}

  /// Forgets an array. Waits for the tasks on tiles that have a home, and frees the others when
  /// their tasks end.
  virtual void release(const Array& array) = 0;

  /// Flushes all tiles and waits for all tasks. A tile's home is then its only copy, so the
  /// program may change it. Every rank waits at the same point of the task stream.
  virtual void wait() {}

  /// Whether this rank's tasks of a sequence have ended, or with none, all its tasks.
  [[nodiscard]] virtual bool done(const detail::Status* /*sequence*/) const { return true; }
  /// Waits until they have.
  virtual void await(const detail::Status& /*sequence*/) {}
  /// Once they have on all ranks, does for the homes that they have used what `wait` does for all,
  /// as far as that needs no wait for another sequence. Every rank calls it at once.
  virtual void give_back(const detail::Status& /*sequence*/) {}

  /// For a process that exits in the middle of a call, on any thread: waits for the tasks that
  /// other threads are running, and lets no further one start.
  virtual void halt() {}

  /// While paused, tasks are only queued; `wait` still runs them.
  virtual void pause(bool /*paused*/) {}
  [[nodiscard]] virtual bool paused() const { return false; }

  /// Whether later tasks use all cores of their worker's group, as they do at first.
  virtual void use_groups(bool /*used*/) {}

  /// Drops the copies that tasks have made of other ranks' tiles. Every rank calls it at once.
  virtual void drop_all_copies() {}

  /// Gives a whole tile that has no home to rank `to`. Every rank calls it at once.
  virtual void migrate(const Operand& /*tile*/, int /*to*/, const Origin& /*origin*/) {}

  /// Waits for the tasks on whole tiles of this rank, and returns their places in host memory. They
  /// stay there until `unpin`, or until a task writes them. Throws if they do not fit.
  virtual std::vector<Location> pin(std::span<const Operand> tiles, const Origin& /*origin*/) {
    std::vector<Location> homes;
    for (const Operand& operand : tiles) homes.push_back(operand.tile.home());
    return homes;
  }
  virtual void unpin(TileRef /*tile*/) {}

  /// The most bytes that this rank's tiles without a home can have, if it deals with so many tiles
  /// in all. Infinite if an allocation that fails is reported, or if there is a disk to turn to;
  /// negative if even their bookkeeping does not fit.
  [[nodiscard]] virtual double capacity(Index /*tiles*/) const {
    return std::numeric_limits<double>::infinity();
  }

  /// Bytes of a GPU in use that are free, or that this back end only keeps for reuse.
  [[nodiscard]] virtual double spare_memory(int gpu) const { return cudablas::free_memory(gpu); }

  /// Sets disk space aside for this rank's `bytes` of an array, in place of what it had, until its
  /// release. Returns false if there is no disk; throws, on this rank alone, if room is lacking.
  virtual bool reserve_disk(const Array& /*array*/, double /*bytes*/) { return false; }

  /// From now on, the program may give StarPU tasks of its own at any time. Returns false if this
  /// back end is not StarPU.
  virtual bool allow_user_tasks() { return false; }

  /// StarPU's handle for a whole tile, for such tasks; their buffers show `label`.
  virtual void* export_handle(const Operand& /*tile*/, Index /*label*/, const Origin& /*origin*/) {
    return nullptr;
  }
};

/// Runs each task at once on the calling thread. For one rank only. Without a locator, it
/// allocates the tiles that have no home. It can lead the cores of an `idle` back end.
std::unique_ptr<Backend> make_serial(Locator locator = {}, Backend* idle = nullptr);

struct Request {
  Options workers;
  RankResources share;
  std::function<void()> prepare_worker;  ///< Runs once on each worker's thread.
  Grouping grouping{};
  bool reproducible = false;  ///< No task may have a choice of workers that round differently.
  /// Unless it is null, it keeps the workers from one back end to the next, which may have other
  /// ranks. Those cannot take the program's own tasks. It is empty on all ranks, or on none.
  std::shared_ptr<void>* lasting = nullptr;
  /// Whether GPUs load the common kernels at once. That is for nothing if a call is waiting
  /// already.
  bool warms_up = lasting == nullptr;
};

std::unique_ptr<Backend> make_starpu(const Communicator& communicator, const Request& request);
/// Whether StarPU runs in this process, whoever started it, and whether this is one of its workers.
bool starpu_runs();
bool on_starpu_worker();

}  // namespace anole::runtime
