// For the files that are compiled once per precision, with ANOLE_PRECISION set to s, d, c or z.
#pragma once

#include "api/magma/entry.hpp"

#define ANOLE_JOIN_(a, b, c) a##b##c
#define ANOLE_JOIN(a, b, c) ANOLE_JOIN_(a, b, c)

#define ANOLE_TYPE_s float
#define ANOLE_TYPE_d double
#define ANOLE_TYPE_c std::complex<float>
#define ANOLE_TYPE_z std::complex<double>
#define ANOLE_COMPLEX_c 1
#define ANOLE_COMPLEX_z 1
#define IS_COMPLEX ANOLE_JOIN(ANOLE_COMPLEX_, ANOLE_PRECISION, )

using T = ANOLE_JOIN(ANOLE_TYPE_, ANOLE_PRECISION, );
using R = anole::Real<T>;

/// NAME(gemm) is magma_zgemm, and KERNEL(laset) is magmablas_zlaset. HE(NAME, mv) is magma_zhemv,
/// or magma_dsymv.
#define NAME(routine) ANOLE_JOIN(magma_, ANOLE_PRECISION, routine)
#define KERNEL(routine) ANOLE_JOIN(magmablas_, ANOLE_PRECISION, routine)
#if IS_COMPLEX
#define HE(family, routine) family(he##routine)
#else
#define HE(family, routine) family(sy##routine)
#endif

using namespace anole;
using namespace anole::magma;

/// T as the prototypes have it.
using Element = std::conditional_t<
    Complex<T>, std::conditional_t<std::same_as<R, float>, magmaFloatComplex, magmaDoubleComplex>,
    T>;
using Int = magma_int_t;

namespace {

inline T* cast(Element* data) { return reinterpret_cast<T*>(data); }
inline const T* cast(const Element* data) { return reinterpret_cast<const T*>(data); }
inline T scalar(const Element& x) { return *cast(&x); }

/// An operand of which op(A) is rows x cols.
template <class Stored>
auto matrix(Stored* data, Index ld, Index rows, Index cols, magma_trans_t trans = MagmaNoTrans) {
  if (trans != MagmaNoTrans) std::swap(rows, cols);
  return Tile<std::remove_pointer_t<decltype(cast(data))>>{cast(data), rows, cols, ld};
}
template <class Stored>
auto vector(Stored* data, Index increment, Index size) {
  return gpu::Vector<std::remove_pointer_t<decltype(cast(data))>>{cast(data), size, increment};
}
template <class Stored>
Tile<Stored> column(Stored* data, Index size) {
  return {data, size, 1, std::max<Index>(size, 1)};
}

inline Adjoint adjoint_only(magma_trans_t trans) { return {trans, Complex<T>}; }

/// The workspace that MAGMA's hemv asks for.
inline Work hemv_work(const Element* address, Int length, Int ld, Int n) {
  return {address, length, Index{ld} * ((Index{n} + 63) / 64)};
}

/// How many of n columns, dealt out in blocks, queue `place` has.
inline Index columns_of(gpu::Dealt dealt, Index n) {
  if (dealt.width < 1) return 0;
  const Index round = dealt.width * dealt.count;
  return n / round * dealt.width +
         std::clamp<Index>(n % round - dealt.place * dealt.width, 0, dealt.width);
}

}  // namespace
