// A triangular solve with few columns, in a few long tasks. On a lone GPU, a task for each tile
// would take three times as long to start as to run.
#pragma once

#include "compute/core/tasks.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

/// The operands are the vectors, as many rows of room as a tile has, and a tile for each term.
template <Scalar T>
struct LongSolve {
  static constexpr auto name = "long_solve";
  /// The rows from `to` on lose the tile times those from `from` on; or if those are the same, they
  /// are solved with it.
  struct Term {
    Index from, to;
  };
  Uplo uplo;  ///< As stored.
  Op op;
  Diag diag;
  bool inverted;  ///< Diagonal tiles hold their inverses, with zeros.
  std::vector<Term> terms{};

  void cpu(Tile<T> v, Tile<T> room, runtime::Tiles<const T> a) const {
    apply(coreblas::gemm<T>, coreblas::trsm<T>, coreblas::geadd<T>, v, room, a);
  }
  void cuda(Queue& queue, Tile<T> v, Tile<T> room, runtime::Tiles<const T> a) const {
    apply([&](auto... arguments) { cudablas::gemm<T>(queue, arguments...); },
          [&](auto... arguments) { cudablas::safe_trsm<T>(queue, arguments...); },
          [&](auto... arguments) { cudablas::geadd<T>(queue, arguments...); }, v, room, a);
  }

  void apply(auto gemm, auto trsm, auto geadd, Tile<T> v, Tile<T> room,
             runtime::Tiles<const T> a) const {
    for (std::size_t k = 0; k < a.size(); ++k) {
      const bool plain = op == Op::NoTrans;
      const Tile<const T> x =
          v.view(terms[k].from, 0, plain ? a[k].cols : a[k].rows, v.cols).as_const();
      const Tile<T> y = v.view(terms[k].to, 0, plain ? a[k].rows : a[k].cols, v.cols);
      const Tile<T> copy = room.view(0, 0, y.rows, y.cols);
      if (terms[k].from != terms[k].to) {
        gemm(op, Op::NoTrans, T{-1}, a[k], x, T{1}, y);
      } else if (inverted) {
        geadd(Part{}, Reading{}, T{1}, x, T{0}, copy);
        gemm(op, Op::NoTrans, T{1}, a[k], copy.as_const(), T{0}, y);
      } else {
        trsm(Side::Left, uplo, op, diag, T{1}, a[k], y);
      }
    }
  }
};

/// V = A^-1 V, for a single tile V and an A in square diagonal tiles, with neither bit or both.
template <Scalar T>
void solve_in_long_tasks(Sequence& sequence, Uplo uplo, Diag diag, bool inverted,
                         const Matrix<T>& a, const Matrix<T>& v) {
  const Matrix<T> room = new_block<T>(0, std::min(rows_of(a).tile, v.rows()), v.cols(), v);
  Tasks tasks(sequence, "solve", {{a, uplo}, v});
  const auto tile_bytes =
      static_cast<double>(runtime::TileRef{&Internals::storage(a), 0, 0}.bytes());
  const double room_for_tiles = tasks.machine().gpu_task_limit - 2 * bytes_of(Uplo::General, v);
  const auto most = static_cast<std::size_t>(std::clamp(room_for_tiles / tile_bytes, 1.0, 256.0));
  std::vector<std::pair<Index, Index>> order;
  const auto at = [&](Index step) { return uplo == Uplo::Lower ? step : a.mt() - 1 - step; };
  for (Index step = 0; step < a.mt(); ++step) {
    for (Index later = step; later < a.mt(); ++later) order.emplace_back(at(later), at(step));
  }
  for (std::size_t first = 0; first < order.size(); first += most) {
    LongSolve<T> codelet{stored(uplo, a), op(a), diag, inverted};
    std::vector operands{Tasks::typed(v, Update), Tasks::typed(room, Write)};
    double flops = 0;
    for (const auto& [i, k] :
         std::span(order).subspan(first, std::min(most, order.size() - first))) {
      codelet.terms.push_back({a.col_start(k), a.row_start(i)});
      operands.push_back(Tasks::typed(a(i, k), Read));
      flops += flops_per_fma<T> * static_cast<double>(a(i, k).rows() * a(i, k).cols() * v.cols());
    }
    tasks.submit_untyped(0, runtime::kernel_of<LongSolve<T>>, &codelet, operands, flops);
  }
}

}  // namespace anole::detail
