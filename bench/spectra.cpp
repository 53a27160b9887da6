// The benchmarks of heevd and gesvd. Values are checked against the peer's, and vectors by their
// action on random ones.
#include "cli/dense/spectra.hpp"
#include "bench/benchmark.hpp"

namespace anole::cli {
namespace {

// Whether A V x = U S x, and U and V keep lengths and angles.
template <Scalar T>
bool decomposes(const Context& context, const Matrix<T>& a, const Matrix<T>& u,
                const std::vector<double>& s, const Matrix<T>& v) {
  const auto times = [&](const Matrix<T>& m, Dense<T> x) {
    Dense<T> y(x.rows, x.cols);
    const Index tile = context.tile_size(x.rows);
    gemm(1, m, Matrix<T>::wrap(context, x.tile(), tile), 0,
         Matrix<T>::wrap(context, y.tile(), tile));
    return y;
  };
  const Dense<T> x = random_matrix<T>(a.rows(), 4, 4);
  const auto scaled =
      Dense<T>::of(x.rows, x.cols, [&](Index i, Index j) { return s[i] * x(i, j); });
  return agree(times(a, times(v, x)), times(u, scaled)) &&
         agree(times(adjoint(u), times(u, x)), x) && agree(times(adjoint(v), times(v, x)), x);
}

template <Scalar T>
Outcome spectral_duel(const Problem& problem, const Rules& rules) {
  Context context({rules.threads, problem.gpus});
  if (rules.tile != 0) context.set_tile_size(rules.tile);
  const int n = static_cast<int>(problem.n);
  const bool svd = problem.operation >= Operation::Gesvd;
  const bool vectors = problem.operation != Operation::Eigenvalues;
  Outcome outcome{.tile = context.tile_size(n)};
  const auto square = [&] { return Matrix<T>(context, n, n); };
  const Matrix<T> a = square(), u = square(), vh = square();
  const auto reset = [&](const Matrix<T>& m) { svd ? plrnt(m, 1) : plghe(0, Uplo::General, m, 1); };
  std::vector<double> values(n);
  Index info = 0;

  const auto vendor = vendor_for<T>(problem.gpus);
  const Index before_values = svd ? 2 * problem.n * n : 0;
  const std::shared_ptr<T> input = vendor->allocate(problem.n * n);
  const std::shared_ptr<T> outputs = vendor->allocate(before_values + n);
  for (int k = 0; k < rules.runs; ++k) {
    vendor->fill(svd ? generator<T>(false, n, 1) : indefinite<T>(n, 1), {input.get(), n, n, n});
    outcome.peers.push_back(seconds([&] {
      vendor->run(problem.operation, Uplo::Lower, {n, n}, nullptr, outputs.get(), input.get());
    }));
    reset(svd ? a : u);
    outcome.ours.push_back(seconds([&] {
      info = svd ? gesvd(a, values, u, vh)
                 : heevd(vectors ? Job::Vectors : Job::Values, Uplo::Lower, u, values);
    }));
  }

  std::vector<T> theirs(n);
  vendor->copy(outputs.get() + before_values, theirs.data(), n);
  const auto* expected = reinterpret_cast<const double*>(theirs.data());
  const double largest = std::max(std::abs(expected[0]), std::abs(expected[n - 1]));
  reset(a);
  outcome.correct =
      info == 0 &&
      distance(values, {expected, expected + n}, largest, n) <= spectral_bound / std::sqrt(n) &&
      (!vectors || decomposes(context, a, u, values, svd ? adjoint(vh) : u));
  return outcome;
}

}  // namespace

Outcome benchmark_of_spectra(const Problem& problem, const Rules& rules) {
  if (problem.precision == 'd') return spectral_duel<double>(problem, rules);
  return spectral_duel<std::complex<double>>(problem, rules);
}

}  // namespace anole::cli
