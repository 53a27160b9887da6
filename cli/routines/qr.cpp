// The LQ routines are checked as QR on the adjoint.
#include <fmt/format.h>

#include "cli/run_case.hpp"

namespace anole::cli {
namespace qr_family {

constexpr double qr_bound = 30;

bool is_lq(const auto& t) { return t.name().find("lq") != std::string_view::npos; }

void require_order(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(fmt::format("this routine needs {}", rule));
}

template <Scalar T>
void prefactor(RunCase<T>& t) {
  t.random('A');
  must((is_lq(t) ? TWINS(CHAMELEON_, gelqf_Tile, gelqf_Tile)
                 : TWINS(CHAMELEON_, geqrf_Tile, geqrf_Tile))(t.a, t.reflectors()));
}

template <Scalar T>
Dense<T> original(RunCase<T>& t) {
  if (t.a.loaded) return *t.a.loaded;
  return random_matrix<T>(t.a.desc->m, t.a.desc->n, t.seed('A'));
}

// The first columns of Q, or rows; on rank 0. Collective.
template <Scalar T>
Dense<T> form_q(RunCase<T>& t, Index count) {
  const CHAM_desc_t& a = *t.a.desc;
  const int rows = is_lq(t) ? static_cast<int>(count) : a.m;
  const int cols = is_lq(t) ? a.n : static_cast<int>(count);
  CHAM_desc_t* q = nullptr;
  must(CHAMELEON_Desc_Create(&q, CHAMELEON_MAT_ALLOC_TILE, a.dtyp, a.mb, a.nb, 0, rows, cols, 0, 0,
                             rows, cols, a.p, a.q));
  const std::shared_ptr<CHAM_desc_t> owner(q, [](CHAM_desc_t* d) { CHAMELEON_Desc_Destroy(&d); });
  must((is_lq(t) ? TWINS(CHAMELEON_, orglq_Tile, unglq_Tile)
                 : TWINS(CHAMELEON_, orgqr_Tile, ungqr_Tile))(t.a, t.reflectors(), q));
  return RunCase<T>::gather(q);
}

// Whether those columns are orthonormal, and give A back.
template <Scalar T>
void judge_q(RunCase<T>& t, const Dense<T>& formed) {
  const auto tall = [&](const Dense<T>& x) { return is_lq(t) ? adjoint(x) : x; };
  const Dense<T> q = tall(formed);
  const Dense<T> before = tall(original(t));
  const Dense<T> r = triangle(Uplo::Upper, tall(t.a.after)).view(0, 0, q.cols, before.cols);
  const Dense<T> unexplained = q * r - before;
  Dense<T> gram = adjoint(q) * q;
  for (Index k = 0; k < q.cols; ++k) gram(k, k) -= 1;
  t.verdict(in_ulps(gram, q.rows), qr_bound);
  t.verdict(in_ulps(unexplained, norm(before) * q.rows), qr_bound,
            {norm(before), norm(gram), norm(unexplained)});
}

template <Scalar T>
void factor(RunCase<T>& t) {
  const bool judges = t.run();
  const Dense<T> q = t.checked() ? form_q(t, std::min(t.v.m, t.v.n)) : Dense<T>();
  if (judges) judge_q(t, q);
}

template <Scalar T>
void generate(RunCase<T>& t) {
  const auto& [m, n, k] = std::tie(t.v.m, t.v.n, t.v.k);
  require_order(k <= std::min(m, n) && (is_lq(t) ? m <= n : n <= m),
                is_lq(t) ? "k <= m <= n" : "k <= n <= m");
  prefactor(t);
  if (t.run()) judge_q(t, t.c.after);
}

template <Scalar T>
void multiply(RunCase<T>& t) {
  require_order(t.v.k <= t.v.order(), t.left() ? "k <= m" : "k <= n");
  prefactor(t);
  const bool judges = t.run();
  const Dense<T> q = t.checked() ? form_q(t, t.v.order()) : Dense<T>();
  if (!judges) return;
  const Dense<T>& c = t.c.before;
  const Dense<T> expected = t.left() ? op(t.trans(), q) * c : c * op(t.trans(), q);
  t.verdict(in_ulps(t.c.after - expected, norm(c) * t.v.order()), qr_bound);
  judge_q(t, q);
}

// A least-squares residual is orthogonal to A's columns. A solution of the least norm has no
// residual, and lies in the span of A's rows: LAPACK's projection leaves nothing of it.
template <Scalar T>
void judge_solution(RunCase<T>& t, const Dense<T>& a) {
  const Dense<T> b = t.b.before.view(0, 0, a.rows, t.v.nrhs);
  Dense<T> x = t.b.after.view(0, 0, a.cols, b.cols);
  const Dense<T> residual = a * x - b;
  const double size = norm(x);
  const double scale = (norm(a) * size + norm(b)) * std::max(a.rows, a.cols);
  const double error = a.rows > a.cols ? in_ulps(adjoint(a) * residual, norm(a, 'I') * scale)
                                       : in_ulps(residual, scale);
  if (0 < a.rows && a.rows < a.cols) {
    Dense<T> span = adjoint(a);
    for_precision<T>(LAPACKE_sgels, LAPACKE_dgels, LAPACKE_cgels, LAPACKE_zgels)(
        LAPACK_COL_MAJOR, 'N', span.rows, span.cols, x.cols, span.values.data(), span.ld(),
        x.values.data(), x.ld());
    t.verdict(in_ulps(x.view(a.rows, 0, a.cols - a.rows, x.cols), size * a.cols), qr_bound);
  }
  t.verdict(error, qr_bound, {norm(a), size, norm(b), norm(residual), error});
}

template <Scalar T>
void solve(RunCase<T>& t) {
  require_order(is_lq(t) ? t.v.m <= t.v.n : t.v.n <= t.v.m, is_lq(t) ? "m <= n" : "n <= m");
  t.rows_of_b = {t.v.m, t.v.n};
  prefactor(t);
  if (t.run()) judge_solution(t, original(t));
}

template <Scalar T>
void gels(RunCase<T>& t) {
  t.rows_of_b = t.trans() == ChamNoTrans ? std::pair(t.v.m, t.v.n) : std::pair(t.v.n, t.v.m);
  if (t.run()) judge_solution(t, op(t.trans(), t.a.before));
}

constexpr std::string_view factor_checks = "||A|| ||I-QQ'|| ||A-fact(A)||";
constexpr std::string_view generate_columns = "m n k lda ldc seedA";
constexpr std::string_view multiply_columns = "side trans m n k lda ldc seedA seedC";
constexpr std::string_view solve_columns = "m n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||X|| ||B|| ||Ax-b|| residual";

constexpr Recipe recipes[]{
    {"Geqrf", "m n lda seedA", factor_checks, ANOLE_BODIES(factor)},
    {"Gelqf", "m n lda seedA", factor_checks, ANOLE_BODIES(factor)},
    {"Ungqr", generate_columns, factor_checks, ANOLE_BODIES(generate)},
    {"Unglq", generate_columns, factor_checks, ANOLE_BODIES(generate)},
    {"Unmqr", multiply_columns, factor_checks, ANOLE_BODIES(multiply)},
    {"Unmlq", multiply_columns, factor_checks, ANOLE_BODIES(multiply)},
    {"Geqrs", solve_columns, solve_checks, ANOLE_BODIES(solve)},
    {"Gelqs", solve_columns, solve_checks, ANOLE_BODIES(solve)},
    {"Gels", "trans m n nrhs lda ldb seedA seedB", solve_checks, ANOLE_BODIES(gels)},
};

}  // namespace qr_family

std::span<const Recipe> qr_recipes() { return qr_family::recipes; }

}  // namespace anole::cli
