// For files that are compiled once per precision: T and R, as ANOLE_PRECISION is s, d, c or z.
#pragma once

#include <anole/types.hpp>

#define ANOLE_JOIN_(a, b, c) a##b##c
#define ANOLE_JOIN(a, b, c) ANOLE_JOIN_(a, b, c)

#define ANOLE_TYPE_s float
#define ANOLE_TYPE_d double
#define ANOLE_TYPE_c std::complex<float>
#define ANOLE_TYPE_z std::complex<double>
#define ANOLE_COMPLEX_c 1
#define ANOLE_COMPLEX_z 1
#define IS_COMPLEX ANOLE_JOIN(ANOLE_COMPLEX_, ANOLE_PRECISION, )

using T = ANOLE_JOIN(ANOLE_TYPE_, ANOLE_PRECISION, );
using R = anole::Real<T>;
