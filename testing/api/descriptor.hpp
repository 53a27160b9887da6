// A descriptor of doubles, for the tests of the C interface.
#pragma once

#include "testing/support.hpp"

namespace anole::testing {

inline void* const per_tile = CHAMELEON_MAT_ALLOC_TILE;

class Descriptor {
 public:
  Descriptor(int m, int n, int tile, void* mat = per_tile, Grid grid = full_grid(),
             blkaddr_fct_t address = nullptr, blkldd_fct_t ld = nullptr,
             blkrankof_fct_t rank = nullptr, void* argument = nullptr) {
    start_c();
    EXPECT_EQ(CHAMELEON_Desc_Create_User(&desc_, mat, ChamRealDouble, tile, tile, tile * tile, m, n,
                                         0, 0, m, n, grid.p, grid.q, address, ld, rank, argument),
              0);
  }
  Descriptor(Dense<double> values, int tile)
      : Descriptor(static_cast<int>(values.rows), static_cast<int>(values.cols), tile) {
    EXPECT_EQ(CHAMELEON_Lap2Desc(ChamUpperLower, values.values.data(), values.ld(), desc_), 0);
  }
  ~Descriptor() { EXPECT_EQ(CHAMELEON_Desc_Destroy(&desc_), 0); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  operator CHAM_desc_t*() const { return desc_; }
  CHAM_desc_t* operator->() const { return desc_; }

 private:
  CHAM_desc_t* desc_ = nullptr;
};

/// On every rank.
inline Dense<double> values_of(CHAM_desc_t* desc) {
  Dense<double> values(desc->m, desc->n);
  EXPECT_EQ(CHAMELEON_dTile_to_Lapack(desc, values.values.data(), values.ld()), 0);
  combine(values.values.data(), values.values.size() * sizeof(double));
  return values;
}

}  // namespace anole::testing
