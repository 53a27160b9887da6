// Filling, copying, adding and scaling matrices. `uplo` selects a triangle or trapezoid, diagonal
// included; the rest of the output is left alone. Operands may have any two tilings and
// distributions.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/map.hpp>
#include <cstdint>
#include <cstdio>
#include <string_view>

namespace anole {

/// Another precision, which has room for the imaginary part if `From` has one.
template <class To, class From>
concept ConversionOf = Scalar<To> && !std::same_as<To, From> && (Complex<To> || !Complex<From>);

namespace async {

/// Sets A to `off_diagonal`, and its diagonal to `diagonal`.
///
/// Writes A (m x n).
template <Scalar T>
ANOLE_API void laset(Sequence& sequence, Uplo uplo, Value<T> off_diagonal, Value<T> diagonal,
                     Matrix<T> a);

/// B = A. This is also how to change a matrix's tiling or distribution.
///
/// Reads A (m x n). Writes B (m x n).
template <Scalar T>
ANOLE_API void lacpy(Sequence& sequence, Uplo uplo, Matrix<T> a, Matrix<T> b);

/// B = A, rounded to another precision. What is too large for that becomes infinite.
///
/// Reads A (m x n). Writes B (m x n).
template <Scalar From, ConversionOf<From> To>
ANOLE_API void convert(Sequence& sequence, Uplo uplo, Matrix<From> a, Matrix<To> b);

/// B = A, A^T or A^H, for the `uplo` part of A.
///
/// Reads A (m x n). Writes B (m x n, or else n x m).
template <Scalar T>
void latro(Sequence& sequence, Uplo uplo, Trans trans, const Matrix<T>& a, const Matrix<T>& b) {
  if (trans == Trans::No) return lacpy(sequence, uplo, a, b);
  lacpy(sequence, flip(uplo), trans == Trans::Yes ? transpose(a) : adjoint(a), b);
}

/// B = alpha A + beta B.
///
/// Reads A (m x n). Updates B (m x n).
template <Scalar T>
ANOLE_API void geadd(Sequence& sequence, Value<T> alpha, Matrix<T> a, Value<T> beta, Matrix<T> b);

/// B = alpha A + beta B, on the `uplo` part of both.
///
/// Reads A (m x n). Updates B (m x n).
template <Scalar T>
ANOLE_API void tradd(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta,
                     Matrix<T> b);

/// A = alpha A. With alpha = 0, A is not read.
///
/// Updates A (m x n).
template <Scalar T>
ANOLE_API void lascal(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a);

/// Multiplies each element of B by that of A.
///
/// Reads A (m x n). Updates B (m x n).
template <Scalar T>
ANOLE_API void hadamard(Sequence& sequence, Matrix<T> a, Matrix<T> b);

/// Multiplies row i of A by d(i).
///
/// Reads d (m x 1). Updates A (m x n).
template <Scalar T>
ANOLE_API void scale_rows(Sequence& sequence, Matrix<T> d, Matrix<T> a);

/// Multiplies column j of A by d(j).
///
/// Reads d (n x 1). Updates A (m x n).
template <Scalar T>
void scale_columns(Sequence& sequence, const Matrix<T>& d, const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  scale_rows(sequence, d, transpose(a));
}

// Random matrices, uniform in [-0.5, 0.5]. The bits depend on the seed and the position alone, not
// on tiles, grid or workers. A is not transposed or conjugated.

/// A general matrix.
///
/// Writes A (m x n).
template <Scalar T>
ANOLE_API void plrnt(Sequence& sequence, Matrix<T> a, std::uint64_t seed);

/// A symmetric matrix, with `bump` added to its diagonal. Tiles that meet `uplo` are set in full.
///
/// Writes A (n x n).
template <Scalar T>
ANOLE_API void plgsy(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed);

/// As plgsy, but Hermitian. With its order for `bump`, it is positive definite.
///
/// Writes A (n x n).
template <Scalar T>
ANOLE_API void plghe(Sequence& sequence, Real<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed);

/// As plgsy, but A need not be square.
///
/// Writes A (m x n).
template <Scalar T>
ANOLE_API void plgtr(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed);

}  // namespace async

// The same routines, blocking.

template <Scalar T>
void laset(Uplo uplo, Value<T> off_diagonal, Value<T> diagonal, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::laset(s, uplo, off_diagonal, diagonal, a); });
}

template <Scalar T>
void lacpy(Uplo uplo, const Matrix<T>& a, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::lacpy(s, uplo, a, b); });
}

template <Scalar From, ConversionOf<From> To>
void convert(Uplo uplo, const Matrix<From>& a, const Matrix<To>& b) {
  detail::blocking(b, [&](Sequence& s) { async::convert(s, uplo, a, b); });
}

template <Scalar T>
void latro(Uplo uplo, Trans trans, const Matrix<T>& a, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::latro(s, uplo, trans, a, b); });
}

template <Scalar T>
void geadd(Value<T> alpha, const Matrix<T>& a, Value<T> beta, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::geadd(s, alpha, a, beta, b); });
}

template <Scalar T>
void tradd(Uplo uplo, Value<T> alpha, const Matrix<T>& a, Value<T> beta, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::tradd(s, uplo, alpha, a, beta, b); });
}

template <Scalar T>
void lascal(Uplo uplo, Value<T> alpha, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::lascal(s, uplo, alpha, a); });
}

template <Scalar T>
void hadamard(const Matrix<T>& a, const Matrix<T>& b) {
  detail::blocking(b, [&](Sequence& s) { async::hadamard(s, a, b); });
}

template <Scalar T>
void scale_rows(const Matrix<T>& d, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::scale_rows(s, d, a); });
}

template <Scalar T>
void scale_columns(const Matrix<T>& d, const Matrix<T>& a) {
  detail::blocking(a, [&](Sequence& s) { async::scale_columns(s, d, a); });
}

template <Scalar T>
void plrnt(const Matrix<T>& a, std::uint64_t seed) {
  detail::blocking(a, [&](Sequence& s) { async::plrnt(s, a, seed); });
}

template <Scalar T>
void plgsy(Value<T> bump, Uplo uplo, const Matrix<T>& a, std::uint64_t seed) {
  detail::blocking(a, [&](Sequence& s) { async::plgsy(s, bump, uplo, a, seed); });
}

template <Scalar T>
void plghe(Real<T> bump, Uplo uplo, const Matrix<T>& a, std::uint64_t seed) {
  detail::blocking(a, [&](Sequence& s) { async::plghe(s, bump, uplo, a, seed); });
}

template <Scalar T>
void plgtr(Value<T> bump, Uplo uplo, const Matrix<T>& a, std::uint64_t seed) {
  detail::blocking(a, [&](Sequence& s) { async::plgtr(s, bump, uplo, a, seed); });
}

/// Writes `header`, unless it is empty, and then A, a line each row, to rank 0's `file`. Numbers
/// have the fewest digits that read back exactly; a complex one is "(re,im)", and an element
/// outside `uplo` is ".". Blocks; all ranks call it.
///
/// Reads A (m x n). Throws Filesystem if the file cannot be written.
template <Scalar T>
ANOLE_API void print(std::FILE* file, std::string_view header, Uplo uplo, const Matrix<T>& a);

}  // namespace anole
