// Numbers that sum up a matrix. No tile moves: each rank accumulates the columns of its own tiles,
// and the ranks combine their accumulators after the wait.
#include <anole/cholesky.hpp>
#include <anole/map.hpp>
#include <anole/norms.hpp>
#include <vector>

#include "compute/auxiliary/norms.hpp"
#include "compute/auxiliary/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/host_copy.hpp"

namespace anole {
namespace detail {
namespace {

// This rank's accumulator of each column. `codelet(part)` gives the codelet for a tile, if it needs
// one.
template <Scalar T>
std::vector<NormAccumulator> accumulate_columns(const Signature& call, const Matrix<T>& a,
                                                Uplo uplo, auto codelet) {
  constexpr Index height = sizeof(NormAccumulator) / sizeof(double);
  const std::shared_ptr<Engine>& engine = Internals::storage(a).engine;
  const Index tile = cols_of(a).tile;
  const Index lead = cols_of(a).offset % tile;

  std::vector<NormAccumulator> mine(lead + a.cols());
  const Tile<double> array{reinterpret_cast<double*>(mine.data()), height, std::ssize(mine),
                           height};
  std::optional<Replica<double>> accumulators;

  blocking(a, [&](Sequence& sequence) {
    Tasks tasks(sequence, call, {{a, uplo}});
    Matrix<T> view = a;
    if (auxiliary_policy::sums_directly(a)) auxiliary_policy::choose_route(tasks, view);
    if (!tasks.direct()) accumulators.emplace(engine, array, height, tile);
    for_each_tile(uplo, view, [&](const Matrix<T>& block, Part part, Index /*row*/, Index col) {
      const auto chosen = codelet(part);
      if (!chosen) return;
      if (accumulators) {
        return tasks.submit(*chosen, block,
                            accumulators->on(block.owner(0, 0), lead + col, block.cols()));
      }
      const auto sums =
          workspace_on<double>(sequence, uncut(height), uncut(a.cols()), only_rank(0));
      tasks.submit(*chosen, block, sums);
      copy_with_host(tasks, Read, sums, array.view(0, lead, height, a.cols()));
    });
  });
  mine.erase(mine.begin(), mine.begin() + lead);
  return mine;
}

NormAccumulator merged(Measure measure, const std::vector<NormAccumulator>& accumulators) {
  NormAccumulator total{};
  for (const NormAccumulator& accumulator : accumulators) total.merge(measure, accumulator);
  return total;
}

const runtime::Communicator& ranks_of(const MatrixBase& a) {
  return Internals::storage(a).engine->communicator();
}

Measure measure_of(Norm norm) {
  if (norm == Norm::Frobenius) return Measure::SumOfSquares;
  return norm == Norm::Max ? Measure::LargestModulus : Measure::SumOfModuli;
}

// MPI's maximum may lose a NaN, so that travels as a mark in a field that is otherwise unused.
void merge_over_ranks(Measure measure, std::vector<NormAccumulator>& lines,
                      const runtime::Communicator& ranks) {
  const std::span numbers(reinterpret_cast<double*>(lines.data()), 3 * lines.size());
  if (measure != Measure::LargestModulus) return ranks.sum(numbers);
  for (NormAccumulator& line : lines)
    line = std::isnan(line.middle) ? NormAccumulator{1, 0, 0} : line;
  ranks.combine(numbers, runtime::Communicator::Combine::Max);
  for (NormAccumulator& line : lines) line.middle = line.small != 0 ? NAN : line.middle;
}

// The norm, from this rank's accumulators of the lines along which it sums.
double combined(Norm norm, std::vector<NormAccumulator> lines, const runtime::Communicator& ranks) {
  const Measure measure = measure_of(norm);
  if (measure == Measure::SumOfModuli) {
    merge_over_ranks(measure, lines, ranks);
    return merged(Measure::LargestModulus, lines).middle;
  }
  const NormAccumulator total = merged(measure, ranks.gather(merged(measure, lines)));
  return norm == Norm::Max ? total.middle : total.root_of_squares();
}

template <Scalar T>
std::vector<NormAccumulator> accumulate_triangle(Norm norm, Uplo uplo, Diagonal diagonal,
                                                 const Matrix<T>& a) {
  return accumulate_columns({"norm", norm, diagonal}, a, uplo, [&](Part part) {
    if (a.transposed()) part = {flip(part.uplo), -part.shift};
    return std::optional(AccumulatePart<T>{measure_of(norm), a.transposed(), part, diagonal});
  });
}

// A column of the whole matrix is a column of the triangle and, without the diagonal, a row of it.
template <Scalar T>
Real<T> mirrored_norm(Norm norm, Uplo uplo, Diagonal diagonal, const Matrix<T>& a) {
  require_triangle("A", uplo, a);
  std::vector<NormAccumulator> columns = accumulate_triangle(norm, uplo, diagonal, a);
  if (norm != Norm::Max) {
    const std::vector<NormAccumulator> rows =
        accumulate_triangle(norm, flip(uplo), Diagonal::Zero, transpose(a));
    for (std::size_t k = 0; k < rows.size(); ++k) columns[k].merge(measure_of(norm), rows[k]);
  }
  return static_cast<Real<T>>(combined(norm, std::move(columns), ranks_of(a)));
}

}  // namespace

template <Scalar T>
std::vector<double> tile_norms(const Matrix<T>& column) {
  constexpr Measure measure = Measure::SumOfSquares;
  const Matrix<T> a = transpose(column);
  const std::vector<NormAccumulator> rows =
      accumulate_columns("tile norms", a, Uplo::General, [&](Part /*part*/) {
        return std::optional(AccumulateLines<T>{measure, a.transposed()});
      });
  std::vector<NormAccumulator> tiles(a.nt());
  for (Index k = 0; k < a.nt(); ++k) {
    for (Index i = a.col_start(k), end = a.col_start(k + 1); i < end; ++i)
      tiles[k].merge(measure, rows[i]);
  }
  merge_over_ranks(measure, tiles, ranks_of(a));
  std::vector<double> norms(tiles.size());
  std::ranges::transform(tiles, norms.begin(), &NormAccumulator::root_of_squares);
  return norms;
}
ANOLE_INSTANTIATE_DOUBLE(tile_norms);

}  // namespace detail

template <Scalar T>
Real<T> lange(Norm norm, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  if (norm == Norm::Inf) return lange(Norm::One, transpose(a));
  std::vector<NormAccumulator> columns =
      accumulate_columns({"norm", norm}, a, Uplo::General, [&](Part /*part*/) {
        return std::optional(AccumulateLines<T>{measure_of(norm), a.transposed()});
      });
  return static_cast<Real<T>>(combined(norm, std::move(columns), ranks_of(a)));
}

template <Scalar T>
Real<T> lanhe(Norm norm, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  return detail::mirrored_norm(norm, uplo, Diagonal::RealPart, a);
}

template <Scalar T>
Real<T> lansy(Norm norm, Uplo uplo, Matrix<T> a) {
  const detail::Caller caller(__func__);
  return detail::mirrored_norm(norm, uplo, Diagonal::Itself, a);
}

template <Scalar T>
Real<T> lantr(Norm norm, Uplo uplo, Diag diag, Matrix<T> a) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require(uplo == Uplo::Lower || uplo == Uplo::Upper, "uplo must be Lower or Upper");
  if (norm == Norm::Inf) return lantr(Norm::One, flip(uplo), diag, transpose(a));
  const Diagonal diagonal = diag == Diag::Unit ? Diagonal::One : Diagonal::Itself;
  return static_cast<Real<T>>(
      combined(norm, accumulate_triangle(norm, uplo, diagonal, a), ranks_of(a)));
}

