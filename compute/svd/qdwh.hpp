// The polar decomposition of a square matrix, by the QR-based, dynamically weighted Halley
// iteration (Nakatsukasa, Bai and Gygi).
#pragma once

#include <anole/eigen.hpp>
#include <anole/qr.hpp>
#include <optional>

namespace anole::detail {

/// A Q = P H, with a unitary P and a semidefinite H. QDWH is stable if its QR reveals the rank, and
/// the random unitary Q sees to that without pivoting.
template <Scalar T>
struct RotatedPolar {
  Matrix<T> p;
  Matrix<T> q;  ///< With `t`, as geqrf leaves it.
  Reflectors<T> t;
};

/// For an A of order 1 or more, whose norm is near 1 or more. A is destroyed. There is no result if
/// the iteration does not converge, or is inaccurate.
template <Scalar T>
std::optional<RotatedPolar<T>> qdwh(Sequence& s, const Matrix<T>& a, PolarSteps& steps);

}  // namespace anole::detail
