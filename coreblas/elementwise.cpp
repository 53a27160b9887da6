#include "coreblas/elementwise.hpp"

#include <algorithm>

#include "coreblas/range.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {
namespace {

constexpr Index cached_lines = 64;  // of a tile that is read across its columns

// Visits `part` in strips of `height` rows.
template <class T>
void for_each(Part part, Tile<T> a, Index height, auto visit) {
  for (Index top = 0; top < a.rows; top += height) {
    for (Index j = 0; j < a.cols; ++j) {
      Index first = top;
      Index last = std::min(top + height, a.rows);
      if (part.uplo == Uplo::Lower) first = std::max(first, j - part.shift);
      if (part.uplo == Uplo::Upper) last = std::min(last, j - part.shift + 1);
      for (Index i = first; i < last; ++i) visit(i, j);
    }
  }
}

}  // namespace

template <Scalar T>
void laset(Part part, T off_diagonal, T diagonal, Tile<T> a) {
  for_each(part, a, a.rows,
           [=](Index i, Index j) { a(i, j) = part.on_diagonal(i, j) ? diagonal : off_diagonal; });
}

template <Scalar T>
void lascal(Part part, bool hermitian, T alpha, Tile<T> a) {
  for_each(part, a, a.rows, [=](Index i, Index j) {
    a(i, j) = alpha * (hermitian && part.on_diagonal(i, j) ? std::real(a(i, j)) : a(i, j));
  });
}

template <Scalar T>
void geadd(Part part, Reading reading, T alpha, Tile<const T> a, T beta, Tile<T> b) {
  for_each(part, b, reading.transposed ? cached_lines : b.rows, [=](Index i, Index j) {
    T x = reading.transposed ? a(j, i) : a(i, j);
    if (reading.conjugated) x = conjugate(x);
    if (alpha != T{1}) x *= alpha;
    if (beta != T{0}) x += beta == T{1} ? b(i, j) : beta * b(i, j);
    b(i, j) = x;
  });
}

template <Scalar T>
void track_largest(Tile<const T> a, double* largest) {
  Real<T> most = 0;
  for_each({}, a, a.rows, [&](Index i, Index j) {
    most = std::max({most, std::abs(std::real(a(i, j))), std::abs(std::imag(a(i, j)))});
  });
  *largest = std::max<double>(*largest, most);
}

template <Scalar T>
void rescale(Part part, const double* largest, bool undo, Tile<T> a) {
  const auto factor = safe_factor<Real<T>>(*largest);
  if (factor == 1) return;
  for_each(part, a, a.rows, [=](Index i, Index j) { a(i, j) *= undo ? 1 / factor : factor; });
}

template <Scalar From, Scalar To>
void convert(Part part, Reading reading, double alpha, Tile<const From> a, Tile<To> b) {
  using Wide = std::conditional_t<Complex<From>, std::complex<double>, double>;
  for_each(part, b, reading.transposed ? cached_lines : b.rows, [=](Index i, Index j) {
    const Wide x = alpha * Wide(reading.transposed ? a(j, i) : a(i, j));
    b(i, j) = static_cast<To>(reading.conjugated ? conjugate(x) : x);
  });
}

template <Scalar T>
void hadamard(Reading reading, Tile<const T> a, Tile<T> b) {
  for_each({}, b, reading.transposed ? cached_lines : b.rows, [=](Index i, Index j) {
    const T x = reading.transposed ? a(j, i) : a(i, j);
    b(i, j) *= reading.conjugated ? conjugate(x) : x;
  });
}

template <Scalar T>
void add_sums(Summing summing, Tile<const T> a, Tile<const T> b, T* sums) {
  for (Index j = 0; j < a.cols; ++j) {
    T column = 0;
    for (Index i = 0; i < a.rows; ++i) {
      T x = summing.conjugate_a ? conjugate(a(i, j)) : a(i, j);
      if (b.data != nullptr) x *= summing.conjugate_b ? conjugate(b(i, j)) : b(i, j);
      if (summing.by_rows) sums[i] += x;
      column += x;
    }
    if (!summing.by_rows) sums[j] += column;
  }
}

template <Scalar T>
void generate(const Random<T>& random, Tile<T> a) {
  const Tile<Real<T>> parts{reinterpret_cast<Real<T>*>(a.data), a.rows, a.cols, a.ld};
  for (Index j = 0; j < a.cols; ++j) random.fill(parts, 0, j, 1, 0, a.rows);
}

template <Scalar T>
void accumulate(Measure measure, bool by_rows, Tile<const T> a, NormAccumulator* accumulators) {
  accumulate_part(measure, by_rows, {}, Diagonal::Itself, a, accumulators);
}

template <Scalar T>
void accumulate_part(Measure measure, bool by_rows, Part part, Diagonal diagonal, Tile<const T> a,
                     NormAccumulator* accumulators) {
  for_each(part, a, a.rows, [=](Index i, Index j) {
    double real = std::real(a(i, j));
    double imag = std::imag(a(i, j));
    if (part.on_diagonal(i, j)) count_as(diagonal, real, imag);
    accumulators[by_rows ? i : j].add(
        measure, real, imag, [=] { return Complex<T> ? std::hypot(real, imag) : std::abs(real); });
  });
}

template <Scalar T>
void accumulate_log_diagonal(Part part, Tile<const T> a, NormAccumulator* accumulators) {
  for (Index j = std::max<Index>(part.shift, 0); j < std::min(a.cols, a.rows + part.shift); ++j) {
    accumulators[j].middle += std::log(static_cast<double>(std::real(a(j - part.shift, j))));
  }
}

ANOLE_INSTANTIATE(laset);
ANOLE_INSTANTIATE(lascal);
ANOLE_INSTANTIATE(geadd);
ANOLE_INSTANTIATE(track_largest);
ANOLE_INSTANTIATE(rescale);
ANOLE_INSTANTIATE_CONVERSIONS(convert);
ANOLE_INSTANTIATE(hadamard);
ANOLE_INSTANTIATE(add_sums);
ANOLE_INSTANTIATE(generate);
ANOLE_INSTANTIATE(accumulate);
ANOLE_INSTANTIATE(accumulate_part);
ANOLE_INSTANTIATE(accumulate_log_diagonal);

}  // namespace anole::coreblas
