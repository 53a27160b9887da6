// StarPU allocates a tile and its bookkeeping when a task needs them, and waits forever or aborts
// if it cannot. So tiles are counted before their first use, while a call can still be refused.
#pragma once

#include <anole/matrix.hpp>
#include <vector>

namespace anole::detail {

struct Claim {
  double mine = 0,
         all = 0;   ///< Bytes of the tiles that StarPU allocates: of this rank, and of all.
  Index tiles = 0;  ///< Of this rank, wherever they are.
};

/// Those of one matrix that have been counted.
struct ClaimedTiles : Claim {
  std::vector<bool> counted;
};

/// Those of all live matrices.
struct Budget : Claim {
  double unchecked = 0;  ///< Of `all`, since the ranks last looked at their memory.

  void give_back(ClaimedTiles& claimed) {
    mine -= claimed.mine;
    all -= claimed.all;
    tiles -= claimed.tiles;
    claimed = {};
  }
};

/// The bytes of the `uplo` part of A.
double bytes_of(Uplo uplo, const MatrixBase& a);

/// Counts the tiles that meet the `uplo` part of A. Throws, on all ranks, if one lacks the room.
void claim_memory(Uplo uplo, const MatrixBase& a);
/// The same for those on its diagonal.
void claim_diagonal(const MatrixBase& a);

}  // namespace anole::detail
