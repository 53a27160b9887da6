// Several tiles of A times a vector. A task for each tile would take longer to start than to run.
#pragma once

#include <vector>

#include "compute/codelets/common.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/vectors.hpp"
#include "cudablas/blas.hpp"
#include "cudablas/elementwise.hpp"
#include "cudablas/hemv.hpp"

namespace anole::detail {

/// y = alpha A x + beta y. The operands are the pieces of y, then those of x, then A's tiles.
template <Scalar T, Symmetry Kind>
struct Matvec {
  static constexpr bool hermitian = Kind == Symmetry::Hermitian;
  static constexpr auto name = Kind == Symmetry::None    ? "gemv"
                               : hermitian && Complex<T> ? "hemv"
                                                         : "symv";
  /// The pieces that go with a tile's rows and its columns. With a symmetry, x and y have the same
  /// pieces, in order, and the tile also stands for its mirror image.
  struct Term {
    std::size_t y, x;
  };
  Op op;      ///< Without a symmetry.
  Uplo uplo;  ///< With one.
  T alpha;
  std::vector<T> betas;  ///< For each piece of y.
  std::vector<Term> terms;

  void cpu(runtime::Tiles<T> all) const {
    for (std::size_t k = 0; k < betas.size(); ++k) {
      if (betas[k] == T{0}) coreblas::laset<T>({}, 0, 0, all[k]);
      if (betas[k] != T{0} && betas[k] != T{1}) coreblas::lascal<T>({}, false, betas[k], all[k]);
    }
    for (std::size_t k = 0; k < terms.size(); ++k) {
      const auto [i, j] = terms[k];
      if (Kind != Symmetry::None && i == j) {
        coreblas::hemv<T>(hermitian, uplo, alpha, a(all, k), x(all, j).data, 1, all[i].data);
        continue;
      }
      coreblas::gemv<T>(op, alpha, a(all, k), x(all, j).data, 1, all[i].data);
      if (Kind == Symmetry::None) continue;
      coreblas::gemv<T>(hermitian ? adjoint_op<T> : Op::Trans, alpha, a(all, k), x(all, i).data, 1,
                        all[j].data);
    }
  }

  void cuda(Queue& queue, runtime::Tiles<T> all) const {
    if constexpr (Kind == Symmetry::None) {
      std::vector<T> beta = betas;
      for (std::size_t k = 0; k < terms.size(); ++k) {
        const auto [i, j] = terms[k];
        cudablas::gemm<T>(queue, op, Op::NoTrans, alpha, a(all, k), x(all, j),
                          std::exchange(beta[i], 1), all[i]);
      }
    } else {
      in_one_pass(queue, all);
    }
  }

 private:
  [[nodiscard]] Tile<const T> x(runtime::Tiles<T> all, std::size_t k) const {
    return all[betas.size() + k].as_const();
  }
  [[nodiscard]] Tile<const T> a(runtime::Tiles<T> all, std::size_t k) const {
    return all[all.size() - terms.size() + k].as_const();
  }

  // On contiguous copies of the vectors.
  void in_one_pass(Queue& queue, runtime::Tiles<T> all) const {
    std::vector<Index> starts{0};
    for (std::size_t k = 0; k < betas.size(); ++k) starts.push_back(starts[k] + all[k].rows);
    const Index n = starts.back();
    const Tile<T> both{static_cast<T*>(queue.staging(2 * n * sizeof(T))), n, 2, n};
    const auto piece = [&](std::size_t k, Index of) {
      return both.view(starts[k], of, all[k].rows, 1);
    };
    std::vector<cudablas::PlacedTile<T>> tiles;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      tiles.push_back({a(all, k), starts[terms[k].y], starts[terms[k].x]});
    }
    for (std::size_t k = 0; k < betas.size(); ++k) {
      cudablas::geadd<T>(queue, {}, {}, 1, x(all, k), 0, piece(k, 0));
    }
    cudablas::hemv<T>(queue, hermitian, uplo, alpha, tiles, {both.data, 1, n, 1}, 0,
                      {both.data + n, 1, n, 1});
    for (std::size_t k = 0; k < betas.size(); ++k) {
      cudablas::geadd<T>(queue, {}, {}, 1, piece(k, 1).as_const(), betas[k], all[k]);
    }
  }
};

}  // namespace anole::detail
