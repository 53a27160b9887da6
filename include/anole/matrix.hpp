// Distributed tile matrices, and views of them.
#pragma once

#include <anole/context.hpp>
#include <anole/types.hpp>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

struct CUstream_st;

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

/// Which neighbours lie side by side: those in a column, or those in a row.
enum class Order { ColumnMajor, RowMajor };

/// How to read the program's arrays.
struct Wrapping {
  /// With RowMajor, an array's `ld` leads from one row to the next.
  Order order = Order::ColumnMajor;
  Index tile = 0;  ///< As in Layout.
  /// For device memory: a cudaStream_t of its GPU. Null is the default stream.
  CUstream_st* stream = nullptr;
};

/// An array that holds the part of a matrix from (row, col) on.
template <class T>
struct Submatrix {
  Tile<T> array;
  Index row = 0, col = 0;
  CUstream_st* stream = nullptr;  ///< Unless it is null, in place of that of the Wrapping.
};

/// A matrix as ScaLAPACK distributes it.
struct BlockCyclic {
  Index rows, cols;
  Index block_rows, block_cols;
  Grid grid;
  Order ranks = Order::RowMajor;       ///< How they fill the grid.
  int source_row = 0, source_col = 0;  ///< The place in the grid that has the first block.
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
  // Sizes count elements of `element` bytes.
  static MatrixBase wrap_blocks(const Context& context, Index rows, Index cols, Index element,
                                std::vector<Submatrix<void>> blocks, const Wrapping& wrapping);
  static MatrixBase wrap_rows(const Context& context, Tile<void> array, Index element,
                              const Wrapping& wrapping);
  static MatrixBase wrap_block_cyclic(const Context& context, const BlockCyclic& layout,
                                      Index element, void* local, Index ld, CUstream_st* stream);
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

  // Matrices over the program's memory, in place. All are collective. An array may be in host
  // memory, or in that of one of its rank's GPUs. It is the program's to read and write whenever no
  // call on it is in flight. A call on device memory follows the work that its stream has by then.
  // Several matrices may wrap the same memory; a call then waits for the tasks that use it through
  // another. A matrix over row-major memory is a transposed view.

  /// Rank 0's array. The other ranks give the same sizes; their `data` and `ld` are ignored.
  static Matrix wrap(const Context& context, Tile<T> array, const Wrapping& wrapping) {
    std::vector<Submatrix<T>> blocks;
    if (context.rank() == 0) blocks.push_back({array});
    return wrap_blocks(context, array.rows, array.cols, blocks, wrapping);
  }
  static Matrix wrap(const Context& context, Tile<T> array, Index tile = 0) {
    return wrap(context, array, Wrapping{.tile = tile});
  }

  /// Each rank's own blocks, any number of them. Together they cover the matrix once. A tile that
  /// spans several blocks is copied for each call, and back if the call writes the matrix.
  static Matrix wrap_blocks(const Context& context, Index rows, Index cols,
                            const std::vector<Submatrix<T>>& blocks,
                            const Wrapping& wrapping = {}) {
    std::vector<Submatrix<void>> untyped;
    untyped.reserve(blocks.size());
    for (const Submatrix<T>& block : blocks) {
      const Tile<void> array{block.array.data, block.array.rows, block.array.cols, block.array.ld};
      untyped.push_back(Submatrix<void>{array, block.row, block.col, block.stream});
    }
    return Matrix(
        MatrixBase::wrap_blocks(context, rows, cols, sizeof(T), std::move(untyped), wrapping));
  }

  /// The same, for one block of whole rows on each rank, in the order of the ranks. A rank may have
  /// no row, but gives the number of columns.
  static Matrix wrap_rows(const Context& context, Tile<T> mine, const Wrapping& wrapping = {}) {
    const Tile<void> array{mine.data, mine.rows, mine.cols, mine.ld};
    return Matrix(MatrixBase::wrap_rows(context, array, sizeof(T), wrapping));
  }

  /// Each rank's column-major local array, as ScaLAPACK has it. The blocks become the tiles.
  static Matrix wrap_block_cyclic(const Context& context, const BlockCyclic& layout, T* local,
                                  Index ld, CUstream_st* stream = nullptr) {
    return Matrix(MatrixBase::wrap_block_cyclic(context, layout, sizeof(T), local, ld, stream));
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
