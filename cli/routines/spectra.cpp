// The spectral routines are run with their vectors.
#include "cli/dense/spectra.hpp"

#include "cli/run_case.hpp"

namespace anole::cli {
namespace spectra_family {

template <Scalar T>
void judge_vectors(RunCase<T>& t, const Dense<T>& z, const Dense<T>& middle) {
  const std::vector<double> figures{misfit(hermitian(t.uplo(), t.a.before), z, z, middle),
                                    skewness(z)};
  for (const double figure : figures) t.verdict(figure, spectral_bound, figures);
}

template <Scalar T>
void heevd(RunCase<T>& t) {
  t.random_hermitian('A', 0);
  if (t.run()) judge_vectors(t, t.a.after, from_diagonals<T>(t.lists[0]));
}

// The k lowest.
template <Scalar T>
void heevdx(RunCase<T>& t) {
  t.v.last = t.setting("k", t.v.n);
  t.random_hermitian('A', 0);
  if (!t.run()) return;
  const Dense<T> full = hermitian(t.uplo(), t.a.before);
  t.verdict(distance(t.lists[0], lapack_eigenvalues(full), norm(full), t.v.n), spectral_bound);
  judge_vectors(t, t.c.after, from_diagonals<T>(t.lists[0]));
}

template <Scalar T>
void hetrd(RunCase<T>& t) {
  t.v.job = t.checked() ? ChamVec : ChamNoVec;
  t.random_hermitian('A', 0);
  if (t.run()) judge_vectors(t, t.c.after, from_diagonals<T>(t.lists[0], t.lists[1]));
}

template <Scalar T>
void hegst(RunCase<T>& t) {
  t.random_hermitian('A', 0);
  t.random_hermitian('B', t.v.n);
  if (!t.run()) return;
  const Dense<T> expected = lapack_hegst(1, t.uplo(), t.a.before, t.b.before);
  t.verdict(in_ulps(t.a.after - blend(t.uplo(), expected, t.a.before), t.v.n * norm(expected)),
            spectral_bound);
}

template <Scalar T>
void hegvd(RunCase<T>& t) {
  t.random_hermitian('A', 0);
  t.random_hermitian('B', t.v.n);
  if (!t.run()) return;
  t.verdict(pencil_misfit(1, hermitian(t.uplo(), t.a.before), hermitian(t.uplo(), t.b.before),
                          t.a.after, t.lists[0]),
            spectral_bound);
  const Dense<T> factor = triangle(t.uplo(), t.b.after);
  t.verdict(skewness((t.uplo() == Uplo::Upper ? factor : adjoint(factor)) * t.a.after),
            spectral_bound);
}

// The economy size.
template <Scalar T>
void gesvd(RunCase<T>& t) {
  t.v.jobu = t.v.jobvt = t.planned() ? ChamNoVec : ChamSVec;
  if (!t.run()) return;
  const Dense<T>& a = t.a.before;
  const Dense<T>& u = t.b.after;
  const Dense<T> v = adjoint(t.c.after);
  const std::vector<double> figures{misfit(a, v, u, from_diagonals<T>(t.lists[0])), skewness(u),
                                    skewness(v)};
  t.verdict(distance(t.lists[0], lapack_singular_values(a), norm(a), std::max(a.rows, a.cols)),
            spectral_bound);
  for (const double figure : figures) t.verdict(figure, spectral_bound, figures);
}

// A perturbation of A grows by the condition of the values that count, twice if there is a
// residual.
template <Scalar T>
void gelsd(RunCase<T>& t) {
  const double given = std::real(t.scalar("rcond", -1));
  t.rows_of_b = {t.v.m, t.v.n};
  if (!t.run()) return;
  const Dense<T>& a = t.a.before;
  const Dense<T> b = t.b.before.view(0, 0, a.rows, t.v.nrhs);
  const double longer = std::max(a.rows, a.cols);
  const auto [x, rank] = lapack_gelsd(a, b, given < 0 ? longer * epsilon<T> : given);
  const Values<T> s = lapack_singular_values(a);
  const double inverse = rank == 0 ? 0 : 1.0 / s[rank - 1];
  const double growth = norm(a) * inverse * (norm(x) + inverse * norm(a * x - b));
  const double error = in_ulps(t.b.after.view(0, 0, a.cols, b.cols) - x, longer * growth);
  t.verdict(std::abs(t.iterations - rank), 0);
  t.verdict(error, spectral_bound, {1.0 * t.iterations, error});
}

template <Scalar T>
void polar(RunCase<T>& t) {
  if (!t.run()) return;
  const std::vector<double> figures = polar_errors(t.a.before, t.a.after, t.b.after);
  for (const double figure : figures) t.verdict(figure, spectral_bound, figures);
}

constexpr Recipe recipes[]{
    {"Heevd", "uplo n lda seedA", "residual orthogonality", ANOLE_BODIES(heevd)},
    {"Heevdx", "uplo n k lda ldc seedA", "residual orthogonality", ANOLE_BODIES(heevdx)},
    {"Hetrd", "uplo n lda seedA", "residual orthogonality", ANOLE_BODIES(hetrd)},
    {"Hegst", "uplo n lda ldb seedA seedB", "", ANOLE_BODIES(hegst)},
    {"Hegvd", "uplo n lda ldb seedA seedB", "", ANOLE_BODIES(hegvd)},
    {"Gesvd", "m n lda seedA", "residual orthogonalityU orthogonalityV", ANOLE_BODIES(gesvd)},
    {"Gelsd", "m n nrhs lda ldb rcond seedA seedB", "rank error", ANOLE_BODIES(gelsd)},
    {"Polar", "m n lda ldb seedA", "residual orthogonality negativity", ANOLE_BODIES(polar)},
};

}  // namespace spectra_family

std::span<const Recipe> spectra_recipes() { return spectra_family::recipes; }

}  // namespace anole::cli
