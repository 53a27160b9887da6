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

/// The same, through a pointer that also keeps the descriptor's memory alive.
std::shared_ptr<detail::Storage> owning_storage_of(const CHAM_desc_t* desc);

/// A new descriptor for a view of the context's, whose elements are of this type.
CHAM_desc_t* descriptor_of(const MatrixBase& a, cham_flttype_t type);

/// Throws for a matrix whose tiles the program cannot be given, since some are only copies.
void require_own_tiles(const detail::Storage& storage);
/// StarPU's handle of a tile, for the program's tasks.
void* export_handle(runtime::TileRef tile, cham_flttype_t type);

/// What a routine keeps in a workspace's descriptor, for as long as that lives.
std::any& attachment_of(const CHAM_desc_t* desc);

/// What stands for a part of a descriptor's matrix, from gered or hered until gerst.
struct StandIn {
  Uplo uplo;
  MatrixBase window;
  std::function<Index()> factor;  ///< Null once it has run.
  std::function<void()> restore;
};
/// That of the descriptor, or of the one that it is a view of.
std::optional<StandIn>& stand_in_of(const CHAM_desc_t* desc);
/// Brings its values back, if there is one. Collective then.
void restore(const CHAM_desc_t* desc);
/// Throws if there is one: for what a rank may call alone.
void require_restored(const CHAM_desc_t* desc);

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
Matrix<T> matrix_of(const CHAM_desc_t* desc, const std::shared_ptr<detail::Storage>& storage) {
  require_type(*desc, flttype<T>);
  restore(desc);
  return detail::Internals::matrix<T>(storage).view(desc->i, desc->j, desc->m, desc->n);
}
template <Scalar T>
Matrix<T> matrix_of(const CHAM_desc_t* desc) {
  return matrix_of<T>(desc, storage_of(desc));
}

/// Calls `visit` with a zero of this precision.
void with_precision(cham_flttype_t type, auto visit) {
  switch (type) {
    case ChamRealFloat: return visit(float{});
    case ChamRealDouble: return visit(double{});
    case ChamComplexFloat: return visit(std::complex<float>{});
    case ChamComplexDouble: return visit(std::complex<double>{});
    default: fail(Code::IllegalValue, "the descriptor's precision is none of s, d, c and z");
  }
}

}  // namespace anole::c_api
