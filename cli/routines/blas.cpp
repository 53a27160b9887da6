#include "cli/run_case.hpp"

namespace anole::cli {
namespace blas_family {

// C = alpha left right + beta C, in the `uplo` part of C.
template <Scalar T>
void judge_product(RunCase<T>& t, const Dense<T>& left, const Dense<T>& right,
                   Uplo uplo = Uplo::General) {
  const Dense<T>& c = t.c.before;
  const Dense<T> error = t.c.after - blend(uplo, sum<T>(t.alpha(), left * right, t.beta(), c), c);
  const double scale =
      std::abs(t.alpha()) * norm(left) * norm(right) + std::abs(t.beta()) * norm(c);
  t.verdict(in_ulps(error, scale), blas_bound, {norm(left), norm(right), norm(c), norm(error)});
}

template <Scalar T>
void gemm(RunCase<T>& t) {
  if (!t.run()) return;
  judge_product(t, op(t.trans(), t.a.before),
                op(static_cast<cham_trans_t>(t.v.transb), t.b.before));
}

template <Scalar T>
void symm(RunCase<T>& t) {
  if (!t.run()) return;
  const Dense<T> full = mirrored(t.hermitian(), t.uplo(), t.a.before);
  judge_product(t, t.left() ? full : t.b.before, t.left() ? t.b.before : full);
}

// A Hermitian update takes the real part of this scalar.
template <Scalar T>
void make_real(RunCase<T>& t, std::string_view name, double otherwise) {
  if (t.hermitian()) t.set(name, std::real(t.scalar(name, otherwise)));
}

template <Scalar T>
void syrk(RunCase<T>& t) {
  make_real(t, "alpha", 0.37);
  make_real(t, "beta", -0.29);
  t.random_hermitian('C', std::real(t.scalar("bump", 0)), ChamUpperLower);
  if (!t.run()) return;
  const Dense<T> left = op(t.trans(), t.a.before);
  judge_product(t, left, t.hermitian() ? adjoint(left) : transpose(left), t.uplo());
}

template <Scalar T>
void syr2k(RunCase<T>& t) {
  make_real(t, "beta", -0.29);
  const auto& c = t.random_hermitian('C', std::real(t.scalar("bump", 0)), ChamUpperLower);
  if (!t.run()) return;
  const Dense<T> left = op(t.trans(), t.a.before);
  const Dense<T> right = op(t.trans(), t.b.before);
  const Dense<T> full =
      sum<T>(1, rank_2k_term(t.hermitian(), t.alpha(), left, right), t.beta(), c.before);
  const double scale =
      std::abs(t.alpha()) * (norm(left) * norm(right, 'I') + norm(right) * norm(left, 'I')) +
      std::abs(t.beta()) * norm(c.before);
  t.verdict(in_ulps(c.after - blend(t.uplo(), full, c.before), scale), blas_bound);
}

template <Scalar T>
void trmm(RunCase<T>& t) {
  if (!t.run()) return;
  const Dense<T> tri = op(t.trans(), triangle(t.uplo(), t.a.before, t.diag()));
  const Dense<T>& b = t.b.before;
  const Dense<T> error = sum<T>(t.alpha(), t.left() ? tri * b : b * tri, -1, t.b.after);
  t.verdict(in_ulps(error, std::abs(t.alpha()) * norm(tri) * norm(b)), blas_bound);
}

template <Scalar T>
void trsm(RunCase<T>& t) {
  const auto order = static_cast<Real<T>>(std::max<Index>(t.v.order(), 1));
  t.random_hermitian('A', t.v.order());
  if (t.diag() == Diag::Unit && !t.a.loaded) {  // or the solution would overflow
    must(TWINS(CHAMELEON_, lascal_Tile, lascal_Tile)(ChamUpperLower, 1 / order, t.a));
  }
  if (!t.run()) return;
  const Dense<T> tri = op(t.trans(), triangle(t.uplo(), t.a.before, t.diag()));
  const Dense<T>& x = t.b.after;
  const Dense<T> error = sum<T>(1, t.left() ? tri * x : x * tri, -t.alpha(), t.b.before);
  t.verdict(in_ulps(error, norm(tri) * norm(x) * std::sqrt(order)), blas_bound);
}

constexpr std::string_view rank_k_columns = "trans uplo n k lda ldc alpha beta seedA seedC bump";
constexpr std::string_view rank_2k_columns =
    "trans uplo n k lda ldb ldc alpha beta seedA seedB seedC bump";
constexpr std::string_view symv_columns = "uplo n lda alpha beta seedA seedB seedC";
constexpr std::string_view symm_columns = "side uplo m n lda ldb ldc alpha beta seedA seedB seedC";
constexpr std::string_view triangle_columns = "side uplo trans diag m n lda ldb alpha seedA seedB";

constexpr Recipe recipes[]{
    {"Gemv", "trans m n lda alpha beta seedA seedB seedC", "", ANOLE_BODIES(gemm)},
    {"Symv", symv_columns, "", ANOLE_BODIES(symm)},
    {"Hemv", symv_columns, "", ANOLE_BODIES(symm)},
    {"Gemm", "transA transB m n k lda ldb ldc alpha beta seedA seedB seedC",
     "||A|| ||B|| ||C|| ||R||", ANOLE_BODIES(gemm)},
    {"Symm", symm_columns, "", ANOLE_BODIES(symm)},
    {"Hemm", symm_columns, "", ANOLE_BODIES(symm)},
    {"Syrk", rank_k_columns, "", ANOLE_BODIES(syrk)},
    {"Herk", rank_k_columns, "", ANOLE_BODIES(syrk)},
    {"Syr2k", rank_2k_columns, "", ANOLE_BODIES(syr2k)},
    {"Her2k", rank_2k_columns, "", ANOLE_BODIES(syr2k)},
    {"Trmm", triangle_columns, "", ANOLE_BODIES(trmm)},
    {"Trsm", triangle_columns, "", ANOLE_BODIES(trsm)},
};

}  // namespace blas_family

std::span<const Recipe> blas_recipes() { return blas_family::recipes; }

}  // namespace anole::cli
