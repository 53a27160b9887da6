// Norms. They block, and every rank gets the same value. A NaN in the matrix gives NaN; nothing
// overflows or underflows unless the norm itself does.
#pragma once

#include <anole/matrix.hpp>

namespace anole {

/// The norm of a general matrix.
template <Scalar T>
ANOLE_API Real<T> lange(Norm norm, Matrix<T> a);

}  // namespace anole
