// What device code takes for granted, declared so that clang-tidy can read it as C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>

#undef __launch_bounds__
#define __launch_bounds__(...)  // NOLINT(bugprone-reserved-identifier)
void __syncthreads();           // NOLINT(bugprone-reserved-identifier)
int atomicMin(int* address, int value);
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int distance);  // NOLINT(bugprone-reserved-identifier)
