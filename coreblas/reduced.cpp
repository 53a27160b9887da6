#include "coreblas/reduced.hpp"

#include <vector>

#include "coreblas/blas.hpp"

namespace anole::coreblas {

void recast(const ReducedTile& a, bool adds, const ReducedTile& b) {
  const double scale = 1 / b.unit;
  for (Index j = 0; j < b.reals.cols; ++j) {
    for (Index i = 0; i < b.reals.rows; ++i)
      b.store(i, j, adds ? a(i, j) + b(i, j) : scale * a(i, j));
  }
}

template <Scalar T>
void reduced_gemm(double alpha, std::span<const ReducedTerm> terms, Tile<T> c) {
  using Low = Single<T>;
  const Index depth = columns_of(terms);
  std::vector<Low> memory((c.rows + c.cols) * depth + c.rows * c.cols);
  const Tile<Low> left{memory.data(), c.rows, depth, c.rows};
  const Tile<Low> right{left.data + c.rows * depth, c.cols, depth, c.cols};
  const Tile<Low> product{right.data + c.cols * depth, c.rows, c.cols, c.rows};
  join(terms, left, right, recast);
  gemm<Low>(Op::NoTrans, adjoint_op<T>, 1, left.as_const(), right.as_const(), 0, product);
  recast(reduced(product, alpha), true, reduced(c));
}

ANOLE_INSTANTIATE_DOUBLE(reduced_gemm);

}  // namespace anole::coreblas
