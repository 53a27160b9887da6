// How far a routine's results are from right. Anole's and LAPACK's get the same measures.
#pragma once

#include <map>

#include "testing/compute/gallery/problem.hpp"

namespace anole::testing {

/// The operands, once a routine has ended. B has as many rows as A's longer side. With k for the
/// shorter one, U has k columns, V has k rows, and `values` has 2 k places.
template <Scalar W>
struct Results {
  Index info;
  Dense<W> a, b, u, v;
  std::vector<double> values;
  std::vector<int> ipiv;
};

using Errors = std::map<std::string, double>;
constexpr auto forward_error = "forward error";

template <Scalar W>
struct Measures {
  using D = Dense<W>;
  using P = const Problem<W>&;
  using R = const Results<W>&;

  /// A solution with no right digit is as good as any other.
  static Errors solution(P p, R r) {
    const D x = solved(p, r);
    return {{"residual", ratio(size(p.a * x - p.b), size(p.a) * size(x) + size(p.b))},
            {forward_error, std::min(ratio(size(x - p.x), size(p.x)), 1.0)}};
  }

  /// Refinement stops at a small residual, whatever the forward error is then.
  static Errors refined(P p, R r) { return {{"residual", solution(p, r).at("residual")}}; }

  /// Substitution makes each equation's residual small next to its own terms.
  static Errors substitution(P p, R r) {
    const D x = solved(p, r);
    const D error = p.a * x - p.b;
    const D terms = sum<W>(1, moduli(p.a) * moduli(x), 1, moduli(p.b));
    const auto relative = [&](Index i, Index j) {
      return ratio(std::abs(error(i, j)), std::abs(terms(i, j)));
    };
    return {{"componentwise residual", norm(D::of(x.rows, x.cols, relative), 'M')}};
  }

  static Errors inverse(P p, R r) { return left_residual(p, r.a); }
  static Errors triangular_inverse(P p, R r) { return left_residual(p, triangle(p.uplo, r.a)); }
  static Errors hermitian_inverse(P p, R r) { return left_residual(p, hermitian(p.uplo, r.a)); }

  /// The factor by which the estimate is off. Below the rounding error all are as good, and past
  /// 100 all are as bad.
  static Errors condition(P p, R r) {
    const double exact = 1 / (norm(p.a) * norm(LapackLu<W>(p.a).inverse()));
    const double factor = std::max(r.values[0], p.unit) / std::max(p.unit, exact);
    return {{"rcond", std::min(std::max(factor, 1 / factor), 100.0)}};
  }

  static Errors cholesky(P p, R r) {
    const D product = cholesky_product(p.uplo, scaled<W>(r.a, -(p.exponent / 2)));
    return {{"residual", misfit(p, scaled<W>(product, -(p.exponent % 2)))}};
  }

  static Errors lu(P p, R r) {
    const D factors = blend(Uplo::Upper, scaled<W>(r.a, -p.exponent), r.a);
    const double terms = size(lu_product(moduli(factors), {}));
    return {{"residual", ratio(size(lu_product(factors, r.ipiv) - p.a), terms)},
            {"growth", terms / size(p.a)}};
  }

  /// Q is in U. Each column's residual is small next to that column.
  static Errors qr(P p, R r) {
    const D product =
        r.u * scaled<W>(triangle(Uplo::Upper, r.a.view(0, 0, r.u.cols, r.a.cols)), -p.exponent);
    const auto relative = [&](Index, Index j) {
      const D column = p.a.view(0, j, p.a.rows, 1);
      return ratio(size(product.view(0, j, p.a.rows, 1) - column), size(column));
    };
    return {{"residual", norm(D::of(1, p.a.cols, relative), 'M')}, {"Q", departure(r.u)}};
  }
  /// Also the largest factor by which a trailing block of R exceeds the singular value that bounds
  /// it. Below the rounding error all are as good.
  static Errors pivoted_qr(P p, R r) {
    Errors errors =
        qr({adjoint(swapped(adjoint(p.a), r.ipiv, true)), {}, {}, p.exponent, p.uplo, p.unit}, r);
    const Index n = p.a.cols;
    const D upper = scaled<W>(triangle(Uplo::Upper, r.a.view(0, 0, n, n)), -p.exponent);
    const std::vector<double> s = lapack_singular_values(p.a);
    double& excess = errors["trailing blocks"];
    for (Index k = 0; k < n; ++k)
      excess = std::max(excess, ratio(size(upper.view(k, k, n - k, n - k)), s[k] + p.unit * s[0]));
    return errors;
  }
  /// Q is in V.
  static Errors lq(P p, R r) {
    return qr({adjoint(p.a), {}, {}, p.exponent, p.uplo, p.unit},
              {r.info, adjoint(r.a), {}, adjoint(r.v), {}, {}, {}});
  }

