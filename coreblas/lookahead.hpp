// A right-looking factorization by blocks of columns, which a team's members take as they are
// ready.
#pragma once

#include <anole/types.hpp>
#include <functional>

#include "coreblas/team.hpp"

namespace anole::coreblas {

/// The width that makes about four blocks for each member. The chain of panels grows with it,
/// and so does the speed of the products.
Index block_width(Index order, int members);

/// Calls `update(k, j)` for each panel k and later block j, and `factor(k)` once block k has had
/// all its updates. The first `panels` blocks are panels. No two calls write one block at the same
/// time.
void factor_with_lookahead(Team& team, Index panels, Index blocks,
                           const std::function<void(Index)>& factor,
                           const std::function<void(Index, Index)>& update);

}  // namespace anole::coreblas
