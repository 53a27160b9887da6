// A random chain of asynchronous calls. Each step also works out its result by BLAS and LAPACK, and
// is scaled so that errors hardly grow.
#pragma once

#include "cli/dense/lu.hpp"
#include "cli/dense/spectra.hpp"
#include "testing/compute/chains/pool.hpp"

namespace anole::testing::chains {

/// In z, whatever the precision. The last matrix lists the numbers that blocking steps returned.
struct Outcome {
  std::string steps;
  std::vector<Dense<Z>> actual, expected;
  double tolerance;
};

template <Scalar T>
class Chain {
 public:
  Chain(const Context& context, Dice& dice) : dice_(dice), s_(context), pool_(context, s_, dice) {}

  Outcome run() {
    using Step = std::pair<const char*, void (Chain::*)()>;
    static constexpr std::array steps{Step{"gemm", &Chain::product},
                                      Step{"gemm", &Chain::product},
                                      Step{"symm", &Chain::symmetric},
                                      Step{"rank-k", &Chain::rank_k},
                                      Step{"trmm", &Chain::triangular},
                                      Step{"trsm", &Chain::substitution},
                                      Step{"mv", &Chain::vector},
                                      Step{"elementwise", &Chain::elementwise},
                                      Step{"Cholesky", &Chain::cholesky},
                                      Step{"LU", &Chain::lu},
                                      Step{"solve", &Chain::general_system},
                                      Step{"QR", &Chain::qr},
                                      Step{"gels", &Chain::least_squares},
                                      Step{"blocking", &Chain::blocking},
                                      Step{"relocate", &Chain::relocate}};
    Outcome outcome{
        fmt::format("{}, order {}:", for_precision<T>('s', 'd', 'c', 'z'), pool_.order), {}, {}, 0};
    double peak = 1;
    for (Index left = 2 + dice_.below(7); left > 0; --left) {
      const auto [name, step] = steps[dice_.below(steps.size())];
      const Variable algorithm("CHAMELEON_GEMM_ALGO",
                               dice_.any({"auto", "summa_a", "summa_b", "summa_c"}));
      outcome.steps += fmt::format(" {}", name);
      (this->*step)();
      for (Index k = 0; k < Pool<T>::members; ++k)
        peak = std::max(peak, norm(pool_.expected(k), 'M'));
    }
    EXPECT_EQ(s_.wait(), 0);

    const auto widened = [](const D& a) {
      return Dense<Z>::of(a.rows, a.cols, [&](Index i, Index j) { return Z{a(i, j)}; });
    };
    for (Index k = 0; k < Pool<T>::members; ++k) {
      outcome.actual.push_back(widened(pool_.actual(k)));
      outcome.expected.push_back(widened(pool_.expected(k)));
    }
    const Index count = std::ssize(numbers_);
    outcome.actual.push_back(
        Dense<Z>::of(count, 1, [&](Index i, Index) { return numbers_[i].first; }));
    outcome.expected.push_back(
        Dense<Z>::of(count, 1, [&](Index i, Index) { return numbers_[i].second; }));
    outcome.tolerance = 100 * std::sqrt(pool_.order) * epsilon<T> * peak;
    return outcome;
  }

 private:
  using D = Dense<T>;
  using R = Real<T>;
  using View = typename Pool<T>::View;

  Index size() { return dice_.coin() ? pool_.order : dice_.below(pool_.order + 1); }
  Uplo uplo() { return dice_.any({Uplo::Lower, Uplo::Upper}); }
  Side side() { return dice_.any({Side::Left, Side::Right}); }
  Diag diag() { return dice_.any({Diag::NonUnit, Diag::Unit}); }
  T scalar() { return narrow<T>(dice_.any<Z>({0, 1, -1, {0.7, -0.4}, {-0.3, 0.9}, {0.6, 0.2}})); }
  static R magnitude(const D& a) {
    return static_cast<R>(std::max({norm(a, 'O'), norm(a, 'I'), 1.0}));
  }
  static D from(Side side, const D& a, const D& b) { return side == Side::Left ? a * b : b * a; }
  static D inverse(const D& a) { return a.rows == 0 ? a : LapackLu<T>(a).inverse(); }
  static D scaled(T alpha, const D& a) { return sum<T>(alpha, a, 0, a); }

