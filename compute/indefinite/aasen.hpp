// What an Ldl object holds.
#pragma once

#include "compute/indefinite/band.hpp"

namespace anole::detail {

/// Those of `factor` A, whose largest element is near 1.
template <Scalar T>
struct Aasen {
  Symmetry kind;
  Real<T> factor;
  /// L's first block column is that of the identity. The others lie below the diagonal blocks, one
  /// block further left, with their ones and zeros. The rest is that of P A P^T.
  Matrix<T> w;
  /// Those of step j count from block row j + 1.
  std::vector<Pivots> pivots;
  Band<T> t;
  BandLu<T> lu_of_t;
  Index info;

  void store_in(Ldl<T>& ldl) && { ldl.factors_ = std::make_shared<const Aasen>(std::move(*this)); }
  static const Aasen& of(const Ldl<T>& ldl) {
    require(ldl.factors_ != nullptr, "there are no factors; hetrf or sytrf makes them");
    return *ldl.factors_;
  }
};

}  // namespace anole::detail
