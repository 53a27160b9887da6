// <coreblas.h>
#include "api/chameleon/entry.hpp"
#include "coreblas/elementwise.hpp"

// After entry.hpp, which chooses the complex types.
#include <coreblas.h>

namespace anole::c_api {
namespace {

// The m x n block at (m0, n0) of a matrix of `height` rows.
struct Block {
  int m, n, height, m0, n0;
  unsigned long long seed;
};

template <Scalar T>
void generate(Symmetry symmetry, T bump, const Block& block, T* data, int ld) {
  const auto [m, n, height, m0, n0, seed] = block;
  require(std::min({m, n, height, m0, n0}) >= 0,
          "m = {}, n = {}, bigM = {}, m0 = {} and n0 = {} must not be negative", m, n, height, m0,
          n0);
  if (m == 0 || n == 0) return;
  require(ld >= m, "the leading dimension {} is less than the {} rows", ld, m);
  coreblas::generate<T>({seed, symmetry, std::real(bump), std::imag(bump), height, m0, n0},
                        {&given(data, "the array"), m, n, ld});
}

template <Scalar T>
void fill(const char* function, Symmetry symmetry, Value<T> bump, Block block, T* data, int ld) {
  guarded(function, [&] { generate(symmetry, bump, block, data, ld); });
}

template <Scalar T>
void fill(const char* function, Symmetry symmetry, Value<T> bump, Block block, CHAM_tile_t* tile) {
  guarded(function, [&] {
    const CHAM_tile_t& a = given(tile, "the tile");
    generate(symmetry, bump, block, static_cast<T*>(a.mat), a.ld);
  });
}

}  // namespace
}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

#define ANOLE_GENERAL(name, T)                                                \
  void CORE_##name(int m, int n, T* A, int lda, int bigM, int m0, int n0,     \
                   unsigned long long seed) {                                 \
    fill<T>(__func__, Symmetry::None, 0, {m, n, bigM, m0, n0, seed}, A, lda); \
  }                                                                           \
  void TCORE_##name(int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0,   \
                    unsigned long long seed) {                                \
    fill<T>(__func__, Symmetry::None, 0, {m, n, bigM, m0, n0, seed}, A);      \
  }

#define ANOLE_BUMPED(name, T, Bump, symmetry)                                          \
  void CORE_##name(Bump bump, int m, int n, T* A, int lda, int bigM, int m0, int n0,   \
                   unsigned long long seed) {                                          \
    fill<T>(__func__, Symmetry::symmetry, bump, {m, n, bigM, m0, n0, seed}, A, lda);   \
  }                                                                                    \
  void TCORE_##name(Bump bump, int m, int n, CHAM_tile_t* A, int bigM, int m0, int n0, \
                    unsigned long long seed) {                                         \
    fill<T>(__func__, Symmetry::symmetry, bump, {m, n, bigM, m0, n0, seed}, A);        \
  }

ANOLE_GENERAL(splrnt, float)
ANOLE_GENERAL(dplrnt, double)
ANOLE_GENERAL(cplrnt, std::complex<float>)
ANOLE_GENERAL(zplrnt, std::complex<double>)
ANOLE_BUMPED(splgsy, float, float, Symmetric)
ANOLE_BUMPED(dplgsy, double, double, Symmetric)
ANOLE_BUMPED(cplgsy, std::complex<float>, std::complex<float>, Symmetric)
ANOLE_BUMPED(zplgsy, std::complex<double>, std::complex<double>, Symmetric)
ANOLE_BUMPED(cplghe, std::complex<float>, float, Hermitian)
ANOLE_BUMPED(zplghe, std::complex<double>, double, Hermitian)
