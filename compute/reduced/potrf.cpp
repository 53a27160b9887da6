// Cholesky on reduced tiles. A's norms say nothing of the factor's, which fill in. So the loop is
// left-looking: a tile column is formed in double precision, and the norms of the finished ones
// choose the precision of each product. A tile is rounded once, and later products use it as it is
// stored, so that error stays in its own place of A - L L^H.
#include <numeric>

#include "compute/blas/trsm.hpp"
#include "compute/cholesky/potrf.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/int8_policy.hpp"
#include "compute/core/product.hpp"
#include "compute/reduced/tiles.hpp"

namespace anole {
namespace detail {
namespace {

// The terms that one task sums. More would save little of its pass over the output.
Index terms_per_task(Index tile) { return std::clamp<Index>(8192 / tile, 1, 16); }

// For each k < j, the precision of L(i, k) L(j, k)^H. The smallest products come first, and half
// precision may use up half of the share.
template <DoublePrecision T>
std::vector<Precision> precisions(const ReducedTiles<T>& l, Index i, Index j) {
  const auto depth =
      static_cast<double>(terms_per_task(l.rows.tile) * l.rows.tile * (Complex<T> ? 2 : 1));
  const double in_single = (4 + std::sqrt(depth)) * 0x1p-24;
  const double in_half =
      0x1.01p-10 + std::max(depth * 0x1p-26, in_single);  // the tensor cores truncate their sums
  const auto size = [&](Index k) {
    const double product = l(i, k).norm * l(j, k).norm;
    return std::isfinite(product) ? std::max(product, 0x1p-900) : HUGE_VAL;
  };
  std::vector<Index> order(j);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, size);
  std::vector<Precision> chosen(j, Precision::Double);
  double spent = 0;
  for (const Index k : order) {
    const bool half = spent + in_half * size(k) <= l.share / 2;
    spent += (half ? in_half : in_single) * size(k);
    if (spent <= l.share) chosen[k] = half ? Precision::Half : Precision::Single;
  }
  return chosen;
}

template <DoublePrecision T>
cudablas::Multiplier multiplier(const Tasks& tasks, Precision precision, Index tile) {
  using enum cudablas::Multiplier;
  if (precision == Precision::Half) return Half;
  const bool pays =
      tasks.math == Math::Auto && int8_policy::suits_gpus<anole::Single<T>>(tasks.machine());
  return pays && tasks.engine().settings.int8_min <= tile && tile <= modular::most_depth ? Int8
                                                                                         : Single;
}

// C -= these terms, on the rank that has their tiles of row i. Each tile is scaled to the top of
// the range, and the second one of a term then down to the term's share.
template <DoublePrecision T>
void subtract_reduced(Tasks& tasks, const ReducedTiles<T>& l, Index i, Index j,
                      std::span<const Index> terms, Precision precision, const Matrix<T>& c) {
  double unit = 0x1p-1000;
  for (const Index k : terms)
    unit = std::max(unit, unit_for(l(i, k).norm) * unit_for(l(j, k).norm));
  ReducedGemm<T> codelet{multiplier<T>(tasks, precision, l.rows.tile), -unit};
  std::vector operands{Tasks::typed(c, Accumulate)};
  for (const Index k : terms) {
    const auto& [a, b] = std::tie(l(i, k), l(j, k));
    codelet.formats.push_back({a.format.precision, a.format.unit / unit_for(a.norm)});
    codelet.formats.push_back(
        {b.format.precision, std::min(b.format.unit * unit_for(a.norm) / unit, 0x1p1000)});
    for (const MatrixBase* tile : {&a.tile, &b.tile})
      operands.push_back(Tasks::untyped(*tile, 0, 0, Read));
  }
  const double flops =
      flops_per_fma<T> * static_cast<double>(c.rows() * c.cols() * l.rows.tile * std::ssize(terms));
  tasks.submit_untyped(operands[1].owner, runtime::kernel_of<ReducedGemm<T>>, &codelet, operands,
                       flops);
}

template <DoublePrecision T>
void subtract_row(Tasks& tasks, const ReducedTiles<T>& l, Index i, Index j, const Matrix<T>& c) {
  std::map<std::pair<Precision, int>, std::vector<Index>> groups;
  for (Index k = 0; const Precision precision : precisions(l, i, j)) {
    if (precision == Precision::Double) {
      multiply(tasks, -1, l.in_double(tasks, i, k), adjoint(l.in_double(tasks, j, k)), 1, c,
               Site::LeftFactor);
    } else {
      groups[{precision, l(i, k).tile.owner(0, 0)}].push_back(k);
    }
    ++k;
  }
  const auto most = static_cast<std::size_t>(terms_per_task(l.rows.tile));
  for (const auto& [kind, terms] : groups) {
    for (std::size_t first = 0; first < terms.size(); first += most) {
      subtract_reduced(tasks, l, i, j,
                       std::span(terms).subspan(first, std::min(most, terms.size() - first)),
                       kind.first, c);
    }
  }
}

template <DoublePrecision T>
Matrix<T> factor_column(Sequence& sequence, const ReducedTiles<T>& l, Index j) {
  Tasks tasks(sequence, "reduced potrf", {});
  const Matrix<T> column = l.load_column(tasks, j);
  for (Index i = 0; i < column.mt(); ++i) {
    subtract_row(tasks.order(i), l, j + i, j, column(i, 0));
    if (i == 0) {
      tile::potrf(tasks, column(0, 0), l.rows.start(j));
    } else {
      tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, adjoint(column(0, 0)),
                 column(i, 0), PivotRange::Moderate);
    }
  }
  for (Index k = 0; k < j; ++k) tasks.flush(l(j, k).tile);
  return column;
}

template <DoublePrecision T>
const ReducedTiles<T>& factor_in(const Reduced<T>& factor) {
  require(ReducedTiles<T>::of(factor).state == ReducedTiles<T>::Factored,
          "the reduced matrix is no factor; potrf makes it one");
  return ReducedTiles<T>::of(factor);
}

}  // namespace
}  // namespace detail

