// Copies between a matrix and a column-major array on one rank, or on each. They block. For a
// row-major array, gather the transpose, or transpose what was scattered.
//
// <anole/anole.hpp> says what is collective and what is thrown.
#pragma once

#include <anole/sequence.hpp>
#include <vector>

namespace anole {

/// Copies all of A to the array of rank `root`, in host or device memory. The other ranks' arrays
/// are ignored.
///
/// Reads A (m x n). Writes the array (m x n).
template <Scalar T>
ANOLE_API void gather(const Matrix<T>& a, Value<Tile<T>> array, int root = 0);

/// The same, to a new array without gaps. The other ranks get an empty one.
template <Scalar T>
ANOLE_API std::vector<T> gather(const Matrix<T>& a, int root = 0);

/// Copies all of A to every rank's array, in host memory.
///
/// Reads A (m x n). Writes the array (m x n).
template <Scalar T>
ANOLE_API void all_gather(const Matrix<T>& a, Value<Tile<T>> array);

/// The same, to a new array without gaps.
template <Scalar T>
ANOLE_API std::vector<T> all_gather(const Matrix<T>& a);

/// A new matrix with the values of rank `root`'s array, which is in host or device memory. The
/// other ranks' arrays are ignored, and so are their sizes.
template <Scalar T>
ANOLE_API Matrix<T> scatter(const Context& context, Tile<const T> array, const Layout& layout = {},
                            int root = 0);

}  // namespace anole
