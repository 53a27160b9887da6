// The spectral routines are run with their vectors.
#include "cli/dense/spectra.hpp"
#include "cli/run_case.hpp"

namespace anole::cli {
namespace eigen_family {

constexpr CHAM_desc_t* no_workspace = nullptr;

// One of rank 0's arrays that every level takes.
template <Scalar T>
Dense<T> plain(int rows, int cols, const RunCase<T>& t) {
  return CHAMELEON_Comm_rank() == 0 && !t.planned() ? Dense<T>(rows, cols) : Dense<T>();
}

template <Scalar T>
void judge_vectors(RunCase<T>& t, const Dense<T>& a, const Dense<T>& z, const Dense<T>& middle) {
  const std::vector<double> figures{misfit(a, z, z, middle), skewness(z)};
  for (const double figure : figures) t.verdict(figure, spectral_bound, figures);
}

template <Scalar T>
void heevd(RunCase<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  Values<T> w(n);
  t.time(FLOPS(sytrd)(n) + FLOPS(gemm)(n, n, n), ROUTINES(syevd, heevd), ChamVec, t.uplo(),
         sizes(n), a, w.data(), no_workspace);
  if (t.checking())
    judge_vectors(t, hermitian(part(t.uplo()), a.before), a.after, from_diagonals<T>(w));
}

// The k lowest.
template <Scalar T>
void heevdx(RunCase<T>& t) {
  const int n = t.n();
  const int k = t.size("k", n);
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  auto& z = t.matrix('C', n, k);
  Values<T> w(k);
  t.time(FLOPS(sytrd)(n) + FLOPS(gemm)(n, n, k), ROUTINES(syevdx, heevdx), ChamVec, t.uplo(),
         sizes(n), a, 1, k, w.data(), z);
  if (!t.checking()) return;
  const Dense<T> full = hermitian(part(t.uplo()), a.before);
  t.verdict(distance(w, lapack_eigenvalues(full), norm(full), n), spectral_bound);
  judge_vectors(t, full, z.after, from_diagonals<T>(w));
}

template <Scalar T>
void hetrd(RunCase<T>& t) {
  const int n = t.n();
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  Values<T> d(n);
  Values<T> e(n);
  Dense<T> q = plain(n, t.checked() ? n : 0, t);
  t.time(FLOPS(sytrd)(n), ROUTINES(sytrd, hetrd), t.checked() ? ChamVec : ChamNoVec, t.uplo(),
         sizes(n), a, d.data(), e.data(), no_workspace, q.values.data(), std::max(n, 1));
  if (t.checking())
    judge_vectors(t, hermitian(part(t.uplo()), a.before), q, from_diagonals<T>(d, e));
}

template <Scalar T>
void hegst(RunCase<T>& t) {
  const int n = t.n();
  const Uplo uplo = part(t.uplo());
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  auto& b = t.random_hermitian('B', t.uplo(), n, n);
  t.time(FLOPS(gemm)(n, n, n) / 2, ROUTINES(sygst, hegst), 1, t.uplo(), sizes(n), a, b);
  if (!t.checking()) return;
  const Dense<T> expected = lapack_hegst(1, uplo, a.before, b.before);
  t.verdict(in_ulps(a.after - blend(uplo, expected, a.before), n * norm(expected)), spectral_bound);
}

template <Scalar T>
void hegvd(RunCase<T>& t) {
  const int n = t.n();
  const Uplo uplo = part(t.uplo());
  auto& a = t.random_hermitian('A', t.uplo(), n, 0);
  auto& b = t.random_hermitian('B', t.uplo(), n, n);
  Values<T> w(n);
  t.time(FLOPS(potrf)(n) + FLOPS(sytrd)(n) + 2 * FLOPS(gemm)(n, n, n), ROUTINES(sygvd, hegvd), 1,
         ChamVec, t.uplo(), sizes(n), a, b, 0, w.data());
  if (!t.checking()) return;
  t.verdict(pencil_misfit(1, hermitian(uplo, a.before), hermitian(uplo, b.before), a.after, w),
            spectral_bound);
  t.verdict(
      skewness((uplo == Uplo::Upper ? triangle(uplo, b.after) : adjoint(triangle(uplo, b.after))) *
               a.after),
      spectral_bound);
}

// The economy size.
template <Scalar T>
void gesvd(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  const int k = std::min(m, n);
  auto& a = t.random('A', m, n);
  Values<T> s(k);
  Dense<T> u = plain(m, k, t);
  Dense<T> vt = plain(k, n, t);
  const cham_job_t job = t.planned() ? ChamNoVec : ChamSVec;
  t.time(FLOPS(gebrd)(m, n) + FLOPS(gemm)(m + n, k, k), ROUTINE(gesvd), job, job, sizes(m, n), a,
         s.data(), no_workspace, u.values.data(), std::max(m, 1), vt.values.data(), std::max(k, 1));
  if (!t.checking()) return;
  const std::vector<double> figures{misfit(a.before, adjoint(vt), u, from_diagonals<T>(s)),
                                    skewness(u), skewness(adjoint(vt))};
  t.verdict(distance(s, lapack_singular_values(a.before), norm(a.before), std::max(m, n)),
            spectral_bound);
  for (const double figure : figures) t.verdict(figure, spectral_bound, figures);
}

#define REAL_AND_COMPLEX(name, columns, check_columns)                                           \
  {"sy" #name, columns, check_columns, {attempt<float, he##name>, attempt<double, he##name>}}, { \
    "he" #name, columns, check_columns, COMPLEX_ONLY(he##name)                                   \
  }

constexpr std::array<Routine, 11> routines{{
    REAL_AND_COMPLEX(evd, "uplo n lda seedA", "residual orthogonality"),
    REAL_AND_COMPLEX(evdx, "uplo n k lda ldc seedA", "residual orthogonality"),
    REAL_AND_COMPLEX(trd, "uplo n lda seedA", "residual orthogonality"),
    REAL_AND_COMPLEX(gst, "uplo n lda ldb seedA seedB", ""),
    REAL_AND_COMPLEX(gvd, "uplo n lda ldb seedA seedB", ""),
    {"gesvd", "m n lda seedA", "residual orthogonalityU orthogonalityV", ALL_PRECISIONS(gesvd)},
}};

}  // namespace eigen_family

std::span<const Routine> eigen_routines() { return eigen_family::routines; }

}  // namespace anole::cli
