// The LQ routines are checked as QR on the adjoint.
#include "cli/run_case.hpp"

namespace anole::cli {
namespace qr_family {

constexpr double qr_bound = 30;

enum class Kind { Qr, Lq };

// A random A, and its workspace.
template <Scalar T>
class Factors {
 public:
  Factors(RunCase<T>& t, Kind kind, int rows, int cols)
      : a(t.random('A', rows, cols)), t_(t), lq_(kind == Kind::Lq) {
    must(TWINS(CHAMELEON_Alloc_Workspace_, gels, gels)(rows, cols, &workspace, a.desc->p,
                                                       a.desc->q));
  }
  ~Factors() { CHAMELEON_Dealloc_Workspace(&workspace); }
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;

  void factor() const {
    must((lq_ ? TWINS(CHAMELEON_, gelqf_Tile, gelqf_Tile)
              : TWINS(CHAMELEON_, geqrf_Tile, geqrf_Tile))(a.desc.get(), workspace));
  }

  [[nodiscard]] Dense<T> original() const {
    return random_matrix<T>(a.desc->m, a.desc->n, t_.seed('A'));
  }

  // The first columns of Q, or rows; on rank 0. Collective.
  [[nodiscard]] Dense<T> form(int count) const {
    CHAM_desc_t* desc = nullptr;
    const int rows = lq_ ? count : a.desc->m;
    const int cols = lq_ ? a.desc->n : count;
    must(CHAMELEON_Desc_Create(&desc, CHAMELEON_MAT_ALLOC_TILE, a.desc->dtyp, a.desc->mb,
                               a.desc->nb, 0, rows, cols, 0, 0, rows, cols, a.desc->p, a.desc->q));
    const Operand<T> q{{desc, [](CHAM_desc_t* d) { CHAMELEON_Desc_Destroy(&d); }}};
    must((lq_ ? TWINS(CHAMELEON_, orglq_Tile, unglq_Tile)
              : TWINS(CHAMELEON_, orgqr_Tile, ungqr_Tile))(a.desc.get(), workspace, desc));
    return RunCase<T>::gather(q);
  }

  // Whether those columns are orthonormal, and give A back.
  void judge(const Dense<T>& formed) const {
    const auto tall = [this](const Dense<T>& x) { return lq_ ? adjoint(x) : x; };
    const Dense<T> q = tall(formed);
    const Dense<T> before = tall(original());
    const Dense<T> r = triangle(Uplo::Upper, tall(a.after)).view(0, 0, q.cols, before.cols);
    const Dense<T> unexplained = q * r - before;
    Dense<T> gram = adjoint(q) * q;
    for (Index k = 0; k < q.cols; ++k) gram(k, k) -= 1;
    t_.verdict(in_ulps(gram, q.rows), qr_bound);
    t_.verdict(in_ulps(unexplained, norm(before) * q.rows), qr_bound,
               {norm(before), norm(gram), norm(unexplained)});
  }

  Operand<T>& a;
  CHAM_desc_t* workspace = nullptr;

