// The random matrices.
#include "compute/auxiliary/fill.hpp"

#include "compute/auxiliary/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/tasks.hpp"

namespace anole {
namespace detail {
namespace {

void require_plain(const MatrixBase& a) {
  require(!a.transposed() && !a.conjugated(), "A must not be a transposed or conjugated view");
}

template <Scalar T>
void generate(Sequence& sequence, Symmetry symmetry, T bump, Uplo uplo, Matrix<T> a,
              std::uint64_t seed) {
  require_plain(a);
  Tasks tasks(sequence, {"generate", symmetry, bump, seed}, {{a, uplo}});
  if (uplo == Uplo::General) auxiliary_policy::choose_route(tasks, a);  // a task fills its tile
  for_each_tile(uplo, a, [&](const Matrix<T>& tile, Part /*part*/, Index /*row*/, Index /*col*/) {
    tasks.submit(Generate<T>{{seed, symmetry, std::real(bump), std::imag(bump), a.rows(),
                              rows_of(tile).offset, cols_of(tile).offset}},
                 tile);
  });
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::plrnt(Sequence& sequence, Matrix<T> a, std::uint64_t seed) {
  const detail::Caller caller(__func__);
  detail::generate<T>(sequence, Symmetry::None, 0, Uplo::General, a, seed);
}

template <Scalar T>
void async::plgsy(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  const detail::Caller caller(__func__);
  detail::require_size("A", a, a.rows(), a.rows());
  detail::generate<T>(sequence, Symmetry::Symmetric, bump, uplo, a, seed);
}

template <Scalar T>
void async::plghe(Sequence& sequence, Real<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  const detail::Caller caller(__func__);
  detail::require_size("A", a, a.rows(), a.rows());
  detail::generate<T>(sequence, Symmetry::Hermitian, bump, uplo, a, seed);
}

template <Scalar T>
void async::plgtr(Sequence& sequence, Value<T> bump, Uplo uplo, Matrix<T> a, std::uint64_t seed) {
  const detail::Caller caller(__func__);
  detail::generate<T>(sequence, Symmetry::Symmetric, bump, uplo, a, seed);
}

ANOLE_INSTANTIATE(async::plrnt);
ANOLE_INSTANTIATE(async::plgsy);
ANOLE_INSTANTIATE(async::plghe);
ANOLE_INSTANTIATE(async::plgtr);

}  // namespace anole
