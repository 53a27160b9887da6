// Gathering a number from each line of a tile. The last operand holds a Tally in each column.
#pragma once

#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

inline Tally* tallies(Tile<double> tile) { return reinterpret_cast<Tally*>(tile.data); }

template <Scalar T>
struct TallyLines {
  static constexpr auto name = "norm";
  Measure measure;
  bool by_rows;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::tally(measure, by_rows, a, tallies(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::tally(queue, measure, by_rows, a, tallies(t));
  }
};

template <Scalar T>
struct TallyPart {
  static constexpr auto name = "norm_part";
  Measure measure;
  bool by_rows;
  Part part;
  Diagonal diagonal;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::tally_part(measure, by_rows, part, diagonal, a, tallies(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::tally_part(queue, measure, by_rows, part, diagonal, a, tallies(t));
  }
};

template <Scalar T>
struct TallyLogDiagonal {
  static constexpr auto name = "logdet";
  Part part;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::tally_log_diagonal(part, a, tallies(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::tally_log_diagonal(queue, part, a, tallies(t));
  }
};

}  // namespace anole::detail
