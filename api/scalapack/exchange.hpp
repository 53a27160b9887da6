// Copies between ScaLAPACK's local arrays and tiles of any size, on any ranks.
#pragma once

#include "api/dropin/problem.hpp"
#include "api/scalapack/descriptor.hpp"
#include "control/storage.hpp"

namespace anole::dropin {

/// An operand's descriptor, seen from its sub-matrix.
inline Descriptor describe(const Operand& x, const ProcessGrid& grid) {
  Descriptor d(x.descriptor);
  d.rows.places = grid.rows;
  d.cols.places = grid.cols;
  d.rows.offset = x.row;
  d.cols.offset = x.col;
  return d;
}

/// The square tiles that meet the `uplo` part of a matrix.
std::vector<runtime::TileRef> tiles_of(Uplo uplo, const detail::Storage& storage);

enum class Towards { Tiles, Arrays };

/// Copies those tiles whole; each has a home without gaps. `ranks` has the context's rank of each
/// process of the grid, row by row. Collective; blocks, and no task may be in flight.
void exchange(Towards towards, const Operand& x, const ProcessGrid& grid,
              std::span<const int> ranks, const detail::Storage& storage);

}  // namespace anole::dropin
