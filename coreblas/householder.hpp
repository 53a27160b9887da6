// Householder reflectors in the compact form Q = I - V T V^H, on the calling core. V is unit lower
// trapezoidal, and T is upper triangular.
#pragma once

#include <anole/types.hpp>
#include <span>
#include <vector>

namespace anole::coreblas {

/// Factors A = Q R, which has no fewer rows than columns, into V and R. Sets all of T.
template <Scalar T>
void geqrt(Tile<T> a, Tile<T> t);

/// The same for any A, in panels that are as wide as these Ts. A team at hand shares the blocks of
/// columns.
template <Scalar T>
void geqrt_by_panels(Tile<T> a, std::span<const Tile<T>> t);

/// Sets all of T, from the reflectors' scalars and the upper triangle of V^H V, which is destroyed.
template <Scalar T>
void larft(const T* tau, Tile<T> gram, Tile<T> t);

/// The order, counted from 0, in which LAPACK's geqp3 takes the columns of A. A is destroyed.
template <Scalar T>
std::vector<int> geqp3(Tile<T> a);

/// Factors A - S = L U without exchanging rows. S is a diagonal of signs, each chosen to move its
/// pivot away from zero, so it is opposite to the sign of U's pivot's real part.
template <Scalar T>
void signed_lu(Tile<T> a);

/// Given that L and U: R becomes S R, with L below its diagonal, and all of T becomes -U S.
template <Scalar T>
void unpack_signed_lu(Tile<const T> lu, Tile<T> r, Tile<T> t);

}  // namespace anole::coreblas
