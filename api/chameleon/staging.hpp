// Rank 0's arrays as matrices, for the length of one LAPACK-layout call.
#pragma once

#include <anole/elementwise.hpp>
#include <vector>

#include "api/chameleon/door.hpp"

namespace anole::door {

/// Two arguments, an array and its leading dimension, with what the others say about them.
template <Scalar T>
struct Array {
  T* data;
  int ld, rows, cols;
  cham_uplo_t uplo = ChamUpperLower;
  bool written = false;

  void check_data() const {
    require(data != nullptr || rows == 0 || cols == 0 || context().rank() != 0,
            "the array is NULL");
  }
  void check_ld() const {
    require(ld >= std::max(rows, 1), "the leading dimension is {}, but must be at least {}", ld,
            std::max(rows, 1));
    detail::check_stride(ld, sizeof(T));
  }

  /// The array in place.
  [[nodiscard]] Matrix<T> wrap(Index tile_rows, Index tile_cols) const {
    auto storage =
        std::make_shared<detail::Storage>(detail::Internals::engine(context()), rows, cols,
                                          sizeof(T), Layout{tile_rows, tile_cols, {1, 1}});
    storage->alias(data, ld);
    return detail::Internals::matrix<T>(std::move(storage));
  }
};

/// An input of which op(A) is rows x cols.
template <Scalar T>
Array<T> input(T* data, int ld, int rows, int cols, cham_trans_t trans = ChamNoTrans) {
  return trans == ChamNoTrans ? Array<T>{data, ld, rows, cols} : Array<T>{data, ld, cols, rows};
}
template <Scalar T>
Array<T> input(T* data, int ld, int rows, int cols, cham_uplo_t uplo) {
  return {data, ld, rows, cols, uplo};
}
template <Scalar T>
Array<T> output(T* data, int ld, int rows, int cols, cham_uplo_t uplo = ChamUpperLower) {
  return {data, ld, rows, cols, uplo, true};
}

/// Gives the routine the arrays themselves, or copies on all ranks where that is faster.
template <Scalar T>
class Staging {
 public:
  Staging(Sequence& sequence, const std::vector<Array<T>>& arrays, double flops)
      : sequence_(sequence) {
    Index order = 0;
    double bytes = 0;
    for (const Array<T>& array : arrays) {
      order = std::max<Index>({order, array.rows, array.cols});
      bytes += sizeof(T) * 1.0 * array.rows * array.cols;
    }
    tile_ = engine().tile_size(order);
    if (detail::spreading_pays(engine().machine(), flops, bytes)) {
      copies_on_ = detail::default_grid(context().size());
    } else if (flops > 0 && !engine().settings.in_place) {
      copies_on_ = Grid{1, 1};
    }
    if (context().rank() != 0) return;
    const Grid grid = copies_on_.value_or(Grid{1, 1});
    remark("arrays in tiles of {}, {} a {} x {} grid", tile_,
           copies_on_ ? "copied to" : "in place on", grid.p, grid.q);
  }

  Matrix<T> stage(const Array<T>& array) {
    const Matrix<T> wrapped = array.wrap(tile_, tile_);
    Matrix<T> staged = wrapped;
    if (copies_on_) {
      const detail::Storage& storage = detail::Internals::storage(wrapped);
      staged = detail::Internals::matrix<T>(std::make_shared<detail::Storage>(
          storage.engine, array.rows, array.cols, sizeof(T), Layout{tile_, tile_, *copies_on_}));
      async::lacpy(sequence_, static_cast<Uplo>(array.uplo), wrapped, staged);
    }
    staged_.push_back({array, wrapped, staged});
    return staged;
  }

  /// Submits the return of the outputs.
  void copy_back() {
    for (const auto& [array, wrapped, staged] : staged_) {
      if (copies_on_ && array.written) {
        async::lacpy(sequence_, static_cast<Uplo>(array.uplo), staged, wrapped);
      }
    }
  }

 private:
  struct Staged {
    Array<T> array;
    Matrix<T> wrapped, staged;
  };

  Sequence& sequence_;
  Index tile_;
  std::optional<Grid> copies_on_;
  std::vector<Staged> staged_;
};

}  // namespace anole::door
