// Fills a matrix from a list of entries that rank 0 reads, a batch at a time.
#pragma once

#include <map>

#include "compute/auxiliary/elementwise.hpp"
#include "compute/io/matrix_market.hpp"

namespace anole::detail {

inline constexpr std::size_t entries_per_batch = 1 << 18;

template <Scalar T>
struct AddEntries {
  static constexpr auto name = "load";
  std::vector<MatrixMarket::Entry> entries;  ///< In the rows and columns of the stored tile.

  auto access() const { return std::array{Update}; }
  void cpu(Tile<T> a) const {
    for (const auto& [i, j, value] : entries) {
      if constexpr (Complex<T>) a(i, j) += static_cast<T>(value);
      if constexpr (!Complex<T>) a(i, j) += static_cast<T>(value.real());
    }
  }
};

template <Scalar T>
void submit_entries(Tasks& tasks, const std::vector<MatrixMarket::Entry>& batch,
                    const Matrix<T>& a) {
  const int me = tasks.engine().communicator().rank();
  std::map<std::pair<Index, Index>, AddEntries<T>> by_tile;
  for (auto [row, col, value] : batch) {
    const Index i = rows_of(a).tile_of(row);
    const Index j = cols_of(a).tile_of(col);
    AddEntries<T>& codelet = by_tile[{i, j}];
    if (a.owner(i, j) != me) continue;
    row -= a.row_start(i);
    col -= a.col_start(j);
    if (a.transposed()) std::swap(row, col);
    codelet.entries.push_back({row, col, a.conjugated() ? std::conj(value) : value});
  }
  for (const auto& [tile, codelet] : by_tile) tasks.submit(codelet, a(tile.first, tile.second));
}

/// Collective; only rank 0 has the file. Blocks.
template <Scalar T>
void read_entries(const File* file, const Matrix<T>& a) {
  Sequence sequence(a);
  {
    Tasks tasks(sequence, "load", {a});
    Engine& engine = tasks.engine();
    scale(tasks, Uplo::General, 0, a);
    std::optional<MatrixMarket> reader;
    for (std::vector<MatrixMarket::Entry> batch;;) {
      engine.on_all_ranks([&] {
        if (file == nullptr) return;
        if (!reader) reader.emplace(*file);
        batch = reader->read(entries_per_batch);
      });
      batch.resize(engine.communicator().gather(batch.size())[0]);
      if (batch.empty()) break;
      const Index bytes = batch.size() * sizeof batch[0];
      engine.communicator().broadcast({reinterpret_cast<char*>(batch.data()), bytes, 1, bytes});
      engine.backend().await(*Internals::status(sequence));  // so that batches do not pile up
      submit_entries(tasks, batch, a);
    }
  }
  sequence.wait();
}

}  // namespace anole::detail
