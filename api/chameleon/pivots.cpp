// CHAM_ipiv_t, and LAPACK's arrays of pivots.
#include "api/chameleon/pivots.hpp"

#include <numeric>

namespace anole::c_api {
namespace {

std::vector<int> idle(Index count) {
  std::vector<int> ipiv(count);
  std::iota(ipiv.begin(), ipiv.end(), 1);
  return ipiv;
}

void create(CHAM_ipiv_t** ipiv, int count, void* data) {
  context();
  CHAM_ipiv_t*& result = given(ipiv, "the address for the pivots");
  require(count >= 0, "the number of pivots, {}, is negative", count);
  result = new CHAM_ipiv_t{count, static_cast<const int*>(data)};
}

int pivots_of(const CHAM_desc_t* a) {
  storage_of(a);
  return std::min(a->m, a->n);
}

}  // namespace

Pivots pivots_in(const CHAM_ipiv_t* ipiv) {
  const auto& pivots = given(ipiv, "ipiv").pivots;
  if (!pivots) {
    fail(Code::IllegalValue, "ipiv holds no pivots; getrf or CHAMELEON_Ipiv_Init sets them");
  }
  return *pivots;
}

void require_room(const CHAM_ipiv_t* ipiv, Index count) {
  const int room = given(ipiv, "ipiv").count;
  require(room >= count, "ipiv has room for {} pivots, but A has {}", room, count);
}

void check_pivots(const routines::Parameter& parameter, const int* ipiv) {
  const Index first = std::max<Index>(parameter.least - 1, 0);
  if (context().rank() != 0 || first >= parameter.rows) return;
  given(ipiv, "ipiv");
  for (Index k = first; k < parameter.rows && parameter.read != routines::Part::Nothing; ++k) {
    require(1 <= ipiv[k] && ipiv[k] <= parameter.most, "ipiv[{}] is {}, but must be from 1 to {}",
            k, ipiv[k], parameter.most);
  }
}

Pivots read_pivots(const Context& context, const routines::Parameter& parameter, const int* ipiv) {
  std::vector<int> all = idle(parameter.rows);
  for (Index k = parameter.least - 1; k < parameter.rows && context.rank() == 0; ++k) {
    all[k] = ipiv[k];
  }
  return {context, all};
}

void write_pivots(const Pivots& pivots, int* ipiv) {
  const std::vector<int> all = pivots.to_lapack();
  if (context().rank() == 0) std::ranges::copy(all, ipiv);
}

}  // namespace anole::c_api

using namespace anole;
using namespace anole::c_api;

#undef CHAMELEON_Ipiv_Create
int CHAMELEON_Ipiv_Create(CHAM_ipiv_t** ipiv, const CHAM_desc_t* A, void* data) {
  return guarded(__func__, [&] { create(ipiv, pivots_of(A), data); });
}

int CHAMELEON_Ipiv_Create_Sized(CHAM_ipiv_t** ipiv, int count, void* data) {
  return guarded(__func__, [&] { create(ipiv, count, data); });
}

int CHAMELEON_Ipiv_Init(CHAM_ipiv_t* ipiv) {
  return guarded(__func__, [&] {
    CHAM_ipiv_t& own = given(ipiv, "ipiv");
    std::vector<int> list = idle(own.count);
    if (own.data != nullptr && context().rank() == 0)
      std::copy_n(own.data, own.count, list.begin());
    own.pivots = Pivots(context(), list);
  });
}

int CHAMELEON_Ipiv_Gather(CHAM_ipiv_t* ipiv, int* array, int root) {
  return guarded(__func__, [&] {
    const Pivots pivots = pivots_in(ipiv);
    require(0 <= root && root < context().size(), "root is {}, but there are {} ranks", root,
            context().size());
    const bool mine = context().rank() == root && pivots.size() > 0;
    engine().on_all_ranks([&] { require(!mine || array != nullptr, "the array is NULL"); });
    const std::vector<int> list = pivots.to_lapack();
    if (mine) std::copy(list.begin(), list.end(), array);
  });
}

int CHAMELEON_Ipiv_Flush(const CHAM_ipiv_t* ipiv, const RUNTIME_sequence_t* sequence) {
  return guarded(__func__, [&] {
    given(ipiv, "ipiv");
    given(sequence, "the sequence", Code::Unallocated);
  });
}

int CHAMELEON_Ipiv_Destroy(CHAM_ipiv_t** ipiv) {
  return guarded(__func__, [&] {
    delete &given(given(ipiv, "the address of the pivots"), "ipiv", Code::Unallocated);
    *ipiv = nullptr;
  });
}
