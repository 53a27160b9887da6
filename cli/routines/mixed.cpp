#include "cli/run_case.hpp"

namespace anole::cli {
namespace mixed_family {

// Having no asynchronous form, a solver blocks at that level too.
auto levels(auto on_arrays, auto on_tiles) { return Levels(on_arrays, on_tiles, on_tiles); }

using Desc = CHAM_desc_t*;

// `whole` is the matrix that `a` stood for.
template <Scalar T>
void judge(RunCase<T>& t, const Dense<T>& whole, const Operand<T>& a, const Operand<T>& b,
           const Operand<T>& x, int iter) {
  if (iter >= 0) t.verdict(norm(a.after - a.before), 0);
  t.verdict(norm(b.after - b.before), 0);
  const Dense<T> residual = whole * x.after - b.before;
  const double scaled = in_ulps(residual, norm(whole) * norm(x.after) * whole.rows);
  t.verdict(scaled, solver_bound, {static_cast<double>(iter), scaled});
}

template <Scalar T>
void posv(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = t.random_hermitian('A', t.uplo(), n, std::real(t.scalar("bump", n)));
  auto& b = t.random('B', n, nrhs);
  auto& x = t.matrix('C', n, nrhs);
  int iter = 0;
  const auto on_arrays = [&](auto... arguments) {
    return for_precision<T>(0, CHAMELEON_dsposv, 0, CHAMELEON_zcposv)(arguments..., &iter);
  };
  const auto on_tiles = [&](cham_uplo_t uplo, Desc A, Desc B, Desc X, auto... /*sequence*/) {
    return for_precision<T>(0, CHAMELEON_dsposv_Tile, 0, CHAMELEON_zcposv_Tile)(uplo, A, B, X,
                                                                                &iter);
  };
  t.time(FLOPS(potrf)(n) + FLOPS(potrs)(n, nrhs), levels(on_arrays, on_tiles), t.uplo(),
         sizes(n, nrhs), a, b, x);
  if (t.checking()) judge(t, hermitian(part(t.uplo()), a.before), a, b, x, iter);
}

template <Scalar T>
void gesv(RunCase<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = t.random('A', n, n);
  auto& b = t.random('B', n, nrhs);
  auto& x = t.matrix('C', n, nrhs);
  int iter = 0;
  const auto on_arrays = [&](int order, int columns, T* A, int lda, auto... rest) {
    std::vector<int> ipiv(order);
    return for_precision<T>(0, CHAMELEON_dsgesv, 0, CHAMELEON_zcgesv)(order, columns, A, lda,
                                                                      ipiv.data(), rest..., &iter);
  };
  const auto on_tiles = [&](Desc A, Desc B, Desc X, auto... /*sequence*/) {
    CHAM_ipiv_t* ipiv = nullptr;
    must(CHAMELEON_Ipiv_Create(&ipiv, A, nullptr));
    const int status =
        for_precision<T>(0, CHAMELEON_dsgesv_Tile, 0, CHAMELEON_zcgesv_Tile)(A, ipiv, B, X, &iter);
    must(CHAMELEON_Ipiv_Destroy(&ipiv));
    return status;
  };
  t.time(FLOPS(getrf)(n, n) + FLOPS(getrs)(n, nrhs), levels(on_arrays, on_tiles), sizes(n, nrhs), a,
         b, x);
  if (t.checking()) judge(t, a.before, a, b, x, iter);
}

using Z = std::complex<double>;
constexpr std::string_view posv_columns = "uplo n nrhs lda ldb ldc seedA seedB bump";
constexpr std::string_view gesv_columns = "n nrhs lda ldb ldc seedA seedB";
constexpr std::string_view checks = "iter residual";

// With their precision in front, the names are LAPACK's.
constexpr std::array<Routine, 4> routines{{
    {"sposv", posv_columns, checks, {nullptr, attempt<double, posv>, nullptr, nullptr}},
    {"cposv", posv_columns, checks, {nullptr, nullptr, nullptr, attempt<Z, posv>}},
    {"sgesv", gesv_columns, checks, {nullptr, attempt<double, gesv>, nullptr, nullptr}},
    {"cgesv", gesv_columns, checks, {nullptr, nullptr, nullptr, attempt<Z, gesv>}},
}};

}  // namespace mixed_family

std::span<const Routine> mixed_routines() { return mixed_family::routines; }

}  // namespace anole::cli
