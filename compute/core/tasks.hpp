// How an algorithm submits its tasks.
#pragma once

#include <array>
#include <vector>

#include "compute/core/gersum.hpp"
#include "control/workspace.hpp"
#include "runtime/codelet.hpp"

namespace anole::detail {

class Int8Products;
class StagedWraps;

/// In place of a rank: wherever the output lives.
inline constexpr int at_output = -1;

/// One call's stream of tasks. An operand is a view that lies within one tile; its body sees the
/// elements as they are stored, so a codelet's fields must account for the view's two bits.
class Tasks {
 public:
  /// A matrix of the call, and the part of it that the call touches.
  struct Use {
    Use(const MatrixBase& matrix, Uplo uplo = Uplo::General) : matrix(matrix), uplo(uplo) {}
    const MatrixBase& matrix;
    Uplo uplo;
  };

  /// Throws if a matrix belongs to another context or cannot fit in memory, or if the ranks' calls
  /// are known to differ.
  static void admit(const Sequence& sequence, const Signature& call, const std::vector<Use>& uses);

  /// Admits the call, and begins it. Its output comes last.
  Tasks(Sequence& sequence, const Signature& call, const std::vector<Use>& uses);
  ~Tasks();
  Tasks(const Tasks&) = delete;
  Tasks& operator=(const Tasks&) = delete;

  [[nodiscard]] Sequence& sequence() const { return sequence_; }
  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] const Machine& machine() const { return engine_.machine(); }

  /// The call's options, or else the context's.
  const Math math;
  const int lookahead;
  const Rounding rounding;

  /// Makes this a direct call, if it can be one: its tasks run on the calling thread, or on a
  /// stream of that thread's, and each of these views becomes a single tile. They are all of the
  /// call's matrices, and no task has been submitted yet. Unless the BLAS has all the cores, only
  /// a call of few `flops` goes that way.
  void go_direct(double flops, auto&... views) {
    if (!can_go_direct(flops, views...)) return;
    begin_direct();
    (Internals::merge(views), ...);
  }
  [[nodiscard]] bool can_go_direct(double flops, const auto&... views) const {
    return admits_direct(
        flops, std::array<const runtime::Array*, sizeof...(views)>{&Internals::storage(views)...});
  }
  [[nodiscard]] bool direct() const { return direct_; }
  /// If this call's kernels run on the calling thread, gives them a team of our own in place of the
  /// threads of the BLAS. Its members can work on different steps at once.
  void lead_cores(double flops);

  /// Runs the codelet where its last operand, the output, lives.
  template <class Codelet, class... T>
  void submit(const Codelet& codelet, const Matrix<T>&... tiles) {
    submit_on(at_output, codelet, tiles...);
  }

  /// Runs it on `rank`, which owns each output that is not in Accumulate mode.
  template <class Codelet, class... T>
  void submit_on(int rank, const Codelet& codelet, const Matrix<T>&... tiles) {
    const std::array<runtime::Access, sizeof...(T)> access = codelet.access();
    std::size_t k = 0;
    const std::array operands{typed(tiles, access[k++])...};
    double flops = 0;
    if constexpr (requires { &Codelet::flops; }) flops = codelet.flops(shape(tiles)...);
    submit_untyped(rank, runtime::kernel_of<Codelet>, &codelet, operands, flops);
  }

  /// All tiles of a view, by its columns, as operands. They cannot be in Accumulate mode.
  struct Group {
    const MatrixBase& tiles;
    runtime::Access access;
  };
  /// Runs a codelet on any number of tiles, of any types: its bodies end in a `Tiles` parameter,
  /// and it needs neither `access` nor `flops`.
  template <class Codelet>
  void submit_over(int rank, const Codelet& codelet, double flops,
                   const std::vector<Group>& groups) {
    submit_untyped(rank, runtime::kernel_of<Codelet>, &codelet, operands(groups), flops);
  }

