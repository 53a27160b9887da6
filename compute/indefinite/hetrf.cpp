// Aasen's method by blocks (Ballard and others). It is left-looking, on A = L H with H = T L^H. The
// pivots come from LU on a panel, so the tasks do not depend on the values.
#include "compute/auxiliary/mirror.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/normalizer.hpp"
#include "compute/indefinite/aasen.hpp"
#include "compute/indefinite/policy.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
class AasenSteps {
 public:
  AasenSteps(Sequence& s, Symmetry kind, const Matrix<T>& w)
      : t(w, 1), s_(s), kind_(kind), w_(w), nt_(w.nt()) {
    for (Index j = 0; j < nt_; ++j) {
      const Matrix<T> panel = blocks(w, j + 1, nt_, j, j + 1);
      if (j == 0) async::lacpy(s, Uplo::General, w(0, 0), t(0, 0));
      if (j > 0) async::gemm(s, -1, l(j + 1, nt_, 1, j + 1), column_of_h(j), 1, panel);
      if (j + 1 < nt_) eliminate(j, panel);
    }
  }

  Band<T> t;
  std::vector<Pivots> pivots;

 private:
  [[nodiscard]] Matrix<T> mirrored(const Matrix<T>& x) const { return mirror(kind_, x); }
  // Blocks of L, from its column 1 on. Its last column may be narrower than its place.
  [[nodiscard]] Matrix<T> l(Index first, Index end, Index first_col, Index end_col) const {
    const Matrix<T> x = blocks(w_, first, end, first_col - 1, end_col - 1);
    return x.view(0, 0, x.rows(), w_.col_start(end_col) - w_.col_start(first_col));
  }
  [[nodiscard]] Matrix<T> l(Index j) const { return l(j, j + 1, j, j + 1); }
  [[nodiscard]] Matrix<T> fresh(Index rows, Index cols) const {
    return in_square_tiles(w_, rows, cols);
  }

  // Its blocks 1 to j. This finds T(j, j) on the way.
  Matrix<T> column_of_h(Index j) {
    const Matrix<T> h = fresh(w_.row_start(j + 1) - w_.row_start(1), w_(j, j).cols());
    const auto set_block = [&](Index i) {
      const Index first = std::max<Index>(i - 1, 1);
      const Index end = std::min(i + 2, j + 1);
      async::gemm(s_, 1, mirrored(t.column(i, first, end)), mirrored(l(j, j + 1, first, end)), 0,
                  h(i - 1, 0));
    };
    for (Index i = 1; i <= j; ++i) set_block(i);  // while T(j, j) is zero

    const Matrix<T> rest = fresh(h.cols(), h.cols());
    async::lacpy(s_, Uplo::General, w_(j, j), rest);
    async::gemm(s_, -1, l(j, j + 1, 1, j + 1), h, 1, rest);
    async::trsm(s_, Side::Left, Uplo::Lower, Diag::Unit, 1, l(j), rest);
    async::trsm(s_, Side::Right, Uplo::Upper, Diag::Unit, 1, mirrored(l(j)), rest);
    // One triangle of it would not have a small backward error, but the mean does.
    async::geadd(s_, 0.5, rest, 0, t(j, j));
    async::geadd(s_, 0.5, mirrored(rest), 1, t(j, j));
    set_block(j);
    return h;
  }

  // The panel is L's next column times H(j + 1, j).
  void eliminate(Index j, const Matrix<T>& panel) {
    async::getrf(s_, panel, pivots.emplace_back());
    const Matrix<T> below = t(j + 1, j);
    async::lacpy(s_, Uplo::Upper, panel(0, 0), below);
    async::laset(s_, Uplo::Upper, 0, 1, panel(0, 0));
    if (j > 0) async::trsm(s_, Side::Right, Uplo::Upper, Diag::Unit, 1, mirrored(l(j)), below);
    async::lacpy(s_, Uplo::General, mirrored(below), t(j, j + 1));

    const auto interchange = [&](Side side, const Matrix<T>& x) {
      async::laswp(s_, side, Direction::Forward, x, pivots.back());
    };
    interchange(Side::Left, blocks(w_, j + 1, nt_, 0, j));
    interchange(Side::Left, blocks(w_, j + 1, nt_, j + 1, nt_));
    interchange(Side::Right, blocks(w_, 0, nt_, j + 1, nt_));
  }

