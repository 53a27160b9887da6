// Copies between rank 0's column-major array and a descriptor.
#pragma once

#include <optional>

#include "api/chameleon/entry.hpp"

namespace anole::c_api {

enum class Way { ToTiles, ToArray };

/// Without a `type`, the array has the descriptor's.
int transfer(const char* function, std::optional<cham_flttype_t> type, Way way, cham_uplo_t uplo,
             void* array, int ld, const CHAM_desc_t* desc);

}  // namespace anole::c_api
