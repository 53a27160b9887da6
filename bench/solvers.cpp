// The benchmarks of LU, LDL^T, QR and mixed precision on tile matrices. Their factors need not be
// the peer's, so a residual checks them.
#include <fmt/format.h>

#include <anole/indefinite.hpp>
#include <anole/lu.hpp>
#include <anole/mixed.hpp>
#include <anole/qr.hpp>

#include "bench/benchmark.hpp"

namespace anole::cli {
namespace {

template <Scalar T>
class Solver {
 public:
  Solver(const Context& context, const Problem& problem)
      : context_(context),
        problem_(problem),
        a_(matrix(problem.n, problem.cols())),
        b_(matrix(problem.cols(), 1)),
        x_(matrix(problem.n, 1)) {
    plrnt(b_, 2);
  }

  void reset() const {
    if (is_mixed()) return make_conditioned();
    if (problem_.columns == Problem::IllConditioned) return make_ill_conditioned();
    plrnt(a_, 1);
    if (problem_.columns == Problem::Random) return;
    const auto column = [&](Index j) { return a_.view(0, j, a_.rows(), 1); };
    const Index period = problem_.columns == Problem::Paired ? 2 : a_.col_start(1);
    for (Index j = 0; j + 1 < a_.cols(); j += period)
      lacpy(Uplo::General, column(j), column(j + 1));
  }

  // A failure shows in the check.
  void run() {
    if (problem_.operation == Operation::Getrf) getrf(a_, pivots_);
    if (problem_.operation == Operation::Geqrf) geqrf(a_, reflectors_);
    if (problem_.operation == Operation::Sytrf) sytrf(Uplo::Lower, a_, ldl_);
    if (problem_.operation == Operation::Posv) refinement_ = mixed_posv(Uplo::Lower, a_, b_, x_);
    if (problem_.operation == Operation::Gesv) refinement_ = mixed_gesv(a_, pivots_, b_, x_);
  }

  // Once, after the last run.
  [[nodiscard]] bool check() const {
    if (is_mixed()) return check_refined();
    return problem_.operation == Operation::Geqrf ? check_qr() : check_factors();
  }

 private:
  [[nodiscard]] bool is_mixed() const {
    return problem_.operation == Operation::Posv || problem_.operation == Operation::Gesv;
  }

  // G G^H is singular, and its norm follows from the law of Marchenko and Pastur. For LU, the upper
  // and lower halves of the rows change places, so that half the columns need an interchange.
  void make_conditioned() const {
    constexpr double condition = 1e4;
    constexpr double variance = (Complex<T> ? 2.0 : 1.0) / 12;
    const Matrix<T> g = matrix(problem_.n, (problem_.n + 11) / 12);
    const double largest = variance * std::pow(std::sqrt(g.rows()) + std::sqrt(g.cols()), 2);
    plrnt(g, 1);
    const double shift = largest / (condition - 1);
    if (problem_.operation == Operation::Posv) {
      laset(Uplo::Lower, 0, shift, a_);
      return herk(Uplo::Lower, 1, g, 1, a_);
    }
    const Index n = problem_.n;
    laset(Uplo::General, 0, 0, a_);
    for (const auto [from, to, rows] :
         {std::array<Index, 3>{0, n - n / 2, n / 2}, {n / 2, 0, n - n / 2}}) {
      laset(Uplo::General, 0, shift, a_.view(to, from, rows, rows));
      gemm(1, g.view(from, 0, rows, g.cols()), adjoint(g), 1, a_.view(to, 0, rows, n));
    }
  }

  // G D Q, for a random G, a diagonal D and a unitary Q.
  void make_ill_conditioned() const {
    const Index n = a_.cols();
    const Matrix<T> g = matrix(a_.rows(), n);
    const Matrix<T> q = matrix(n, n);
    Reflectors<T> t;
    plrnt(g, 1);
    plrnt(q, 3);
    geqrf(q, t);
    ungqr(q, t, q);
    for (Index i = 0; i < n; ++i)
      lascal(Uplo::General, std::pow(1e-15, 1.0 * i / n), q.view(i, 0, 1, n));
    gemm(1, g, q, 0, a_);
  }

