#include "coreblas/blas.hpp"

#include "coreblas/binding.hpp"
#include "coreblas/library.hpp"
#include "coreblas/range.hpp"
#include "coreblas/scalar.hpp"
#include "coreblas/together.hpp"
#include "coreblas/vectors.hpp"

namespace anole::coreblas {
namespace {

// Each argument in the form that CBLAS takes.
int convert(Index size) { return static_cast<int>(size); }
auto convert(Op op) { return static_cast<CBLAS_TRANSPOSE>(op); }
auto convert(Uplo uplo) { return static_cast<CBLAS_UPLO>(uplo); }
auto convert(Side side) { return static_cast<CBLAS_SIDE>(side); }
auto convert(Diag diag) { return static_cast<CBLAS_DIAG>(diag); }
auto convert(const Complex auto& scalar) { return &scalar; }
auto convert(std::floating_point auto scalar) { return scalar; }
auto convert(auto* data) { return data; }

void call(auto routine, const auto&... arguments) { routine(CblasColMajor, convert(arguments)...); }

char letter(Uplo uplo) { return uplo == Uplo::Lower ? 'L' : 'U'; }

// For a triangle on one side of B.
Team* team_for(auto a, auto b) { return Team::worth(0.5 * a.rows * b.rows * b.cols); }

// trsm, by halves down to single pivots.
template <Scalar T>
void trsm_by_division(Side side, Uplo uplo, Op op, T alpha, Tile<const T> a, Tile<T> b) {
  const auto divide = [op](T factor, Tile<const T> pivot, Tile<T> line) {
    const T divisor = op == Op::ConjTrans ? conjugate(pivot(0, 0)) : pivot(0, 0);
    for (Index j = 0; j < line.cols; ++j) {
      for (Index i = 0; i < line.rows; ++i) line(i, j) = factor * line(i, j) / divisor;
    }
  };
  solve_by_halves(side, uplo, op, alpha, a, b, 1, divide, gemm<T>);
}

}  // namespace

template <Scalar T>
bool has_extreme_pivot(Tile<const T> a) {
  for (Index k = 0; k < a.rows; ++k) {
    if (is_extreme(larger_part(std::real(a(k, k)), std::imag(a(k, k))))) return true;
  }
  return false;
}

template <Scalar T>
T dot(Index n, const T* x, const T* y) {
  const auto routine = cblas<T, cblas_sdot, cblas_ddot, cblas_cdotc_sub, cblas_zdotc_sub>();
  if constexpr (Complex<T>) {
    T result;
    routine(convert(n), x, 1, y, 1, &result);
    return result;
  } else {
    return routine(convert(n), x, 1, y, 1);
  }
}

template <Scalar T>
void axpy(Index n, T alpha, const T* x, T* y) {
  cblas<T, cblas_saxpy, cblas_daxpy, cblas_caxpy, cblas_zaxpy>()(convert(n), convert(alpha), x, 1,
                                                                 y, 1);
}

template <Scalar T>
void gemm(Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta, Tile<T> c) {
  const Index k = opa == Op::NoTrans ? a.cols : a.rows;
  if (Team* team = Team::worth(1.0 * c.rows * c.cols * k)) {
    return together::gemm(*team, opa, opb, alpha, a, b, beta, c);
  }
  if (c.cols == 1 && opb == Op::NoTrans && k > 0) {  // gemm would first copy A
    return gemv(opa, alpha, a, b.data, beta, c.data);
  }
  call(cblas<T, cblas_sgemm, cblas_dgemm, cblas_cgemm, cblas_zgemm>(), opa, opb, c.rows, c.cols, k,
       alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
}

template <Scalar T>
void rank_k(bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta, Tile<T> c) {
  const Index k = op == Op::NoTrans ? a.cols : a.rows;
  if (Team* team = Team::worth(0.5 * c.rows * c.cols * k)) {
    return together::rank_k(*team, hermitian, uplo, op, alpha, a, beta, c);
  }
  if (hermitian) {
    call(cblas<T, cblas_ssyrk, cblas_dsyrk, cblas_cherk, cblas_zherk>(), uplo, op, c.rows, k,
         std::real(alpha), a.data, a.ld, std::real(beta), c.data, c.ld);
  } else {
    call(cblas<T, cblas_ssyrk, cblas_dsyrk, cblas_csyrk, cblas_zsyrk>(), uplo, op, c.rows, k, alpha,
         a.data, a.ld, beta, c.data, c.ld);
  }
}

template <Scalar T>
void symm(bool hermitian, Side side, Uplo uplo, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c) {
  if (Team* team = team_for(a, b)) {
    const auto part = [&](Tile<const T> x, Tile<T> y) {
      symm(hermitian, side, uplo, alpha, a, x, beta, y);
    };
    return together::by_strips(*team, side, part, b, c);
  }
  call(hermitian ? cblas<T, cblas_ssymm, cblas_dsymm, cblas_chemm, cblas_zhemm>()
                 : cblas<T, cblas_ssymm, cblas_dsymm, cblas_csymm, cblas_zsymm>(),
       side, uplo, c.rows, c.cols, alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
}

template <Scalar T>
void rank_2k(bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, Tile<const T> b, T beta,
             Tile<T> c) {
  const Index k = op == Op::NoTrans ? a.cols : a.rows;
  if (hermitian) {
    call(cblas<T, cblas_ssyr2k, cblas_dsyr2k, cblas_cher2k, cblas_zher2k>(), uplo, op, c.rows, k,
         alpha, a.data, a.ld, b.data, b.ld, std::real(beta), c.data, c.ld);
  } else {
    call(cblas<T, cblas_ssyr2k, cblas_dsyr2k, cblas_csyr2k, cblas_zsyr2k>(), uplo, op, c.rows, k,
         alpha, a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
  }
}

template <Scalar T>
void trmm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b) {
  if (Team* team = team_for(a, b)) {
    const auto part = [&](Tile<T> strip) { trmm(side, uplo, op, diag, alpha, a, strip); };
    return together::by_strips(*team, side, part, b);
  }
  call(cblas<T, cblas_strmm, cblas_dtrmm, cblas_ctrmm, cblas_ztrmm>(), side, uplo, op, diag, b.rows,
       b.cols, alpha, a.data, a.ld, b.data, b.ld);
}

template <Scalar T>
void trsm(Side side, Uplo uplo, Op op, Diag diag, T alpha, Tile<const T> a, Tile<T> b) {
  if (Team* team = team_for(a, b)) {
    const auto part = [&](Tile<T> strip) { trsm(side, uplo, op, diag, alpha, a, strip); };
    return together::by_strips(*team, side, part, b);
  }
  // The BLAS has threads for gemv, and none for trsv.
  if (constexpr Index leaf = 256; side == Side::Left && b.cols == 1 && a.rows > leaf) {
    const auto solve = [=](auto... operands) { trsm<T>(side, uplo, op, diag, operands...); };
    return solve_by_halves(side, uplo, op, alpha, a, b, leaf, solve, gemm<T>);
  }
  if (diag == Diag::NonUnit && has_extreme_pivot(a)) {
    return trsm_by_division(side, uplo, op, alpha, a, b);
  }
  if (side == Side::Left && b.cols == 1 && alpha == T{1}) {
    return trsv(uplo, op, diag, a, b.data);
  }
  call(cblas<T, cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm>(), side, uplo, op, diag, b.rows,
       b.cols, alpha, a.data, a.ld, b.data, b.ld);
}

template <Scalar T>
Index potrf(Uplo uplo, Tile<T> a) {
  if (Team* team = Team::worth(1.0 / 6 * a.rows * a.rows * a.rows))
    return together::potrf(*team, uplo, a);
  const auto routine =
      pick<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work, LAPACKE_cpotrf_work, LAPACKE_zpotrf_work);
  const Index info =
      routine(LAPACK_COL_MAJOR, letter(uplo), convert(a.rows), a.data, convert(a.ld));
  // Unlike reference LAPACK, OpenBLAS goes on after a NaN.
  for (Index k = 0; k < (info == 0 ? a.rows : info); ++k) {
    if (std::isnan(std::real(a(k, k)))) return k + 1;
  }
  return info;
}

// By halves. The block on `side` of the rectangle divides it, and the other one's inverse
// multiplies.
template <Scalar T>
void trtri(Side side, Uplo uplo, Diag diag, Tile<T> a) {
  if (a.rows == 1 && diag == Diag::NonUnit) a(0, 0) = T{1} / a(0, 0);
  if (a.rows <= 1) return;
  auto [divisor, factor, coupling] = halves(uplo, a, a.rows / 2);
  if ((uplo == Uplo::Lower) != (side == Side::Right)) std::swap(divisor, factor);
  trtri(side, uplo, diag, factor);
  trmm<T>(flip(side), uplo, Op::NoTrans, diag, 1, factor.as_const(), coupling);
  trsm<T>(side, uplo, Op::NoTrans, diag, -1, divisor.as_const(), coupling);
  trtri(side, uplo, diag, divisor);
}

// By halves. OpenBLAS 0.3.21's own reads past the end of a complex upper triangle.
template <Scalar T>
void lauum(Uplo uplo, Tile<T> a) {
  if (a.rows == 1) a(0, 0) = std::norm(a(0, 0));
  if (a.rows <= 1) return;
  const bool lower = uplo == Uplo::Lower;
  const auto [first, last, coupling] = halves(uplo, a, a.rows / 2);
  lauum(uplo, first);
  rank_k<T>(true, uplo, lower ? adjoint_op<T> : Op::NoTrans, 1, coupling.as_const(), 1, first);
  trmm<T>(lower ? Side::Left : Side::Right, uplo, adjoint_op<T>, Diag::NonUnit, 1, last.as_const(),
          coupling);
  lauum(uplo, last);
}

int threads() { return blas_library::threads(); }

int exchange_threads(int count) {
  const int former = threads();
  blas_library::set_threads(count);
  return former;
}

ANOLE_INSTANTIATE(dot);
ANOLE_INSTANTIATE(axpy);
ANOLE_INSTANTIATE(has_extreme_pivot);
ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(rank_k);
ANOLE_INSTANTIATE(symm);
ANOLE_INSTANTIATE(rank_2k);
ANOLE_INSTANTIATE(trmm);
ANOLE_INSTANTIATE(trsm);
ANOLE_INSTANTIATE(potrf);
ANOLE_INSTANTIATE(trtri);
ANOLE_INSTANTIATE(lauum);

}  // namespace anole::coreblas