  Sequence& s_;
  Symmetry kind_;
  Matrix<T> w_;
  Index nt_;
};

template <Scalar T>
Index factor_indefinite(Symmetry kind, Uplo uplo, const Matrix<T>& a, Ldl<T>& factors,
                        CallOptions options) {
  require_triangle("A", uplo, a);
  Sequence s(a, options);
  Tasks::admit(s, {"hetrf", kind}, {{a, uplo}});
  const bool hermitian = kind == Symmetry::Hermitian;
  const Real<T> factor =
      normalizer(hermitian ? lanhe(Norm::Max, uplo, a) : lansy(Norm::Max, uplo, a));
  const Matrix<T> w = in_full(s, kind, uplo, a, indefinite_policy::block(a));
  async::lascal(s, Uplo::General, factor, w);
  AasenSteps<T> steps(s, kind, w);
  BandLu<T> lu(s, steps.t, w);
  s.wait();  // a zero pivot in a panel of A does no harm
  const Index info = lu.info();
  Aasen<T>{kind, factor, w, std::move(steps.pivots), steps.t, std::move(lu), info}.store_in(
      factors);
  return info;
}

}  // namespace
}  // namespace detail

using namespace detail;

template <Scalar T>
Index hetrf(Uplo uplo, Matrix<T> a, Ldl<T>& factors, CallOptions options) {
  const Caller caller(__func__);
  return factor_indefinite(Symmetry::Hermitian, uplo, a, factors, options);
}

template <Scalar T>
Index sytrf(Uplo uplo, Matrix<T> a, Ldl<T>& factors, CallOptions options) {
  const Caller caller(__func__);
  return factor_indefinite(Complex<T> ? Symmetry::Symmetric : Symmetry::Hermitian, uplo, a, factors,
                           options);
}

// The backward error of the factors grows with the block size. Refinement takes that out.
template <Scalar T>
void hetrs(const Ldl<T>& factors, Matrix<T> b, CallOptions options) {
  const Caller caller(__func__);
  const Aasen<T>& f = Aasen<T>::of(factors);
  require_size("B", b, f.w.rows(), b.cols());
  require(f.info == 0, "the factors are those of a singular matrix");
  Sequence s(b, options);
  Tasks::admit(s, "hetrs", {f.w, b});
  if (b.rows() == 0 || b.cols() == 0) return;
  const auto from = [](const Matrix<T>& x, Index i) { return tile_rows(x, i, x.mt()); };
  const Index below = from(f.w, 1).rows();
  const Matrix<T> l = from(f.w, 1).view(0, 0, below, below);
  const auto solve = [&](const Matrix<T>& x) {
    async::trsm(s, Side::Left, Uplo::Lower, Diag::Unit, 1, l, from(x, 1));
    f.lu_of_t.solve(s, x);
    async::trsm(s, Side::Left, Uplo::Upper, Diag::Unit, 1, mirror(f.kind, l), from(x, 1));
  };

  const Matrix<T> x = in_square_tiles(f.w, b.rows(), b.cols());
  const Matrix<T> r = in_square_tiles(f.w, b.rows(), b.cols());
  const Index steps = std::ssize(f.pivots);
  async::geadd(s, f.factor, b, 0, r);
  for (Index j = 0; j < steps; ++j) {
    async::laswp(s, Side::Left, Direction::Forward, from(r, j + 1), f.pivots[j]);
  }
  async::lacpy(s, Uplo::General, r, x);
  solve(x);
  if (f.kind == Symmetry::Hermitian) {
    async::hemm(s, Side::Left, Uplo::Upper, -1, f.w, x, 1, r);
  } else {
    async::symm(s, Side::Left, Uplo::Upper, -1, f.w, x, 1, r);
  }
  solve(r);
  async::geadd(s, 1, r, 1, x);
  for (Index j = steps - 1; j >= 0; --j) {
    async::laswp(s, Side::Left, Direction::Backward, from(x, j + 1), f.pivots[j]);
  }
  async::lacpy(s, Uplo::General, x, b);
  s.wait();
}

ANOLE_INSTANTIATE(hetrf);
ANOLE_INSTANTIATE(sytrf);
ANOLE_INSTANTIATE(hetrs);

}  // namespace anole
