#include "trial.hpp"

namespace anole::testing {
namespace {

// The levels of a solver that ends in `iter`. Having no asynchronous form, it blocks there too.
auto counting_in(int* iter, auto lapack, auto tile) {
  const auto on_arrays = [=](auto... arguments) { return lapack(arguments..., iter); };
  const auto on_tiles = [=](auto... arguments) { return tile(arguments..., iter); };
  const auto in_sequence = [=](auto... arguments) {
    const std::tuple all(arguments...);
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return on_tiles(std::get<K>(all)...);
    }(std::make_index_sequence<sizeof...(arguments) - 2>{});
  };
  return std::tuple(on_arrays, on_tiles, in_sequence);
}

// `whole` is the matrix that `a` stood for.
template <Scalar T>
void judge(Trial<T>& t, const Dense<T>& whole, const Operand<T>& a, const Operand<T>& b,
           const Operand<T>& x, int iter) {
  if (iter >= 0) t.verdict(norm(a.after - a.before), 0);
  t.verdict(norm(b.after - b.before), 0);
  const Dense<T> residual = whole * x.after - b.before;
  const double scaled = in_ulps(residual, norm(whole) * norm(x.after) * whole.rows);
  t.verdict(scaled, solver_bound, {static_cast<double>(iter), scaled});
}

template <Scalar T>
void posv(Trial<T>& t) {
  const int n = t.n();
  const int nrhs = t.size("nrhs", 1);
  auto& a = t.random_hermitian('A', t.uplo(), n, std::real(t.scalar("bump", n)));
  auto& b = t.random('B', n, nrhs);
  auto& x = t.matrix('C', n, nrhs);
  int iter = 0;
  const auto levels =
      counting_in(&iter, for_precision<T>(0, CHAMELEON_dsposv, 0, CHAMELEON_zcposv),
                  for_precision<T>(0, CHAMELEON_dsposv_Tile, 0, CHAMELEON_zcposv_Tile));
  t.time(FLOPS(potrf)(n) + FLOPS(potrs)(n, nrhs), levels, t.uplo(), sizes(n, nrhs), a, b, x);
  if (t.checking()) judge(t, hermitian(part(t.uplo()), a.before), a, b, x, iter);
}

using Z = std::complex<double>;
constexpr std::string_view posv_columns = "uplo n nrhs lda ldb ldc seedA seedB bump";
constexpr std::string_view checks = "iter residual";

// With their precision in front, the names are LAPACK's.
constexpr std::array<Routine, 2> routines{{
    {"sposv", posv_columns, checks, {nullptr, attempt<double, posv>, nullptr, nullptr}},
    {"cposv", posv_columns, checks, {nullptr, nullptr, nullptr, attempt<Z, posv>}},
}};

}  // namespace

std::span<const Routine> mixed_routines() { return routines; }

}  // namespace anole::testing
