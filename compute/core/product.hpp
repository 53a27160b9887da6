// The one way in which algorithms ask for products, and the one place that expands them into tasks.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail {

/// Whose rank multiplies. Away from the output, partial tiles are summed by `gersum`.
enum class Site { Output, LeftFactor };

/// The tile C = alpha (a row of tiles) (a column of tiles) + beta C.
template <Scalar T>
void multiply(Tasks& tasks, Value<T> alpha, const Matrix<T>& row, const Matrix<T>& column,
              Value<T> beta, const Matrix<T>& c, Site site = Site::Output);

/// The lower triangle of the tile C = alpha A mirror(A) + beta C, for a tile A.
template <Scalar T>
void multiply_by_mirror(Tasks& tasks, Symmetry kind, Value<T> alpha, const Matrix<T>& a,
                        Value<T> beta, const Matrix<T>& c);

/// Says that this call's products need be accurate only relative to the norms of their rows and
/// columns, however unequal the elements of those are.
void accept_normwise_errors(Tasks& tasks);

/// The site that moves less data for a product of these sizes.
Site cheaper_site(const Tasks& tasks, const MatrixBase& left, const MatrixBase& output);

}  // namespace anole::detail
