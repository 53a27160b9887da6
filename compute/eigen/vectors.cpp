// The vectors, from the lines of the merges. They are the rows of X, which is the product of the
// merges' transposes from the root down to the leaves, and no tile of X moves. The rank that needs
// a block of a merge expands it, and leaves out the rows and columns that deflation has made zero.
#include <map>

#include "compute/core/host_copy.hpp"
#include "compute/core/product.hpp"
#include "compute/eigen/divide.hpp"
#include "compute/eigen/rows.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {
namespace {

using secular::Line;

// Some of a node's rows or columns.
struct Interval {
  Index begin, end;

  [[nodiscard]] Index size() const { return end - begin; }
};

// The least that holds all lines that are `wanted`, or else a few. It keeps products aligned.
Interval hull(std::span<const Line> lines, auto wanted) {
  constexpr Index step = 16;
  const Index n = std::ssize(lines);
  const Index begin = std::ranges::find_if(lines, wanted) - lines.begin();
  if (begin == n) return {0, std::min(step, n)};
  const Index end = lines.rend() - std::find_if(lines.rbegin(), lines.rend(), wanted);
  return {begin / step * step, std::min((end + step - 1) / step * step, n)};
}

// The `others` that can meet these lines in an element that is not zero.
Interval reach(std::span<const Line> lines, auto places, std::span<const Line> others,
               auto other_places) {
  auto [low, high] = places(lines[0]);
  for (const Line& line : lines) {
    low = std::min(low, places(line).first);
    high = std::max(high, places(line).second);
  }
  return hull(others, [&, low = low, high = high](const Line& other) {
    return low <= other_places(other).second && other_places(other).first <= high;
  });
}
std::pair<double, double> of_row(const Line& line) { return {line.row.place, line.row.place}; }
std::pair<double, double> of_column(const Line& line) {
  return {line.column.first, line.column.last};
}

// A part of a product's output, and the part of the inner dimension that it needs.
struct Piece {
  Interval outer, inner;
};

// Calls `add(outer, inner, beta)` for each piece that needs some of a panel of the inner dimension.
void for_each_term(const std::vector<Piece>& pieces, Interval panel, auto add) {
  for (const Piece& piece : pieces) {
    const Interval part{std::max(piece.inner.begin, panel.begin),
                        std::min(piece.inner.end, panel.end)};
    if (part.size() > 0) add(piece.outer, part, part.begin == piece.inner.begin ? 0 : 1);
  }
}

// Sets X to the vectors from `first` on, in either of two orders. It must outlive its tasks.
template <std::floating_point R>
class MergeProduct {
 public:
  MergeProduct(Sequence& sequence, const Merges& merges, Side side, Index first, Matrix<R> x)
      : direct(cols_of(x).tile == merged_side),
        sequence_(sequence),
        merges_(merges),
        side_(side),
        first_(first),
        x_(std::move(x)) {
    for (Index height = 0; height <= root; ++height) {
      replicas_.push_back(replica_of(sequence, list(height), n, height == 0 ? merges.leaf : n));
    }
  }

  // A quarter of X at a time, whose products go to a Y of that size and back.
  void from_the_root() {
    const Index quarter = order(std::max<Index>(root - 2, 0));
    const Matrix<R> y = workspace_beside<R>(sequence_, x_, {0, quarter, width});
    const Index side = std::min(width, order(root - 1));
    Ring<R> ring(sequence_, x_, side, side, direct ? 1 : 3);
    Tasks tasks(sequence_, "vectors", {y, x_});
    prepare(tasks, 1, x_.rows());
    for (Index start = 0; start < n; start += quarter) {
      const Index size = std::min(quarter, n - start);
      Matrix<R> from = columns(y, {0, size});
      Matrix<R> to = columns(x_, {start, start + size});
      if (root % 2 == 0) std::swap(from, to);

      // The first product needs the root's rows for a whole half, so they come a few at a time.
      const Index half = start / order(root - 1) * order(root - 1);
      const Axis inner{0, std::min(order(root - 1), n - half), from.col_start(1)};
      descend(tasks, ring, root - 1, start, half, inner, to, [&](Interval panel) {
        const Matrix<R> room = columns(from, {0, panel.size()});
        for (Index i = 0; i < room.mt(); ++i) {
          expand(tasks, root, half + panel.begin, first_ + room.row_start(i), room(i, 0));
        }
        return room;
      });

      for (Index height = root - 2; height >= 0; --height) {
        std::swap(from, to);
        for (Index col = 0; col < size; col += order(height)) {
          const Interval node{col, std::min(col + order(height), size)};
          const Matrix<R> a = columns(from, node);
          descend(tasks, ring, height, start + col, start + col, cols_of(a), columns(to, node),
                  [&](Interval panel) { return columns(a, panel); });
        }
      }
    }
  }

