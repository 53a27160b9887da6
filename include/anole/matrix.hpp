// Distributed tile matrices, and views of them.
#pragma once

#include <anole/context.hpp>
#include <anole/types.hpp>
#include <functional>
#include <memory>
#include <utility>

namespace anole {

namespace detail {

class Storage;

// `size` indices from `offset` on, along a side that is cut at every multiple of `tile`.
struct Axis {
  Index offset, size, tile;
  [[nodiscard]] Index tile_of(Index index) const { return (offset % tile + index) / tile; }
  [[nodiscard]] Index tiles() const { return size == 0 ? 0 : tile_of(size - 1) + 1; }
  [[nodiscard]] Index start(Index k) const {
    const Index cut = k == 0 ? 0 : k * tile - offset % tile;
    return cut < size ? cut : size;
  }
};

}  // namespace detail

/// A p x q grid of ranks, row-major: tile (i, j) lives on rank (i mod p) q + (j mod q).
/// The default is the grid of all ranks that sends least: on one host, the squarest.
struct Grid {
  int p = 0, q = 0;
};

/// How a matrix's tiles are allocated.
enum class Memory {
  PerTile,  ///< Each tile is allocated where it is first used, and may stay on a GPU.
  Block,    ///< One block of host memory per rank, pinned if there is a GPU.
  /// As PerTile, but the tiles have room set aside in the folder that STARPU_DISK_SWAP names, so
  /// the matrix may be larger than memory. Without that variable, it is PerTile.
  OutOfCore,
};

/// How a new matrix is cut and where its tiles live.
struct Layout {
  Index tile = 0;       ///< Rows of a tile; 0 follows the hardware and the matrix.
  Index tile_cols = 0;  ///< Columns of a tile; 0 makes it square.
  Grid grid{};
  Memory memory = Memory::PerTile;
  /// The rank of tile (i, j), in place of `grid`. An exception from it is an Error on every rank.
  std::function<int(Index, Index)> owner{};
};

/// What a matrix is, whatever its precision: shared tiles, a window, and two independent bits.
class ANOLE_API MatrixBase {
 public:
  /// The size of the view, in elements.
  [[nodiscard]] Index rows() const { return rows_.size; }
  [[nodiscard]] Index cols() const { return cols_.size; }
  /// The number of tile rows. In a view, the first may be short as well as the last.
  [[nodiscard]] Index mt() const { return rows_.tiles(); }
  /// The number of tile columns.
  [[nodiscard]] Index nt() const { return cols_.tiles(); }
  /// The first row of tile row i; `rows()` for i = `mt()`.
  [[nodiscard]] Index row_start(Index i) const { return rows_.start(i); }
  /// The first column of tile column j; `cols()` for j = `nt()`.
  [[nodiscard]] Index col_start(Index j) const { return cols_.start(j); }
  /// The rank that holds tile (i, j).
  [[nodiscard]] int owner(Index i, Index j) const;
  /// Whether the view transposes the stored tiles, and whether it conjugates them.
  [[nodiscard]] bool transposed() const { return transposed_; }
  [[nodiscard]] bool conjugated() const { return conjugated_; }

 protected:
  MatrixBase(const Context& context, Index rows, Index cols, Index element, const Layout& layout);
  MatrixBase(const Context& context, Tile<char> array, Index element, Index tile);
  void narrow(Index row, Index col, Index rows, Index cols);
  void toggle_transposed() {
    std::swap(rows_, cols_);
    transposed_ = !transposed_;
  }
  void toggle_conjugated() { conjugated_ = !conjugated_; }

 private:
  friend detail::Internals;

  explicit MatrixBase(std::shared_ptr<detail::Storage> storage);

  std::shared_ptr<detail::Storage> storage_;
  detail::Axis rows_{}, cols_{};
  bool transposed_ = false, conjugated_ = false;
};

/// A matrix is a cheap handle: copies and views share the tiles, which live as long as any of them
/// or any task needs them. As with a pointer, `const` protects the handle, not the elements.
template <Scalar T>
class Matrix : public MatrixBase {
 public:
  /// A matrix of zeros. Collective; throws if the layout does not fit the context, or memory.
  Matrix(const Context& context, Index rows, Index cols, const Layout& layout = {})
      : MatrixBase(context, rows, cols, sizeof(T), layout) {}

  /// Rank 0's column-major array, used in place. The other ranks' `array.data` is ignored.
  /// The array is the program's to read and write whenever no call on it is in flight. Several
  /// matrices may wrap the same memory; a call then waits for the tasks that use it through
  /// another. Collective.
  static Matrix wrap(const Context& context, Tile<T> array, Index tile = 0) {
    return Matrix(context, {reinterpret_cast<char*>(array.data), array.rows, array.cols, array.ld},
                  tile);
  }

  /// The `rows` x `cols` block that starts at (row, col), which may be anywhere within the
  /// matrix, or it throws. Like all views, it is not collective, and touches no element.
  [[nodiscard]] Matrix view(Index row, Index col, Index rows, Index cols) const {
    Matrix block = *this;
    block.narrow(row, col, rows, cols);
    return block;
  }

  /// Tile (i, j), as a view.
  Matrix operator()(Index i, Index j) const {
    return view(row_start(i), col_start(j), row_start(i + 1) - row_start(i),
                col_start(j + 1) - col_start(j));
  }

 private:
  friend detail::Internals;
  template <Scalar U>
  friend Matrix<U> transpose(Matrix<U> a);
  template <Scalar U>
  friend Matrix<U> conjugate(Matrix<U> a);

  explicit Matrix(MatrixBase base) : MatrixBase(std::move(base)) {}
  Matrix(const Context& context, Tile<char> array, Index tile)
      : MatrixBase(context, array, sizeof(T), tile) {}
};

/// The transpose, as a view: no data moves.
template <Scalar T>
Matrix<T> transpose(Matrix<T> a) {
  a.toggle_transposed();
  return a;
}

/// The complex conjugate, as a view.
template <Scalar T>
Matrix<T> conjugate(Matrix<T> a) {
  if constexpr (Complex<T>) a.toggle_conjugated();
  return a;
}

/// The conjugate transpose, as a view.
template <Scalar T>
Matrix<T> adjoint(Matrix<T> a) {
  return conjugate(transpose(std::move(a)));
}

}  // namespace anole
