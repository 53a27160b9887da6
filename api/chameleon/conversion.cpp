#include "api/chameleon/conversion.hpp"

#include <anole/elementwise.hpp>

#include "api/chameleon/arguments.hpp"
#include "api/chameleon/staging.hpp"

namespace anole::c_api {
namespace {

template <Scalar T>
void copy(Way way, Uplo uplo, void* data, int ld, const CHAM_desc_t& desc) {
  const Matrix<T> tiles = matrix_of<T>(&desc);
  const Array<T> array{static_cast<T*>(data), ld, desc.m, desc.n};
  engine().on_all_ranks([&] {
    array.check_data();
    array.check_ld();
  });
  const Matrix<T> wrapped = detail::on_first_rank(array.tile(), tiles);
  detail::Internals::storage(wrapped).find_aliases();  // the descriptor's buffer may be this array
  way == Way::ToTiles ? lacpy(uplo, wrapped, tiles) : lacpy(uplo, tiles, wrapped);
}

}  // namespace

int transfer(const char* function, std::optional<cham_flttype_t> type, Way way, cham_uplo_t uplo,
             void* array, int ld, const CHAM_desc_t* desc) {
  return guarded(function, [&] {
    storage_of(desc);
    const auto [part] = convert(uplo);
    switch (type.value_or(desc->dtyp)) {
      case ChamRealFloat: return copy<float>(way, part, array, ld, *desc);
      case ChamRealDouble: return copy<double>(way, part, array, ld, *desc);
      case ChamComplexFloat: return copy<std::complex<float>>(way, part, array, ld, *desc);
      case ChamComplexDouble: return copy<std::complex<double>>(way, part, array, ld, *desc);
      default: fail(Code::IllegalValue, "the descriptor's precision is none of s, d, c and z");
    }
  });
}

}  // namespace anole::c_api

using namespace anole::c_api;

int CHAMELEON_Lap2Desc(cham_uplo_t uplo, void* array, int lda, CHAM_desc_t* A) {
  return transfer(__func__, {}, Way::ToTiles, uplo, array, lda, A);
}
int CHAMELEON_Desc2Lap(cham_uplo_t uplo, CHAM_desc_t* A, void* array, int lda) {
  return transfer(__func__, {}, Way::ToArray, uplo, array, lda, A);
}
int CHAMELEON_Lapack_to_Tile(void* array, int lda, CHAM_desc_t* A) {
  return transfer(__func__, {}, Way::ToTiles, ChamUpperLower, array, lda, A);
}
int CHAMELEON_Tile_to_Lapack(CHAM_desc_t* A, void* array, int lda) {
  return transfer(__func__, {}, Way::ToArray, ChamUpperLower, array, lda, A);
}
