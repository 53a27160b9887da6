// No tile of A moves: each rank multiplies by its own, and the ranks sum their shares of the result
// after the wait.
#include "compute/thin_product.hpp"

#include "compute/codelets/row_product.hpp"
#include "compute/tasks.hpp"

namespace anole::detail {
namespace {

// Y = `rank`'s share of tile row i of A X. Y is left alone if it has none.
template <Scalar T>
void multiply_row(Tasks& tasks, int rank, Uplo uplo, const Matrix<T>& a, Index i,
                  const Matrix<T>& x, const Matrix<T>& y) {
  // A task's tiles must be in memory together, and only a GPU needs long tasks.
  const Index most_elements =
      (Index{1} << (tasks.engine().machine().gpus > 0 ? 29 : 20)) / sizeof(T);
  constexpr std::size_t most_tiles = 32;

  RowProduct<T> codelet{{}, false};
  std::vector<Matrix<T>> tiles;
  Index elements = 0;
  const auto submit = [&] {
    std::vector<Tasks::Group> groups{{x, Read}, {y, codelet.adds ? Update : Write}};
    for (const Matrix<T>& tile : tiles) groups.push_back({tile, Read});
    tasks.submit_over(rank, codelet, flops_per_fma<T> * elements * x.cols(), groups);
    codelet = {{}, true};
    tiles.clear();
    elements = 0;
  };
  for (Index j = 0; j < a.nt(); ++j) {
    const bool mirrored = !Part{uplo}.holds(i, j);
    if ((mirrored ? a.owner(j, i) : a.owner(i, j)) != rank) continue;
    const Matrix<T>& tile = tiles.emplace_back(mirrored ? adjoint(a(j, i)) : a(i, j));
    codelet.terms.push_back(
        {op(tile), i == j ? stored(uplo, a) : Uplo::General, a.col_start(j), tile.cols()});
    elements += tile.rows() * tile.cols();
    if (elements >= most_elements || tiles.size() == most_tiles) submit();
  }
  if (!tiles.empty()) submit();
}

}  // namespace

template <DoublePrecision T>
void multiply_vectors(Uplo uplo, const Matrix<T>& a, Tile<T> v) {
  const std::shared_ptr<Engine>& engine = Internals::storage(a).engine;
  const runtime::Communicator& communicator = engine->communicator();
  const int ranks = engine->machine().ranks;
  const Index tile = rows_of(a).tile;
  const Index lead = rows_of(a).offset % tile;
  const Index ld = lead + v.rows;
  std::vector<T> mine;
  engine->on_all_ranks([&] { mine.resize(ld * v.cols); });

  // BLAS can read a tile and its adjoint only if the two bits agree, and A V = conj(conj(A)
  // conj(V)).
  const bool conjugated = Complex<T> && a.transposed() != a.conjugated();
  const auto set_v = [&](Tile<T> source) {
    if (communicator.rank() != 0) return;
    coreblas::geadd<T>({}, {false, conjugated}, 1, source.as_const(), 0, v);
  };
  if (conjugated) set_v(v);

  const Matrix<T> x = on_first_rank(engine, v, v.rows, v.cols);
  // A matrix in which every rank owns one column of tiles: its share.
  const auto storage = std::make_shared<Storage>(engine, ld, ranks * v.cols, sizeof(T),
                                                 Layout{tile, v.cols, {1, ranks}});
  storage->home = [&](Index i, Index /*rank*/) { return runtime::Home{&mine[i * tile], ld}; };
  const Matrix<T> shares = Internals::matrix<T>(storage).view(lead, 0, v.rows, ranks * v.cols);

  blocking(a, [&](Sequence& sequence) {
    Tasks tasks(sequence, {{a, uplo}});
    for (Index i = 0; i < a.mt(); ++i) {
      for (int rank = 0; rank < ranks; ++rank) {
        multiply_row(tasks, rank, uplo, conjugated ? conjugate(a) : a, i, x, shares(i, rank));
      }
    }
  });
  communicator.sum(
      {reinterpret_cast<double*>(mine.data()), mine.size() * sizeof(T) / sizeof(double)});
  set_v({&mine[lead], v.rows, v.cols, ld});
}

ANOLE_INSTANTIATE_DOUBLE(multiply_vectors);

}  // namespace anole::detail
