// What device code takes for granted, declared so that clang-tidy can read it as C++.
#pragma once

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>

// NOLINTBEGIN(bugprone-reserved-identifier)
#undef __launch_bounds__
#define __launch_bounds__(...)
#undef __grid_constant__
#define __grid_constant__
#undef __noinline__
#define __noinline__
void __syncthreads();
void __syncwarp();
void __threadfence();
template <class T>
T __ldcs(const T* address);
template <class T>
T __ldcg(const T* address);
template <class T>
void __stcg(T* address, T value);
int atomicAdd(int* address, int value);
unsigned atomicAdd(unsigned* address, unsigned value);
unsigned long long atomicAdd(unsigned long long* address, unsigned long long value);
int atomicMax(int* address, int value);
int atomicMin(int* address, int value);
int atomicSub(int* address, int value);
void __nanosleep(unsigned nanoseconds);
long long atomicMax(long long* address, long long value);
long long __double_as_longlong(double value);
int max(int a, int b);
int min(int a, int b);
int __syncthreads_or(bool predicate);
template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int distance);
template <class T>
T __shfl_sync(unsigned lanes, T value, int lane);
int __any_sync(unsigned lanes, bool predicate);
std::size_t __cvta_generic_to_shared(const void* address);
void __trap();
// NOLINTEND(bugprone-reserved-identifier)
