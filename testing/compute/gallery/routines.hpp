// The gallery's routines. A row names the matrices that one takes and the measure of its errors,
// and calls it twice: in Anole, and in reference LAPACK.
#pragma once

#include "testing/compute/gallery/measures.hpp"
#include "testing/support.hpp"

namespace anole::testing {

/// The operands as Anole takes them. `Results` gives their sizes.
template <Scalar T>
struct OnTiles {
  Uplo uplo;
  Matrix<T> a, b, u, v;
  Values<T> values;
  Pivots pivots{};
  Reflectors<T> t{};
};

/// The same for LAPACK. A is m x n, and B has `ldb` rows.
template <Scalar T>
struct OnArrays {
  char uplo;
  int m, n, k, nrhs, ldb;
  T *a, *b, *u, *v, *tau;
  Real<T>* values;
  int* ipiv;
};

template <Scalar T>
struct Routine {
  const char* name;
  Form form;
  std::vector<Shape> shapes;
  Errors (*measure)(const Problem<Wide<T>>&, const Results<Wide<T>>&);
  Index (*ours)(OnTiles<T>&);
  int (*lapacks)(OnArrays<T>&);

  /// On a singular matrix. The spectral routines must decompose any.
  [[nodiscard]] bool may_fail() const {
    constexpr std::array<std::string_view, 4> any_rank{"gesvd", "gelsd", "geqp3", "polar"};
    return form != Form::Hermitian && std::ranges::count(any_rank, name) == 0;
  }
};

#define LAPACK2(real, complex, ...) TWINS(LAPACKE_, real, complex)(LAPACK_COL_MAJOR, __VA_ARGS__)
#define LAPACK(routine, ...) LAPACK2(routine, routine, __VA_ARGS__)

/// Takes the steps up to the first whose info is not 0.
#define THEN(first, second)                             \
  [&] {                                                 \
    const auto info = first;                            \
    return info != 0 ? info : [&] { return second; }(); \
  }()

template <Scalar T>
std::vector<Routine<T>> routines() {
  using M = Measures<Wide<T>>;
  using X = OnTiles<T>&;
  using Y = OnArrays<T>&;
  using enum Form;
  const std::vector square{Shape::Square};
  const std::vector tall{Shape::Square, Shape::Tall, Shape::Thin};
  const std::vector any{Shape::Square, Shape::Tall, Shape::Thin, Shape::Wide};

  const auto lapacks_qr = [](Y y) {
    LAPACK(geqrf, y.m, y.n, y.a, y.m, y.tau);
    std::copy_n(y.a, y.m * y.n, y.u);
    return LAPACK2(orgqr, ungqr, y.m, y.n, y.n, y.u, y.m, y.tau);
  };

  std::vector<Routine<T>> all{
      {"trsm", Triangular, square, M::substitution,
       [](X x) { return trsm(Side::Left, x.uplo, Diag::NonUnit, 1, x.a, x.b), Index{0}; },
       [](Y y) { return LAPACK(trtrs, y.uplo, 'N', 'N', y.n, y.nrhs, y.a, y.n, y.b, y.n); }},
      {"trtri", Triangular, square, M::triangular_inverse,
       [](X x) { return trtri(x.uplo, Diag::NonUnit, x.a); },
       [](Y y) { return LAPACK(trtri, y.uplo, 'N', y.n, y.a, y.n); }},

      {"potrf", Definite, square, M::cholesky, [](X x) { return potrf(x.uplo, x.a); },
       [](Y y) { return LAPACK(potrf, y.uplo, y.n, y.a, y.n); }},
      {"posv", Definite, square, M::solution, [](X x) { return posv(x.uplo, x.a, x.b); },
       [](Y y) { return LAPACK(posv, y.uplo, y.n, y.nrhs, y.a, y.n, y.b, y.n); }},
      {"poinv", Definite, square, M::hermitian_inverse, [](X x) { return poinv(x.uplo, x.a); },
       [](Y y) {
         return THEN(LAPACK(potrf, y.uplo, y.n, y.a, y.n), LAPACK(potri, y.uplo, y.n, y.a, y.n));
       }},
      {"pocon", Definite, square, M::condition,
       [](X x) {
         const Real<T> anorm = lanhe(Norm::One, x.uplo, x.a);
         return THEN(potrf(x.uplo, x.a), (x.values[0] = pocon(x.uplo, x.a, anorm), 0));
       },
       [](Y y) {
         const Real<T> anorm = LAPACK2(lansy, lanhe, 'O', y.uplo, y.n, y.a, y.n);
         return THEN(LAPACK(potrf, y.uplo, y.n, y.a, y.n),
                     LAPACK(pocon, y.uplo, y.n, y.a, y.n, anorm, y.values));
       }},

      {"hetrf", Indefinite, square, M::solution,
       [](X x) {
         Ldl<T> factors;
         return THEN(hetrf(x.uplo, x.a, factors), (hetrs(factors, x.b), 0));
       },
       [](Y y) { return LAPACK2(sysv, hesv, y.uplo, y.n, y.nrhs, y.a, y.n, y.ipiv, y.b, y.n); }},

      {"getrf", General, any, M::lu, [](X x) { return getrf(x.a, x.pivots); },
       [](Y y) { return LAPACK(getrf, y.m, y.n, y.a, y.m, y.ipiv); }},
      {"gesv", General, square, M::solution, [](X x) { return gesv(x.a, x.pivots, x.b); },
       [](Y y) { return LAPACK(gesv, y.n, y.nrhs, y.a, y.n, y.ipiv, y.b, y.n); }},
      {"gesv_nopiv", Pivoted, square, M::solution, [](X x) { return gesv_nopiv(x.a, x.b); },
       [](Y y) { return LAPACK(gesv, y.n, y.nrhs, y.a, y.n, y.ipiv, y.b, y.n); }},
      {"getri", General, square, M::inverse,
       [](X x) { return THEN(getrf(x.a, x.pivots), getri(x.a, x.pivots)); },
       [](Y y) {  // an infinite pivot would leave no trace in the inverse, whose row is then zero
         const auto overflowed = [&] {
           return !std::isfinite(LAPACK(lange, 'M', y.n, y.n, y.a, y.n));
         };
         return THEN(LAPACK(getrf, y.n, y.n, y.a, y.n, y.ipiv),
                     overflowed() ? -1 : LAPACK(getri, y.n, y.a, y.n, y.ipiv));
       }},
      {"gecon", General, square, M::condition,
       [](X x) {
         const Real<T> anorm = lange(Norm::One, x.a);
         return THEN(getrf(x.a, x.pivots), (x.values[0] = gecon(Norm::One, x.a, anorm), 0));
       },
       [](Y y) {
         const Real<T> anorm = LAPACK(lange, 'O', y.n, y.n, y.a, y.n);
         return THEN(LAPACK(getrf, y.n, y.n, y.a, y.n, y.ipiv),
                     LAPACK(gecon, 'O', y.n, y.a, y.n, anorm, y.values));
       }},

      {"geqrf", General, tall, M::qr,
       [](X x) { return geqrf(x.a, x.t), ungqr(x.a, x.t, x.u), Index{0}; }, lapacks_qr},
      {"larft", General, tall, M::qr,
       [](X x) {
         const Matrix<T> tau = x.v.view(0, 0, x.a.cols(), 1);
         geqrf(x.a, x.t);
         get_tau(x.a, x.t, tau);
         larft(x.a, tau, x.t);
         return ungqr(x.a, x.t, x.u), Index{0};
       },
       lapacks_qr},
      {"gelqf",
       General,
       {Shape::Wide},
       M::lq,
       [](X x) { return gelqf(x.a, x.t), unglq(x.a, x.t, x.v), Index{0}; },
       [](Y y) {
         LAPACK(gelqf, y.m, y.n, y.a, y.m, y.tau);
         std::copy_n(y.a, y.m * y.n, y.v);
         return LAPACK2(orglq, unglq, y.m, y.n, y.m, y.v, y.m, y.tau);
       }},
      {"gels", General, any, M::solution, [](X x) { return gels(x.a, x.b); },
       [](Y y) { return LAPACK(gels, 'N', y.m, y.n, y.nrhs, y.a, y.m, y.b, y.ldb); }},

      {"heevd", Hermitian, square, M::eigenpairs,
       [](X x) { return heevd(Job::Vectors, x.uplo, x.a, std::span(x.values)); },
       [](Y y) { return LAPACK2(syevd, heevd, 'V', y.uplo, y.n, y.a, y.n, y.values); }},
      {"heevd_values", Hermitian, square, M::eigenvalues,
       [](X x) { return heevd(Job::Values, x.uplo, x.a, std::span(x.values)); },
       [](Y y) { return LAPACK2(syevd, heevd, 'V', y.uplo, y.n, y.a, y.n, y.values); }},
      {"hetrd", Hermitian, square, M::tridiagonal,
       [](X x) {
         const std::span d(x.values);
         return hetrd(x.uplo, x.a, d, d.subspan(x.a.rows()), x.u), Index{0};
       },
       [](Y y) {  // ours starts at the first column of either triangle, and so has Lower's T
         std::copy_n(y.a, y.n * y.n, y.u);
         return THEN(LAPACK2(sytrd, hetrd, 'L', y.n, y.u, y.n, y.values, y.values + y.n, y.tau),
                     LAPACK2(orgtr, ungtr, 'L', y.n, y.u, y.n, y.tau));
       }},
      {"hegvd", Pencil, square, M::pencil,
       [](X x) {
         return hegvd(anole::Pencil::AxBx, Job::Vectors, x.uplo, x.b, x.a, std::span(x.values));
       },
       [](Y y) {
         return LAPACK2(sygvd, hegvd, 1, 'V', y.uplo, y.n, y.b, y.n, y.a, y.n, y.values);
       }},
      {"gesvd", General, any, M::svd, [](X x) { return gesvd(x.a, std::span(x.values), x.u, x.v); },
       [](Y y) {
         return LAPACK(gesvd, 'S', 'S', y.m, y.n, y.a, y.m, y.values, y.u, y.m, y.v, y.k,
                       y.values + y.k);
       }},
      {"gelsd", General, any, M::refined, [](X x) { return gelsd(x.a, x.b).info; },
       [](Y y) {
         return LAPACK(gelsd, y.m, y.n, y.nrhs, y.a, y.m, y.b, y.ldb, y.values,
                       static_cast<Real<T>>(y.ldb * epsilon<T>), &y.k);
       }},
      {"geqp3", General, tall, M::pivoted_qr,
       [](X x) { return geqp3(x.a, x.t, x.pivots), ungqr(x.a, x.t, x.u), Index{0}; },
       [](Y y) {
         std::vector<int> order(y.n);
         LAPACK(geqp3, y.m, y.n, y.a, y.m, order.data(), y.tau);
         for (int k = 0; k < y.n; ++k) {  // where the earlier interchanges have left that column
           for (y.ipiv[k] = order[k]; y.ipiv[k] <= k;) y.ipiv[k] = y.ipiv[y.ipiv[k] - 1];
         }
         std::copy_n(y.a, y.m * y.n, y.u);
         return LAPACK2(orgqr, ungqr, y.m, y.n, y.n, y.u, y.m, y.tau);
       }},
      {"polar", General, tall, M::polar, [](X x) { return polar(x.a, x.v).info; },
       [](Y y) {  // U V^H and V S V^H
         Dense<T> u(y.m, y.n), vh(y.n, y.n);
         const int info = LAPACK(gesvd, 'S', 'S', y.m, y.n, y.a, y.m, y.values, u.values.data(),
                                 y.m, vh.values.data(), y.n, y.values + y.k);
         const Dense<T> s = from_diagonals<T>({y.values, y.values + y.k});
         std::ranges::copy((u * vh).values, y.a);
         std::ranges::copy((adjoint(vh) * s * vh).values, y.v);
         return info;
       }},
  };
  if constexpr (DoublePrecision<T>) {
    all.push_back({"mixed_posv", Definite, square, M::refined,
                   [](X x) { return mixed_posv(x.uplo, x.a, x.b, x.b).info; },
                   [](Y y) {
                     std::copy_n(y.b, y.n * y.nrhs, y.u);
                     return for_precision<T>(0, LAPACKE_dsposv, 0, LAPACKE_zcposv)(
                         LAPACK_COL_MAJOR, y.uplo, y.n, y.nrhs, y.a, y.n, y.u, y.n, y.b, y.n, &y.k);
                   }});
    all.push_back({"mixed_gesv", General, square, M::refined,
                   [](X x) { return mixed_gesv(x.a, x.pivots, x.b, x.b).info; },
                   [](Y y) {
                     std::copy_n(y.b, y.n * y.nrhs, y.u);
                     return for_precision<T>(0, LAPACKE_dsgesv, 0, LAPACKE_zcgesv)(
                         LAPACK_COL_MAJOR, y.n, y.nrhs, y.a, y.n, y.ipiv, y.u, y.n, y.b, y.n, &y.k);
                   }});
  }
  return all;
}

}  // namespace anole::testing
