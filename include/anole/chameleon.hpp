// Between this interface and the C one, and to StarPU's handles. No element is copied.
#pragma once

#include <anole/matrix.hpp>
#include <memory>

struct chameleon_desc_s;
struct _starpu_data_state;

namespace anole {

/// The context that CHAMELEON_Init has started, or that a CInterface lends. Throws if there is
/// none.
ANOLE_API Context& chameleon_context();

/// While it lives, the C interface works in a context of the program's, with neither CHAMELEON_Init
/// nor CHAMELEON_Finalize. It must end before that context. Not collective.
class ANOLE_API CInterface {
 public:
  explicit CInterface(Context& context);
  ~CInterface();
  CInterface(const CInterface&) = delete;
  CInterface& operator=(const CInterface&) = delete;
};

/// The matrix of a descriptor of that precision. Its tiles outlast CHAMELEON_Desc_Destroy, as long
/// as the matrix does. Not collective.
template <Scalar T>
ANOLE_API Matrix<T> from_descriptor(const chameleon_desc_s* desc);

/// A CHAM_desc_t for a matrix of `chameleon_context()` that is neither transposed nor conjugated.
/// It keeps the tiles alive, and has no `mat`. Not collective.
template <Scalar T>
ANOLE_API std::shared_ptr<chameleon_desc_s> to_descriptor(const Matrix<T>& a);

/// The starpu_data_handle_t of the whole stored tile that holds tile (i, j) of A, as
/// RUNTIME_data_getaddr gives it. Tasks on it are ordered with the routines, and a wait covers
/// them. Not collective.
template <Scalar T>
ANOLE_API _starpu_data_state* starpu_handle(const Matrix<T>& a, Index i, Index j);

}  // namespace anole
