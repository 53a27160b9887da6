// ScaLAPACK's array descriptor, and the block-cyclic distribution that it describes.
#pragma once

#include <algorithm>
#include <cstdint>

namespace anole::dropin {

/// One side of a distributed matrix. Indices count from `offset`, the start of the sub-matrix.
struct Cyclic {
  using Index = std::int64_t;
  Index size, first_block, block;
  int source;
  int places = 1;
  Index offset = 0;

  [[nodiscard]] bool holds(Index count) const {
    return size >= 0 && first_block > 0 && block > 0 && 0 <= source && source < places &&
           offset >= 0 && (count == 0 || offset + count <= size);
  }

  [[nodiscard]] int owner(Index index) const { return (source + block_of(index)) % places; }
  [[nodiscard]] Index block_end(Index index) const {
    return first_block + block_of(index) * block - offset;
  }
  /// Whether the sub-matrix starts with a whole block.
  [[nodiscard]] bool starts_whole() const { return first_block == block && offset % block == 0; }

  /// How many indices before this one `place` has; so its local index, if it is there.
  [[nodiscard]] Index local(Index index, int place) const {
    const Index first = place == source ? std::min(offset + index, first_block) : 0;
    const Index rest = std::max<Index>(offset + index - first_block, 0);
    const Index turn = (place - source - 1 + places) % places;
    const Index round = block * places;
    return first + rest / round * block + std::clamp<Index>(rest % round - turn * block, 0, block);
  }
  [[nodiscard]] Index local_size(int place) const { return local(size - offset, place); }

 private:
  [[nodiscard]] Index block_of(Index index) const {
    return offset + index < first_block ? 0 : (offset + index - first_block) / block + 1;
  }
};

/// Type 1 has 9 entries. Type 2, which only the PBLAS take, adds the size of the first block.
struct Descriptor {
  explicit Descriptor(const int* d) : type(d[0]), context(d[1]) {
    if (type != 1 && type != 2) return;
    const int* const usual = type == 1 ? d : d + 2;
    rows = {d[2], d[4], usual[4], usual[6]};
    cols = {d[3], d[5], usual[5], usual[7]};
    ld = usual[8];
  }

  int type, context;
  Cyclic rows{}, cols{};
  int ld = 0;
};

}  // namespace anole::dropin
