// For code that the CPU and the GPU share.
#pragma once

#ifdef __CUDACC__
#define ANOLE_PORTABLE __host__ __device__ __forceinline__
#else
#define ANOLE_PORTABLE inline
#endif
#ifdef __CUDA_ARCH__
#define ANOLE_UNROLL _Pragma("unroll")
#else
#define ANOLE_UNROLL
#endif

namespace anole {

/// A number of any precision. std::complex does not work in device code.
struct Parts {
  double real = 0, imag = 0;

  friend constexpr Parts operator+(Parts x, Parts y) { return {x.real + y.real, x.imag + y.imag}; }
  friend constexpr Parts operator-(Parts x, Parts y) { return {x.real - y.real, x.imag - y.imag}; }
  friend constexpr Parts operator*(double x, Parts y) { return {x * y.real, x * y.imag}; }
  friend constexpr Parts operator*(Parts x, Parts y) {
    return {x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real};
  }
  [[nodiscard]] constexpr Parts conjugate() const { return {real, -imag}; }
  [[nodiscard]] constexpr double square() const { return real * real + imag * imag; }
};

}  // namespace anole
