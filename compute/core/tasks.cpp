#include "compute/core/tasks.hpp"

#include <cstring>
#include <limits>

#include "compute/core/int8_policy.hpp"
#include "compute/core/int8_products.hpp"
#include "compute/core/staged_wraps.hpp"
#include "control/observer.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

// The sides of a view as its tiles are stored.
std::pair<Axis, Axis> stored_sides(const MatrixBase& a) {
  return a.transposed() ? std::pair(cols_of(a), rows_of(a)) : std::pair(rows_of(a), cols_of(a));
}

// A matrix is known by the number of its first tile.
std::string describe(const Tasks::Use& use) {
  const MatrixBase& a = use.matrix;
  const auto [rows, cols] = stored_sides(a);
  std::string text = fmt::format("{} x {}", rows.size, cols.size);
  if (rows.offset != 0 || cols.offset != 0)
    text += fmt::format(" at ({}, {})", rows.offset, cols.offset);
  text += fmt::format(" of matrix #{} in {} x {} tiles", Internals::storage(a).first_id, rows.tile,
                      cols.tile);
  if (a.conjugated()) text.insert(0, "conjugated ");
  if (a.transposed()) text.insert(0, "transposed ");
  if (use.uplo != Uplo::General) text.insert(0, use.uplo == Uplo::Lower ? "lower " : "upper ");
  return text;
}

Index tiles_in(double memory, const MatrixBase& a) {
  const Index bytes = runtime::TileRef{&Internals::storage(a), 0, 0}.bytes();
  return static_cast<Index>(memory) / std::max<Index>(bytes, 1);
}

template <class Element>
struct Clear {
  static constexpr auto name = "clear";
  void cpu(Tile<Element> a) const {
    for (Index j = 0; j < a.cols; ++j) std::memset(&a(0, j), 0, a.rows * sizeof(Element));
  }
};

template <class Element>
constexpr runtime::Reduction clearing{&runtime::kernel_of<Clear<Element>>, nullptr};

// Zero is all zero bits in every type, so any type of the same size can write it.
const runtime::Reduction& zeros_for(Index element) {
  switch (element) {
    case sizeof(std::int8_t): return clearing<std::int8_t>;
    case sizeof(std::int16_t): return clearing<std::int16_t>;
    case sizeof(float): return reduction<float>;
    case sizeof(double): return reduction<double>;
    default: return reduction<std::complex<double>>;
  }
}

}  // namespace

void Tasks::admit(const Sequence& sequence, const Signature& call, const std::vector<Use>& uses) {
  const Caller caller;
  Engine& engine = *Internals::engine(sequence);
  static_cast<void>(engine.backend());  // throws if the context has ended
  for (const Use& use : uses) {
    require(Internals::storage(use.matrix).engine.get() == &engine,
            "a matrix belongs to another context");
  }
  engine.check_collective([&] {
    std::vector<std::string> matrices;
    matrices.reserve(uses.size());
    for (const Use& use : uses) matrices.push_back(describe(use));
    const std::optional<Math> math = Internals::options(sequence).math;
    return "calls " + call.text(matrices) +
           (math ? fmt::format(" in math mode {}", static_cast<int>(*math)) : "");
  });
  for (const Use& use : uses) claim_memory(use.uplo, use.matrix);
}

Tasks::Tasks(Sequence& sequence, const Signature& call, const std::vector<Use>& uses)
    : math(Internals::options(sequence).math.value_or(Internals::engine(sequence)->settings.math)),
      lookahead(Internals::options(sequence).lookahead.value_or(
          Internals::engine(sequence)->settings.lookahead)),
      rounding(Internals::rounding(sequence)),
      sequence_(sequence),
      engine_(*Internals::engine(sequence)),
      backend_(engine_.backend()),
      origin_{Internals::status(sequence), 0} {
  admit(sequence, call, uses);
  const Machine& machine = engine_.machine();
  for (const Use& use : uses) bytes_ += bytes_of(use.uplo, use.matrix) / machine.ranks;
  const Index side =
      uses.empty() ? 0 : std::min(uses.back().matrix.rows(), uses.back().matrix.cols());
  if (int8_policy::considers(*this, side))
    int8_ = std::make_unique<Int8Products>(*this, bytes_, side);
  if (enclosing_ != nullptr && enclosing_->int8_) enclosing_->int8_->before_other_call();
  origin_.call = engine_.begin_call();
  if (overflows(machine, bytes_)) stream(uses);
  innermost = this;
}

