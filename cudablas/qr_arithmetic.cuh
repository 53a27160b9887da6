// The numbers of a QR strip, and its fast operations on them.
#pragma once

#include "cudablas/reduce.cuh"

namespace anole::cudablas::strips {

/// The arithmetic is in double precision, whatever N is.
template <class N>
using Wide = std::conditional_t<std::floating_point<N>, double, Pair<double>>;

template <class To, class From>
constexpr To converted(From x) {
  return compose<To>(parts(x).real, parts(x).imag);
}

/// Within a factor of 2 of the modulus, and with no square that could leave the range.
template <class X>
__device__ double size_of(X x) {
  if constexpr (std::floating_point<X>) {
    return fabs(x);
  } else {
    return fabs(x.real) + fabs(x.imag);
  }
}

template <class X>
__device__ double square_of(X x) {
  return parts(conjugated(x) * x).real;
}

#if __CUDA_ARCH__ < 800
/// Stands in for the matrix instruction. Inlined, it takes minutes to compile.
__device__ __noinline__ inline double2 multiply_by_shuffles(double a, double b) {
  const int t = threadIdx.x % 4;
  double2 c{};
  for (int k = 0; k < 4; ++k) {
    const double factor = broadcast(a, threadIdx.x - t + k);
    c.x += factor * broadcast(b, 8 * t + k);
    c.y += factor * broadcast(b, 8 * t + 4 + k);
  }
  return c;
}
#endif

/// A warp adds an 8 x 4 by 4 x 8 product to a square. Lane 4 g + t holds a(g, t), b(t, g), and
/// c(g, 2 t) and its right neighbour.
__device__ inline void multiply_add(double& left, double& right, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(left), "+d"(right)
      : "d"(a), "d"(b));
#else
  const auto [to_left, to_right] = multiply_by_shuffles(a, b);
  left += to_left, right += to_right;
#endif
}
__device__ inline void multiply_add(Pair<double>& left, Pair<double>& right, Pair<double> a,
                                    Pair<double> b) {
  multiply_add(left.real, right.real, a.real, b.real);
  multiply_add(left.imag, right.imag, a.real, b.imag);
  multiply_add(left.real, right.real, -a.imag, b.imag);
  multiply_add(left.imag, right.imag, a.imag, b.real);
}

/// warp_sum, in half the time where the matrix instruction is fast.
__device__ inline double sum_by_products(double x) {
  double quads[2] = {}, all[2] = {};
  multiply_add(quads[0], quads[1], 1, x);
  multiply_add(all[0], all[1], quads[0] + quads[1], 1);
  return all[0];
}

/// 1 / x and 1 / sqrt(x), to an ulp, for a normal x. The library's have branches for other numbers,
/// across which nothing overlaps.
__device__ inline double reciprocal(double x) {
  double y = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y, 1.0);
  return fma(fma(error, error, error), y, y);
}
__device__ inline double reciprocal_root(double x) {
  double y = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  const double error = fma(-x, y * y, 1.0);
  return fma(fma(error, 0.375, 0.5), error * y, y);
}

}  // namespace anole::cudablas::strips
