// What our own CUDA kernels share: scalars as the device sees them, and launching.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#include "coreblas/options.hpp"
#include "coreblas/range.hpp"
#include "cudablas/check.hpp"
#include "cudablas/queue.hpp"

/// An instruction of a kernel that is launched only where `features().cluster` is not 0.
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
#define ANOLE_HOPPER_ASM(...) asm volatile(__VA_ARGS__)
#else
#define ANOLE_HOPPER_ASM(...) __trap()
#endif

namespace anole::cudablas {

inline constexpr int warp = 32;

/// std::complex does not work in device code.
template <class R>
struct alignas(2 * sizeof(R)) Pair {
  R real, imag;

  friend constexpr bool operator==(Pair x, Pair y) { return x.real == y.real && x.imag == y.imag; }
  friend constexpr Pair operator+(Pair x, Pair y) { return {x.real + y.real, x.imag + y.imag}; }
  friend constexpr Pair operator-(Pair x, Pair y) { return {x.real - y.real, x.imag - y.imag}; }
  friend constexpr Pair operator*(Pair x, Pair y) {
    return {x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real};
  }
};

template <class T>
using Number = std::conditional_t<Complex<T>, Pair<Real<T>>, T>;

/// Any number as a Pair, to get at its parts.
template <class R>
constexpr Pair<R> parts(Pair<R> x) {
  return x;
}
template <std::floating_point R>
constexpr Pair<R> parts(R x) {
  return {x, 0};
}

/// The number N with these parts; a real N drops the second.
template <class N, class R>
constexpr N compose(R real, [[maybe_unused]] R imag = 0) {
  if constexpr (std::floating_point<N>) {
    return static_cast<N>(real);
  } else {
    return {static_cast<decltype(N::real)>(real), static_cast<decltype(N::real)>(imag)};
  }
}

template <class N>
constexpr N conjugated(N x) {
  return compose<N>(parts(x).real, -parts(x).imag);
}

template <class N>
constexpr auto larger_part_of(N x) {
  return larger_part(parts(x).real, parts(x).imag);
}

template <class N>
__device__ N times_power_of_two(N x, int exponent) {
  return compose<N>(ldexp(static_cast<double>(parts(x).real), exponent),
                    ldexp(static_cast<double>(parts(x).imag), exponent));
}

/// x / y, for a y of any size.
template <class N>
__device__ N quotient(N x, N y) {
  if constexpr (std::floating_point<N>) {
    return x / y;
  } else {
    int exponent = 0;
    frexp(static_cast<double>(larger_part_of(y)), &exponent);
    y = times_power_of_two(y, -exponent);
    const auto square = y.real * y.real + y.imag * y.imag;
    return times_power_of_two(x, -exponent) * N{y.real / square, -y.imag / square};
  }
}

/// Reads a number with one of CUDA's special loads, which know only its own types.
template <class N, class Load>
__device__ N load(const N* address, Load special) {
  if constexpr (std::floating_point<N>) {
    return special(address);
  } else {
    using Both = std::conditional_t<sizeof(N) == sizeof(float2), float2, double2>;
    const Both both = special(reinterpret_cast<const Both*>(address));
    return {both.x, both.y};
  }
}

/// The shared memory that the launch has asked for, as an array.
template <class Element>
__device__ Element* dynamic_shared() {
  extern __shared__ __align__(16) char dynamic_shared_bytes[];
  return reinterpret_cast<Element*>(dynamic_shared_bytes);
}

/// An address in shared memory, as instructions take it.
__device__ inline unsigned shared_address(const void* address) {
  return static_cast<unsigned>(__cvta_generic_to_shared(address));
}

template <Scalar T>
Number<T> on_device(T x) {
  return compose<Number<T>>(std::real(x), std::imag(x));
}
template <Scalar T>
Number<T>* on_device(T* data) {
  return reinterpret_cast<Number<T>*>(data);
}
template <Scalar T>
const Number<T>* on_device(const T* data) {
  return reinterpret_cast<const Number<T>*>(data);
}
template <Scalar T>
Tile<Number<T>> on_device(Tile<T> a) {
  return {reinterpret_cast<Number<T>*>(a.data), a.rows, a.cols, a.ld};
}
template <Scalar T>
Tile<const Number<T>> on_device(Tile<const T> a) {
  return {reinterpret_cast<const Number<T>*>(a.data), a.rows, a.cols, a.ld};
}

inline unsigned blocks(Index count, Index per_block) {
  return static_cast<unsigned>((count + per_block - 1) / per_block);
}

/// Past 48 KiB, a kernel must ask for its shared memory.
inline void allow_shared_memory(const void* kernel, int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

/// Each block gets `SharedBytes` of dynamic shared memory.
template <int SharedBytes = 0, class... Parameters>
void launch(Queue& queue, dim3 grid, dim3 block, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  if (SharedBytes > 0) allow_shared_memory(function, SharedBytes);
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel(function, grid, block, addresses, SharedBytes, queue.stream()));
}

}  // namespace anole::cudablas
