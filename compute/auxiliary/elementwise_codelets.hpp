// Setting, scaling, adding and converting tiles. The output is a view without either bit.
#pragma once

#include "clblas/elementwise.hpp"
#include "compute/core/codelet.hpp"
#include "coreblas/elementwise.hpp"
#include "cudablas/elementwise.hpp"

namespace anole::detail {

template <Scalar T>
struct Laset {
  static constexpr auto name = "laset";
  Part part;
  T off_diagonal, diagonal;

  auto access() const { return std::array{part.uplo == Uplo::General ? Write : Update}; }
  void cpu(Tile<T> a) const { coreblas::laset(part, off_diagonal, diagonal, a); }
  void cuda(Queue& queue, Tile<T> a) const {
    cudablas::laset(queue, part, off_diagonal, diagonal, a);
  }
  void opencl(clblas::Queue& queue, Block<T> a) const {
    clblas::laset(queue, part, off_diagonal, diagonal, a);
  }
};

template <Scalar T>
struct Lascal {
  static constexpr auto name = "lascal";
  Part part;
  bool hermitian;
  T alpha;

  auto access() const { return std::array{Update}; }
  void cpu(Tile<T> a) const { coreblas::lascal(part, hermitian, alpha, a); }
  void cuda(Queue& queue, Tile<T> a) const { cudablas::lascal(queue, part, hermitian, alpha, a); }
  void opencl(clblas::Queue& queue, Block<T> a) const {
    clblas::geadd<T>(queue, part, {}, alpha, a.as_const(), 0, a, hermitian);
  }
};

/// Also lacpy, with alpha = 1 and beta = 0.
template <Scalar T>
struct Geadd {
  static constexpr auto name = "geadd";
  Part part;
  Reading reading;
  T alpha, beta;

  auto access() const {
    return std::array{Read, part.uplo == Uplo::General && beta == T{0} ? Write : Update};
  }
  void cpu(Tile<const T> a, Tile<T> b) const { coreblas::geadd(part, reading, alpha, a, beta, b); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> b) const {
    cudablas::geadd(queue, part, reading, alpha, a, beta, b);
  }
  void opencl(clblas::Queue& queue, Block<const T> a, Block<T> b) const {
    clblas::geadd(queue, part, reading, alpha, a, beta, b);
  }
};

template <Scalar From, Scalar To>
struct Convert {
  static constexpr auto name = "convert";
  Part part;
  Reading reading;
  double alpha;

  auto access() const { return std::array{Read, part.uplo == Uplo::General ? Write : Update}; }
  void cpu(Tile<const From> a, Tile<To> b) const { coreblas::convert(part, reading, alpha, a, b); }
  void cuda(Queue& queue, Tile<const From> a, Tile<To> b) const {
    cudablas::convert(queue, part, reading, alpha, a, b);
  }
};

template <Scalar T>
struct Hadamard {
  static constexpr auto name = "hadamard";
  Reading reading;
  bool repeats;  ///< A is one column, which stands for all.

  auto access() const { return std::array{Read, Update}; }
  Tile<const T> repeated(Tile<const T> a) const { return {a.data, 0, 0, repeats ? 0 : a.ld}; }
  void cpu(Tile<const T> a, Tile<T> b) const { coreblas::hadamard(reading, repeated(a), b); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> b) const {
    cudablas::hadamard(queue, reading, repeated(a), b);
  }
};

}  // namespace anole::detail
