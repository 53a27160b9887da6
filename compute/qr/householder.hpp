// Panels and block reflectors: what QR is made of, and any other reduction by Householder vectors.
// A panel's Q is always the one block reflector I - V T V^H, however many ranks hold the panel.
#pragma once

#include <anole/qr.hpp>
#include <vector>

#include "compute/core/tasks.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

/// The widest panel that can start at A's first element: its top square must lie in one tile.
inline Index panel_width(const MatrixBase& a) { return std::min(a.row_start(1), a.col_start(1)); }

/// Factors a panel of that width, or less, into R and V, as LAPACK does. Returns T: one tile, with
/// the panel's two bits, and zeros below its diagonal. `heavy` is as for `factor_qr`.
template <Scalar T>
Matrix<T> factor_panel(Tasks& tasks, const Matrix<T>& panel, Index heavy = 0);

/// A factored panel's Q or Q^H, made ready to multiply the columns of C from the left. From the
/// right, C Q is Q^H on `adjoint(C)`. C may have any tiles and bits, but no element of the panel.
template <Scalar T>
class BlockReflector {
 public:
  BlockReflector(Tasks& tasks, Apply apply, const Matrix<T>& panel, const Matrix<T>& t,
                 const Matrix<T>& c);

  /// Updates tile column j of C.
  void update(Index j) const;

  /// Must follow the last update.
  void flush() const;

 private:
  [[nodiscard]] Matrix<T> project(const Matrix<T>& column, Index peers) const;

  Tasks& tasks_;
  Uplo uplo_;                 // of `t_`
  Matrix<T> t_;               // T or T^H
  std::vector<Matrix<T>> v_;  // with its ones and zeros, a block for each tile row of C
  Matrix<T> c_;
  bool keep_v_;  // C is thin, so it is C that travels
};

/// What a Reflectors object holds.
template <Scalar T>
struct Panels {
  Index rows, count;         ///< Of all V together.
  bool transposed;           ///< The bit of the view that was factored.
  std::vector<Matrix<T>> t;  ///< Of each panel, from left to right.

  /// The same on all ranks, if they mean the same factorization.
  [[nodiscard]] Index id() const { return t.empty() ? -1 : Internals::storage(t[0]).first_id; }

  void store_in(Reflectors<T>& reflectors) && {
    reflectors.panels_ = std::make_shared<const Panels>(std::move(*this));
  }

  /// Throws unless `reflectors` can go with the factored A.
  static const Panels& of(const Reflectors<T>& reflectors, const MatrixBase& a) {
    require(reflectors.panels_ != nullptr, "T holds no factorization");
    const Panels& panels = *reflectors.panels_;
    require(panels.transposed == a.transposed(),
            "T is of a QR factorization and the routine is for LQ, or the other way round");
    const Index count = std::min(a.rows(), a.cols());
    require(a.rows() == panels.rows && count <= panels.count,
            "T has {} reflectors of length {}, but A needs {} of length {}", panels.count,
            panels.rows, count, a.rows());
    require(
        panels.t.empty() || Internals::storage(panels.t[0]).engine == Internals::storage(a).engine,
        "T belongs to another context");
    return panels;
  }
};

/// geqrf. With `heavy`, which is a tile's first row, the rows above it and the rest meet only at
/// the root of each panel's tree. Both parts have at least as many rows as A has columns.
template <Scalar T>
Panels<T> factor_qr(Tasks& tasks, const Matrix<T>& a, Index heavy = 0);

}  // namespace anole::detail