  /// Runs a kernel on `rank`, for operands whose number or type is known only at run time.
  void submit_untyped(int rank, const runtime::Kernel& kernel, const void* arguments,
                      std::span<const runtime::Operand> operands, double flops);
  /// A view within one tile, as such an operand.
  template <Scalar T>
  static runtime::Operand typed(const Matrix<T>& tile, runtime::Access access) {
    return operand(tile, access, reduction<T>);
  }
  /// Tile (i, j) of a view of any type, likewise. It cannot be in Accumulate mode.
  static runtime::Operand untyped(const MatrixBase& a, Index i, Index j, runtime::Access access);
  /// All of a stored tile, likewise.
  static runtime::Operand untyped(runtime::TileRef tile, runtime::Access access);

  /// Comes before a task on these operands, also on the ranks that leave it out. It waits for the
  /// tasks that use their memory through another matrix, and fills the tiles that span blocks.
  void prepare(std::span<const runtime::Operand> operands);

  /// Sends a tile to these ranks, ahead of the tasks that read it there.
  void broadcast(const runtime::Operand& tile, std::span<const int> ranks) {
    backend_.broadcast(tile, ranks, priority_, origin_);
  }

  /// Sends a tile that has no home to a new owner, which the caller then enters in its storage.
  void migrate(runtime::TileRef tile, int to) {
    backend_.migrate(untyped(tile, Read), to, origin_);
  }

  /// Tells the progress bar that `share` of an m x n x k product's work is about to be submitted.
  /// Submission may pause for most of a long call, so counting tasks would come too late.
  template <Scalar T>
  void expect(double share, Index m, Index n, Index k) {
    expect_flops(flops_per_fma<T> * share * static_cast<double>(m) * static_cast<double>(n) *
                 static_cast<double>(k));
  }

  /// The same for so many operations, on all ranks together.
  void expect_flops(double flops);

  /// Orders the tasks that follow: those of an earlier stage run first, then those of a lower
  /// place within it.
  Tasks& order(Index stage, Index place = 0);

  /// How many tiles like A's can stay next to the workers, if this call's matrices cannot. Its
  /// loops should then work on one block at a time.
  [[nodiscard]] std::optional<Index> room_for(const MatrixBase& a) const;

  /// Set by a call that flushes every tile as soon as it can, and whose blocks fit that room.
  bool flushes_all = false;

  /// Null unless products may be formed in int8.
  [[nodiscard]] Int8Products* int8() const { return int8_.get(); }

  /// The stage of an update that is submitted at `step` and not needed before step `needed`.
  /// Across ranks or devices it must not be put off for long, or its panel would stay in memory.
  [[nodiscard]] Index due(Index step, Index needed) const;

  /// Says that this call is done with these tiles.
  void flush(const MatrixBase& tiles);

  /// Ends a step of the outer loop, after its panels have been flushed.
  void end_step();

 private:
  friend Int8Products;  // submits tasks late, at the priority that they had, or directly

  static runtime::Operand operand(const MatrixBase& tile, runtime::Access access,
                                  const runtime::Reduction& reduction);
  static std::vector<runtime::Operand> operands(const std::vector<Group>& groups);
  static runtime::Shape shape(const MatrixBase& tile);

  [[nodiscard]] bool admits_direct(double flops,
                                   std::span<const runtime::Array* const> arrays) const;
  void begin_direct();
  void stream(const std::vector<Use>& uses);
  void stage_wraps(const runtime::Task& task);
  void copy_fragments(const MatrixBase& whole, bool to_tiles);

  // A matrix whose fragments this call has copied to its tiles.
  struct Assembled {
    MatrixBase whole;
    bool written = false;
  };
  Assembled& assembled(const Storage& storage);

  static inline thread_local Tasks* innermost = nullptr;  // one call may make another

  Caller caller_;
  Tasks* enclosing_ = innermost;
  Sequence& sequence_;
  Engine& engine_;
  runtime::Backend& backend_;
  runtime::Origin origin_;
  int priority_ = 0;
  int window_ = 0;  // the most tasks in flight, if the matrices do not fit next to the workers
  std::unique_ptr<Int8Products> int8_;
  double bytes_ = 0;  // of the call's matrices, on this rank
  std::vector<Assembled> assembled_;
  std::shared_ptr<StagedWraps> staged_;
  bool direct_ = false;
  std::optional<coreblas::ThreadCount> blas_threads_;  // of a direct call
  std::shared_ptr<void> lead_;                         // likewise
};

}  // namespace anole::detail
