// The log-likelihood of observations z of a Gaussian process with covariance K:
//
//   -(n log(2 pi) + log det K + |L^-1 z|^2) / 2,  where K = L L^T.
//
// Each rank builds its own tiles of K; no rank ever holds all of it. The kernel is the exponential
// one on a line, because its likelihood has a closed form to check against.
#include <anole/anole.hpp>
#include <cmath>
#include <iostream>
#include <numbers>

using anole::Index;

namespace {

constexpr Index n = 2000;
const double log_two_pi = std::log(2 * std::numbers::pi);

double site(Index i) {
  return (static_cast<double>(i) + 0.4 * std::sin(static_cast<double>(i))) / n;
}
double observation(Index i) {
  return std::sin(9 * site(i)) + 0.1 * std::cos(static_cast<double>(i * i));
}
double covariance(Index i, Index j, double range) {
  return std::exp(-std::abs(site(i) - site(j)) / range);
}

// A function for anole::map that sets each element to element(i, j).
auto elements(auto element) {
  return [element](anole::Tile<double> tile, Index row, Index col) {
    for (Index j = 0; j < tile.cols; ++j) {
      for (Index i = 0; i < tile.rows; ++i) tile(i, j) = element(row + i, col + j);
    }
  };
}

double log_likelihood(const anole::Context& context, double range) {
  using enum anole::Uplo;
  const anole::Matrix<double> k(context, n, n);  // its upper tiles are never allocated
  const anole::Matrix<double> z(context, n, 1);

  anole::Sequence sequence(context);
  anole::async::map(sequence, Lower, k,
                    elements([=](Index i, Index j) { return covariance(i, j, range); }));
  anole::async::map(sequence, General, z, elements([](Index i, Index) { return observation(i); }));
  anole::async::potrf(sequence, Lower, k);
  anole::async::trsm(sequence, anole::Side::Left, Lower, anole::Diag::NonUnit, 1, k, z);
  if (sequence.wait() != 0) return -HUGE_VAL;  // not positive definite

  return -(n * log_two_pi + anole::logdet(k) +
           std::pow(anole::lange(anole::Norm::Frobenius, z), 2)) /
         2;
}

// This process is Markov: each observation depends on the one before it alone.
double closed_form(double range) {
  double sum = 0;
  for (Index i = 0; i < n; ++i) {
    const double rho = i == 0 ? 0 : covariance(i, i - 1, range);
    const double variance = 1 - rho * rho;
    sum += log_two_pi + std::log(variance) +
           std::pow(observation(i) - rho * observation(i - 1), 2) / variance;
  }
  return -sum / 2;
}

}  // namespace

int main() {
  const anole::Context context;
  bool right = true;
  for (const double range : {0.01, 0.1, 1.0}) {
    const double value = log_likelihood(context, range);
    if (context.rank() == 0) std::cout << "range " << range << ": log-likelihood " << value << '\n';
    right = right && std::abs(value / closed_form(range) - 1) < 1e-8;
  }
  return right ? 0 : 1;
}
