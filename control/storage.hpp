// The tiles that a matrix and its views share.
#pragma once

#include <anole/matrix.hpp>
#include <anole/sequence.hpp>

#include "control/engine.hpp"

namespace anole::detail {

/// A part of one of the program's blocks, which lies at (row, col) of a matrix. Each of its tiles
/// lies within one of that matrix, which spans other blocks too and so has memory of its own.
struct Fragment {
  MatrixBase part;
  Index row, col;
};

class Storage : public runtime::Array, public std::enable_shared_from_this<Storage> {
 public:
  /// Checks the sizes and the distribution. Tiles are allocated on demand, unless the caller sets
  /// `home` before their first use. `layout.memory` is the caller's business.
  Storage(std::shared_ptr<Engine> engine, Index rows, Index cols, Index element,
          const Layout& layout);
  ~Storage() { engine->release(*this, claimed); }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// A step for Engine::check_collective, once the program has created the matrix.
  void announce() const;

  /// Makes the tiles those of a column-major array.
  void alias(runtime::Location array);

  /// Finds the older matrices that share memory with this one, on any rank. Collective, once `home`
  /// is set to the program's memory.
  void find_aliases();

  /// Asks `rank_of` for each tile's owner, in the order of their numbers. Throws if one is no rank.
  [[nodiscard]] std::vector<int> tabulate(const std::function<int(Index, Index)>& rank_of) const;
  /// Makes such a table the distribution. No tile moves.
  void set_owners(const std::vector<int>& table);

  /// Sets disk space aside for the tiles that `rank_of` gives each rank, if all ranks have a swap
  /// folder. Collective; throws on all ranks if one lacks room.
  void reserve_disk(const std::function<int(Index, Index)>& rank_of);

  std::shared_ptr<Engine> engine;
  Grid grid;             ///< Also with another distribution: workspaces use it.
  bool on_disk = false;  ///< Its size is not limited by memory.
  /// It wraps one host array, in a context of one rank, and the program has none of its handles.
  mutable bool stageable = false;
  ClaimedTiles claimed;
  std::vector<Index> aliases;  ///< By the numbers of their first tiles.
  std::vector<Fragment> fragments;

 private:
  std::vector<int> owners_;  // empty for the grid's distribution
};

/// A short name for a table of owners.
std::string describe_owners(const std::vector<int>& table);

/// Refuses a leading dimension that the copies between memories cannot handle.
void check_stride(Index ld, Index element);

/// The tile size of a side whose tiles count as one, in a direct call.
inline constexpr Index merged_side = Index{1} << 41;

/// The format of 11 bits in which a GPU may multiply single-precision factors.
enum class Rounding : char { None, TensorFloat, Half };

/// The library's way into the public classes.
struct Internals {
  static const std::shared_ptr<Engine>& engine(const Context& context) { return context.engine_; }
  static std::unique_ptr<Context> context(std::shared_ptr<Engine> engine) {
    return std::unique_ptr<Context>(new Context(std::move(engine)));
  }
  static const std::shared_ptr<Engine>& engine(const Sequence& s) { return s.engine_; }
  static const std::shared_ptr<Status>& status(const Sequence& s) { return s.status_; }
  static const CallOptions& options(const Sequence& s) { return s.options_; }
  /// The same sequence, for calls whose single-precision products on a GPU may round their factors.
  /// That suits only solvers that refine their result.
  static Sequence with_rounding(Sequence s, Rounding rounding) {
    s.rounding_ = rounding;
    return s;
  }
  static Rounding rounding(const Sequence& s) { return s.rounding_; }
  static bool blocks(const Sequence& s) { return s.blocking_; }
  static Storage& storage(const MatrixBase& a) { return *a.storage_; }
  static const std::shared_ptr<Storage>& shared(const MatrixBase& a) { return a.storage_; }
  static const Axis& rows(const MatrixBase& a) { return a.rows_; }
  static const Axis& cols(const MatrixBase& a) { return a.cols_; }

  /// Makes a view's tile rows count as one, and its tile columns; or gives them back.
  static void merge(MatrixBase& a, bool rows = true, bool cols = true) {
    const Storage& stored = *a.storage_;
    a.rows_.tile = rows ? merged_side : a.transposed_ ? stored.tile_cols : stored.tile_rows;
    a.cols_.tile = cols ? merged_side : a.transposed_ ? stored.tile_rows : stored.tile_cols;
  }

  template <Scalar T>
  static Matrix<T> matrix(std::shared_ptr<Storage> storage) {
    return Matrix<T>(MatrixBase(std::move(storage)));
  }

  template <Scalar T>
  static Matrix<T> typed(const MatrixBase& a) {
    return Matrix<T>(a);
  }

  /// Matrices and views whose elements may be of any type.
  static MatrixBase untyped(std::shared_ptr<Storage> storage) {
    return MatrixBase(std::move(storage));
  }
  static MatrixBase view(MatrixBase a, Index row, Index col, Index rows, Index cols) {
    a.narrow(row, col, rows, cols);
    return a;
  }
};

}  // namespace anole::detail
