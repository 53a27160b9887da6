// gered, hered and gerst.
#include "compute/reduced/tiles.hpp"

#include "compute/auxiliary/norms.hpp"
#include "compute/core/checks.hpp"

namespace anole {
namespace detail {
namespace {

// The unit makes up for the lack of range.
Precision least_precision(double norm, double allowed) {
  norm = std::max(norm, least_norm);
  if (0x1.01p-11 * norm <= allowed) return Precision::Half;
  return 0x1.01p-24 * norm <= allowed ? Precision::Single : Precision::Double;
}

template <Scalar T>
MatrixBase new_tile(const Sequence& sequence, const MatrixBase& like, Precision precision) {
  const auto make = [&]<class Element>(Element /*zero*/) -> MatrixBase {
    const Holder place = holder(like, 0, 0);
    return workspace_on<Element>(sequence, uncut(like.rows()), uncut(like.cols()),
                                 only_rank(place.rank),
                                 [place](Index /*i*/, Index /*j*/) { return place.device; });
  };
  if (precision == Precision::Half)
    return make(std::conditional_t<Complex<T>, float, std::int16_t>{});
  return precision == Precision::Single ? make(Single<T>{}) : make(T{});
}

template <Scalar T>
void recast(Tasks& tasks, const MatrixBase& a, Format from, const MatrixBase& b, Format to) {
  tasks.submit_over(at_output, Recast<T>{from, to}, 0, {{a, Read}, {b, Write}});
}

// The part of tile column j that a Reduced has, from its top.
template <Scalar T>
Matrix<T> part_of_column(const ReducedTiles<T>& tiles, const Matrix<T>& a, Index j) {
  const Index row = tiles.rows.start(tiles.top(j));
  return (tiles.uplo == Uplo::Upper ? adjoint(a) : a)
      .view(row, tiles.cols.start(j), tiles.rows.size - row,
            tiles.cols.start(j + 1) - tiles.cols.start(j));
}

Uplo as_kept(Uplo uplo) { return uplo == Uplo::General ? uplo : Uplo::Lower; }

}  // namespace

template <DoublePrecision T>
ReducedTiles<T>::ReducedTiles(Uplo uplo, double tolerance, double norm, const Matrix<T>& a)
    : engine(Internals::storage(a).engine), uplo(uplo) {
  const Matrix<T> kept = uplo == Uplo::Upper ? adjoint(a) : a;
  rows = {0, kept.rows(), square_tile(a)};
  cols = {0, kept.cols(), rows.tile};
  share = std::isfinite(norm)
              ? tolerance * norm / 3 / std::sqrt(std::max<Index>(rows.tiles() * cols.tiles(), 1))
              : -1;
  columns_.resize(cols.tiles());
  for (Index j = 0; j < cols.tiles(); ++j) {
    for (Index i = 0; i < rows.tiles(); ++i) {
      holders_.push_back(holder(kept.view(rows.start(i), cols.start(j), 1, 1), 0, 0));
    }
  }
}

template <DoublePrecision T>
Reduced<T> ReducedTiles<T>::reduce(Uplo uplo, double tolerance, double norm, const Matrix<T>& a) {
  require(0 <= tolerance && tolerance < 1, "the tolerance is {}, but must be from 0 to below 1",
          tolerance);
  Sequence sequence(a);
  Tasks::admit(sequence, {"gered", tolerance}, {{a, uplo}});
  const auto tiles = std::make_shared<ReducedTiles>(uplo, tolerance, norm, a);
  for (Index j = 0; j < tiles->cols.tiles() && tiles->top(j) < tiles->rows.tiles(); ++j) {
    const Matrix<T> column = tiles->new_column(sequence, j);
    async::lacpy(sequence, as_kept(uplo), part_of_column(*tiles, a, j), column);
    tiles->store_column(sequence, j, column, false);
  }
  sequence.wait();
  return Reduced<T>(tiles);
}

template <DoublePrecision T>
Matrix<T> ReducedTiles<T>::new_column(const Sequence& sequence, Index j) const {
  const auto first = holders_.begin() + j * rows.tiles();
  const std::vector<Holder> places(first + top(j), first + rows.tiles());
  return workspace_on<T>(
      sequence, {0, rows.size - rows.start(top(j)), rows.tile},
      uncut(cols.start(j + 1) - cols.start(j)),
      [places](Index i, Index /*j*/) { return places[i].rank; },
      [places](Index i, Index /*j*/) { return places[i].device; });
}

template <DoublePrecision T>
Matrix<T> ReducedTiles<T>::load_column(Tasks& tasks, Index j) const {
  const Matrix<T> column = new_column(tasks.sequence(), j);
  for (Index i = 0; i < column.mt(); ++i)
    recast<T>(tasks, columns_[j][i].tile, columns_[j][i].format, column(i, 0), {});
  return column;
}

template <DoublePrecision T>
Matrix<T> ReducedTiles<T>::in_double(Tasks& tasks, Index i, Index j) const {
  const Entry& entry = (*this)(i, j);
  if (entry.format.precision == Precision::Double) return Internals::typed<T>(entry.tile);
  const MatrixBase copy = new_tile<T>(tasks.sequence(), entry.tile, Precision::Double);
  recast<T>(tasks, entry.tile, entry.format, copy, {});
  return Internals::typed<T>(copy);
}

template <DoublePrecision T>
void ReducedTiles<T>::store_column(Sequence& sequence, Index j, const Matrix<T>& column,
                                   bool weighted) {
  const std::vector<double> norms = tile_norms(column);
  const double allowed = weighted ? share / norms[0] : share;
  std::vector<Entry> entries;
  for (Index i = 0; i < column.mt(); ++i) {
    const Precision precision =
        top(j) + i == j ? Precision::Double : least_precision(norms[i], allowed);
    const double unit = precision == Precision::Double ? 1 : unit_for(norms[i]);
    claim_memory(
        Uplo::General,
        entries
            .emplace_back(
                Entry{new_tile<T>(sequence, column(i, 0), precision), {precision, unit}, norms[i]})
            .tile);
  }
  Tasks tasks(sequence, "reduce", {});
  for (Index i = 0; i < column.mt(); ++i)
    recast<T>(tasks, column(i, 0), {}, entries[i].tile, entries[i].format);
  columns_[j] = std::move(entries);
}

template class ReducedTiles<double>;
template class ReducedTiles<std::complex<double>>;

}  // namespace detail

using namespace detail;

template <DoublePrecision T>
Precision Reduced<T>::precision(Index row, Index col) const {
  const Caller caller(__func__);
  const bool upper = tiles_->uplo == Uplo::Upper;
  const Index i = upper ? col : row;
  const Index j = upper ? row : col;
  const Index tile = tiles_->rows.tile;
  require(0 <= std::min(i, j) && i < tiles_->rows.size && j < tiles_->cols.size &&
              i / tile >= tiles_->top(j / tile),
          "there is no tile with the element ({}, {})", row, col);
  return (*tiles_)(i / tile, j / tile).format.precision;
}

template <DoublePrecision T>
double Reduced<T>::bytes() const {
  double sum = 0;
  for (Index j = 0; j < tiles_->cols.tiles(); ++j) {
    for (Index i = tiles_->top(j); i < tiles_->rows.tiles(); ++i)
      sum += bytes_of(Uplo::General, (*tiles_)(i, j).tile);
  }
  return sum;
}

template <DoublePrecision T>
Reduced<T> gered(Uplo uplo, double tolerance, const Matrix<T>& a) {
  const Caller caller(__func__);
  const double norm = uplo == Uplo::General ? lange(Norm::Frobenius, a)
                                            : lantr(Norm::Frobenius, uplo, Diag::NonUnit, a);
  return ReducedTiles<T>::reduce(uplo, tolerance, norm, a);
}

template <DoublePrecision T>
Reduced<T> hered(Uplo uplo, double tolerance, const Matrix<T>& a) {
  const Caller caller(__func__);
  return ReducedTiles<T>::reduce(uplo, tolerance, lanhe(Norm::Frobenius, uplo, a), a);
}

template <DoublePrecision T>
void gerst(const Reduced<T>& reduced, const Matrix<T>& a) {
  const Caller caller(__func__);
  const ReducedTiles<T>& tiles = ReducedTiles<T>::of(reduced);
  require_size("A", tiles.uplo == Uplo::Upper ? transpose(a) : a, tiles.rows.size, tiles.cols.size);
  require(Internals::storage(a).engine == tiles.engine, "a matrix belongs to another context");
  Sequence sequence(a);
  for (Index j = 0; j < tiles.cols.tiles() && tiles.top(j) < tiles.rows.tiles(); ++j) {
    const Matrix<T> column = [&] {
      Tasks tasks(sequence, "gerst", {});
      return tiles.load_column(tasks, j);
    }();
    async::lacpy(sequence, as_kept(tiles.uplo), column, part_of_column(tiles, a, j));
    sequence.wait();  // or all columns would be in memory together
  }
}

template class Reduced<double>;
template class Reduced<std::complex<double>>;
ANOLE_INSTANTIATE_DOUBLE(gered);
ANOLE_INSTANTIATE_DOUBLE(hered);
ANOLE_INSTANTIATE_DOUBLE(gerst);

}  // namespace anole
