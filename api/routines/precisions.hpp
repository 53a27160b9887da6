// From a row of a list of routines to the names of its C functions.
#pragma once

#include <complex>

/// A row's precisions: `ANOLE_IN_sdcz(Y, ...)` gives Y(letter, scalar, name, ...) for each.
// clang-format off
#define ANOLE_IN_dz(Y, real_name, complex_name, ...) \
  Y(d, double, real_name, __VA_ARGS__) Y(z, std::complex<double>, complex_name, __VA_ARGS__)
#define ANOLE_IN_cz(Y, real_name, complex_name, ...) \
  Y(c, std::complex<float>, complex_name, __VA_ARGS__) Y(z, std::complex<double>, complex_name, __VA_ARGS__)
#define ANOLE_IN_sd(Y, real_name, complex_name, ...) \
  Y(s, float, real_name, __VA_ARGS__) Y(d, double, real_name, __VA_ARGS__)
#define ANOLE_IN_sdcz(Y, real_name, complex_name, ...) \
  ANOLE_IN_sd(Y, real_name, complex_name, __VA_ARGS__) ANOLE_IN_cz(Y, real_name, complex_name, __VA_ARGS__)

/// A row's levels: `ANOLE_AT_all(Z, function, ...)` gives Z(level, function, ...) for each.
#define ANOLE_AT_tiles(Z, function, ...) Z(Tile, function##_Tile, __VA_ARGS__)
#define ANOLE_AT_blocking(Z, function, ...) \
  Z(Lapack, function, __VA_ARGS__) Z(Tile, function##_Tile, __VA_ARGS__)
#define ANOLE_AT_all(Z, function, ...) \
  ANOLE_AT_blocking(Z, function, __VA_ARGS__) Z(Async, function##_Tile_Async, __VA_ARGS__)
// clang-format on
