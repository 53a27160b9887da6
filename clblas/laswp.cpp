#include "clblas/laswp.hpp"

#include "clblas/program.hpp"

namespace anole::clblas {

// A kernel sees few buffers, so each tile takes a launch of its own.
template <Scalar T>
void laswp(Queue& queue, const Exchange& exchange) {
  const Index count = exchange.moves.rows;
  const Rows& block = exchange.block;
  const bool home = exchange.buffer.walk.buffer == nullptr;
  const Walk buffer = home ? Walk{queue.staging(sizeof(T) * count * exchange.cols), 0, 1, count}
                           : exchange.buffer.walk;
  const auto move = [&](bool inwards, Walk inner, const Rows& outer, Index begin, Index end) {
    if (inner.buffer == nullptr || outer.walk.buffer == nullptr) return;
    launch<T>(queue, "move_rows", count, exchange.cols, count, Walk::over(exchange.moves),
              block.first, inwards, inner, outer.walk, outer.first, outer.packed, begin, end);
  };
  const auto for_each_tile = [&](auto visit) {
    Index begin = -exchange.shift;
    for (const Rows& tile : exchange.tiles) {
      visit(tile, begin, begin + exchange.height);
      begin += exchange.height;
    }
  };
  for_each_tile(
      [&](const Rows& tile, Index begin, Index end) { move(true, buffer, tile, begin, end); });
  for_each_tile([&](const Rows& tile, Index begin, Index end) {
    if (!tile.packed) move(false, block.walk, tile, begin, end);
  });
  if (home) move(true, block.walk, {buffer, 0, true}, 0, std::numeric_limits<Index>::max());
}

ANOLE_INSTANTIATE(laswp);

}  // namespace anole::clblas
