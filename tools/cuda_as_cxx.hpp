// What device code takes for granted, declared so that clang-tidy can read it as C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>

#undef __launch_bounds__
#define __launch_bounds__(...)  // NOLINT(bugprone-reserved-identifier)
void __syncthreads();           // NOLINT(bugprone-reserved-identifier)
void __syncwarp();              // NOLINT(bugprone-reserved-identifier)
void __threadfence();           // NOLINT(bugprone-reserved-identifier)
template <class T>
T __ldcs(const T* address);  // NOLINT(bugprone-reserved-identifier)
template <class T>
T __ldcg(const T* address);  // NOLINT(bugprone-reserved-identifier)
int atomicAdd(int* address, int value);
int atomicMin(int* address, int value);
long long atomicMax(long long* address, long long value);
long long __double_as_longlong(double value);  // NOLINT(bugprone-reserved-identifier)
int __syncthreads_or(bool predicate);          // NOLINT(bugprone-reserved-identifier)
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int distance);  // NOLINT(bugprone-reserved-identifier)
