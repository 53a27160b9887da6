// Gathering a number from each line of a tile. The last operand holds a NormAccumulator in each
// column.
#pragma once

#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

inline NormAccumulator* accumulators(Tile<double> tile) {
  return reinterpret_cast<NormAccumulator*>(tile.data);
}

template <Scalar T>
struct AccumulateLines {
  static constexpr auto name = "norm";
  Measure measure;
  bool by_rows;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::accumulate(measure, by_rows, a, accumulators(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::accumulate(queue, measure, by_rows, a, accumulators(t));
  }
};

template <Scalar T>
struct AccumulatePart {
  static constexpr auto name = "norm_part";
  Measure measure;
  bool by_rows;
  Part part;
  Diagonal diagonal;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::accumulate_part(measure, by_rows, part, diagonal, a, accumulators(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::accumulate_part(queue, measure, by_rows, part, diagonal, a, accumulators(t));
  }
};

template <Scalar T>
struct AccumulateLogDiagonal {
  static constexpr auto name = "logdet";
  Part part;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> t) const {
    coreblas::accumulate_log_diagonal(part, a, accumulators(t));
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> t) const {
    cudablas::accumulate_log_diagonal(queue, part, a, accumulators(t));
  }
};

/// The Frobenius norm of each tile of a tile column, on every rank. Blocks.
template <Scalar T>
std::vector<double> tile_norms(const Matrix<T>& column);

}  // namespace anole::detail
