// LAPACK's larfg, for kernels that already have the vector's norm.
#pragma once

#include <limits>

#include "cudablas/launch.cuh"

namespace anole::cudablas {

/// H = I - tau v v^H, with v(0) = 1, such that H^H x = beta e_1 for a real beta.
template <class N>
class Householder {
  using R = decltype(parts(N{}).real);

 public:
  /// From x(0) and the norm of the rest. An x below the normal range is taken as reduced.
  __device__ Householder(N head, double tail) : beta(parts(head).real) {
    const double real = parts(head).real;
    const double imag = parts(head).imag;
    const double rest = imag == 0 ? tail : hypot(imag, tail);
    const double norm = hypot(real, rest);
    if (rest == 0 || norm < std::numeric_limits<R>::min()) return;
    const double inverse = 1 / copysign(norm, real);
    const double x = 1 + real * inverse;
    const double y = imag * inverse;
    const double factor = inverse / (x * x + y * y);
    beta = -copysign(norm, real);
    tau = compose<N>(x, y);
    scale_ = compose<N>(x * factor, -y * factor);
  }

  /// The same with less latency, from the sum of the rest's squares, in a matrix whose norm is near
  /// 1. An x that is negligible there is taken as reduced, even if its products would underflow.
  __device__ static Householder unless_negligible(N head, double squares) {
    constexpr double negligible = sizeof(R) == sizeof(float) ? 0x1p-120 : 0x1p-900;
    const double real = parts(head).real;
    const double imag = parts(head).imag;
    const double rest = imag * imag + squares;
    Householder h(parts(head).real);
    if (rest < negligible) return h;
    const double norm = copysign(sqrt(real * real + rest), real);
    const double sum = real + norm;
    const double inverse = 1 / norm;
    h.beta = -norm;
    h.tau = compose<N>(sum * inverse, imag * inverse);
    const double factor = 1 / (std::floating_point<N> ? sum : sum * sum + imag * imag);
    h.scale_ =
        std::floating_point<N> ? compose<N>(factor) : compose<N>(sum * factor, -imag * factor);
    return h;
  }

  /// An element of v, from that of x.
  [[nodiscard]] __device__ N scaled(N x) const { return x * scale_; }

  R beta;
  N tau{};

 private:
  __device__ explicit Householder(R head) : beta(head) {}

  N scale_{};
};

}  // namespace anole::cudablas
