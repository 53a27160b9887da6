// <anole/chameleon.hpp>
#include <anole/chameleon.hpp>

#include "api/chameleon/descriptor.hpp"
#include "control/tiling.hpp"

namespace anole {

using detail::Internals;

Context& chameleon_context() { return c_api::context(); }

CInterface::CInterface(Context& context) { c_api::borrow(&context); }
CInterface::~CInterface() { c_api::borrow(nullptr); }

template <Scalar T>
Matrix<T> from_descriptor(const CHAM_desc_t* desc) {
  const detail::Caller caller(__func__);
  return c_api::matrix_of<T>(desc, c_api::owning_storage_of(desc));
}

template <Scalar T>
std::shared_ptr<CHAM_desc_t> to_descriptor(const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  return {c_api::descriptor_of(a, c_api::flttype<T>),
          [](CHAM_desc_t* desc) { CHAMELEON_Desc_Destroy(&desc); }};
}

template <Scalar T>
_starpu_data_state* starpu_handle(const Matrix<T>& a, Index i, Index j) {
  const detail::Caller caller(__func__);
  static_cast<void>(a.owner(i, j));  // throws if there is no such tile
  void* handle = nullptr;
  detail::for_each_stored(Uplo::General, a(i, j), [&](runtime::TileRef tile) {
    handle = c_api::export_handle(tile, c_api::flttype<T>);
  });
  return static_cast<_starpu_data_state*>(handle);
}

ANOLE_INSTANTIATE(from_descriptor);
ANOLE_INSTANTIATE(to_descriptor);
ANOLE_INSTANTIATE(starpu_handle);

}  // namespace anole
