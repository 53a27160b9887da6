// The random matrices, and map.
#include "compute/codelets/fill.hpp"

#include "compute/checks.hpp"
#include "compute/tasks.hpp"

namespace anole {
namespace detail {
namespace {

void require_plain(const MatrixBase& a) {
  require(!a.transposed() && !a.conjugated(), "A must not be a transposed or conjugated view");
}

template <Scalar T>
void generate(Sequence& sequence, Symmetry symmetry, T bump, Uplo uplo, const Matrix<T>& a,
              std::uint64_t seed) {
  require_plain(a);
  Tasks tasks(sequence, {"generate", symmetry}, {{a, uplo}});
  for_each_tile(uplo, a, [&](const Matrix<T>& tile, Part /*part*/, Index /*row*/, Index /*col*/) {
    tasks.submit(Generate<T>{{seed, symmetry, std::real(bump), std::imag(bump), a.rows(),
                              rows_of(tile).offset, cols_of(tile).offset}},
                 tile);
  });
}

}  // namespace
}  // namespace detail

namespace async {

template <Scalar T>
void plrnt(Sequence& sequence, Matrix<T> a, std::uint64_t seed) {
  detail::generate<T>(sequence, Symmetry::None, 0, Uplo::General, a, seed);
}

template <Scalar T>
void plgsy(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  detail::require_size("A", a, a.rows(), a.rows());
  detail::generate<T>(sequence, Symmetry::Symmetric, bump, uplo, a, seed);
}

template <Scalar T>
void plghe(Sequence& sequence, Real<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  detail::require_size("A", a, a.rows(), a.rows());
  detail::generate<T>(sequence, Symmetry::Hermitian, bump, uplo, a, seed);
}

template <Scalar T>
void plgtr(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  detail::generate<T>(sequence, Symmetry::Symmetric, bump, uplo, a, seed);
}

template <Scalar T>
void map(Sequence& sequence, Uplo uplo, Matrix<T> a, Value<TileFunction<T>> function) {
  using namespace detail;
  require_plain(a);
  require(function != nullptr, "the function is empty");
  Tasks tasks(sequence, "map", {{a, uplo}});
  const auto shared = std::make_shared<const TileFunction<T>>(std::move(function));
  for_each_tile(uplo, a, [&](const Matrix<T>& tile, Part /*part*/, Index row, Index col) {
    tasks.submit(Map<T>{shared, row, col}, tile);
  });
}

ANOLE_INSTANTIATE(plrnt);
ANOLE_INSTANTIATE(plgsy);
ANOLE_INSTANTIATE(plghe);
ANOLE_INSTANTIATE(plgtr);
ANOLE_INSTANTIATE(map);

}  // namespace async
}  // namespace anole
