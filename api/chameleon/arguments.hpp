// The arguments of the C routines, checked and converted. Each `convert` returns a tuple of what
// the C++ routine takes for the argument, and throws if it is bad.
#pragma once

#include <cstdio>
#include <string_view>
#include <tuple>

#include "api/chameleon/descriptor.hpp"
#include "coreblas/options.hpp"

namespace anole::c_api {

template <class To, class From>
std::tuple<To> one_of(From value, std::initializer_list<From> allowed, const char* must_be) {
  require(std::count(allowed.begin(), allowed.end(), value) != 0, "{}, not {}", must_be,
          static_cast<int>(value));
  return {static_cast<To>(value)};
}

inline auto convert(cham_trans_t trans) {
  return one_of<Op>(trans, {ChamNoTrans, ChamTrans, ChamConjTrans},
                    "trans must be ChamNoTrans, ChamTrans or ChamConjTrans");
}
inline auto convert(cham_uplo_t uplo) {
  return one_of<Uplo>(uplo, {ChamUpper, ChamLower, ChamUpperLower},
                      "uplo must be ChamUpper, ChamLower or ChamUpperLower");
}
inline auto convert(cham_side_t side) {
  return one_of<Side>(side, {ChamLeft, ChamRight}, "side must be ChamLeft or ChamRight");
}
inline auto convert(cham_diag_t diag) {
  return one_of<Diag>(diag, {ChamNonUnit, ChamUnit}, "diag must be ChamNonUnit or ChamUnit");
}
inline auto convert(cham_normtype_t norm) {
  return one_of<Norm>(norm, {ChamOneNorm, ChamFrobeniusNorm, ChamInfNorm, ChamMaxNorm},
                      "norm must be ChamOneNorm, ChamFrobeniusNorm, ChamInfNorm or ChamMaxNorm");
}

/// An uplo that must name a triangle.
struct Triangle {
  cham_uplo_t uplo;
};
inline auto convert(Triangle triangle) {
  return one_of<Uplo>(triangle.uplo, {ChamUpper, ChamLower}, "uplo must be ChamUpper or ChamLower");
}

/// The trans of a complex routine that takes only one kind of transposition.
template <Scalar T, cham_trans_t Kind>
struct Only {
  cham_trans_t trans;
};
template <Scalar T, cham_trans_t Kind>
auto convert(Only<T, Kind> only) {
  if (!Complex<T>) return convert(only.trans);
  return one_of<Op>(only.trans, {ChamNoTrans, Kind},
                    Kind == ChamTrans ? "trans must be ChamNoTrans or ChamTrans"
                                      : "trans must be ChamNoTrans or ChamConjTrans");
}

/// A size of a LAPACK-layout call. The C++ routine finds it in its matrices.
inline std::tuple<> convert(int size) {
  require(size >= 0, "the size {} is negative", size);
  return {};
}

inline std::tuple<std::uint64_t> convert(unsigned long long seed) { return {seed}; }

template <Scalar T>
std::tuple<T> convert(T scalar) {
  return {scalar};
}

template <std::floating_point R>
std::tuple<R&> convert(R* result) {
  return {given(result, "the address for the result")};
}

/// A norm that the caller has computed.
template <std::floating_point R>
struct KnownNorm {
  R anorm;
};
template <std::floating_point R>
std::tuple<R> convert(KnownNorm<R> known) {
  require(known.anorm >= 0, "anorm is {}, but must be 0 or more", known.anorm);
  return {known.anorm};
}

inline std::tuple<std::FILE*> convert(std::FILE* file) { return {file == nullptr ? stdout : file}; }
inline std::tuple<std::string_view> convert(const char* text) {
  return {text == nullptr ? "" : text};
}

template <Scalar T>
Matrix<T> apply(Op op, const Matrix<T>& a) {
  return op == Op::NoTrans ? a : op == Op::Trans ? transpose(a) : adjoint(a);
}

}  // namespace anole::c_api
