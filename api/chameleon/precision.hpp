// For the files that are compiled once per precision, with ANOLE_PRECISION set to s, d, c or z.
#pragma once

#include <chameleon/flops.h>

#include <anole/anole.hpp>

#include "api/chameleon/levels.hpp"

#define ANOLE_JOIN_(a, b, c) a##b##c
#define ANOLE_JOIN(a, b, c) ANOLE_JOIN_(a, b, c)

/// NAME(potrf_Tile) is CHAMELEON_zpotrf_Tile, and FLOPS(potrf) is flops_zpotrf.
#define NAME(routine) ANOLE_JOIN(CHAMELEON_, ANOLE_PRECISION, routine)
#define FLOPS(routine) ANOLE_JOIN(flops_, ANOLE_PRECISION, routine)

#define ANOLE_TYPE_s float
#define ANOLE_TYPE_d double
#define ANOLE_TYPE_c std::complex<float>
#define ANOLE_TYPE_z std::complex<double>
#define ANOLE_COMPLEX_c 1
#define ANOLE_COMPLEX_z 1
#define IS_COMPLEX ANOLE_JOIN(ANOLE_COMPLEX_, ANOLE_PRECISION, )

using namespace anole;
using namespace anole::door;

using T = ANOLE_JOIN(ANOLE_TYPE_, ANOLE_PRECISION, );
using R = Real<T>;
using Mat = const Matrix<T>&;
using Level = Levels<T>;
using Desc = CHAM_desc_t*;
using Seq = RUNTIME_sequence_t*;
using Req = RUNTIME_request_t*;