  // Each node below the root gets all its vectors. For one rank.
  void from_the_leaves(Index block, Index blocks) {
    Ring<R> ring(sequence_, x_, std::min(block, n), std::min(block, order(root - 1)), blocks);
    std::map<Index, Matrix<R>> nodes;  // by their first rows
    {
      Tasks tasks(sequence_, "vectors", {x_});
      prepare(tasks, 1.0 / 6, n);
      for (Index height = 0; height < root; ++height) {
        for (Index begin = 0; begin < n; begin += order(height)) {
          const Index size = std::min(order(height), n - begin);
          const auto whole =
              workspace_on<R>(sequence_, {0, size, block}, {0, size, width}, only_rank(0));
          if (height == 0) expand(tasks, 0, begin, begin, whole);
          for (Index col = 0; height > 0 && col < size; col += order(height - 1)) {
            ascend(tasks, ring, height, begin + col, begin, nodes.extract(begin + col).mapped(),
                   whole);
          }
          nodes.emplace(begin, whole);
        }
      }
    }
    for (Index start = 0; start < n; start += order(root - 1)) {
      if (divide_policy::frees_before_growing(n)) sequence_.wait();
      Tasks tasks(sequence_, "vectors", {x_});
      prepare(tasks, 0.25, x_.rows());
      ascend(tasks, ring, root, start, first_, nodes.extract(start).mapped(), x_);
    }
  }

  const bool direct;  // X counts as one tile

 private:
  // Before tasks that do `share` of the work of multiplying so many rows by a square.
  void prepare(Tasks& tasks, double share, Index rows) {
    if (direct) tasks.go_direct(0, x_);
    tasks.lead_cores(2 * share * static_cast<double>(rows * n * n));
    accept_normwise_errors(tasks);
    tasks.expect<R>(share, rows, n, n);
    for (Index height = std::ssize(uploads_); direct && height <= root; ++height) {
      const Index rows = std::ssize(list(height)) / n;
      uploads_.push_back(new_block<double>(0, rows, n, x_));
      copy_with_host<double>(tasks, Write, uploads_.back(),
                             {const_cast<double*>(list(height).data()), rows, n, rows});
    }
  }

  // A level's lines, or the leaves.
  [[nodiscard]] std::span<const double> list(Index height) const {
    return height == 0 ? std::span(merges_.leaves) : as_doubles(merges_.levels[height - 1]);
  }

  static Matrix<R> columns(const Matrix<R>& a, Interval part) {
    return a.view(0, part.begin, a.rows(), part.size());
  }

  [[nodiscard]] Index order(Index height) const { return merges_.leaf << height; }

  [[nodiscard]] std::span<const Line> lines(Index height, Index begin, Index count) const {
    return std::span(merges_.levels[height - 1]).subspan(begin, count);
  }

  // The transpose of the block at (row, col) of a level's matrix. A leaf is one block.
  void expand(Tasks& tasks, Index height, Index row, Index col, const Matrix<R>& block) {
    const auto listed = [&](Index first, Index count) {
      return direct ? uploads_[height].view(0, first, uploads_[height].rows(), count)
                    : replicas_[height].on(block.owner(0, 0), first, count);
    };
    tasks.order(stage_++);
    if (height == 0) {
      tasks.submit(FormLeaf<R>{side_}, listed(row, block.cols()), block);
    } else {
      tasks.submit(ExpandMerge<R>{side_}, listed(row, block.cols()), listed(col, block.rows()),
                   block);
    }
    tasks.order(stage_ + 2, 1);  // the products that use it come after the next few blocks
  }

  // To = A M^T, for the block of a level's M at (row, col) that has a node's columns. `inner` cuts
  // those into panels, and `panel_of_a(interval)` gives one.
  void descend(Tasks& tasks, Ring<R>& ring, Index height, Index row, Index col, const Axis& inner,
               const Matrix<R>& to, auto panel_of_a) {
    std::vector<Piece> pieces;
    for (Index j = 0; j < to.nt(); ++j) {
      const Interval outer{to.col_start(j), to.col_start(j + 1)};
      pieces.push_back({outer, height == 0 || dry_run
                                   ? Interval{0, inner.size}
                                   : reach(lines(height, row + outer.begin, outer.size()), of_row,
                                           lines(height, col, inner.size), of_column)});
    }
    for (Index k = 0; k < inner.tiles(); ++k) {
      const Interval panel{inner.start(k), inner.start(k + 1)};
      const Matrix<R> whole = panel_of_a(panel);
      for_each_term(pieces, panel, [&](Interval outer, Interval part, R beta) {
        const Matrix<R> a = columns(whole, {part.begin - panel.begin, part.end - panel.begin});
        const Matrix<R> c = columns(to, outer);
        ring.next(part.size(), outer.size(), [&](int rank, const Matrix<R>& m) {
          expand(tasks, height, row + outer.begin, col + part.begin, m);
          for (Index i = rank; i < c.mt(); i += ring.ranks) {
            multiply(tasks, 1, a(i, 0), m, beta, c(i, 0));
          }
        });
      });
    }
  }

