// Y += A X, for several tiles of one tile row of A. With a thin X, a task for each tile
// would take longer to start than to run.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "coreblas/blas.hpp"
#include "cudablas/blas.hpp"

namespace anole::detail {

using runtime::Tiles;

template <Scalar T>
struct RowProduct {
  static constexpr auto name = "row_product";
  /// What goes with a tile of A.
  struct Term {
    Op op;
    Uplo uplo;           ///< Unless General, the tile is Hermitian, and this triangle is stored.
    Index first, count;  ///< The rows of X.
  };
  std::vector<Term> terms;

  void cpu(Tile<const T> x, Tile<T> y, Tiles<const T> a) const {
    apply(coreblas::gemm<T>, coreblas::symm<T>, x, y, a);
  }
  void cuda(Queue& queue, Tile<const T> x, Tile<T> y, Tiles<const T> a) const {
    apply([&](auto... arguments) { cudablas::gemm<T>(queue, arguments...); },
          [&](auto... arguments) { cudablas::symm<T>(queue, arguments...); }, x, y, a);
  }

  void apply(auto gemm, auto symm, Tile<const T> x, Tile<T> y, Tiles<const T> a) const {
    for (std::size_t k = 0; k < a.size(); ++k) {
      const Term& term = terms[k];
      const Tile<const T> rows = x.view(term.first, 0, term.count, x.cols);
      if (term.uplo == Uplo::General) {
        gemm(term.op, Op::NoTrans, T{1}, a[k], rows, T{1}, y);
      } else {
        symm(true, Side::Left, term.uplo, T{1}, a[k], rows, T{1}, y);
      }
    }
  }
};

}  // namespace anole::detail
