// potrf on a descriptor whose tiles gered or hered has reduced.
#pragma once

#include "api/chameleon/descriptor.hpp"

namespace anole::c_api {

/// LAPACK's info, or nothing unless just that triangle of just that window is reduced.
std::optional<Index> factor_if_reduced(cham_uplo_t uplo, const CHAM_desc_t* a, cham_flttype_t type);

}  // namespace anole::c_api
