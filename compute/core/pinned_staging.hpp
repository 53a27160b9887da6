// Arrays in ordinary host memory, on their way to a GPU and back.
//
// A GPU copies from such memory at a tenth of the link's speed, and pinning it takes as long as
// that. So the cores copy pieces into a few pinned slots, which the GPU empties while it computes.
#pragma once

#include <anole/sequence.hpp>
#include <vector>

namespace anole::detail {

class Tasks;

/// For one rank. Its destruction waits for its tasks.
template <Scalar T>
class PinnedStaging {
 public:
  /// The arrays have `bytes` in all, and get square tiles of this size.
  PinnedStaging(const Sequence& sequence, Index tile, double bytes);
  /// False for tiles that cannot be cut into pieces of a useful size.
  static bool serves(Index tile);

  [[nodiscard]] int pieces_per_tile() const { return static_cast<int>(tile_ / width_); }

  /// A matrix of per-tile memory that stands for the `uplo` part of an array.
  Matrix<T> add(Tile<T> array, Uplo uplo, bool read, bool written);

  /// These submit the copies of all arrays, in the order in which routines use and finish tiles.
  void copy_in() { copy_all(true); }
  void copy_out() { copy_all(false); }
  /// Submits the copy of one tile of the array that was added `which`-th.
  void copy_tile(Tasks& tasks, std::size_t which, Index i, Index j, bool in);

 private:
  struct StagedArray {
    Matrix<T> array, tiles;
    Uplo uplo;
    bool read, written;
  };

  static Index piece_width(Index tile);
  Matrix<T> alias(Tile<T> array) const;
  void copy_all(bool in);

  Sequence sequence_;
  Index tile_, width_;
  Index slots_each_way_;
  Matrix<T> slots_;
  Index pieces_in_ = 0, pieces_out_ = 0;  // so far
  std::vector<StagedArray> arrays_;
};

}  // namespace anole::detail