  // Makes A diagonally dominant, but for the order of its rows if `shuffled`.
  View dominant(Index rows, Index cols, bool shuffled = false) {
    const View a = pool_.view(rows, cols);
    std::vector<int> swaps(std::min(rows, cols));
    for (int k = 0; k < std::ssize(swaps); ++k)
      swaps[k] = 1 + k + (shuffled ? dice_.below(rows - k) : 0);
    const D lead = swapped(D::of(rows, cols, [](Index i, Index j) { return T(i == j ? 2 : 0); }),
                           swaps, false);
    const R factor = 1 / (2 * magnitude(a.values()));
    async::geadd<T>(s_, 1, pool_.holding(lead), factor, a);
    a.expect(sum<T>(1, lead, factor, a.values()));
    return a;
  }

  // The other operand of a product with the square A.
  View beside(Side side, Index order, Index other = -1) {
    const Index count = size();
    return side == Side::Left ? pool_.view(order, count, other) : pool_.view(count, order, other);
  }

  void product() {
    const std::array n{size(), size(), size()};
    const View a = pool_.view(n[0], n[2]);
    const View b = pool_.view(n[2], n[1]);
    const View c = pool_.view(n[0], n[1]);
    const T alpha = scalar() / std::max(magnitude(a.values()), magnitude(b.values()));
    const T beta = scalar();
    async::gemm<T>(s_, alpha, a, b, beta, c);
    c.expect(sum<T>(alpha, a.values() * b.values(), beta, c.values()));
  }

  void symmetric() {
    const auto [hand, part, hermitian, n] = std::tuple{side(), uplo(), dice_.coin(), size()};
    const View a = pool_.view(n, n);
    const View b = beside(hand, n);
    const View c = pool_.view(b.rows(), b.cols());
    const D whole = mirrored(hermitian, part, a.values());
    const T alpha = scalar() / std::max(magnitude(whole), magnitude(b.values()));
    const T beta = scalar();
    (hermitian ? async::hemm<T> : async::symm<T>)(s_, hand, part, alpha, a, b, beta, c);
    c.expect(sum<T>(alpha, from(hand, whole, b.values()), beta, c.values()));
  }

  void rank_k() {
    const auto [part, hermitian, twice, n, k] =
        std::tuple{uplo(), dice_.coin(), dice_.coin(), size(), size()};
    const View a = pool_.view(n, k);
    const View b = twice ? pool_.view(n, k) : a;
    const View c = pool_.view(n, n);
    T alpha = scalar() / (2 * std::max(magnitude(a.values()), magnitude(b.values())));
    T beta = scalar();
    if (hermitian) beta = std::real(beta);
    if (hermitian && !twice) alpha = std::real(alpha);
    if (twice) {
      hermitian ? async::her2k<T>(s_, part, alpha, a, b, std::real(beta), c)
                : async::syr2k<T>(s_, part, alpha, a, b, beta, c);
    } else {
      hermitian ? async::herk<T>(s_, part, std::real(alpha), a, std::real(beta), c)
                : async::syrk<T>(s_, part, alpha, a, beta, c);
    }
    if (beta == T{1} && (alpha == T{0} || k == 0)) return;  // not even the diagonal is made real
    c.expect(sum<T>(twice ? 1 : 0.5, rank_2k_term(hermitian, alpha, a.values(), b.values()), beta,
                    mirrored(hermitian, part, c.values())),
             part);
  }

  void triangular() {
    const auto [hand, part, unit, n] = std::tuple{side(), uplo(), diag(), size()};
    const View a = pool_.view(n, n);
    const View b = beside(hand, n);
    const D t = triangle(part, a.values(), unit);
    const T alpha = scalar() / std::max(magnitude(t), magnitude(b.values()));
    async::trmm<T>(s_, hand, part, unit, alpha, a, b);
    b.expect(scaled(alpha, from(hand, t, b.values())));
  }

