// The workers and ranks that run the routines.
#pragma once

#include <anole/config.h>
#include <anole/mpi.h>

#include <anole/types.hpp>
#include <memory>
#include <string>

namespace anole {

namespace detail {
class Engine;
struct Internals;
}  // namespace detail

/// How long a context keeps MPI running, if it is the one to start it. MPI cannot start twice.
enum class Mpi {
  UntilContextEnds,
  UntilExit,  ///< So another context can follow. The ranks wait for each other when they exit.
  Never,      ///< The context is this process alone, and calls no function of MPI.
};

/// Workers per rank; -1 takes this rank's share of the host.
struct Options {
  int cpus = -1;  ///< Cores that run tasks.
  int gpus = -1;  ///< More than there are gets a warning.
  /// OpenCL devices. With -1, a rank without a CUDA GPU looks there for its `gpus`.
  int opencl = -1;
  /// Above 1, the `cpus` cores form groups of at most this many, and each group is one worker.
  int cores_per_worker = 1;
  Mpi mpi = Mpi::UntilContextEnds;
};

/// How GPUs multiply tiles. docs/guides/choose-a-math-mode.md gives each mode's error bound.
enum class Math {
  Native,  ///< In the matrices' own precision.
  ThreeM,  ///< A complex product takes three real ones, not four.
  Int8,    ///< Double precision, from exact products of 8-bit integers, where that is faster.
  Auto,    ///< Any precision likewise, but only where the error provably meets Native's bound.
};

/// Counts of the double-precision tile products under Math::Int8, and of those of large calls under
/// Math::Auto. All but the first were native, for the reason that they name.
struct Int8Counts {
  Index int8;
  Index too_small;     ///< See ANOLE_INT8_MIN.
  Index no_memory;     ///< For the converted operands.
  Index no_gpu;        ///< With INT8 tensor cores, on every rank.
  Index out_of_range;  ///< Inf, NaN, or elements too unequal for the error bound.
};

/// Starts the runtime, and ends it on destruction. One context exists at a time.
///
/// Every rank makes the same calls on a context and its matrices, in the same order; if not, all
/// get an Error, and the context can only be destroyed. On one rank, threads that call at once take
/// turns; on several, that is such an Error too. A callback or a child of fork may not call a
/// routine. A matrix may outlive its context, but can then only be destroyed.
class ANOLE_API Context {
 public:
  /// Spans `MPI_COMM_WORLD`. If the program has not started MPI, the context does; see `Mpi`.
  explicit Context(Options options = {});
#ifdef ANOLE_USE_MPI
  /// Spans the ranks of `comm`, through a duplicate of it.
  explicit Context(MPI_Comm comm, Options options = {});
#endif
  /// Waits for all tasks, on all ranks. If an exception destroys it on one of several ranks, it
  /// drops its tasks instead, and leaves MPI running until exit; the others get an Error that names
  /// it.
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// This process, counted from 0.
  [[nodiscard]] int rank() const;
  /// The number of ranks.
  [[nodiscard]] int size() const;
  /// The CPU workers of this rank.
  [[nodiscard]] int cpus() const;
  /// The CUDA GPUs of this rank.
  [[nodiscard]] int gpus() const;

  /// The tile size that a matrix of this order gets by default.
  [[nodiscard]] Index tile_size(Index order) const;
  /// Fixes the default tile size; 0 lets it follow the hardware and the matrix again.
  void set_tile_size(Index size);

  /// It starts as ANOLE_MATH says.
  [[nodiscard]] Math math() const;
  /// Applies to later calls. All ranks must set the same.
  void set_math(Math math);
  /// For this rank, since the context started; complete after a wait. Not collective.
  [[nodiscard]] Int8Counts int8_counts() const;

  /// Shows rank 0's progress in later calls, as CHAMELEON_PROGRESS does. Not collective.
  void set_progress(bool shown);
  /// Whether later calls on a lone rank may be direct. One that is cannot be interrupted.
  void set_direct_calls(bool allowed);
  /// While this is set, tasks fail instead of starting. So the call in flight soon throws on every
  /// rank, and leaves its outputs undefined. Any thread may call it, and so may a signal's handler.
  static void set_interrupted(bool interrupted) noexcept;

  /// Waits for all tasks, on all ranks.
  void barrier();

  /// The bytes of tiles, partial sums included, that this rank sends to other ranks for all calls
  /// made since the context started. Not collective.
  [[nodiscard]] Index bytes_sent() const;

  /// The runtime, the scheduler, and each rank's workers and cores: a few lines for people.
  [[nodiscard]] std::string describe() const;

 private:
  friend detail::Internals;
  explicit Context(std::shared_ptr<detail::Engine> engine) : engine_(std::move(engine)) {}

  std::shared_ptr<detail::Engine> engine_;
};

}  // namespace anole