template <Scalar T>
void column_norms(Norm norm, Matrix<T> a, Matrix<Real<T>> s) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_size("s", s, a.cols(), 1);
  const Measure measure = measure_of(norm == Norm::Inf ? Norm::Max : norm);
  std::vector<NormAccumulator> columns =
      accumulate_columns({"column_norms", norm}, a, Uplo::General, [&](Part /*part*/) {
        return std::optional(AccumulateLines<T>{measure, a.transposed()});
      });
  merge_over_ranks(measure, columns, ranks_of(a));
  const auto store = [&](Tile<Real<T>> norms, Index first, Index /*col*/) {
    for (Index i = 0; i < norms.rows; ++i) {
      const NormAccumulator& x = columns[first + i];
      norms(i, 0) = static_cast<Real<T>>(norm == Norm::Frobenius ? x.root_of_squares() : x.middle);
    }
  };
  map(Uplo::General, store, writes(s));
}

template <Scalar T>
double logdet(const Matrix<T>& factor) {
  const detail::Caller caller(__func__);
  using namespace detail;
  require_triangle("the factor", Uplo::Lower, factor);
  const Matrix<T> a = factor.transposed() ? transpose(factor) : factor;
  const std::vector<NormAccumulator> columns =
      accumulate_columns("logdet", a, Uplo::Lower, [&](Part part) {
        const bool meets_diagonal = part.shift < cols_of(a).tile;
        return meets_diagonal ? std::optional(AccumulateLogDiagonal<T>{part}) : std::nullopt;
      });
  constexpr Measure sum = Measure::SumOfModuli;
  return 2 * merged(sum, ranks_of(a).gather(merged(sum, columns))).middle;
}

ANOLE_INSTANTIATE(lange);
ANOLE_INSTANTIATE(lanhe);
ANOLE_INSTANTIATE(lansy);
ANOLE_INSTANTIATE(lantr);
ANOLE_INSTANTIATE(column_norms);
template <Scalar T>
using Logdet = double(const Matrix<T>&);
ANOLE_INSTANTIATE_OVERLOAD(Logdet, logdet);

}  // namespace anole
