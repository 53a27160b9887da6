// gered, hered and gerst of <chameleon/mixed.h>.
#include "api/chameleon/reduced.hpp"

#include <anole/reduced.hpp>

#include "api/chameleon/invocation.hpp"
#include "api/chameleon/sequence.hpp"
#include "control/tiling.hpp"

namespace anole::c_api {
namespace {

template <DoublePrecision T, bool Hermitian>
void reduce(cham_uplo_t part, double tolerance, const CHAM_desc_t* desc) {
  const Uplo uplo = part_of(part);
  const Matrix<T> a = matrix_of<T>(desc);
  const Reduced<T> copy = Hermitian ? hered(uplo, tolerance, a) : gered(uplo, tolerance, a);
  stand_in_of(desc) =
      StandIn{uplo, a, [copy] { return potrf(copy); }, [copy, a] { gerst(copy, a); }};
  detail::for_each_tile(
      uplo, a, [](const Matrix<T>& tile, anole::Part inside, Index /*row*/, Index /*col*/) {
        detail::for_each_stored(Uplo::General, tile, [&](runtime::TileRef stored) {
          const bool whole = inside.uplo == Uplo::General && tile.rows() == stored.rows() &&
                             tile.cols() == stored.cols();
          if (whole) engine().backend().abandon(stored);
        });
      });
}

template <DoublePrecision T>
void bring_back(cham_uplo_t uplo, const CHAM_desc_t* desc) {
  part_of(uplo);
  matrix_of<T>(desc);
}

}  // namespace

std::optional<Index> factor_if_reduced(cham_uplo_t uplo, const CHAM_desc_t* a,
                                       cham_flttype_t type) {
  std::optional<StandIn>& stand_in = stand_in_of(a);
  if (!stand_in || !stand_in->factor || stand_in->uplo != part_of(uplo) || uplo == ChamUpperLower ||
      a->dtyp != type)
    return std::nullopt;
  const auto is = [](const detail::Axis& side, int offset, int size) {
    return side.offset == offset && side.size == size;
  };
  if (!is(detail::rows_of(stand_in->window), a->i, a->m) ||
      !is(detail::cols_of(stand_in->window), a->j, a->n))
    return std::nullopt;
  return std::exchange(stand_in->factor, nullptr)();
}

}  // namespace anole::c_api

using namespace anole::c_api;

#define ANOLE_LIST(...) __VA_ARGS__
#define ANOLE_TILE_LEVELS(name, parameters, ...)                                                 \
  int CHAMELEON_##name##_Tile(ANOLE_LIST parameters) {                                           \
    return guarded(__func__, [&] { __VA_ARGS__; });                                              \
  }                                                                                              \
  int CHAMELEON_##name##_Tile_Async(ANOLE_LIST parameters, RUNTIME_sequence_t* sequence,         \
                                    RUNTIME_request_t* request) {                                \
    return submit(                                                                               \
        __func__, sequence, request, [&](anole::Sequence&) { __VA_ARGS__; }, Returns::Complete); \
  }
#define ANOLE_REDUCED(letter, T)                                                    \
  ANOLE_TILE_LEVELS(letter##gered, (cham_uplo_t uplo, double prec, CHAM_desc_t* A), \
                    reduce<T, false>(uplo, prec, A))                                \
  ANOLE_TILE_LEVELS(letter##hered, (cham_uplo_t uplo, double prec, CHAM_desc_t* A), \
                    reduce<T, true>(uplo, prec, A))                                 \
  ANOLE_TILE_LEVELS(letter##gerst, (cham_uplo_t uplo, CHAM_desc_t * A), bring_back<T>(uplo, A))

ANOLE_REDUCED(d, double)
ANOLE_REDUCED(z, std::complex<double>)
