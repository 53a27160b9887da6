#include <map>

#include "compute/auxiliary/elementwise.hpp"
#include "compute/core/checks.hpp"
#include "compute/lu/codelets.hpp"
#include "compute/lu/interchanges.hpp"
#include "compute/lu/policy.hpp"

namespace anole {
namespace detail {

template <Scalar T>
Interchanges<T>::Interchanges(Tasks& tasks, const PivotTiles& pivots, Index first, Index count,
                              Direction direction, const Matrix<T>& a)
    : tasks_(tasks),
      a_(a),
      first_(first),
      count_(count),
      first_tile_(pivots.downward ? rows_of(a).tile_of(first) : 0),
      moves_(workspace_on<int>(tasks.sequence(), uncut(count), uncut(2),
                               only_rank(pivots.at(first, count).owner(0, 0)))),
      buffers_(workspace_on<T>(tasks.sequence(), {0, a.mt() * count, count}, cols_of(a),
                               [a](Index i, Index j) { return a.owner(i, j); })) {
  // Comparisons, really. Counting them keeps a long block off the cores, where a GPU would wait.
  const double work = 4 * static_cast<double>(count * count);
  tasks.submit_over(at_output, TracePivots{direction == Direction::Backward}, work,
                    {{pivots.at(first, count), Read}, {moves_, Write}});
}

// Each other rank or device receives the block, trades rows with it, and sends back a buffer of its
// own rows. No rank knows the pivots as it submits, so a buffer has room for all rows of the block.
// Buffers therefore merge on their way, over a binary tree, and no holder receives more than two.
template <Scalar T>
void Interchanges<T>::apply(Index j) const {
  using Place = typename Laswp<T>::Place;
  const Axis& side = rows_of(a_);
  const Matrix<T> column = tile_cols(a_, j, j + 1);
  const Index top = side.tile_of(first_);

  // The tile rows of each holder, as a heap whose root has the block.
  std::map<Holder, std::size_t> numbers{{holder(column, top, 0), 0}};
  std::vector<std::vector<Index>> held;
  for (Index i = first_tile_; i < column.mt(); ++i) {
    const std::size_t k = numbers.emplace(holder(column, i, 0), numbers.size()).first->second;
    held.resize(numbers.size());
    held[k].push_back(i);
  }

  for (std::size_t k = held.size(); k-- > 0;) {
    Laswp<T> swaps{.block{},
                   .buffer{},
                   .tiles = std::vector<Place>(column.mt() - first_tile_),
                   .cols = column.cols(),
                   .shift = side.offset % side.tile - first_tile_ * side.tile,
                   .height = side.tile,
                   .transposed = column.transposed()};
    std::vector operands{Tasks::untyped(moves_, 0, 0, Read)};
    const auto add = [&](const Matrix<T>& tile, Access access) {
      operands.push_back(Tasks::untyped(tile, 0, 0, access));
      return static_cast<int>(operands.size()) - 2;  // `moves` is not counted
    };
    const auto place = [&](Index i) -> Place& { return swaps.tiles[i - first_tile_]; };

    for (const Index i : held[k]) place(i) = {add(column(i, 0), Update), side.start(i)};
    for (std::size_t child = 2 * k + 1; child < std::min(2 * k + 3, held.size()); ++child) {
      const Place merged{.operand = add(buffers_(held[child].front(), j), Read), .packed = true};
      for (const Index i : held[child]) place(i) = merged;
      held[k].insert(held[k].end(), held[child].begin(), held[child].end());
    }
    if (k == 0) {
      swaps.block = {place(top).operand, first_, first_ - side.start(top)};
    } else {
      swaps.block = {add(column.view(first_, 0, count_, column.cols()), Read), first_};
      swaps.buffer = {.operand = add(buffers_(held[k].front(), j), Write), .packed = true};
    }
    tasks_.submit_untyped(column.owner(held[k].front(), 0), runtime::kernel_of<Laswp<T>>, &swaps,
                          operands, 0);
  }
}

ANOLE_INSTANTIATE_CLASS(Interchanges);

}  // namespace detail

template <Scalar T>
void async::laswp(Sequence& sequence, Side side, Direction direction, Matrix<T> a,
                  const Pivots& pivots) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require(direction == Direction::Forward || direction == Direction::Backward,
          "the direction must be Forward or Backward");
  if (side == Side::Right) a = transpose(a);
  require_fit(sequence, pivots, a.rows(), side == Side::Right ? "columns" : "rows");
  const PivotTiles* given = PivotTiles::of(pivots);
  const Index id = given == nullptr ? -1 : Internals::storage(given->distances).first_id;
  Tasks tasks(sequence, {"laswp", direction, pivots.size(), id}, {a});
  if (given == nullptr || given->distances.rows() == 0 || a.cols() == 0) return;
  PivotTiles list = *given;
  if (lu_policy::direct_interchanges(a)) tasks.go_direct(0, a, list.distances);
  if (tasks.direct() && tasks.machine().gpus == 0 && list.downward && !a.transposed()) {
    const Matrix<T> rows = a.view(list.first, 0, a.rows() - list.first, a.cols());
    return tasks.submit_over(at_output, SwapRows<T>{direction == Direction::Backward}, 0,
                             {{list.distances, Read}, {rows, Update}});
  }

  std::vector<std::pair<Index, Index>> blocks;
  for (Index row = list.first; row < pivots.size(); row += blocks.back().second) {
    const Index end_of_pivots = list.first + next_cut(rows_of(list.distances), row - list.first);
    blocks.emplace_back(row, std::min(next_cut(rows_of(a), row), end_of_pivots) - row);
  }
  if (direction == Direction::Backward) std::reverse(blocks.begin(), blocks.end());
  for (const auto& [first, count] : blocks) {
    {
      const Interchanges<T> block(tasks, list, first, count, direction, a);
      for (Index j = 0; j < a.nt(); ++j) block.apply(j);
    }
    tasks.end_step();
  }
}

ANOLE_INSTANTIATE(async::laswp);

}  // namespace anole
