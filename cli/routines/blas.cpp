#include "cli/run_case.hpp"

namespace anole::cli {
namespace blas_family {

template <Scalar T>
void gemm(RunCase<T>& t) {
  const cham_trans_t ta = t.trans("transA");
  const cham_trans_t tb = t.trans("transB");
  const int n = t.n();
  const int m = t.size("m", n);
  const int k = t.size("k", n);
  auto& a = t.random('A', m, k, ta);
  auto& b = t.random('B', k, n, tb);
  auto& c = t.random('C', m, n);
  t.time(FLOPS(gemm)(m, n, k), ROUTINE(gemm), ta, tb, sizes(m, n, k), t.alpha(), a, b, t.beta(), c,
         Workspace{});
  if (!t.checking()) return;
  const Dense<T> left = op(ta, a.before);
  const Dense<T> right = op(tb, b.before);
  const Dense<T> error = c.after - sum<T>(t.alpha(), left * right, t.beta(), c.before);
  const double scale =
      std::abs(t.alpha()) * norm(left) * norm(right) + std::abs(t.beta()) * norm(c.before);
  t.verdict(in_ulps(error, scale), blas_bound,
            {norm(left), norm(right), norm(c.before), norm(error)});
}

template <Scalar T>
void mirrored_product(RunCase<T>& t, const auto& routine, bool is_hermitian) {
  const cham_side_t side = t.choice("side", ChamLeft);
  const int n = t.n();
  const int m = t.size("m", n);
  const int order = side == ChamLeft ? m : n;
  auto& a = t.random('A', order, order);
  auto& b = t.random('B', m, n);
  auto& c = t.random('C', m, n);
  t.time(FLOPS(symm)(side, m, n), routine, side, t.uplo(), sizes(m, n), t.alpha(), a, b, t.beta(),
         c, Workspace{});
  if (!t.checking()) return;
  const Dense<T> full = mirrored(is_hermitian, part(t.uplo()), a.before);
  const Dense<T> product = side == ChamLeft ? full * b.before : b.before * full;
  const double scale =
      std::abs(t.alpha()) * norm(full) * norm(b.before) + std::abs(t.beta()) * norm(c.before);
  t.verdict(in_ulps(c.after - sum<T>(t.alpha(), product, t.beta(), c.before), scale), blas_bound);
}

template <Scalar T>
void symm(RunCase<T>& t) {
  mirrored_product(t, ROUTINE(symm), false);
}

template <Scalar T>
void hemm(RunCase<T>& t) {
  mirrored_product(t, ROUTINES(symm, hemm), true);
}

template <Scalar T>
void rank_k(RunCase<T>& t, const auto& routine, bool is_hermitian, auto alpha, auto beta) {
  const cham_trans_t trans = t.trans();
  const cham_uplo_t uplo = t.uplo();
  const int n = t.n();
  const int k = t.size("k", n);
  auto& a = t.random('A', n, k, trans);
  auto& c = t.random_hermitian('C', ChamUpperLower, n, std::real(t.scalar("bump", 0)));
  t.time(FLOPS(syrk)(k, n), routine, uplo, trans, sizes(n, k), alpha, a, beta, c);
  if (!t.checking()) return;
  const Dense<T> left = op(trans, a.before);
  const Dense<T> right = is_hermitian ? adjoint(left) : transpose(left);
  const Dense<T> expected =
      blend(part(uplo), sum<T>(alpha, left * right, beta, c.before), c.before);
  const double scale = std::abs(alpha) * norm(left) * norm(right) + std::abs(beta) * norm(c.before);
  t.verdict(in_ulps(c.after - expected, scale), blas_bound);
}

template <Scalar T>
void syrk(RunCase<T>& t) {
  rank_k(t, ROUTINE(syrk), false, t.alpha(), t.beta());
}

template <Scalar T>
void herk(RunCase<T>& t) {
  rank_k(t, ROUTINES(syrk, herk), true, std::real(t.scalar("alpha", 0.37)),
         std::real(t.scalar("beta", -0.29)));
}

template <Scalar T>
void rank_2k(RunCase<T>& t, const auto& routine, bool is_hermitian, auto beta) {
  const cham_trans_t trans = t.trans();
  const int n = t.n();
  const int k = t.size("k", n);
  auto& a = t.random('A', n, k, trans);
  auto& b = t.random('B', n, k, trans);
  auto& c = t.random_hermitian('C', ChamUpperLower, n, std::real(t.scalar("bump", 0)));
  t.time(FLOPS(syr2k)(k, n), routine, t.uplo(), trans, sizes(n, k), t.alpha(), a, b, beta, c);
  if (!t.checking()) return;
  const Dense<T> left = op(trans, a.before);
  const Dense<T> right = op(trans, b.before);
  const Dense<T> full =
      sum<T>(1, rank_2k_term(is_hermitian, t.alpha(), left, right), beta, c.before);
  const double scale =
      std::abs(t.alpha()) * (norm(left) * norm(right, 'I') + norm(right) * norm(left, 'I')) +
      std::abs(beta) * norm(c.before);
  t.verdict(in_ulps(c.after - blend(part(t.uplo()), full, c.before), scale), blas_bound);
}

template <Scalar T>
void syr2k(RunCase<T>& t) {
  rank_2k(t, ROUTINE(syr2k), false, t.beta());
}

template <Scalar T>
void her2k(RunCase<T>& t) {
  rank_2k(t, ROUTINES(syr2k, her2k), true, std::real(t.scalar("beta", -0.29)));
}

template <Scalar T>
void trmm(RunCase<T>& t) {
  const cham_side_t side = t.choice("side", ChamLeft);
  const cham_diag_t diag = t.choice("diag", ChamNonUnit);
  const int n = t.n();
  const int m = t.size("m", n);
  const int order = side == ChamLeft ? m : n;
  auto& a = t.random('A', order, order);
  auto& b = t.random('B', m, n);
  t.time(FLOPS(trmm)(side, m, n), ROUTINE(trmm), side, t.uplo(), t.trans(), diag, sizes(m, n),
         t.alpha(), a, b);
  if (!t.checking()) return;
  const Dense<T> tri = op(t.trans(), triangle(part(t.uplo()), a.before, static_cast<Diag>(diag)));
  const Dense<T> error =
      sum<T>(t.alpha(), side == ChamLeft ? tri * b.before : b.before * tri, -1, b.after);
  t.verdict(in_ulps(error, std::abs(t.alpha()) * norm(tri) * norm(b.before)), blas_bound);
}

template <Scalar T>
void trsm(RunCase<T>& t) {
  const cham_side_t side = t.choice("side", ChamLeft);
  const cham_diag_t diag = t.choice("diag", ChamNonUnit);
  const int n = t.n();
  const int m = t.size("m", n);
  const int order = side == ChamLeft ? m : n;
  auto& a = t.random_hermitian('A', t.uplo(), order, order);
  auto& b = t.random('B', m, n);
  if (diag == ChamUnit) {  // or the solution would overflow
    must(TWINS(CHAMELEON_, geadd_Tile, geadd_Tile)(ChamNoTrans, 0, a.desc.get(),
                                                   Real<T>{1} / std::max(order, 1), a.desc.get()));
  }
  t.time(FLOPS(trsm)(side, m, n), ROUTINE(trsm), side, t.uplo(), t.trans(), diag, sizes(m, n),
         t.alpha(), a, b);
  if (!t.checking()) return;
  const Dense<T> tri = op(t.trans(), triangle(part(t.uplo()), a.before, static_cast<Diag>(diag)));
  const Dense<T> error =
      sum<T>(1, side == ChamLeft ? tri * b.after : b.after * tri, -t.alpha(), b.before);
  t.verdict(in_ulps(error, norm(tri) * norm(b.after) * std::sqrt(order)), blas_bound);
}

constexpr std::string_view rank_k_columns = "trans uplo n k lda ldc alpha beta seedA seedC bump";
constexpr std::string_view rank_2k_columns =
    "trans uplo n k lda ldb ldc alpha beta seedA seedB seedC bump";
constexpr std::string_view symm_columns = "side uplo m n lda ldb ldc alpha beta seedA seedB seedC";
constexpr std::string_view triangle_columns = "side uplo trans diag m n lda ldb alpha seedA seedB";

constexpr std::array<Routine, 9> routines{{
    {"gemm", "transA transB m n k lda ldb ldc alpha beta seedA seedB seedC",
     "||A|| ||B|| ||C|| ||R||", ALL_PRECISIONS(gemm)},
    {"symm", symm_columns, "", ALL_PRECISIONS(symm)},
    {"hemm", symm_columns, "", COMPLEX_ONLY(hemm)},
    {"syrk", rank_k_columns, "", ALL_PRECISIONS(syrk)},
    {"herk", rank_k_columns, "", COMPLEX_ONLY(herk)},
    {"syr2k", rank_2k_columns, "", ALL_PRECISIONS(syr2k)},
    {"her2k", rank_2k_columns, "", COMPLEX_ONLY(her2k)},
    {"trmm", triangle_columns, "", ALL_PRECISIONS(trmm)},
    {"trsm", triangle_columns, "", ALL_PRECISIONS(trsm)},
}};

}  // namespace blas_family

std::span<const Routine> blas_routines() { return blas_family::routines; }

}  // namespace anole::cli
