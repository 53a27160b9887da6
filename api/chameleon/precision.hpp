// For the files that are compiled once per precision, with ANOLE_PRECISION set to s, d, c or z.
#pragma once

#include <chameleon/flops.h>

#include <anole/anole.hpp>

#include "api/chameleon/levels.hpp"
#include "api/precision.hpp"

/// NAME(potrf_Tile) is CHAMELEON_zpotrf_Tile, and FLOPS(potrf) is flops_zpotrf.
#define NAME(routine) ANOLE_JOIN(CHAMELEON_, ANOLE_PRECISION, routine)
#define FLOPS(routine) ANOLE_JOIN(flops_, ANOLE_PRECISION, routine)

using namespace anole;
using namespace anole::c_api;

using Mat = const Matrix<T>&;
using Level = Levels<T>;
using Desc = CHAM_desc_t*;
using Seq = RUNTIME_sequence_t*;
using Req = RUNTIME_request_t*;