bool Tasks::admits_direct(double flops, std::span<const runtime::Array* const> arrays) const {
  const Machine& machine = engine_.machine();
  if (!Internals::blocks(sequence_) || enclosing_ != nullptr) return false;
  if (int8_ && (math == Math::Int8 || int8_policy::unlimited(engine_))) return false;
  if (!engine_.settings.direct_calls) return false;
  const int threads = engine_.blas_threads();
  const bool has_the_workers = machine.gpus > 0 || threads >= engine_.topology().cores();
  if (!has_the_workers && !too_small_for_tasks(machine, threads, flops, 0)) return false;
  return backend_.admit_direct(arrays);
}

void Tasks::begin_direct() {
  direct_ = true;
  remark("the call is direct");
  int8_.reset();
  if (machine().gpus == 0) blas_threads_.emplace(engine_.blas_threads());
}

void Tasks::lead_cores(double flops) {
  constexpr double worth_waking = 2e6;
  if (flops < worth_waking || !(blas_threads_ || engine_.on_calling_thread())) return;
  lead_ = backend_.lead_cores();
  if (lead_) blas_threads_.emplace(1);
}

// Tiles that are fetched for tasks far ahead would push out those that are needed sooner.
void Tasks::stream(const std::vector<Use>& uses) {
  const Machine& machine = engine_.machine();
  const Index ahead = tiles_in(machine.working_memory, uses[0].matrix) / 4;
  window_ = static_cast<int>(std::clamp<Index>(ahead, machine.cpus + 8, 4096));
  for (const Use& use : uses) {
    for_each_stored(Uplo::General, use.matrix,
                    [this](runtime::TileRef tile) { backend_.spill(tile); });
  }
}

Tasks::~Tasks() {
  innermost = enclosing_;
  lead_.reset();
  blas_threads_.reset();
  if (int8_) {
    origin_.status->watch(origin_.call, [this] { return int8_->submit_all(), Index{0}; });
    int8_.reset();
  }
  origin_.status->watch(origin_.call, [this] {
    if (staged_) staged_->copy_back(*this);
    for (const Assembled& a : assembled_) {
      if (a.written) copy_fragments(a.whole, false);
    }
    return Index{0};
  });
  engine_.end_call();
}

void Tasks::submit_untyped(int rank, const runtime::Kernel& kernel, const void* arguments,
                           std::span<const runtime::Operand> operands, double flops) {
  if (rank == at_output) rank = operands.back().owner;
  runtime::Task task{&kernel, arguments, operands, flops, rank, priority_, &origin_};
  if (direct_) return backend_.run_direct(task);
  if (int8_) int8_->before(operands);
  stage_wraps(task);
  prepare(operands);
  std::vector<runtime::Operand> stand_ins;
  if (staged_) task.operands = stand_ins = staged_->redirect(*this, operands);
  if (window_ > 0) backend_.throttle(staged_ ? staged_->tasks_per_tile() * window_ : window_);
  backend_.submit(task);
}

