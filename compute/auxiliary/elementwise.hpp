// Element-wise steps that other algorithms build on.
#pragma once

#include "compute/core/tasks.hpp"

namespace anole::detail {

/// A = alpha A on the `uplo` part. With alpha = 0, A is not read.
template <Scalar T>
void scale(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, bool hermitian = false);

/// B = alpha A + beta B on the `uplo` part, for any two tilings that share no tile.
template <Scalar T>
void add(Tasks& tasks, Uplo uplo, Value<T> alpha, Matrix<T> a, Value<T> beta, Matrix<T> b);

}  // namespace anole::detail
