#include "coreblas/int8.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "coreblas/scalar.hpp"

namespace anole::coreblas {

using namespace modular;

template <Scalar T>
Spread encode(const Source<T>& source, Bound bound, Strip<std::int8_t> strip) {
  const Criterion<T> criterion(bound, source.length);
  std::vector<Parts> elements(strip.plane_size());
  Spread all;
  for (Index v = 0; v < strip.vectors; ++v) {
    Survey survey;
    for (Index s = 0, start = v * strip.depth; s < source.size && v < source.vectors; ++s) {
      const auto [data, vector_stride, stride, length] = source.segments[s];
      for (Index k = 0; k < length; ++k) {
        const T x = data[v * vector_stride + k * stride];
        survey.add(elements[start + k] = {std::real(x), std::imag(x)});
      }
      start += padded(length);
    }
    const Spread own = survey.spread<T>(source.length);
    if (own.level == Spread::unusable) return own;
    all = {std::max(all.unevenness, own.unevenness), std::max(all.range, own.range),
           std::max(all.zeros, own.zeros)};
    for (int level = 0; level < levels && strip.memory != nullptr; ++level)
      strip.unit(level, v) = survey.unit(criterion.norm(level));
  }

  all = criterion.with_level(all);
  if (all.level == Spread::unusable || strip.memory == nullptr) return all;
  for (Index at = 0; at < strip.plane_size(); at += run) {
    const Index v = at / strip.depth;
    Parts x[run];
    std::copy_n(&elements[at], run, x);
    bases<T>.back().encode(x, 1 / strip.unit(all.level, v), strip, v, at % strip.depth);
  }
  return all;
}

template <Scalar T>
void modular_gemm(const Product<T>& product, Tile<T> c) {
  using Sum = std::conditional_t<Complex<T>, std::complex<double>, double>;
  const auto& [a, b, alpha, beta, part, hermitian] = product;
  const Index depth = a.strip.depth;
  for (Index j = 0; j < c.cols; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      if (!part.holds(i, j)) continue;
      std::array<int, most_planes<T>> sums{};
      for (int k = 0; k < planes_at<T>(product.level()); ++k) {
        const std::int8_t* row = a.strip.plane(a.plane_for(k)) + i * depth;
        sums[k] =
            std::inner_product(row, row + depth, b.strip.plane(b.plane_for(k)) + j * depth, 0);
      }
      const Parts parts = bases<T>[product.level()].decode(sums.data(), 1);
      Sum sum = parts.real;
      if constexpr (Complex<T>) sum.imag(parts.imag);
      const bool real = hermitian && part.on_diagonal(i, j);
      sum = Sum{alpha} * (sum * (a.unit(i) * b.unit(j)));
      if (beta != T{0}) sum += Sum{beta} * Sum{real ? T{std::real(c(i, j))} : c(i, j)};
      c(i, j) = static_cast<T>(real ? Sum{std::real(sum)} : sum);
    }
  }
}

ANOLE_INSTANTIATE(encode);
ANOLE_INSTANTIATE(modular_gemm);

}  // namespace anole::coreblas