// All routines up to the next wait share the staging.
void Tasks::stage_wraps(const runtime::Task& task) {
  for (const runtime::Operand& operand : task.operands) {
    const auto& storage = static_cast<const Storage&>(*operand.tile.array);
    if (!storage.stageable) continue;
    if (!staged_) staged_ = std::static_pointer_cast<StagedWraps>(engine_.staged_wraps.lock());
    const bool for_gpu = task.kernel->cuda != nullptr || !engine_.settings.in_place;
    if (!for_gpu || engine_.aliases.in_use(storage.first_id) ||
        !StagedWraps::pays(*this, storage, bytes_)) {
      continue;
    }
    if (!staged_) {
      engine_.staged_wraps = staged_ = std::make_shared<StagedWraps>(sequence_, storage, bytes_);
      engine_.keep_until_wait(staged_);
    }
    staged_->add(storage);
  }
}

void Tasks::prepare(std::span<const runtime::Operand> operands) {
  engine_.order_aliases(operands);
  for (const runtime::Operand& operand : operands) {
    const auto& storage = static_cast<const Storage&>(*operand.tile.array);
    if (!storage.fragments.empty()) assembled(storage).written |= operand.access != Read;
  }
}

std::optional<Index> Tasks::room_for(const MatrixBase& a) const {
  if (window_ == 0 || direct_) return std::nullopt;
  return tiles_in(engine_.machine().working_memory, a);
}

void Tasks::expect_flops(double flops) {
  if (Observer* observer = engine_.observer()) observer->expect(flops);
}

Tasks& Tasks::order(Index stage, Index place) {
  constexpr Index places = 4096;
  priority_ = -static_cast<int>(std::min<Index>(stage * places + std::min(place, places - 1),
                                                std::numeric_limits<int>::max()));
  return *this;
}

Index Tasks::due(Index step, Index needed) const {
  if (!machine().distributed()) return needed;
  return std::min(needed, step + lookahead + 1);
}

void Tasks::flush(const MatrixBase& tiles) {
  if (direct_) return;
  for_each_stored(Uplo::General, tiles, [this](runtime::TileRef tile) {
    if (int8_) int8_->before_flush(tile);
    if (staged_ && window_ > 0 && staged_->evict(*this, tile)) return;
    if (staged_) tile = staged_->stand_in(tile);
    backend_.flush(tile);
    if (window_ > 0) backend_.spill(tile);
  });
}

void Tasks::end_step() { backend_.limit_lookahead(lookahead + 1); }

runtime::Operand Tasks::operand(const MatrixBase& tile, runtime::Access access,
                                const runtime::Reduction& reduction) {
  const auto [rows, cols] = stored_sides(tile);
  const runtime::TileRef where{&Internals::storage(tile), rows.offset / rows.tile,
                               cols.offset / cols.tile};
  if (access == runtime::Access::Write && (rows.size < where.rows() || cols.size < where.cols())) {
    access = runtime::Access::Update;  // the rest of the tile must survive
  }
  return {where,
          {rows.offset % rows.tile, cols.offset % cols.tile, rows.size, cols.size},
          access,
          where.owner(),
          &reduction};
}

runtime::Operand Tasks::untyped(const MatrixBase& a, Index i, Index j, runtime::Access access) {
  const Index row = a.row_start(i);
  const Index col = a.col_start(j);
  return operand(Internals::view(a, row, col, a.row_start(i + 1) - row, a.col_start(j + 1) - col),
                 access, zeros_for(Internals::storage(a).element));
}

runtime::Operand Tasks::untyped(runtime::TileRef tile, runtime::Access access) {
  return runtime::Operand::whole(tile, access, &zeros_for(tile.array->element));
}

std::vector<runtime::Operand> Tasks::operands(const std::vector<Group>& groups) {
  std::vector<runtime::Operand> all;
  for (const auto& [tiles, access] : groups) {
    for (Index j = 0; j < tiles.nt(); ++j) {
      for (Index i = 0; i < tiles.mt(); ++i) all.push_back(untyped(tiles, i, j, access));
    }
  }
  return all;
}

runtime::Shape Tasks::shape(const MatrixBase& tile) {
  const auto [rows, cols] = stored_sides(tile);
  return {static_cast<double>(rows.size), static_cast<double>(cols.size)};
}

}  // namespace anole::detail
