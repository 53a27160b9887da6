#include "api/dropin/problem.hpp"

#include <anole/blas.hpp>
#include <anole/cholesky.hpp>
#include <anole/eigen.hpp>
#include <anole/elementwise.hpp>
#include <string_view>

#include "control/storage.hpp"

namespace anole::dropin {
namespace {

bool is_complex(const Call& call) { return call.precision == 'c' || call.precision == 'z'; }
Uplo triangle(const Call& call) { return call.uplo == 'U' ? Uplo::Upper : Uplo::Lower; }

template <Scalar T>
Index submit_as(const Call& call, Sequence& s, std::span<const MatrixBase> matrices,
                Pivots& pivots) {
  const auto op = [](char trans, const Matrix<T>& x) {
    return trans == 'N' ? x : trans == 'T' ? transpose(x) : adjoint(x);
  };
  const auto value = []<class S>(const void* scalar, S) { return *static_cast<const S*>(scalar); };
  const auto alpha = [&] { return value(call.alpha, T{}); };
  const auto beta = [&] { return value(call.beta, T{}); };
  const Matrix<T> a = detail::Internals::typed<T>(matrices.front());
  const Matrix<T> b = detail::Internals::typed<T>(matrices[matrices.size() / 2]);
  const Matrix<T> c = detail::Internals::typed<T>(matrices.back());
  const Matrix<T> op_a = op(call.transa, a);
  const Uplo uplo = triangle(call);
  const Uplo op_uplo = call.transa == 'N' ? uplo : flip(uplo);
  const Side side = call.side == 'L' ? Side::Left : Side::Right;
  const Diag diag = call.diag == 'U' ? Diag::Unit : Diag::NonUnit;
  const Trans trans = call.transa == 'N'   ? Trans::No
                      : call.transa == 'T' ? Trans::Yes
                                           : Trans::Conjugate;
  using enum Routine;
  switch (call.routine) {
    case Gemm: async::gemm(s, alpha(), op_a, op(call.transb, b), beta(), c); break;
    case Symm: async::symm(s, side, uplo, alpha(), a, b, beta(), c); break;
    case Hemm: async::hemm(s, side, uplo, alpha(), a, b, beta(), c); break;
    case Syrk: async::syrk(s, uplo, alpha(), op_a, beta(), c); break;
    case Herk:
      async::herk(s, uplo, value(call.alpha, Real<T>{}), op_a, value(call.beta, Real<T>{}), c);
      break;
    case Trmm: async::trmm(s, side, op_uplo, diag, alpha(), op_a, b); break;
    case Trsm: async::trsm(s, side, op_uplo, diag, alpha(), op_a, b); break;
    case Potrf: async::potrf(s, uplo, a); break;
    case Potrs: async::potrs(s, uplo, a, b); break;
    case Potri: async::potri(s, uplo, a); break;
    case Getrf: async::getrf(s, a, pivots); break;
    case Getrs: async::getrs(s, trans, a, pivots, b); break;
    // Only the blocking drivers leave B alone after a failure.
    case Posv: return posv(uplo, a, b);
    case Gesv: return gesv(a, pivots, b);
    case Heevd:
      if (matrices.size() == 2) async::lacpy(s, uplo, a, b);
      return heevd(call.job == 'V' ? Job::Vectors : Job::Values, uplo, b,
                   std::span(static_cast<Real<T>*>(call.eigenvalues), call.n));
  }
  return 0;
}

}  // namespace

Problem::Problem(const Call& call)
    : call(call), element(with_scalar(call, [](auto x) { return Index{sizeof x}; })) {
  using enum Routine;
  const int m = call.m;
  const int n = call.n;
  const int order = call.side == 'L' ? m : n;
  const Uplo uplo = triangle(call);
  const auto matters = [&](const void* factor) {
    if (factor == nullptr || call.routine != Herk) return factor == nullptr || !is_zero(factor);
    return with_scalar(call, [&]<class T>(T) { return *static_cast<const Real<T>*>(factor) != 0; });
  };
  const auto input = [&](const Argument& x, int rows, int cols, Uplo part, char trans = 'N') {
    if (trans != 'N') std::swap(rows, cols);
    operands.push_back({x, rows, cols, part, matters(call.alpha), false});
  };
  const auto output = [&](const Argument& x, int rows, int cols, Uplo part) {
    operands.push_back({x, rows, cols, part, matters(call.beta), true});
  };
  constexpr Uplo all = Uplo::General;

  double depth = 0;  // multiplications for each element of the result
  switch (call.routine) {
    case Gemm:
      input(call.a, m, call.k, all, call.transa);
      input(call.b, call.k, n, all, call.transb);
      output(call.c, m, n, all);
      depth = call.k;
      break;
    case Symm:
    case Hemm:
      input(call.a, order, order, uplo);
      input(call.b, m, n, all);
      output(call.c, m, n, all);
      depth = order;
      break;
    case Syrk:
    case Herk:
      input(call.a, n, call.k, all, call.transa);
      output(call.c, n, n, uplo);
      depth = call.k / 2.0;
      break;
    case Trmm:
    case Trsm:
    case Potrs:
    case Getrs:
      input(call.a, order, order, call.routine == Getrs ? all : uplo);
      output(call.b, m, n, all);
      depth = call.routine == Trmm || call.routine == Trsm ? order / 2.0 : order;
      break;
    case Potrf:
    case Potri:
    case Getrf:
      output(call.a, m, n, call.routine == Getrf ? all : uplo);
      depth = std::min(m, n) / (call.routine == Potrf ? 6.0 : 3.0);
      break;
    case Posv:
    case Gesv:
      output(call.a, m, m, call.routine == Gesv ? all : uplo);
      output(call.b, m, n, all);
      depth = m;
      flops = static_cast<double>(m) * m * m / (call.routine == Posv ? 6 : 3);
      break;
    case Heevd:
      // ScaLAPACK has a second matrix for the vectors; in LAPACK they replace A.
      if (call.b.descriptor != nullptr && call.job == 'V') {
        input(call.a, n, n, uplo);
        operands.push_back({call.b, n, n, all, false, true});
      } else {
        call.job == 'V' ? output(call.a, n, n, all) : input(call.a, n, n, uplo);
      }
      depth = n * (call.job == 'V' ? 7.0 : 2.0) / 3;
      break;
  }
  flops = (flops + depth * m * n) * (is_complex(call) ? 8 : 2);
  if (call.routine == Getrs) pivots_read = m;
  if (call.routine == Gesv) pivots_written = m;
  if (call.routine == Getrf) pivots_written = std::min(m, n);
}

bool Problem::legal() const {
  const auto among = [](char letter, std::string_view allowed) {
    return allowed.find(letter) != std::string_view::npos;
  };
  const char* transpositions = "NTC";
  if (call.routine == Routine::Herk) transpositions = "NC";
  if (call.routine == Routine::Syrk && is_complex(call)) transpositions = "NT";
  return among(call.side, "LR") && among(call.uplo, "LU") && among(call.diag, "NU") &&
         among(call.transa, transpositions) && among(call.transb, "NTC") && among(call.job, "VN") &&
         call.enough_workspace && std::min({call.m, call.n, call.k}) >= 0;
}

bool Problem::is_zero(const void* scalar) const {
  return with_scalar(call, [&]<class T>(T zero) { return *static_cast<const T*>(scalar) == zero; });
}

Index Problem::submit(Sequence& sequence, std::span<const MatrixBase> matrices,
                      Pivots& pivots) const {
  return with_scalar(call,
                     [&]<class T>(T) { return submit_as<T>(call, sequence, matrices, pivots); });
}

}  // namespace anole::dropin
