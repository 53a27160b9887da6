// Numbers that sum up a matrix. No tile moves: each rank tallies the columns of its own tiles, and
// the ranks combine their tallies after the wait.
#include <anole/cholesky.hpp>
#include <anole/norms.hpp>
#include <vector>

#include "compute/checks.hpp"
#include "compute/codelets/tally.hpp"
#include "compute/tasks.hpp"

namespace anole {
namespace detail {
namespace {

// This rank's tally of each column. `codelet(part)` gives the codelet for a tile, if it needs one.
template <Scalar T>
std::vector<Tally> tally_columns(const Matrix<T>& a, Uplo uplo, auto codelet) {
  constexpr Index height = sizeof(Tally) / sizeof(double);
  const std::shared_ptr<Engine>& engine = Internals::storage(a).engine;
  const int ranks = engine->communicator().size();
  const Index tile = cols_of(a).tile;
  const Index lead = cols_of(a).offset % tile;

  // A matrix in which every rank owns one row of tiles: its own tallies.
  std::vector<Tally> mine(lead + a.cols());
  const auto storage = std::make_shared<Storage>(engine, height * ranks, std::ssize(mine),
                                                 sizeof(double), Layout{height, tile, {ranks, 1}});
  storage->home = [&](Index /*rank*/, Index j) { return runtime::Home{&mine[j * tile], height}; };
  const Matrix<double> all = Internals::matrix<double>(storage);

  blocking(a, [&](Sequence& sequence) {
    Tasks tasks(sequence, {{a, uplo}});
    for_each_tile(uplo, a, [&](const Matrix<T>& block, Part part, Index /*row*/, Index col) {
      if (const auto chosen = codelet(part)) {
        tasks.submit(*chosen, block,
                     all.view(height * block.owner(0, 0), lead + col, height, block.cols()));
      }
    });
  });
  return {mine.begin() + lead, mine.end()};
}

Tally merged(Measure measure, const std::vector<Tally>& tallies) {
  Tally total{};
  for (const Tally& tally : tallies) total.merge(measure, tally);
  return total;
}

const runtime::Communicator& ranks_of(const MatrixBase& a) {
  return Internals::storage(a).engine->communicator();
}

}  // namespace
}  // namespace detail

template <Scalar T>
Real<T> lange(Norm norm, Matrix<T> a) {
  using namespace detail;
  if (norm == Norm::Inf) return lange(Norm::One, transpose(a));
  const Measure measure = norm == Norm::One   ? Measure::SumOfModuli
                          : norm == Norm::Max ? Measure::LargestModulus
                                              : Measure::SumOfSquares;
  std::vector<Tally> columns = tally_columns(a, Uplo::General, [&](Part /*part*/) {
    return std::optional(TallyLines<T>{measure, a.transposed()});
  });
  if (norm == Norm::One) {
    ranks_of(a).sum({reinterpret_cast<double*>(columns.data()), 3 * columns.size()});
    return static_cast<Real<T>>(merged(Measure::LargestModulus, columns).middle);
  }
  const Tally total = merged(measure, ranks_of(a).gather(merged(measure, columns)));
  return static_cast<Real<T>>(norm == Norm::Max ? total.middle : total.root_of_squares());
}

template <Scalar T>
double logdet(const Matrix<T>& factor) {
  using namespace detail;
  require_triangle("the factor", Uplo::Lower, factor);
  const Matrix<T> a = factor.transposed() ? transpose(factor) : factor;
  const std::vector<Tally> columns = tally_columns(a, Uplo::Lower, [&](Part part) {
    const bool meets_diagonal = part.shift < cols_of(a).tile;
    return meets_diagonal ? std::optional(TallyLogDiagonal<T>{part}) : std::nullopt;
  });
  constexpr Measure sum = Measure::SumOfModuli;
  return 2 * merged(sum, ranks_of(a).gather(merged(sum, columns))).middle;
}

ANOLE_INSTANTIATE(lange);
ANOLE_INSTANTIATE(logdet);

}  // namespace anole
