// Blocks: views that lie within one tile, for algorithms that place their workspace tile by tile.
// Unlike those of compute/auxiliary/elementwise.hpp, these steps neither flush nor end a step.
#pragma once

#include <vector>

#include "compute/auxiliary/elementwise_codelets.hpp"
#include "compute/core/tasks.hpp"

namespace anole::detail {

namespace tile {

/// B = A + beta B on the `uplo` part.
template <Scalar T>
void add(Tasks& tasks, Uplo uplo, const Matrix<T>& a, Real<T> beta, const Matrix<T>& b) {
  const Reading reading{a.transposed() != b.transposed(), a.conjugated() != b.conjugated()};
  tasks.submit(Geadd<T>{{stored(uplo, b)}, reading, 1, beta}, a, b);
}

/// Sets `part` to that of the identity.
template <Scalar T>
void set_identity(Tasks& tasks, Part part, const Matrix<T>& a) {
  tasks.submit(Laset<T>{{stored(part.uplo, a), a.transposed() ? -part.shift : part.shift}, 0, 1},
               a);
}

}  // namespace tile

/// A copy of any view in a new block.
template <Scalar T>
Matrix<T> copy_to_block(Tasks& tasks, int rank, const Matrix<T>& a, const MatrixBase& like) {
  Matrix<T> copy = new_block<T>(rank, a.rows(), a.cols(), like);
  for_each_tile(Uplo::General, a, [&](const Matrix<T>& piece, Part /*all*/, Index row, Index col) {
    tile::add(tasks, Uplo::General, piece, 0, copy.view(row, col, piece.rows(), piece.cols()));
  });
  return copy;
}

/// Some tiles of a column, by their rows, that one rank, or one of its devices, works on.
struct Domain {
  int rank;
  std::vector<Index> rows;
};

/// Divides the tiles 0 to `count` - 1 by `holder(i)`, and then each one's n tiles evenly into
/// `parts(n)` domains. A rank's domains are neighbours, and tile 0 is the first of the first.
std::vector<Domain> domains(Index count, auto holder, auto parts) {
  using Holding = std::pair<Holder, std::vector<Index>>;
  std::vector<Holding> holdings;
  for (Index i = 0; i < count; ++i) {
    const Holder place = holder(i);
    auto known = std::ranges::find(holdings, place, &Holding::first);
    if (known == holdings.end()) {
      const auto same_rank = [&](const Holding& other) { return other.first.rank == place.rank; };
      const auto last = std::find_if(holdings.rbegin(), holdings.rend(), same_rank);
      known = holdings.insert(last == holdings.rend() ? holdings.end() : last.base(), {place, {}});
    }
    known->second.push_back(i);
  }
  std::vector<Domain> all;
  for (const auto& [place, rows] : holdings) {
    const Index n = std::ssize(rows);
    for (Index k = 0, p = parts(n); k < p; ++k) {
      all.push_back({place.rank, {rows.begin() + k * n / p, rows.begin() + (k + 1) * n / p}});
    }
  }
  return all;
}

/// Calls `merge(from, to)` up a binary tree, which leaves the total in the first item.
void reduce_by_tree(const auto& items, auto merge) {
  for (std::size_t gap = 1; gap < items.size(); gap *= 2) {
    for (std::size_t k = 0; k + gap < items.size(); k += 2 * gap) merge(items[k + gap], items[k]);
  }
}

}  // namespace anole::detail
