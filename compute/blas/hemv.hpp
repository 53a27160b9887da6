// Several tiles of A times a vector. A task for each tile would take longer to start than to run.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/vectors.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/hemv.hpp"

namespace anole::detail {

/// y = alpha A x + beta y. The operands are tiles of y and of x, and then one of A for each term.
template <Scalar T, Symmetry Kind>
struct Matvec {
  static constexpr bool hermitian = Kind == Symmetry::Hermitian;
  static constexpr auto name = Kind == Symmetry::None    ? "gemv"
                               : hermitian && Complex<T> ? "hemv"
                                                         : "symv";
  /// The part of a vector that goes with a tile row or column of A.
  struct Piece {
    std::size_t operand;
    Index first, size;
    T beta = 1;  ///< Of a piece of y.
    Tile<T> of(runtime::Tiles<T> all) const { return all[operand].view(first, 0, size, 1); }
  };
  /// The pieces that go with a tile's rows and its columns. With a symmetry, x and y have the same
  /// pieces, in order, and the tile also stands for its mirror image.
  struct Term {
    std::size_t y, x;
  };
  Op op;      ///< Without a symmetry.
  Uplo uplo;  ///< With one.
  T alpha;
  std::vector<Piece> ys, xs;
  std::vector<Term> terms;

  void cpu(runtime::Tiles<T> all) const {
    for (const Piece& y : ys) {
      if (y.beta == T{0}) coreblas::laset<T>({}, 0, 0, y.of(all));
      if (y.beta != T{0} && y.beta != T{1}) coreblas::lascal<T>({}, false, y.beta, y.of(all));
    }
    for (std::size_t k = 0; k < terms.size(); ++k) {
      const auto [i, j] = terms[k];
      if (Kind != Symmetry::None && i == j) {
        coreblas::hemv<T>(hermitian, uplo, alpha, a(all, k), x(all, j).data, ys[i].of(all).data);
        continue;
      }
      coreblas::gemv<T>(op, alpha, a(all, k), x(all, j).data, 1, ys[i].of(all).data);
      if (Kind == Symmetry::None) continue;
      coreblas::gemv<T>(hermitian ? adjoint_op<T> : Op::Trans, alpha, a(all, k), x(all, i).data, 1,
                        ys[j].of(all).data);
    }
  }

  void cuda(Queue& queue, runtime::Tiles<T> all) const {
    if constexpr (Kind == Symmetry::None) {
      std::vector<Piece> left = ys;
      for (std::size_t k = 0; k < terms.size(); ++k) {
        const auto [i, j] = terms[k];
        cudablas::gemm<T>(queue, op, Op::NoTrans, alpha, a(all, k), x(all, j),
                          std::exchange(left[i].beta, 1), ys[i].of(all));
      }
    } else {
      in_one_pass(queue, all);
    }
  }

 private:
  [[nodiscard]] Tile<const T> x(runtime::Tiles<T> all, std::size_t k) const {
    return xs[k].of(all).as_const();
  }
  [[nodiscard]] Tile<const T> a(runtime::Tiles<T> all, std::size_t k) const {
    return all[all.size() - terms.size() + k].as_const();
  }

  // On contiguous copies of the vectors.
  void in_one_pass(Queue& queue, runtime::Tiles<T> all) const {
    std::vector<Index> starts{0};
    for (std::size_t k = 0; k < ys.size(); ++k) starts.push_back(starts[k] + ys[k].size);
    const Index n = starts.back();
    const Tile<T> both{static_cast<T*>(queue.staging(2 * n * sizeof(T))), n, 2, n};
    const auto piece = [&](std::size_t k, Index of) {
      return both.view(starts[k], of, ys[k].size, 1);
    };
    std::vector<cudablas::PlacedTile<T>> tiles;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      tiles.push_back({a(all, k), starts[terms[k].y], starts[terms[k].x]});
    }
    for (std::size_t k = 0; k < ys.size(); ++k) {
      cudablas::geadd<T>(queue, {}, {}, 1, x(all, k), 0, piece(k, 0));
    }
    cudablas::hemv<T>(queue, hermitian, uplo, alpha, tiles, {both.data, 1, n, 1}, 0,
                      {both.data + n, 1, n, 1});
    for (std::size_t k = 0; k < ys.size(); ++k) {
      cudablas::geadd<T>(queue, {}, {}, 1, piece(k, 1).as_const(), ys[k].beta, ys[k].of(all));
    }
  }
};

}  // namespace anole::detail
