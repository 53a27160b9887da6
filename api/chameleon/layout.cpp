// <chameleon/descriptor_helpers.h>
#include "api/chameleon/layout.hpp"

#include <algorithm>
#include <array>

namespace anole::c_api {
namespace {

// How many of `size` indices, dealt in blocks over `places`, fall to `place`.
int local_extent(int size, int block, int place, int places) {
  const int whole = size / block;
  const int next = whole % places;  // gets the ragged block
  return (whole / places + (place < next ? 1 : 0)) * block + (place == next ? size % block : 0);
}

int stored_row(const CHAM_desc_t* desc, int row) { return row + desc->i / desc->mb; }
int stored_col(const CHAM_desc_t* desc, int col) { return col + desc->j / desc->nb; }

void* element_at(const CHAM_desc_t* desc, std::size_t offset) {
  if (desc->mat == nullptr) return nullptr;
  return static_cast<char*>(desc->mat) + offset * element_size(desc->dtyp);
}

}  // namespace

int element_size(cham_flttype_t type) {
  constexpr std::array types{ChamByte,          ChamInteger16,       ChamInteger32,
                             ChamInteger64,     ChamRealHalf,        ChamRealFloat,
                             ChamRealDouble,    ChamComplexHalf,     ChamComplexFloat,
                             ChamComplexDouble, ChamRealDoubleMixed, ChamComplexDoubleMixed};
  require(std::count(types.begin(), types.end(), type) != 0, "{} is not an element type",
          static_cast<int>(type));
  return (cham_get_ftype(type) == ChamComplex ? 2 : 1) << cham_get_arith(type);
}

void derive_extents(CHAM_desc_t& desc) {
  desc.bsiz = static_cast<int>(std::min<Index>(Index{desc.mb} * desc.nb, INT_MAX));
  desc.mt = static_cast<int>(detail::Axis{desc.i, desc.m, desc.mb}.tiles());
  desc.nt = static_cast<int>(detail::Axis{desc.j, desc.n, desc.nb}.tiles());
  desc.lmt = chameleon_ceil(desc.lm, desc.mb);
  desc.lnt = chameleon_ceil(desc.ln, desc.nb);

  const bool in_grid = desc.myrank / desc.q < desc.p;
  desc.llm = in_grid ? local_extent(desc.lm, desc.mb, desc.myrank / desc.q, desc.p) : 0;
  desc.lln = in_grid ? local_extent(desc.ln, desc.nb, desc.myrank % desc.q, desc.q) : 0;
  desc.llm1 = desc.llm / desc.mb;
  desc.lln1 = desc.lln / desc.nb;
  desc.llmt = chameleon_ceil(desc.llm, desc.mb);
  desc.llnt = chameleon_ceil(desc.lln, desc.nb);

  const std::size_t whole_rows = desc.llm - desc.llm % desc.mb;
  const std::size_t whole_cols = desc.lln - desc.lln % desc.nb;
  desc.A21 = whole_rows * whole_cols;
  desc.A12 = desc.llm * whole_cols;
  desc.A22 = desc.A12 + whole_rows * (desc.lln % desc.nb);
}

int tile_extent(const CHAM_desc_t* desc, int index, cham_dim_t dim, int total) {
  const detail::Axis side = dim == DIM_m ? detail::Axis{desc->i, total, desc->mb}
                                         : detail::Axis{desc->j, total, desc->nb};
  return static_cast<int>(side.start(index + 1) - side.start(index));
}

}  // namespace anole::c_api

using namespace anole::c_api;

int CHAMELEON_Element_Size(cham_flttype_t type) {
  return guarded(__func__, [&] { return element_size(type); });
}

void* chameleon_getaddr_ccrb(const CHAM_desc_t* A, int row, int col) {
  const int a = stored_row(A, row) / A->p;
  const int b = stored_col(A, col) / A->q;
  const std::size_t mb = A->mb;
  const std::size_t nb = A->nb;
  if (b >= A->lln1) return element_at(A, a < A->llm1 ? A->A12 + a * mb * (A->lln % nb) : A->A22);
  return element_at(
      A, a < A->llm1 ? (a * mb + b * mb * A->llm1) * nb : A->A21 + b * nb * (A->llm % mb));
}

int chameleon_getblkldd_ccrb(const CHAM_desc_t* A, int row) {
  return stored_row(A, row) < A->lm / A->mb ? A->mb : A->lm % A->mb;
}

void* chameleon_getaddr_cm(const CHAM_desc_t* A, int row, int col) {
  const std::size_t a = stored_row(A, row) / A->p;
  const std::size_t b = stored_col(A, col) / A->q;
  return element_at(A, a * A->mb + b * A->nb * A->llm);
}

int chameleon_getblkldd_cm(const CHAM_desc_t* A, int /*row*/) { return A->llm; }

void* chameleon_getaddr_null(const CHAM_desc_t* /*A*/, int /*row*/, int /*col*/) { return nullptr; }

void* chameleon_getaddr_diag(const CHAM_desc_t* A, int row, int /*col*/) {
  return chameleon_getaddr_ccrb(A, row, 0);
}

int chameleon_getrankof_2d(const CHAM_desc_t* A, int row, int col) {
  return stored_row(A, row) % A->p * A->q + stored_col(A, col) % A->q;
}

int chameleon_getrankof_2d_diag(const CHAM_desc_t* A, int row, int /*col*/) {
  return stored_row(A, row) % A->p * A->q + stored_row(A, row) % A->q;
}

int chameleon_involved_in_panelk_2dbc(const CHAM_desc_t* A, int col) {
  return A->myrank % A->q == stored_col(A, col) % A->q ? 1 : 0;
}
