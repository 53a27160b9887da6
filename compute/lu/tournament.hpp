// Tournament pivoting (Grigori, Demmel and Xiang, 2011). Each rank picks pivot rows among its own
// rows of the panel, and the picks meet in pairs. So the panel stays where it is.
#pragma once

#include <map>
#include <numeric>

#include "compute/lu/panel.hpp"

namespace anole::detail::lu {

/// A round before the last: a zero pivot there does not make the matrix singular.
template <Scalar T>
struct Qualify {
  static constexpr auto name = "getrf";
  Index offset;
  bool tensor_float;

  void cpu(Tile<int> pivots, Tiles<T> panel) const { Getrf<T>{offset}.cpu(pivots, panel); }
  void cuda(Queue& queue, Tile<int> pivots, Tiles<T> panel) const {
    Getrf<T>{offset, tensor_float}.cuda(queue, pivots, panel);
  }
  void conclude(Index /*info*/) const {}
};

struct NumberRows {
  static constexpr auto name = "number_rows";
  double first;

  void cpu(Tile<double> numbers) const {
    std::iota(numbers.data, numbers.data + numbers.rows, first);
  }
};

/// The interchanges that bring the rows with these numbers to the top, in their order.
struct ChooseRows {
  static constexpr auto name = "choose_rows";

  void cpu(Tile<const double> numbers, Tile<int> distances) const {
    for (int k = 0; k < numbers.rows; ++k) {
      // A row among the first k has been pushed down, perhaps more than once.
      auto row = static_cast<int>(numbers(k, 0));
      while (row < k && distances(row, 0) > 0) row += distances(row, 0);
      distances(k, 0) = std::max(row - k, 0);
    }
  }
};

/// Copies of some rows of a panel on one rank, and their numbers in the panel.
template <Scalar T>
struct Candidates {
  Candidates(Tasks& tasks, int rank, const Axis& side, Index cols)
      : rows(workspace_on<T>(tasks.sequence(), side, uncut(cols), only_rank(rank))),
        numbers(workspace_on<double>(tasks.sequence(), side, uncut(1), only_rank(rank))) {}

  Matrix<T> rows;
  Matrix<double> numbers;

  /// Keeps those that partial pivoting picks, and returns their factors. `offset` is as for Getrf.
  template <class Codelet>
  Matrix<T> play(Tasks& tasks, Index offset) {
    const Owner here = only_rank(rows.owner(0, 0));
    const Index count = std::min(rows.rows(), rows.cols());
    const auto factors = workspace_on<T>(tasks.sequence(), rows_of(rows), cols_of(rows), here);
    const PivotTiles picks{workspace_on<int>(tasks.sequence(), uncut(count), uncut(1), here), 0,
                           rows.rows(), true};
    copy_pieces(tasks, factors, rows, factors);
    eliminate_panel<T, Codelet>(tasks, factors, picks.distances, offset);
    Interchanges<T>(tasks, picks, 0, count, Direction::Forward, rows).apply(0);
    Interchanges<double>(tasks, picks, 0, count, Direction::Forward, numbers).apply(0);
    rows = rows.view(0, 0, count, rows.cols());
    numbers = numbers.view(0, 0, count, 1);
    return factors.view(0, 0, count, rows.cols());
  }

  /// These and the other's, on the rank of these, which are a square.
  [[nodiscard]] Candidates against(Tasks& tasks, const Candidates& other) const {
    const Index side = rows.cols();
    const Candidates both(tasks, rows.owner(0, 0), {0, side + other.rows.rows(), side}, side);
    for (const Index i : {0, 1}) {
      const Candidates& part = i == 0 ? *this : other;
      copy_pieces(tasks, both.rows(i, 0), part.rows, both.rows(i, 0));
      copy_pieces(tasks, both.numbers(i, 0), part.numbers, both.numbers(i, 0));
    }
    return both;
  }
};

/// Each rank's rows of a panel, in the order of their first tiles. So only the last can be few.
template <Scalar T>
std::vector<Candidates<T>> candidates_of(Tasks& tasks, const Matrix<T>& panel) {
  std::map<int, std::vector<Index>> held;
  for (Index i = 0; i < panel.mt(); ++i) held[panel.owner(i, 0)].push_back(i);
  std::vector<Candidates<T>> all;
  for (Index first = 0; first < panel.mt() && held.size() > 1; ++first) {
    const std::vector<Index>& tiles = held[panel.owner(first, 0)];
    if (tiles.front() != first) continue;
    Axis side{first == 0 ? rows_of(panel).offset : 0, 0, rows_of(panel).tile};
    for (const Index i : tiles) side.size += panel(i, 0).rows();
    const auto& own = all.emplace_back(tasks, panel.owner(first, 0), side, panel.cols());
    for (Index k = 0; k < std::ssize(tiles); ++k) {
      copy_pieces(tasks, own.rows(k, 0), panel(tiles[k], 0), own.rows(k, 0));
      tasks.submit_over(at_output, NumberRows{static_cast<double>(panel.row_start(tiles[k]))}, 0,
                        {{own.numbers(k, 0), Write}});
    }
  }
  return all;
}

/// Writes the pivots of a step, and returns the factors of their rows. It does nothing if the panel
/// is on one rank.
template <Scalar T>
std::optional<Matrix<T>> hold_tournament(Tasks& tasks, const Step<T>& step,
                                         const MatrixBase& distances) {
  std::vector<Candidates<T>> left = candidates_of(tasks, step.panel());
  if (left.empty()) return std::nullopt;
  for (Candidates<T>& own : left) own.template play<Qualify<T>>(tasks, 0);
  for (std::size_t gap = 1;; gap *= 2) {
    for (std::size_t k = 0; k + gap < left.size(); k += 2 * gap) {
      left[k] = left[k].against(tasks, left[k + gap]);
      if (2 * gap < left.size()) left[k].template play<Qualify<T>>(tasks, 0);
    }
    if (2 * gap >= left.size()) break;
  }
  const Matrix<T> top = left[0].template play<Getrf<T>>(tasks, step.first);
  tasks.submit_over(at_output, ChooseRows{}, 0, {{left[0].numbers, Read}, {distances, Write}});
  return top;
}

/// Completes the panel from the factors of its pivot rows.
template <Scalar T>
void eliminate_below(Tasks& tasks, const Step<T>& step, const Interchanges<T>& swaps,
                     const Matrix<T>& top) {
  swaps.apply(step.k);
  copy_pieces(tasks, top, top, step.diagonal());
  const Matrix<T> below = step.from(step.first + step.count, step.k);
  for (Index i = 0; i < below.mt(); ++i) {
    tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, step.diagonal(), below(i, 0));
  }
}

}  // namespace anole::detail::lu