  void substitution() {
    const auto [hand, part, unit, n, alpha] = std::tuple{side(), uplo(), diag(), size(), scalar()};
    const View a = dominant(n, n);
    const View b = beside(hand, n);
    const D undone = inverse(triangle(part, a.values(), unit));
    if (dice_.below(4) == 0) {
      async::trtri<T>(s_, part, Diag::NonUnit, a);
      return a.expect(inverse(triangle(part, a.values())), part);
    }
    async::trsm<T>(s_, hand, part, unit, alpha, a, b);
    b.expect(scaled(alpha, from(hand, undone, b.values())));
  }

  void vector() {
    const auto [kind, part, m, beta] = std::tuple{dice_.below(3), uplo(), size(), scalar()};
    const View a = pool_.view(m, kind == 0 ? size() : m);
    const View x = pool_.view(a.cols(), 1);
    const View y = pool_.view(m, 1);
    const D whole = kind == 0 ? a.values() : mirrored(kind == 1, part, a.values());
    const T alpha = scalar() / std::max(magnitude(whole), magnitude(x.values()));
    kind == 0 ? async::gemv<T>(s_, alpha, a, x, beta, y)
              : (kind == 1 ? async::hemv<T> : async::symv<T>)(s_, part, alpha, a, x, beta, y);
    y.expect(sum<T>(alpha, whole * x.values(), beta, y.values()));
  }

  void elementwise() {
    const auto [kind, m, n, alpha, beta] =
        std::tuple{dice_.below(4), size(), size(), scalar(), scalar()};
    const Uplo part = dice_.coin() ? Uplo::General : uplo();
    const View a = pool_.view(m, n);
    const View b = pool_.view(m, n);
    if (kind == 0) {
      async::laset<T>(s_, part, alpha, beta, b);
      b.expect(D::of(m, n, [d = beta, o = alpha](Index i, Index j) { return i == j ? d : o; }),
               part);
    } else if (kind == 1) {
      async::lacpy<T>(s_, part, a, b);
      b.expect(a.values(), part);
    } else if (kind == 2) {
      async::lascal<T>(s_, part, alpha, b);
      b.expect(scaled(alpha, b.values()), part);
    } else {
      async::tradd<T>(s_, part, alpha, a, beta, b);
      b.expect(sum<T>(alpha, a.values(), beta, b.values()), part);
    }
  }

  void cholesky() {
    const auto [kind, part, n] = std::tuple{dice_.below(4), uplo(), size()};
    const View a = dominant(n, n);
    const D whole = hermitian(part, a.values());
    if (kind == 0) {
      async::poinv<T>(s_, part, a);
      return a.expect(inverse(whole), part);
    }
    D factor = whole;
    for_precision<T>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work, LAPACKE_cpotrf_work,
                     LAPACKE_zpotrf_work)(LAPACK_COL_MAJOR, part == Uplo::Lower ? 'L' : 'U', n,
                                          factor.values.data(), factor.ld());
    a.expect(factor, part);
    if (kind == 1) {
      const View b = beside(Side::Left, n, a.member);
      async::posv<T>(s_, part, a, b);
      return b.expect(inverse(whole) * b.values());
    }
    async::potrf<T>(s_, part, a);
    if (kind == 2 || n == 0) return;
    const View h = pool_.view(n, n, a.member);
    async::hegst<T>(s_, Pencil::AxBx, part, h, a);
    h.expect(lapack_hegst(1, part, hermitian(part, h.values()), factor), part);
  }

  void lu() {
    const auto [pivoting, m, n] = std::tuple{dice_.coin(), size(), size()};
    const View a = dominant(m, n, pivoting);
    const LapackLu<T> lapacks(a.values());
    a.expect(lapacks.factors);
    if (!pivoting) return async::getrf_nopiv<T>(s_, a);
    Pivots pivots;
    async::getrf<T>(s_, a, pivots);
    const View b = beside(Side::Left, m);
    const bool forward = dice_.coin();
    async::laswp<T>(s_, Side::Left, forward ? Direction::Forward : Direction::Backward, b, pivots);
    b.expect(swapped(b.values(), lapacks.ipiv, forward));
  }

