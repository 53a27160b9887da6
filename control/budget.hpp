// StarPU allocates a tile when a task needs it, and waits forever if it cannot. So the tiles that
// have no home are counted before their first use, while a call can still be refused.
#pragma once

#include <anole/matrix.hpp>
#include <vector>

namespace anole::detail {

/// Bytes of such tiles: of this rank, and of all.
struct Claim {
  double mine = 0, all = 0;
};

/// Those of one matrix that have been counted.
struct ClaimedTiles : Claim {
  std::vector<bool> counted;
};

/// Those of all live matrices.
struct Budget : Claim {
  double unchecked = 0;  ///< Of `all`, since the ranks last looked at their memory.

  void give_back(ClaimedTiles& tiles) {
    mine -= tiles.mine;
    all -= tiles.all;
    tiles = {};
  }
};

/// The bytes of the `uplo` part of A.
double bytes_of(Uplo uplo, const MatrixBase& a);

/// Counts the tiles that meet the `uplo` part of A. Throws, on all ranks, if one lacks the room.
void claim_memory(Uplo uplo, const MatrixBase& a);

}  // namespace anole::detail