 private:
  RunCase<T>& t_;
  bool lq_;
};

void require_order(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(fmt::format("this routine needs {}", rule));
}

template <Scalar T>
void factor(RunCase<T>& t, Kind kind, const auto& routine, auto flops) {
  const int n = t.n();
  const int m = t.size("m", n);
  const Factors<T> f(t, kind, m, n);
  t.time(flops(m, n), routine, sizes(m, n), f.a, f.workspace);
  if (!t.checked()) return;
  const Dense<T> q = f.form(std::min(m, n));
  if (t.checking()) f.judge(q);
}

template <Scalar T>
void generate(RunCase<T>& t, Kind kind, const auto& routine, auto flops) {
  const int n = t.n();
  const int m = t.size("m", n);
  const int k = t.size("k", std::min(m, n));
  const bool lq = kind == Kind::Lq;
  require_order(k <= std::min(m, n) && (lq ? m <= n : n <= m), lq ? "k <= m <= n" : "k <= n <= m");
  const Factors<T> f(t, kind, lq ? k : m, lq ? n : k);
  auto& q = t.random('C', m, n);
  f.factor();
  t.time(flops(m, n, k), routine, sizes(m, n, k), f.a, f.workspace, q);
  if (t.checking()) f.judge(q.after);
}

template <Scalar T>
void multiply(RunCase<T>& t, Kind kind, const auto& routine) {
  const cham_side_t side = t.choice("side", ChamLeft);
  const int n = t.n();
  const int m = t.size("m", n);
  const int k = t.size("k", std::min(m, n));
  const int order = side == ChamLeft ? m : n;
  require_order(k <= order, side == ChamLeft ? "k <= m" : "k <= n");
  const Factors<T> f(t, kind, kind == Kind::Lq ? k : order, kind == Kind::Lq ? order : k);
  auto& c = t.random('C', m, n);
  f.factor();
  t.time(FLOPS(unmqr)(side, m, n, k), routine, side, t.trans(), sizes(m, n, k), f.a, f.workspace,
         c);
  if (!t.checked()) return;
  const Dense<T> q = f.form(order);
  if (!t.checking()) return;
  const Dense<T> expected =
      side == ChamLeft ? op(t.trans(), q) * c.before : c.before * op(t.trans(), q);
  t.verdict(in_ulps(c.after - expected, norm(c.before) * order), qr_bound);
  f.judge(q);
}

// A least-squares residual is orthogonal to A's columns. A solution of the least norm has no
// residual, and lies in the span of A's rows: LAPACK's projection leaves nothing of it.
template <Scalar T>
void judge_solution(RunCase<T>& t, const Dense<T>& a, const Operand<T>& both) {
  const Dense<T> b = both.before.view(0, 0, a.rows, both.before.cols);
  Dense<T> x = both.after.view(0, 0, a.cols, b.cols);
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
void solve(RunCase<T>& t, Kind kind, const auto& routine) {
  const int n = t.n();
  const int m = t.size("m", n);
  const int nrhs = t.size("nrhs", 1);
  const bool lq = kind == Kind::Lq;
  require_order(lq ? m <= n : n <= m, lq ? "m <= n" : "n <= m");
  const Factors<T> f(t, kind, m, n);
  auto& b = t.random('B', std::max(m, n), nrhs);
  f.factor();
  t.time(FLOPS(geqrs)(std::max(m, n), std::min(m, n), nrhs), routine, sizes(m, n, nrhs), f.a,
         f.workspace, b);
  if (t.checking()) judge_solution(t, f.original(), b);
}

template <Scalar T>
void gels(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  const int nrhs = t.size("nrhs", 1);
  const auto [least, most] = std::minmax({m, n});
  const Factors<T> f(t, Kind::Qr, m, n);
  auto& b = t.random('B', most, nrhs);
  t.time(FLOPS(geqrf)(most, least) + FLOPS(geqrs)(most, least, nrhs), ROUTINE(gels), t.trans(),
         sizes(m, n, nrhs), f.a, f.workspace, b);
  if (t.checking()) judge_solution(t, op(t.trans(), f.a.before), b);
}

template <Scalar T>
void geqrf(RunCase<T>& t) {
  factor(t, Kind::Qr, ROUTINE(geqrf), FLOPS(geqrf));
}
template <Scalar T>
void gelqf(RunCase<T>& t) {
  factor(t, Kind::Lq, ROUTINE(gelqf), FLOPS(gelqf));
}
template <Scalar T>
void ungqr(RunCase<T>& t) {
  generate(t, Kind::Qr, ROUTINES(orgqr, ungqr), FLOPS(ungqr));
}
template <Scalar T>
void unglq(RunCase<T>& t) {
  generate(t, Kind::Lq, ROUTINES(orglq, unglq), FLOPS(unglq));
}
template <Scalar T>
void unmqr(RunCase<T>& t) {
  multiply(t, Kind::Qr, ROUTINES(ormqr, unmqr));
}
template <Scalar T>
void unmlq(RunCase<T>& t) {
  multiply(t, Kind::Lq, ROUTINES(ormlq, unmlq));
}
template <Scalar T>
void geqrs(RunCase<T>& t) {
  solve(t, Kind::Qr, ROUTINE(geqrs));
}
template <Scalar T>
void gelqs(RunCase<T>& t) {
  solve(t, Kind::Lq, ROUTINE(gelqs));
}

#define REAL_ONLY(body) \
  { attempt<float, body>, attempt<double, body>, nullptr, nullptr }

constexpr std::string_view factor_checks = "||A|| ||I-QQ'|| ||A-fact(A)||";
constexpr std::string_view generate_columns = "m n k lda ldc seedA";
constexpr std::string_view multiply_columns = "side trans m n k lda ldc seedA seedC";
constexpr std::string_view solve_columns = "m n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||X|| ||B|| ||Ax-b|| residual";

constexpr std::array<Routine, 13> routines{{
    {"geqrf", "m n lda seedA", factor_checks, ALL_PRECISIONS(geqrf)},
    {"gelqf", "m n lda seedA", factor_checks, ALL_PRECISIONS(gelqf)},
    {"orgqr", generate_columns, factor_checks, REAL_ONLY(ungqr)},
    {"ungqr", generate_columns, factor_checks, COMPLEX_ONLY(ungqr)},
    {"orglq", generate_columns, factor_checks, REAL_ONLY(unglq)},
    {"unglq", generate_columns, factor_checks, COMPLEX_ONLY(unglq)},
    {"ormqr", multiply_columns, factor_checks, REAL_ONLY(unmqr)},
    {"unmqr", multiply_columns, factor_checks, COMPLEX_ONLY(unmqr)},
    {"ormlq", multiply_columns, factor_checks, REAL_ONLY(unmlq)},
    {"unmlq", multiply_columns, factor_checks, COMPLEX_ONLY(unmlq)},
    {"geqrs", solve_columns, solve_checks, ALL_PRECISIONS(geqrs)},
    {"gelqs", solve_columns, solve_checks, ALL_PRECISIONS(gelqs)},
    {"gels", "trans m n nrhs lda ldb seedA seedB", solve_checks, ALL_PRECISIONS(gels)},
}};

}  // namespace qr_family

std::span<const Routine> qr_routines() { return qr_family::routines; }

}  // namespace anole::cli
