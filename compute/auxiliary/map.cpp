#include <anole/map.hpp>

#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole::detail {
namespace {

struct MapTile {
  static constexpr auto name = "map";
  std::shared_ptr<const MapBodies> bodies;
  Index i, j, row, col;
  int rank;

  void cpu(runtime::Tiles<void> tiles) const { call_back(bodies->cpu, tiles); }
  void cuda(Queue& queue, runtime::Tiles<void> tiles) const {
    call_back(bodies->cuda, tiles, queue);
  }

  void call_back(const auto& body, runtime::Tiles<void> tiles, auto&... queue) const {
    try {
      const Callback callback;
      body(tiles.untyped, row, col, queue...);
    } catch (...) {
      const Failure failure = Failure::caught(0);
      fail(static_cast<Code>(failure.code), "{}, in the callback for tile ({}, {}) on rank {}",
           failure.cause, i, j, rank);
    }
  }
};

const runtime::Kernel& kernel_for(Engine& engine, const MapBodies& bodies) {
  static constexpr const runtime::Kernel& both = runtime::kernel_of<MapTile>;
  static constexpr runtime::Kernel on_cpu{both.name, both.keep, both.cpu, nullptr};
  static constexpr runtime::Kernel on_gpu{both.name, both.keep, nullptr, both.cuda};
  require(bodies.cpu || bodies.cuda, "the function is empty");
  if (bodies.cpu) return bodies.cuda ? both : on_cpu;
  engine.on_all_ranks([&] {
    if (!engine.topology().gpus.empty() || engine.is_plan()) return;
    fail(Code::NotSupported, "there is only a CUDA body, and rank {} has no GPU",
         engine.communicator().rank());
  });
  return on_gpu;
}

const MatrixBase& base_of(const MapOperand& operand) {
  return std::visit([](const MatrixBase& a) -> const MatrixBase& { return a; }, operand.matrix);
}

// Whether the function can have the operand's own tiles, next to those of the leader.
bool usable_in_place(const std::vector<MapOperand>& operands, const MapOperand& operand,
                     const MatrixBase& leader) {
  const MatrixBase& a = base_of(operand);
  if (a.transposed() || a.conjugated()) return false;
  if (!aligned(rows_of(a), rows_of(leader)) || !aligned(cols_of(a), cols_of(leader))) return false;
  for (const MapOperand& other : operands) {
    const bool stays = other.written && (!operand.written || &other < &operand);
    if (stays && share_tiles(a, base_of(other))) return false;
  }
  for (Index k = 0; operand.written && k < a.mt() * a.nt(); ++k) {
    if (a.owner(k % a.mt(), k / a.mt()) != leader.owner(k % a.mt(), k / a.mt())) return false;
  }
  return true;
}

// Copies the tiles of `cut` that meet `uplo`, all of which the function sees.
template <Scalar T>
void copy_whole_tiles(Tasks& tasks, Uplo uplo, const Matrix<T>& cut, const Matrix<T>& from,
                      const Matrix<T>& to) {
  if (uplo == Uplo::General) return add(tasks, uplo, 1, from, 0, to);
  for_each_tile(uplo, cut, [&](const Matrix<T>& tile, Part /*part*/, Index row, Index col) {
    add(tasks, Uplo::General, 1, from.view(row, col, tile.rows(), tile.cols()), 0,
        to.view(row, col, tile.rows(), tile.cols()));
  });
}

// A copy beside the leader's tiles. If it is an output, `afterwards` learns to copy it back.
template <Scalar T>
MatrixBase stand_in(Tasks& tasks, Uplo uplo, const MapOperand& operand, const Matrix<T>& a,
                    const MatrixBase& leader, std::vector<std::function<void()>>& afterwards) {
  const Matrix<T> copy = workspace_on<T>(tasks.sequence(), rows_of(leader), cols_of(leader),
                                         [leader](Index i, Index j) { return leader.owner(i, j); });
  claim_memory(uplo, copy);
  if (operand.read || uplo != Uplo::General) copy_whole_tiles(tasks, uplo, copy, a, copy);
  if (operand.written) {
    afterwards.emplace_back([=, &tasks] { copy_whole_tiles(tasks, uplo, copy, copy, a); });
  }
  return copy;
}

// A number that tells the operands' accesses apart, for the ranks to compare.
int check_operands(Uplo uplo, const std::vector<MapOperand>& operands) {
  const MatrixBase& first = base_of(operands[0]);
  int accesses = 0;
  for (const MapOperand& operand : operands) {
    require_size("a later matrix", base_of(operand), first.rows(), first.cols());
    for (const MapOperand* other = operands.data(); other != &operand; ++other) {
      if (!operand.written || !other->written) continue;
      require_separate(uplo, base_of(*other), base_of(operand), "two matrices");
    }
    accesses = 10 * accesses + (operand.read ? 1 : 0) + (operand.written ? 2 : 0);
  }
  return accesses;
}

}  // namespace