  // Sets the columns of `whole` that belong to a half of its node to M^T Half, for the block of a
  // level's M at (row, col).
  void ascend(Tasks& tasks, Ring<R>& ring, Index height, Index row, Index col,
              const Matrix<R>& half, const Matrix<R>& whole) {
    const Matrix<R> to = whole.view(0, row % order(height), whole.rows(), half.cols());
    const std::span rows = lines(height, row, half.rows());
    const std::span cols = lines(height, col, to.rows());
    const Interval roots = hull(cols, [](const Line& line) { return line.column.shift != 0; });
    const Axis& tiles = rows_of(to);
    std::vector<Piece> pieces;
    for (Interval outer{0, 0}; outer.end < to.rows();) {
      outer = {outer.end,
               std::min(tiles.start(tiles.tile_of(outer.end) + 1), outer.end + rows_of(half).tile)};
      for (const Index cut : {roots.end, roots.begin}) {
        constexpr Index thin = divide_policy::thinnest_product;
        if (outer.begin + thin <= cut && cut + thin <= outer.end) outer.end = cut;
      }
      pieces.push_back({outer, dry_run ? Interval{0, half.rows()}
                                       : reach(cols.subspan(outer.begin, outer.size()), of_column,
                                               rows, of_row)});
    }
    for (Index k = 0; k < half.mt(); ++k) {
      const Interval panel{half.row_start(k), half.row_start(k + 1)};
      for_each_term(pieces, panel, [&](Interval outer, Interval inner, R beta) {
        const Matrix<R> b = half.view(inner.begin, 0, inner.size(), half.cols());
        const Matrix<R> c = to.view(outer.begin, 0, outer.size(), to.cols());
        const Matrix<R> m = ring.next_on(0, outer.size(), inner.size());
        expand(tasks, height, row + inner.begin, col + outer.begin, m);
        for (Index j = 0; j < c.nt(); ++j) multiply(tasks, 1, m, b(0, j), beta, c(0, j));
      });
      tasks.flush(tile_rows(half, k, k + 1));
    }
  }

  Sequence& sequence_;
  const Merges& merges_;
  Side side_;
  Index first_;
  Matrix<R> x_;
  const Index n = merges_.n, root = std::ssize(merges_.levels),
              width = std::min(cols_of(x_).tile, order(root));
  const bool dry_run = Internals::engine(sequence_)->is_plan();  // it knows of no deflation
  std::vector<Replica<double>> replicas_;                        // of the lists
  std::vector<Matrix<double>> uploads_;  // in their place, for a direct call
  Index stage_ = 0;
};

}  // namespace

template <std::floating_point R>
Matrix<R> Merges::form(Sequence& sequence, Side side, Index first, Index count, Index tile) const {
  const Machine& machine = Internals::engine(sequence)->machine();
  Index width = leaf;
  while (width < n && width < std::min<Index>(tile, 2048)) width *= 2;
  const Matrix<R> x = dealt_rows<R>(sequence, count, {0, n, width}, tile);
  Internals::storage(x).contiguous = divide_policy::vectors_directly(machine, n, tile);
  Matrix<R> view = x;
  Tasks(sequence, "vectors", {x}).go_direct(0, view);
  MergeProduct<R> product(sequence, *this, side, first, view);
  if (divide_policy::from_the_leaves(machine, count, n)) {
    const Index block =
        product.direct ? n : std::max(leaf, divide_policy::merge_block(machine, n, tile, width));
    product.from_the_leaves(block, product.direct ? 1 : divide_policy::merge_blocks(machine));
  } else {
    product.from_the_root();
  }
  sequence.wait();
  return x;
}

template Matrix<float> Merges::form(Sequence&, Side, Index, Index, Index) const;
template Matrix<double> Merges::form(Sequence&, Side, Index, Index, Index) const;

}  // namespace anole::detail