using namespace detail;

template <DoublePrecision T>
Index potrf(const Reduced<T>& a) {
  const Caller caller(__func__);
  ReducedTiles<T>& l = ReducedTiles<T>::of(a);
  require(l.uplo != Uplo::General && l.rows.size == l.cols.size,
          "the reduced matrix must be a triangle of a square one");
  require(l.state == l.Unfactored, "the reduced matrix has been through potrf already");
  l.state = l.rows.size == 0 ? l.Factored : l.Failed;
  if (l.rows.size == 0) return 0;
  Sequence sequence(l(0, 0).tile);
  for (Index j = 0; j < l.cols.tiles(); ++j) {
    const Matrix<T> column = factor_column(sequence, l, j);
    async::laset(sequence, Uplo::Upper, 0, 0, column.view(0, 1, column.cols(), column.cols() - 1));
    if (const Index info = sequence.wait()) return info;
    l.store_column(sequence, j, column, true);
  }
  sequence.wait();
  l.state = l.Factored;
  return 0;
}

template <DoublePrecision T>
void potrs(const Reduced<T>& factor, const Matrix<T>& b) {
  const Caller caller(__func__);
  const ReducedTiles<T>& l = factor_in(factor);
  require_size("B", b, l.rows.size, b.cols());
  require(Internals::storage(b).engine == l.engine, "a matrix belongs to another context");
  Sequence s(b);
  const Matrix<T> x = in_square_tiles(b, b.rows(), b.cols(), l.rows.tile);
  async::lacpy(s, Uplo::General, b, x);
  const Index nt = x.mt();
  for (Index step = 0; step < 2 * nt; ++step) {
    const Index j = step < nt ? step : 2 * nt - 1 - step;
    const Matrix<T> column = [&] {
      Tasks tasks(s, "reduced potrs", {});
      return l.load_column(tasks, j);
    }();
    const Matrix<T> below = tile_rows(column, 1, column.mt());
    if (step < nt) {
      async::trsm(s, Side::Left, Uplo::Lower, Diag::NonUnit, 1, column(0, 0),
                  tile_rows(x, j, j + 1));
      async::gemm(s, -1, below, tile_rows(x, j, j + 1), 1, tile_rows(x, j + 1, nt));
    } else {
      async::gemm(s, -1, adjoint(below), tile_rows(x, j + 1, nt), 1, tile_rows(x, j, j + 1));
      async::trsm(s, Side::Left, Uplo::Upper, Diag::NonUnit, 1, adjoint(column(0, 0)),
                  tile_rows(x, j, j + 1));
    }
    s.wait();  // or all columns would be in memory together
  }
  lacpy(Uplo::General, x, b);
}

template <DoublePrecision T>
double logdet(const Reduced<T>& factor) {
  const Caller caller(__func__);
  const ReducedTiles<T>& l = factor_in(factor);
  double sum = 0;
  for (Index j = 0; j < l.cols.tiles(); ++j) sum += logdet(Internals::typed<T>(l(j, j).tile));
  return sum;
}

template Index potrf(const Reduced<double>&);
template Index potrf(const Reduced<std::complex<double>>&);
template void potrs(const Reduced<double>&, const Matrix<double>&);
template void potrs(const Reduced<std::complex<double>>&, const Matrix<std::complex<double>>&);
template double logdet(const Reduced<double>&);
template double logdet(const Reduced<std::complex<double>>&);

}  // namespace anole
