// C = C - V (T (V^H C)), a tile column at a time.
#include "compute/blas/trmm.hpp"
#include "compute/core/blocks.hpp"
#include "compute/core/conform.hpp"
#include "compute/core/product.hpp"
#include "compute/qr/householder.hpp"
#include "compute/qr/policy.hpp"

namespace anole::detail {
namespace {

// Whether a product can take X, and also its adjoint, as it is.
template <Scalar T>
bool serves(const Matrix<T>& x, const Matrix<T>& c) {
  return x.mt() == 1 && x.nt() == 1 && readable(x, c) && readable(adjoint(x), c) &&
         !share_tiles(x, c);
}

}  // namespace

template <Scalar T>
BlockReflector<T>::BlockReflector(Tasks& tasks, Apply apply, const Matrix<T>& panel,
                                  const Matrix<T>& t, const Matrix<T>& c)
    : tasks_(tasks),
      uplo_(apply == Apply::Q ? Uplo::Upper : Uplo::Lower),
      t_(serves(t, c) ? t : copy_to_block(tasks, t.owner(0, 0), t, c)),
      c_(c),
      keep_v_(cheaper_site(tasks, panel, c) == Site::LeftFactor) {
  if (apply == Apply::Adjoint) t_ = adjoint(t_);
  for (Index i = 0; i < c.mt(); ++i) {
    const Index row = c.row_start(i);
    const Matrix<T> v = panel.view(row, 0, c.row_start(i + 1) - row, panel.cols());
    const bool meets_r = row < panel.cols();
    v_.push_back(!meets_r && serves(v, c) ? v : copy_to_block(tasks, v.owner(0, 0), v, c));
    if (meets_r) tile::set_identity(tasks, {Uplo::Upper, row}, v_.back());
  }
}

// V^H times the column. The sum is split by rank and device, and further. `peers` columns run
// together.
template <Scalar T>
Matrix<T> BlockReflector<T>::project(const Matrix<T>& column, Index peers) const {
  const auto owner = [&](Index i) { return keep_v_ ? holder(v_[i], 0, 0) : holder(column, i, 0); };
  const auto parts = [&](Index tiles) {
    return qr_policy::chains(tasks_.machine(), tiles, c_.mt(), peers);
  };

  std::vector<Matrix<T>> sums;
  for (const auto& [rank, rows] : domains(c_.mt(), owner, parts)) {
    sums.push_back(new_block<T>(rank, t_.rows(), column.cols(), column));
    for (const Index i : rows) {
      multiply(tasks_, 1, adjoint(v_[i]), column(i, 0), i == rows[0] ? 0 : 1, sums.back());
    }
  }
  reduce_by_tree(sums, [&](const Matrix<T>& from, const Matrix<T>& to) {
    tile::add(tasks_, Uplo::General, from, 1, to);
  });
  return sums[0];
}

template <Scalar T>
void BlockReflector<T>::update(Index j) const {
  const Matrix<T> column = tile_cols(c_, j, j + 1);
  const Matrix<T> w = project(column, j == 0 ? 1 : c_.nt());  // the first is the next panel
  tile::trmm(tasks_, Side::Left, uplo_, Diag::NonUnit, 1, t_, w);
  for (Index i = 0; i < c_.mt(); ++i) {
    multiply(tasks_, -1, v_[i], w, 1, column(i, 0), keep_v_ ? Site::LeftFactor : Site::Output);
  }
}

template <Scalar T>
void BlockReflector<T>::flush() const {
  if (keep_v_) tasks_.flush(c_);
  tasks_.flush(t_);
}

ANOLE_INSTANTIATE_CLASS(BlockReflector);

}  // namespace anole::detail
