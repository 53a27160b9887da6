// The numbers in a descriptor.
#pragma once

#include "api/chameleon/entry.hpp"

namespace anole::c_api {

/// Throws for a type that does not exist.
int element_size(cham_flttype_t type);

/// Derives the tile counts and this rank's extents from the sizes, the window and the grid.
void derive_extents(CHAM_desc_t& desc);

int tile_extent(const CHAM_desc_t* desc, int index, cham_dim_t dim, int total);

}  // namespace anole::c_api
