// From descriptors to matrices.
#pragma once

#include "api/chameleon/door.hpp"
#include "coreblas/scalar.hpp"

namespace anole::door {

template <Scalar T>
constexpr cham_flttype_t flttype = pick<T>(ChamRealFloat, ChamRealDouble, ChamComplexFloat,
                                           ChamComplexDouble);

/// Throws unless the descriptor, or the one that it is a view of, is alive in this context.
const std::shared_ptr<detail::Storage>& storage_of(const CHAM_desc_t* desc);

void require_type(const CHAM_desc_t& desc, cham_flttype_t type);

template <Scalar T>
Matrix<T> matrix_of(const CHAM_desc_t* desc) {
  const auto& storage = storage_of(desc);
  require_type(*desc, flttype<T>);
  return detail::Internals::matrix<T>(storage).view(desc->i, desc->j, desc->m, desc->n);
}

}  // namespace anole::door
