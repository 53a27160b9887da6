// BLAS 2 and 3. Pass `transpose(A)` or `adjoint(A)` where BLAS takes a `trans`; `uplo` always
// speaks of the view that is passed. Operands may differ in tile size, offset and distribution. An
// output with beta = 0 is not read, nor are the inputs with alpha = 0.
//
// <anole/anole.hpp> says what is collective, what blocks and what is thrown.
#pragma once

#include <anole/sequence.hpp>

namespace anole {

namespace async {

/// y = alpha A x + beta y. The vectors are matrices of one column. No tile of A leaves its rank.
///
/// Reads A (m x n) and x (n x 1). Updates y (m x 1).
template <Scalar T>
ANOLE_API void gemv(Sequence& sequence, Value<T> alpha, Matrix<T> a, Matrix<T> x, Value<T> beta,
                    Matrix<T> y);

/// The same, from the `uplo` triangle of a Hermitian A, which is read once. The imaginary part of
/// its diagonal is taken as zero. If its diagonal tiles are not square, A is copied first.
///
/// Reads A (n x n) and x (n x 1). Updates y (n x 1).
template <Scalar T>
ANOLE_API void hemv(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> x,
                    Value<T> beta, Matrix<T> y);

/// As hemv, with a symmetric A.
///
/// Reads A (n x n) and x (n x 1). Updates y (n x 1).
template <Scalar T>
ANOLE_API void symv(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> x,
                    Value<T> beta, Matrix<T> y);

/// C = alpha A B + beta C.
///
/// Reads A (m x k) and B (k x n). Updates C (m x n).
template <Scalar T>
ANOLE_API void gemm(Sequence& sequence, Value<T> alpha, Matrix<T> a, Matrix<T> b, Value<T> beta,
                    Matrix<T> c);

/// C = alpha A A^H + beta C, on the `uplo` triangle of the Hermitian C.
///
/// Reads A (n x k). Updates the triangle of C (n x n).
template <Scalar T>
ANOLE_API void herk(Sequence& sequence, Uplo uplo, Real<T> alpha, Matrix<T> a, Real<T> beta,
                    Matrix<T> c);

/// C = alpha A A^T + beta C, on the `uplo` triangle of the symmetric C.
///
/// Reads A (n x k). Updates the triangle of C (n x n).
template <Scalar T>
ANOLE_API void syrk(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta,
                    Matrix<T> c);

/// C = alpha A B + beta C (Left) or alpha B A + beta C (Right), from the `uplo` triangle of the
/// Hermitian A. The imaginary part of its diagonal is taken as zero.
///
/// Reads the triangle of A (m x m for Left, n x n for Right) and B (m x n). Updates C (m x n).
template <Scalar T>
ANOLE_API void hemm(Sequence& sequence, Side side, Uplo uplo, Value<T> alpha, Matrix<T> a,
                    Matrix<T> b, Value<T> beta, Matrix<T> c);

/// As hemm, with a symmetric A.
///
/// Reads the triangle of A (m x m for Left, n x n for Right) and B (m x n). Updates C (m x n).
template <Scalar T>
ANOLE_API void symm(Sequence& sequence, Side side, Uplo uplo, Value<T> alpha, Matrix<T> a,
                    Matrix<T> b, Value<T> beta, Matrix<T> c);

/// C = alpha A B^H + conj(alpha) B A^H + beta C, on the `uplo` triangle of the Hermitian C.
///
/// Reads A and B (n x k). Updates the triangle of C (n x n).
template <Scalar T>
ANOLE_API void her2k(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                     Real<T> beta, Matrix<T> c);

/// C = alpha A B^T + alpha B A^T + beta C, on the `uplo` triangle of the symmetric C.
///
/// Reads A and B (n x k). Updates the triangle of C (n x n).
template <Scalar T>
ANOLE_API void syr2k(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> b,
                     Value<T> beta, Matrix<T> c);

/// B = alpha A B (Left) or alpha B A (Right) with a triangular A.
///
/// Reads the `uplo` triangle of A (m x m for Left, n x n for Right). Updates B (m x n).
template <Scalar T>
ANOLE_API void trmm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha,
                    Matrix<T> a, Matrix<T> b);

/// Solves A X = alpha B (Left) or X A = alpha B (Right) with a triangular A. X replaces B.
///
/// Reads the `uplo` triangle of A (m x m for Left, n x n for Right). Updates B (m x n).
template <Scalar T>
ANOLE_API void trsm(Sequence& sequence, Side side, Uplo uplo, Diag diag, Value<T> alpha,
                    Matrix<T> a, Matrix<T> b);

}  // namespace async

// The same routines, blocking.

template <Scalar T>
void gemv(Value<T> alpha, const Matrix<T>& a, const Matrix<T>& x, Value<T> beta,
          const Matrix<T>& y) {
  detail::blocking(y, [&](Sequence& s) { async::gemv(s, alpha, a, x, beta, y); });
}

template <Scalar T>
void hemv(Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& x, Value<T> beta,
          const Matrix<T>& y) {
  detail::blocking(y, [&](Sequence& s) { async::hemv(s, uplo, alpha, a, x, beta, y); });
}

template <Scalar T>
void symv(Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& x, Value<T> beta,
          const Matrix<T>& y) {
  detail::blocking(y, [&](Sequence& s) { async::symv(s, uplo, alpha, a, x, beta, y); });
}

template <Scalar T>
void gemm(Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b, Value<T> beta, const Matrix<T>& c,
          CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::gemm(s, alpha, a, b, beta, c); }, options);
}

template <Scalar T>
void herk(Uplo uplo, Real<T> alpha, const Matrix<T>& a, Real<T> beta, const Matrix<T>& c,
          CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::herk(s, uplo, alpha, a, beta, c); }, options);
}

template <Scalar T>
void syrk(Uplo uplo, Value<T> alpha, const Matrix<T>& a, Value<T> beta, const Matrix<T>& c,
          CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::syrk(s, uplo, alpha, a, beta, c); }, options);
}

template <Scalar T>
void hemm(Side side, Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
          Value<T> beta, const Matrix<T>& c, CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::hemm(s, side, uplo, alpha, a, b, beta, c); }, options);
}

template <Scalar T>
void symm(Side side, Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
          Value<T> beta, const Matrix<T>& c, CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::symm(s, side, uplo, alpha, a, b, beta, c); }, options);
}

template <Scalar T>
void her2k(Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b, Real<T> beta,
           const Matrix<T>& c, CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::her2k(s, uplo, alpha, a, b, beta, c); }, options);
}

template <Scalar T>
void syr2k(Uplo uplo, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b, Value<T> beta,
           const Matrix<T>& c, CallOptions options = {}) {
  detail::blocking(
      c, [&](Sequence& s) { async::syr2k(s, uplo, alpha, a, b, beta, c); }, options);
}

template <Scalar T>
void trmm(Side side, Uplo uplo, Diag diag, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
          CallOptions options = {}) {
  detail::blocking(
      b, [&](Sequence& s) { async::trmm(s, side, uplo, diag, alpha, a, b); }, options);
}

template <Scalar T>
void trsm(Side side, Uplo uplo, Diag diag, Value<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
          CallOptions options = {}) {
  detail::blocking(
      b, [&](Sequence& s) { async::trsm(s, side, uplo, diag, alpha, a, b); }, options);
}

}  // namespace anole
