// The benchmark of Cholesky with a precision for each tile. Our time includes hered.
#include <fmt/format.h>

#include <numbers>

#include "bench/benchmark.hpp"

namespace anole::cli {

Outcome benchmark_of_covariance(const Problem& problem, const Rules& rules) {
  constexpr double tolerance = 1e-8;
  constexpr Index probes = 16;
  Context context({rules.threads, problem.gpus});
  const Index n = problem.n;
  Outcome outcome{.tile = configure(context, problem, rules)};
  const auto vendor = vendor_for<double>(problem.gpus);
  const std::shared_ptr<double> array = vendor->allocate(n * n);
  const auto theirs = Matrix<double>::wrap(context, {array.get(), n, n, n});
  const auto reset = [&] {
    check_peer(covariance_on_gpu(problem.range, {array.get(), n, n, n}), "generator");
  };

  std::optional<Reduced<double>> factor;
  double before = 0;
  for (int k = 0; k < rules.runs; ++k) {
    reset();
    factor.reset();
    lange(Norm::Max, theirs);  // waits for the generator
    outcome.ours.push_back(seconds([&] {
      before = factor.emplace(hered(Uplo::Lower, tolerance, theirs)).bytes();
      potrf(*factor);
    }));
    outcome.peers.push_back(seconds([&] {
      vendor->run(Operation::Potrf, Uplo::Lower, {static_cast<int>(n), static_cast<int>(n)},
                  nullptr, nullptr, array.get());
    }));
  }
  context.set_math(Math::Native);

  // Of a sample from the covariance, L g.
  const Matrix<double> g(context, n, 1);
  const Matrix<double> x(context, n, probes);
  const Matrix<double> y(context, n, probes);
  plrnt(g, 1);
  lascal(Uplo::General, std::sqrt(12.0), g);
  const auto likelihood = [n](double logdet, double form) {
    return -(logdet + form + n * std::log(2 * std::numbers::pi)) / 2;
  };
  const double exact = likelihood(logdet(theirs), dot(g, g));
  trmm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, theirs, g);
  lacpy(Uplo::General, g, x.view(0, 0, n, 1));
  potrs(*factor, x.view(0, 0, n, 1));
  const double ours = likelihood(logdet(*factor), dot(g, x.view(0, 0, n, 1)));

  // (A - L L^T) X, over the norm of X's rows, estimates the Frobenius norm.
  plrnt(x, 2);
  reset();
  hemm(Side::Left, Uplo::Lower, 1, theirs, x, 0, y);
  const double scale =
      lanhe(Norm::Frobenius, Uplo::Lower, theirs) * lange(Norm::Frobenius, x) / std::sqrt(n);
  gerst(*factor, theirs);
  trmm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, transpose(theirs), x);
  trmm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, theirs, x);
  geadd(-1, x, 1, y);
  const double error = lange(Norm::Frobenius, y) / scale;
  outcome.correct = error <= tolerance;

  const double full = 4.0 * n * (n + outcome.tile);
  fmt::print(stderr,
             "  A takes {:.1f}% of its memory in double precision, and the factor {:.1f}%; "
             "backward error {:.1e}; "
             "the log-likelihood {:.3f} is off by {:.1e}\n",
             100 * before / full, 100 * factor->bytes() / full, error, exact,
             std::abs(ours - exact));
  return outcome;
}

}  // namespace anole::cli