void map_tiles(Sequence& sequence, Uplo uplo, MapBodies bodies, std::vector<MapOperand> operands) {
  const Caller caller("map");
  const int accesses = check_operands(uplo, operands);
  const runtime::Kernel& kernel = kernel_for(*Internals::engine(sequence), bodies);
  std::vector<Tasks::Use> uses;
  uses.reserve(operands.size());
  for (const MapOperand& operand : operands) uses.emplace_back(base_of(operand), uplo);
  Tasks tasks(sequence, {"map", accesses}, uses);
  const std::size_t count = operands.size();
  const auto shared = std::make_shared<const MapBodies>(std::move(bodies));
  tasks.engine().keep_until_wait(shared);

  const auto output = std::ranges::find_if(operands, &MapOperand::written);
  const MatrixBase& leader = base_of(output != operands.end() ? *output : operands[0]);
  std::vector<MatrixBase> matrices;
  std::vector<std::function<void()>> afterwards;
  for (const MapOperand& operand : operands) {
    const auto copy = [&](const auto& a) {
      return stand_in(tasks, uplo, operand, a, leader, afterwards);
    };
    matrices.push_back(usable_in_place(operands, operand, leader)
                           ? base_of(operand)
                           : std::visit(copy, operand.matrix));
  }

  std::vector<runtime::Operand> tiles(count);
  for (Index j = 0; j < leader.nt(); ++j) {
    const Index col = leader.col_start(j);
    const Index cols = leader.col_start(j + 1) - col;
    for (Index i = 0; i < leader.mt(); ++i) {
      const Index row = leader.row_start(i);
      const Index rows = leader.row_start(i + 1) - row;
      const std::optional<Part> part = part_of(uplo, row, col, rows, cols);
      if (!part) continue;
      for (std::size_t k = 0; k < count; ++k) {
        const bool keeps = operands[k].read || part->uplo != Uplo::General;
        tiles[k] = Tasks::untyped(matrices[k], i, j,
                                  !operands[k].written ? Read
                                  : keeps              ? Update
                                                       : Write);
      }
      const MapTile codelet{shared, i, j, row, col, leader.owner(i, j)};
      // A function's cost is unknown. This much sends large tiles to a GPU.
      const double flops = shared->cuda ? 32 * static_cast<double>(rows * cols) : 0;
      tasks.submit_untyped(codelet.rank, kernel, &codelet, tiles, flops);
    }
    for (std::size_t k = 0; k < count; ++k) {
      if (operands[k].written) continue;
      tasks.flush(Internals::view(matrices[k], 0, col, leader.rows(), cols));
    }
    tasks.end_step();
  }
  for (const auto& copy_back : afterwards) copy_back();
}

std::string join_ranks(const MatrixBase& a, const std::string& mine) {
  std::string all;
  for (const std::string& theirs :
       Internals::storage(a).engine->communicator().gather_bytes(mine).bytes) {
    all += theirs;
  }
  return all;
}

}  // namespace anole::detail
