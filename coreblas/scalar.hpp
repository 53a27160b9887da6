// What lets one source serve four precisions.
#pragma once

#include <anole/types.hpp>
#include <tuple>

/// Instantiates a function template whose only parameter is the scalar, without restating its type.
#ifdef __clang_analyzer__  // clang-tidy learns nothing from the other two, at twice the time
#define ANOLE_INSTANTIATE(function) ANOLE_INSTANTIATE_DOUBLE(function)
#else
#define ANOLE_INSTANTIATE(function)                                               \
  template decltype(function<float>) function<float>;                             \
  template decltype(function<std::complex<float>>) function<std::complex<float>>; \
  ANOLE_INSTANTIATE_DOUBLE(function)
#endif
/// Likewise, for the precisions d and z alone.
#define ANOLE_INSTANTIATE_DOUBLE(function)              \
  template decltype(function<double>) function<double>; \
  template decltype(function<std::complex<double>>) function<std::complex<double>>
/// For a class template, and for an overloaded function, with an alias template of its type.
#define ANOLE_INSTANTIATE_CLASS(name) ANOLE_EACH_SCALAR(template class name, )
#define ANOLE_INSTANTIATE_OVERLOAD(Type, function) ANOLE_EACH_SCALAR(template Type, function)
#define ANOLE_EACH_SCALAR(before, after) \
  before<float> after;                   \
  before<double> after;                  \
  before<std::complex<float>> after;     \
  before<std::complex<double>> after

/// For a template on two different scalars, of which the second is complex if the first is.
#define ANOLE_INSTANTIATE_CONVERSIONS(function)                                \
  ANOLE_INSTANTIATE_PAIR(function, float, double);                             \
  ANOLE_INSTANTIATE_PAIR(function, double, float);                             \
  ANOLE_INSTANTIATE_PAIR(function, float, std::complex<float>);                \
  ANOLE_INSTANTIATE_PAIR(function, float, std::complex<double>);               \
  ANOLE_INSTANTIATE_PAIR(function, double, std::complex<float>);               \
  ANOLE_INSTANTIATE_PAIR(function, double, std::complex<double>);              \
  ANOLE_INSTANTIATE_PAIR(function, std::complex<float>, std::complex<double>); \
  ANOLE_INSTANTIATE_PAIR(function, std::complex<double>, std::complex<float>)
#define ANOLE_INSTANTIATE_PAIR(function, From, To) \
  template decltype(function<From, To>) function<From, To>

namespace anole {

/// The argument that goes with T's precision.
template <Scalar T>
constexpr auto pick(auto s, auto d, auto c, auto z) {
  constexpr int index = (Complex<T> ? 2 : 0) + (sizeof(Real<T>) == sizeof(double) ? 1 : 0);
  return std::get<index>(std::tuple{s, d, c, z});
}

/// Unlike std::conj, keeps a real number real.
template <Scalar T>
constexpr T conjugate(T x) {
  if constexpr (Complex<T>) return std::conj(x);
  return x;
}

/// Single precision, real or complex as T is.
template <Scalar T>
using Single = std::conditional_t<Complex<T>, std::complex<float>, float>;

/// Real operations in one multiply-add.
template <Scalar T>
constexpr double flops_per_fma = Complex<T> ? 8 : 2;

}  // namespace anole
