#include "coreblas/int8.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "coreblas/scalar.hpp"

namespace anole::coreblas {

using namespace modular;

template <Double T>
bool encode(const Source<T>& source, bool must_be_even, Strip<std::int8_t> strip) {
  for (Index v = 0; v < strip.vectors; ++v) {
    std::vector<Parts> vector(strip.depth);
    VectorNorms survey;
    for (Index s = 0, start = 0; s < source.size && v < source.vectors; ++s) {
      const auto [data, vector_stride, stride, length] = source.segments[s];
      for (Index k = 0; k < length; ++k) {
        const T x = data[v * vector_stride + k * stride];
        survey.add(vector[start + k] = {std::real(x), std::imag(x)});
      }
      start += padded(length);
    }
    const Index padding = strip.depth - source.length;
    const Index faint =
        std::ranges::count_if(vector, [&](Parts x) { return survey.faint(x, source.length); });
    if (!survey.in_range() ||
        (must_be_even && !VectorNorms::even(faint - padding, source.length))) {
      return false;
    }
    strip.unit(v) = 1 / survey.scale();
    for (Index k = 0; k < strip.depth; k += run) {
      Parts x[run];
      std::copy_n(&vector[k], run, x);
      modular::encode<T>(x, survey.scale(), strip, v, k);
    }
  }
  return true;
}

template <Double T>
void modular_gemm(T alpha, Factor a, Factor b, T beta, Tile<T> c) {
  const Index depth = a.strip.depth;
  for (Index j = 0; j < c.cols; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      std::array<int, planes<T>> sums{};
      for (int k = 0; k < planes<T>; ++k) {
        const std::int8_t* row = a.plane<T>(k) + i * depth;
        sums[k] = std::inner_product(row, row + depth, b.plane<T>(k) + j * depth, 0);
      }
      const Parts parts = decode<T>(sums.data(), 1, a.strip.unit(i) * b.strip.unit(j));
      T product = parts.real;
      if constexpr (Complex<T>) product.imag(parts.imag);
      c(i, j) = beta == T{0} ? alpha * product : alpha * product + beta * c(i, j);
    }
  }
}

ANOLE_INSTANTIATE_DOUBLE(encode);
ANOLE_INSTANTIATE_DOUBLE(modular_gemm);

}  // namespace anole::coreblas
