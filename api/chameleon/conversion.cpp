// Copies between rank 0's column-major array and a descriptor.
#include <anole/elementwise.hpp>

#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/invocation.hpp"
#include "api/chameleon/staging.hpp"

namespace anole::c_api {
namespace {

enum class Way { ToTiles, ToArray };

template <Scalar T>
void copy(Way way, Uplo uplo, void* data, int ld, const CHAM_desc_t& desc) {
  const Matrix<T> tiles = matrix_of<T>(&desc);
  const Array<T> array{{static_cast<T*>(data), desc.m, desc.n, ld}};
  engine().on_all_ranks([&] {
    array.check_data();
    array.check_ld();
  });
  const Matrix<T> wrapped = detail::on_first_rank<T>(array, tiles);
  detail::Internals::storage(wrapped).find_aliases();  // the descriptor's buffer may be this array
  lacpy(uplo, way == Way::ToTiles ? wrapped : tiles, way == Way::ToTiles ? tiles : wrapped);
}

// Without a `type`, the array has the descriptor's.
int transfer(const char* function, std::optional<cham_flttype_t> type, Way way, cham_uplo_t uplo,
             void* array, int ld, const CHAM_desc_t* desc) {
  return guarded(function, [&] {
    storage_of(desc);
    const Uplo part = part_of(uplo);
    with_precision(type.value_or(desc->dtyp),
                   [&]<Scalar T>(T /*zero*/) { copy<T>(way, part, array, ld, *desc); });
  });
}

}  // namespace
}  // namespace anole::c_api

using namespace anole::c_api;

#define ANOLE_CONVERSIONS(p, T, type)                                                \
  int CHAMELEON_##p##Lap2Desc(cham_uplo_t uplo, T* array, int lda, CHAM_desc_t* A) { \
    return transfer(__func__, type, Way::ToTiles, uplo, array, lda, A);              \
  }                                                                                  \
  int CHAMELEON_##p##Desc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, T* array, int lda) { \
    return transfer(__func__, type, Way::ToArray, uplo, array, lda, A);              \
  }                                                                                  \
  int CHAMELEON_##p##Lapack_to_Tile(T* array, int lda, CHAM_desc_t* A) {             \
    return transfer(__func__, type, Way::ToTiles, ChamUpperLower, array, lda, A);    \
  }                                                                                  \
  int CHAMELEON_##p##Tile_to_Lapack(CHAM_desc_t* A, T* array, int lda) {             \
    return transfer(__func__, type, Way::ToArray, ChamUpperLower, array, lda, A);    \
  }

ANOLE_CONVERSIONS(, void, std::nullopt)
ANOLE_CONVERSIONS(s, float, ChamRealFloat)
ANOLE_CONVERSIONS(d, double, ChamRealDouble)
ANOLE_CONVERSIONS(c, std::complex<float>, ChamComplexFloat)
ANOLE_CONVERSIONS(z, std::complex<double>, ChamComplexDouble)
