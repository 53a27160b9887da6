#pragma once

#include <anole/sequence.hpp>
#include <span>

namespace anole::detail {

/// A = U S V^H, for a square A whose norm is near 1 or more, and which is destroyed. Its tiles and
/// the band are those of `eigen_policy::Stages`. U and V may have no columns. Blocks, and returns
/// gesvd's info.
template <Scalar T>
Index square_svd(Sequence& s, const Matrix<T>& a, Index band, std::span<Real<T>> values,
                 const Matrix<T>& u, const Matrix<T>& v);

}  // namespace anole::detail
