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

  /// An element of v, from that of x.
  [[nodiscard]] __device__ N scaled(N x) const { return x * scale_; }

  R beta;
  N tau{};

 private:
  N scale_{};
};

}  // namespace anole::cudablas
