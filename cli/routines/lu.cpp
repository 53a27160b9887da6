#include <random>

#include "cli/dense/lu.hpp"
#include "cli/run_case.hpp"

namespace anole::cli {
namespace lu_family {

// The pivots, as an array for the LAPACK layout and as a CHAM_ipiv_t for the other levels.
class Ipiv {
 public:
  explicit Ipiv(std::vector<int> values) : array(std::move(values)) {
    must(CHAMELEON_Ipiv_Create_Sized(&handle, static_cast<int>(array.size()), array.data()));
  }
  explicit Ipiv(int count) : Ipiv(std::vector<int>(std::max(count, 0))) {}
  ~Ipiv() { CHAMELEON_Ipiv_Destroy(&handle); }
  Ipiv(const Ipiv&) = delete;
  Ipiv& operator=(const Ipiv&) = delete;

  // Brings the array up to date, on rank 0, if the call used the handle. Collective.
  void gather() {
    if (in_handle) must(CHAMELEON_Ipiv_Gather(handle, array.data(), 0));
  }

  std::vector<int> array;
  CHAM_ipiv_t* handle = nullptr;
  bool in_handle = false;
};

// Stands for the pivots among the arguments of `RunCase::time`.
enum class Here { Pivots };
constexpr Here here = Here::Pivots;

// The levels of a routine, with `ipiv` in place of `here`.
auto with(Ipiv& ipiv, const auto& levels) {
  const auto filled = [&ipiv](auto level, auto pivots) {
    return [=, &ipiv](auto... arguments) {
      ipiv.in_handle = std::is_same_v<decltype(pivots), CHAM_ipiv_t*>;
      const auto place = [=](auto argument) {
        if constexpr (std::is_same_v<decltype(argument), Here>) {
          return pivots;
        } else {
          return argument;
        }
      };
      return level(place(arguments)...);
    };
  };
  return Levels(filled(levels.lapack, ipiv.array.data()), filled(levels.tile, ipiv.handle),
                filled(levels.async, ipiv.handle));
}

// A random matrix that needs no pivoting.
template <Scalar T>
Operand<T>& dominant(RunCase<T>& t, int m, int n) {
  auto& a = t.random('A', m, n);
  CHAM_desc_t* bump = CHAMELEON_Desc_Copy(a.desc.get(), CHAMELEON_MAT_ALLOC_TILE);
  must(TWINS(CHAMELEON_, laset_Tile, laset_Tile)(ChamUpperLower, 0, Real<T>(std::max(m, n)), bump));
  must(TWINS(CHAMELEON_, geadd_Tile, geadd_Tile)(ChamNoTrans, 1, bump, 1, a.desc.get()));
  must(CHAMELEON_Desc_Destroy(&bump));
  return a;
}

template <Scalar T>
Operand<T>& factored(RunCase<T>& t, Ipiv& ipiv) {
  auto& a = t.random('A', t.n(), t.n());
  must(TWINS(CHAMELEON_, getrf_Tile, getrf_Tile)(a.desc.get(), ipiv.handle));
  must(CHAMELEON_Ipiv_Gather(ipiv.handle, ipiv.array.data(), 0));
  return a;
}

template <Scalar T>
void judge_factors(RunCase<T>& t, const Operand<T>& a, const std::vector<int>& ipiv) {
  const Dense<T> error = lu_product(a.after, ipiv) - a.before;
  t.verdict(in_ulps(error, norm(a.before) * a.before.cols), solver_bound,
            {norm(a.before), norm(error)});
}

template <Scalar T>
void judge_solution(RunCase<T>& t, const Dense<T>& a, const Operand<T>& b) {
  const Dense<T> residual = a * b.after - b.before;
  const double scaled = in_ulps(residual, norm(a) * norm(b.after) * a.rows);
  t.verdict(scaled, solver_bound, {norm(a), norm(b.after), norm(b.before), norm(residual), scaled});
}

template <Scalar T>
void getrf(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  Ipiv ipiv(std::min(m, n));
  t.time(FLOPS(getrf)(m, n), with(ipiv, ROUTINE(getrf)), sizes(m, n), a, here, Workspace{});
  ipiv.gather();
  if (t.checking()) judge_factors(t, a, ipiv.array);
}

template <Scalar T>
void getrs(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  Ipiv ipiv(n);
  auto& a = factored(t, ipiv);
  auto& b = t.random('B', n, nrhs);
  t.time(FLOPS(getrs)(n, nrhs), with(ipiv, ROUTINE(getrs)), t.trans(), sizes(n, nrhs), a, here, b,
         Workspace{});
  if (t.checking()) judge_solution(t, op(t.trans(), random_matrix<T>(n, n, t.seed('A'))), b);
}

template <Scalar T>
void gesv(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = t.random('A', n, n);
  auto& b = t.random('B', n, nrhs);
  Ipiv ipiv(n);
  t.time(FLOPS(getrf)(n, n) + FLOPS(getrs)(n, nrhs), with(ipiv, ROUTINE(gesv)), sizes(n, nrhs), a,
         here, b, Workspace{});
  if (t.checking()) judge_solution(t, a.before, b);
}

template <Scalar T>
void laswp(RunCase<T>& t) {
  const cham_side_t side = t.choice("side", ChamLeft);
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = t.random('A', m, n);
  const int lines = side == ChamLeft ? m : n;
  std::vector<int> values(lines);
  std::mt19937_64 random(t.seed('B'));
  for (int& line : values) line = 1 + static_cast<int>(random() % lines);
  Ipiv ipiv(values);
  must(CHAMELEON_Ipiv_Init(ipiv.handle));
  const bool forward = t.trans() == ChamNoTrans;
  t.time(0, with(ipiv, ROUTINE(laswp)), side, forward ? ChamDirForward : ChamDirBackward,
         sizes(m, n), a, 1, lines, here, Workspace{});
  if (!t.checking()) return;
  const cham_trans_t as_rows = side == ChamLeft ? ChamNoTrans : ChamTrans;
  t.verdict(norm(op(as_rows, a.after) - swapped(op(as_rows, a.before), values, forward)), 0);
}

template <Scalar T>
void getri(RunCase<T>& t) {
  const int n = t.n();
  Ipiv ipiv(n);
  auto& a = factored(t, ipiv);
  t.time(FLOPS(getri)(n), with(ipiv, ROUTINE(getri)), sizes(n), a, here);
  if (!t.checking()) return;
  const Dense<T> original = random_matrix<T>(n, n, t.seed('A'));
  Dense<T> residual = a.after * original;
  for (Index k = 0; k < n; ++k) residual(k, k) -= 1;
  t.verdict(in_ulps(residual, norm(original) * norm(a.after) * n), solver_bound);
}

// Any norm but Inf stands for One.
template <Scalar T>
void gecon(RunCase<T>& t) {
  const bool inf = t.choice("norm", ChamOneNorm) == ChamInfNorm;
  const cham_normtype_t which = inf ? ChamInfNorm : ChamOneNorm;
  const int n = t.n();
  auto& a = t.random('A', n, n);
  const Real<T> anorm = TWINS(CHAMELEON_, lange_Tile, lange_Tile)(which, a.desc.get());
  const Ipiv ipiv(n);
  must(TWINS(CHAMELEON_, getrf_Tile, getrf_Tile)(a.desc.get(), ipiv.handle));
  Real<T> rcond = 0;
  t.time(0, storing_in(&rcond, ROUTINE(gecon)), which, sizes(n), a, anorm, Result<Real<T>>{&rcond});
  if (!t.checking()) return;
  const Dense<T> inverse = LapackLu<T>(random_matrix<T>(n, n, t.seed('A'))).inverse();
  const double exact = n == 0 ? 1 : 1 / (anorm * norm(inverse, inf ? 'I' : 'O'));
  t.verdict(exact / rcond, 1 + solver_bound * epsilon<T> / exact);
  t.verdict(rcond / exact, 3, {rcond, exact});
}

template <Scalar T>
void getrf_nopiv(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  auto& a = dominant(t, m, n);
  t.time(FLOPS(getrf)(m, n), ROUTINE(getrf_nopiv), sizes(m, n), a, Workspace{});
  if (t.checking()) judge_factors(t, a, {});
}

template <Scalar T>
void getrs_nopiv(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = dominant(t, n, n);
  auto& b = t.random('B', n, nrhs);
  must(TWINS(CHAMELEON_, getrf_nopiv_Tile, getrf_nopiv_Tile)(a.desc.get()));
  // Only the LAPACK layout has a trans.
  const auto levels = ROUTINE(getrs_nopiv);
  const auto lapack = [&](auto... rest) { return levels.lapack(ChamNoTrans, rest...); };
  t.time(FLOPS(getrs)(n, nrhs), Levels(lapack, levels.tile, levels.async), sizes(n, nrhs), a, b);
  if (t.checking()) judge_solution(t, lu_product(a.before, {}), b);
}

template <Scalar T>
void gesv_nopiv(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = dominant(t, n, n);
  auto& b = t.random('B', n, nrhs);
  t.time(FLOPS(getrf)(n, n) + FLOPS(getrs)(n, nrhs), ROUTINE(gesv_nopiv), sizes(n, nrhs), a, b,
         Workspace{});
  if (t.checking()) judge_solution(t, a.before, b);
}

constexpr std::string_view factor_columns = "m n lda seedA", factor_checks = "||A|| ||A-fact(A)||";
constexpr std::string_view solve_columns = "n nrhs lda ldb seedA seedB";
constexpr std::string_view solve_checks = "||A|| ||X|| ||B|| ||Ax-b|| residual";

constexpr std::array<Routine, 9> routines{{
    {"getrf", factor_columns, factor_checks, ALL_PRECISIONS(getrf)},
    {"getrs", "trans n nrhs lda ldb seedA seedB", solve_checks, ALL_PRECISIONS(getrs)},
    {"gesv", solve_columns, solve_checks, ALL_PRECISIONS(gesv)},
    {"laswp", "side trans m n lda seedA seedB", "", ALL_PRECISIONS(laswp)},
    {"getri", "n lda seedA", "", ALL_PRECISIONS(getri)},
    {"gecon", "norm n lda seedA", "rcond exact", ALL_PRECISIONS(gecon)},
    {"getrf_nopiv", factor_columns, factor_checks, ALL_PRECISIONS(getrf_nopiv)},
    {"getrs_nopiv", solve_columns, solve_checks, ALL_PRECISIONS(getrs_nopiv)},
    {"gesv_nopiv", solve_columns, solve_checks, ALL_PRECISIONS(gesv_nopiv)},
}};

}  // namespace lu_family

std::span<const Routine> lu_routines() { return lu_family::routines; }

}  // namespace anole::cli