  [[nodiscard]] bool check_factors() const {
    lacpy(Uplo::General, b_, x_);
    if (problem_.operation == Operation::Getrf) {
      getrs(Trans::No, a_, pivots_, x_);
    } else {
      hetrs(ldl_, x_);
    }
    reset();
    return backward_error() <= 30.0 * a_.rows();
  }

  // Q R b against A b; and Q must keep the length.
  [[nodiscard]] bool check_qr() const {
    const Index n = a_.cols();
    lacpy(Uplo::General, b_, x_.view(0, 0, n, 1));
    trmm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, a_.view(0, 0, n, n), x_.view(0, 0, n, 1));
    const double length = lange(Norm::Frobenius, x_);
    unmqr(Side::Left, Apply::Q, a_, reflectors_, x_);
    const double change = std::abs(lange(Norm::Frobenius, x_) - length);
    reset();
    gemm(-1, a_, b_, 1, x_);
    return change + lange(Norm::Frobenius, x_) <= 30 * std::sqrt(a_.rows()) * epsilon<T> * length;
  }

  // LAPACK's stopping rule, with a factor of 2 for the rounding of this check.
  [[nodiscard]] bool check_refined() const {
    fmt::print(stderr, "  {} iterations\n", refinement_.iterations);
    if (refinement_.fallback != Fallback::None) {
      fmt::print(stderr, "  fell back to double precision, for reason {}\n",
                 static_cast<int>(refinement_.fallback));
      reset();
    }
    return backward_error() <= std::sqrt(a_.rows());
  }

  // In units of epsilon. The residual replaces B.
  [[nodiscard]] double backward_error() const {
    const bool whole =
        problem_.operation == Operation::Getrf || problem_.operation == Operation::Gesv;
    if (whole) {
      gemm(-1, a_, x_, 1, b_);
    } else {
      hemm(Side::Left, Uplo::Lower, -1, a_, x_, 1, b_);
    }
    const double norm_of_a = whole ? lange(Norm::Inf, a_) : lanhe(Norm::Inf, Uplo::Lower, a_);
    return lange(Norm::Max, b_) / (norm_of_a * lange(Norm::Max, x_) * epsilon<T>);
  }

  [[nodiscard]] Matrix<T> matrix(Index rows, Index cols) const {
    const Memory memory = problem_.place == Problem::Gpu ? Memory::PerTile : Memory::Block;
    const bool tiled = problem_.tiled || problem_.operation != Operation::Geqrf;
    return {context_,
            rows,
            cols,
            {.tile = tiled ? context_.tile_size(problem_.n) : 0, .memory = memory}};
  }

  const Context& context_;
  Problem problem_;
  Matrix<T> a_, b_, x_;
  Pivots pivots_;
  Ldl<T> ldl_;
  Reflectors<T> reflectors_;
  Refinement refinement_;
};

template <Scalar T>
Outcome with_solver(const Problem& problem, const Rules& rules) {
  Context context({rules.threads, problem.gpus});
  Outcome outcome{.tile = configure(context, problem, rules)};
  Solver<T> ours(context, problem);

  const auto vendor = vendor_for<T>(problem.gpus);
  const int n = static_cast<int>(problem.n);
  const int cols = static_cast<int>(problem.cols());
  const std::shared_ptr<T> a = vendor->allocate(problem.n * cols);
  const std::shared_ptr<T> b = vendor->allocate(n);
  for (int k = 0; k < rules.runs; ++k) {
    // Cholesky's work does not depend on the condition, so any dense definite matrix serves.
    vendor->generate(problem.operation == Operation::Posv, 1, {a.get(), n, cols, n});
    vendor->generate(false, 2, {b.get(), n, 1, n});
    outcome.peers.push_back(seconds([&] {
      vendor->run(problem.operation, Uplo::Lower, {n, cols}, nullptr, b.get(), a.get());
    }));
    ours.reset();
    outcome.ours.push_back(seconds([&] { ours.run(); }));
  }
  context.set_math(Math::Native);
  outcome.correct = ours.check();
  return outcome;
}

}  // namespace

Outcome benchmark_of_solvers(const Problem& problem, const Rules& rules) {
  if (problem.precision == 'd') return with_solver<double>(problem, rules);
  return with_solver<std::complex<double>>(problem, rules);
}

}  // namespace anole::cli
