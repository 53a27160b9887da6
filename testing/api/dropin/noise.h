/* Matrices that every process, and every run, can compute alike. */
#ifndef TESTING_NOISE_H
#define TESTING_NOISE_H

#include <complex.h>
#include <stdint.h>

/* Both parts are between -1 and 1. */
static inline double complex noise(int seed, int i, int j) {
  uint64_t bits = ((uint64_t)seed << 44) + ((uint64_t)i << 22) + j + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
  return (int32_t)(bits >> 32) * 0x1p-31 + (int32_t)(bits >> 8) * 0x1p-31 * I;
}

/* Hermitian, and positive definite up to order n. */
static inline double complex definite(int seed, int i, int j, int n) {
  return i == j ? 2.0 * n : i > j ? noise(seed, i, j) : conj(noise(seed, j, i));
}

#endif
