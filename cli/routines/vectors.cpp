#include "cli/run_case.hpp"

namespace anole::cli {
namespace vector_family {

// In the LAPACK layout, a vector has no leading dimension.
template <Scalar T>
auto without_ld(const auto& levels) {
  const auto contiguous = [routine = levels.lapack](auto... all) {
    const std::tuple given{all...};
    constexpr std::size_t x = sizeof...(all) - 5;
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
      return routine(std::get<K>(given)..., std::get<x>(given), std::get<x + 2>(given),
                     std::get<x + 3>(given));
    }
    (std::make_index_sequence<x>{});
  };
  return Levels(contiguous, levels.tile, levels.async);
}

template <Scalar T>
void judge(RunCase<T>& t, const Dense<T>& a, const Operand<T>& x, const Operand<T>& y) {
  const double scale =
      std::abs(t.alpha()) * norm(a) * norm(x.before) + std::abs(t.beta()) * norm(y.before);
  t.verdict(in_ulps(y.after - sum<T>(t.alpha(), a * x.before, t.beta(), y.before), scale),
            blas_bound);
}

template <Scalar T>
void gemv(RunCase<T>& t) {
  const int n = t.n();
  const int m = t.size("m", n);
  const bool plain = t.trans() == ChamNoTrans;
  auto& a = t.random('A', m, n);
  auto& x = t.random('B', plain ? n : m, 1);
  auto& y = t.random('C', plain ? m : n, 1);
  t.time(FLOPS(gemv)(m, n), without_ld<T>(ROUTINE(gemv)), t.trans(), sizes(m, n), t.alpha(), a, x,
         t.beta(), y);
  if (t.checking()) judge(t, op(t.trans(), a.before), x, y);
}

template <Scalar T>
void mirrored_product(RunCase<T>& t, const auto& routine, bool is_hermitian) {
  const int n = t.n();
  auto& a = t.random('A', n, n);
  auto& x = t.random('B', n, 1);
  auto& y = t.random('C', n, 1);
  t.time(FLOPS(symv)(n), without_ld<T>(routine), t.uplo(), sizes(n), t.alpha(), a, x, t.beta(), y);
  if (t.checking()) judge(t, mirrored(is_hermitian, part(t.uplo()), a.before), x, y);
}

template <Scalar T>
void symv(RunCase<T>& t) {
  mirrored_product(t, ROUTINE(symv), false);
}

template <Scalar T>
void hemv(RunCase<T>& t) {
  mirrored_product(t, ROUTINES(symv, hemv), true);
}

constexpr std::string_view columns = "uplo n lda alpha beta seedA seedB seedC";

constexpr std::array<Routine, 3> routines{{
    {"gemv", "trans m n lda alpha beta seedA seedB seedC", "", ALL_PRECISIONS(gemv)},
    {"symv", columns, "", ALL_PRECISIONS(symv)},
    {"hemv", columns, "", COMPLEX_ONLY(hemv)},
}};

}  // namespace vector_family

std::span<const Routine> vector_routines() { return vector_family::routines; }

}  // namespace anole::cli