  static Errors eigenpairs(P p, R r) {
    const D lambda = diagonal(r, -p.exponent);
    return {{"residual", misfit(p, r.a * lambda * adjoint(r.a))}, {"Z", departure(r.a)}};
  }
  /// Against LAPACK's QR algorithm in double precision, which is neither contender's method.
  static Errors eigenvalues(P p, R r) {
    const D exact = from_diagonals<W>(lapack_eigenvalues(p.a));
    return {{"values", ratio(size(diagonal(r, -p.exponent) - exact), size(exact))}};
  }

  /// Q is in U, and `values` holds both diagonals.
  static Errors tridiagonal(P p, R r) {
    const auto middle = r.values.begin() + p.a.rows;
    const D t = from_diagonals<W>({r.values.begin(), middle}, {middle, r.values.end()});
    return {{"residual", misfit(p, r.u * scaled<W>(t, -p.exponent) * adjoint(r.u))},
            {"Q", departure(r.u)}};
  }

  /// B z = lambda A z, where A is the definite one. Z has replaced B.
  static Errors pencil(P p, R r) {
    const D z = scaled<W>(r.b, p.exponent / 2);
    const D stretched = z * diagonal(r, 0);
    const D gram = scaled<W>(adjoint(z) * p.a * z, p.exponent % 2);
    return {{"residual", ratio(size(p.b * z - p.a * stretched),
                               size(p.b) * size(z) + size(p.a) * size(stretched))},
            {"Z", ratio(size(gram - unit(z.cols)), size(p.a) * size(z) * size(z))}};
  }

  static Errors svd(P p, R r) {
    return {{"residual", misfit(p, r.u * diagonal(r, -p.exponent) * r.v)},
            {"U", departure(r.u)},
            {"V", departure(adjoint(r.v))}};
  }

  /// U has replaced A, and H is in V.
  static Errors polar(P p, R r) {
    const D h = scaled<W>(r.v, -p.exponent);
    const double least = std::isfinite(size(h)) ? lapack_eigenvalues(h)[0] : NAN;
    return {{"residual", misfit(p, r.a * h)},
            {"U", departure(r.a)},
            {"H", std::max(ratio(std::max(-least, 0.0), size(h)), p.unit)}};
  }

 private:
  static double size(const D& a) { return norm(a, 'F'); }
  static double ratio(double error, double scale) {
    return error == 0 ? 0 : std::isfinite(scale) ? error / scale : NAN;
  }
  static D unit(Index n) { return from_diagonals<W>(std::vector<double>(n, 1)); }
  static D diagonal(R r, int exponent) {
    return scaled<W>(from_diagonals<W>({r.values.begin(), r.values.begin() + r.u.cols}), exponent);
  }
  static D solved(P p, R r) { return r.b.view(0, 0, p.a.cols, r.b.cols); }

  static double misfit(P p, const D& product) { return ratio(size(product - p.a), size(p.a)); }
  static double departure(const D& q) { return norm(adjoint(q) * q - unit(q.cols), 'M'); }
  static Errors left_residual(P p, const D& inverse) {
    const D x = scaled<W>(inverse, p.exponent);
    return {{"X A - I", ratio(size(x * p.a - unit(x.rows)), size(moduli(x) * moduli(p.a)))}};
  }
};

}  // namespace anole::testing