  void general_system() {
    const auto [trans, inverted, n] =
        std::tuple{dice_.any({Trans::No, Trans::Yes, Trans::Conjugate}), dice_.coin(), size()};
    const View a = dominant(n, n, true);
    const View b = beside(Side::Left, n, a.member);
    const D undone = inverse(a.values());
    Pivots pivots;
    if (trans == Trans::No) {
      async::gesv<T>(s_, a, pivots, b);
    } else {
      async::getrf<T>(s_, a, pivots);
      async::getrs<T>(s_, trans, a, pivots, b);
    }
    if (inverted) async::getri<T>(s_, a, pivots);
    a.expect(inverted ? undone : LapackLu<T>(a.values()).factors);
    b.expect((trans == Trans::No    ? undone
              : trans == Trans::Yes ? transpose(undone)
                                    : adjoint(undone)) *
             b.values());
  }

  // The factors' signs are free, so they are multiplied out again, into another view.
  void qr() {
    const auto [formed, m, n] = std::tuple{dice_.coin(), size(), size()};
    const View a = pool_.view(m, n);
    const View b = pool_.view(m, n);
    const Matrix<T> factors = pool_.fresh(m, n);
    const Matrix<T> r = formed ? pool_.fresh(m, n) : b.view(0, 0, m, n);
    Reflectors<T> t;
    async::lacpy<T>(s_, Uplo::General, a, factors);
    async::geqrf<T>(s_, factors, t);
    async::laset<T>(s_, Uplo::Lower, 0, 0, r);
    async::lacpy<T>(s_, Uplo::Upper, factors, r);
    b.expect(a.values());
    if (!formed) return async::unmqr<T>(s_, Side::Left, Apply::Q, factors, t, b);
    const Matrix<T> q = pool_.fresh(m, m);
    async::ungqr<T>(s_, factors, t, q);
    async::gemm<T>(s_, 1, q, r, 0, b);
  }

  void least_squares() {
    const auto [m, n] = std::tuple{size(), size()};
    const View a = dominant(m, n);
    const View b = beside(Side::Left, std::max(m, n), a.member);
    D factors = a.values();
    D x = b.values();
    for_precision<T>(LAPACKE_sgels, LAPACKE_dgels, LAPACKE_cgels, LAPACKE_zgels)(
        LAPACK_COL_MAJOR, 'N', m, n, x.cols, factors.padded(), factors.ld(), x.values.data(),
        x.ld());
    Reflectors<T> t;
    async::gels<T>(s_, a, t, b);
    async::laset<T>(s_, Uplo::General, 0, 0, b.view(n, 0, b.rows() - n, b.cols()));
    async::laset<T>(s_, Uplo::General, 1, 0, a);
    b.expect(
        D::of(x.rows, x.cols, [&, top = n](Index i, Index j) { return i < top ? x(i, j) : T{0}; }));
    a.expect(D::of(m, n, [](Index i, Index j) { return T(i != j); }));
  }

  void blocking() {
    const auto [kind, part, n] = std::tuple{dice_.below(4), uplo(), size()};
    const View a = pool_.view(n, n);
    const double scale = magnitude(a.values());
    if (kind == 0) {
      Values<T> w(n);
      EXPECT_EQ(heevd<T>(Job::Values, part, a, w), 0);
      for (Index k = 0; const R value : lapack_eigenvalues(hermitian(part, a.values()))) {
        numbers_.emplace_back(w[k++] / scale, value / scale);
      }
    } else {
      const Norm which = std::array{Norm::One, Norm::Inf, Norm::Frobenius}[kind - 1];
      numbers_.emplace_back(lange<T>(which, a) / scale, norm(a.values(), "OIF"[kind - 1]) / scale);
    }
  }

  void relocate() { pool_.relocate(); }

  Dice& dice_;
  Sequence s_;
  Pool<T> pool_;
  std::vector<std::pair<double, double>> numbers_;  // ours and LAPACK's
};

}  // namespace anole::testing::chains
