// From descriptors to matrices.
#pragma once

#include <any>

#include "api/chameleon/entry.hpp"
#include "coreblas/scalar.hpp"

namespace anole::c_api {

template <Scalar T>
constexpr cham_flttype_t flttype = pick<T>(ChamRealFloat, ChamRealDouble, ChamComplexFloat,
                                           ChamComplexDouble);

/// Throws unless the descriptor, or the one that it is a view of, is alive in this context.
const std::shared_ptr<detail::Storage>& storage_of(const CHAM_desc_t* desc);

/// What a routine keeps in a workspace's descriptor, for as long as that lives.
std::any& attachment_of(const CHAM_desc_t* desc);

void require_type(const CHAM_desc_t& desc, cham_flttype_t type);

/// The descriptor's part of its storage, whatever its type.
MatrixBase untyped_of(const CHAM_desc_t* desc);

/// The stored tile that holds tile (row, col) of the descriptor. Throws if there is none.
runtime::TileRef stored_tile(const CHAM_desc_t* desc, int row, int col);

/// Whether this is the descriptor that was created, and not a view of it.
bool is_original(const CHAM_desc_t* desc);

/// The `get_rankof` of a descriptor whose storage has a table of owners.
int tabulated_rank(const CHAM_desc_t* desc, int row, int col);

/// Whether tile (row, col) lies in the `uplo` triangle of tiles.
inline bool in_triangle(Uplo uplo, Index row, Index col) {
  return uplo == Uplo::General || (uplo == Uplo::Lower ? row >= col : row <= col);
}

template <Scalar T>
Matrix<T> matrix_of(const CHAM_desc_t* desc) {
  const auto& storage = storage_of(desc);
  require_type(*desc, flttype<T>);
  return detail::Internals::matrix<T>(storage).view(desc->i, desc->j, desc->m, desc->n);
}

}  // namespace anole::c_api
