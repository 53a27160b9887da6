#include <anole/elementwise.hpp>
#include <anole/gather.hpp>

#include "control/workspace.hpp"
#include "control/wrapping.hpp"
#include "coreblas/scalar.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace detail {
namespace {

void check_root(Engine& engine, int root) {
  const int ranks = engine.machine().ranks;
  require(0 <= root && root < ranks, "there is no rank {} among {}", root, ranks);
  engine.check_collective([=] { return fmt::format("has rank {} for the root", root); });
}

// Rank `root`'s array, in tiles like A's.
template <Scalar T>
Matrix<T> array_like(const Matrix<T>& a, Tile<T> array, int root) {
  const Storage& model = Internals::storage(a);
  std::vector<Submatrix<void>> blocks;
  if (model.engine->communicator().rank() == root) {
    blocks.push_back({{array.data, array.rows, array.cols, array.ld}});
  }
  return Internals::matrix<T>(wrap_storage(model.engine, a.rows(), a.cols(), sizeof(T), blocks,
                                           {.tile = model.contiguous ? 0 : square_tile(a)}));
}

template <Scalar T>
void require_fit(const Matrix<T>& a, Tile<T> array) {
  require(array.rows == a.rows() && array.cols == a.cols(),
          "the array is {} x {}, but must be {} x {}", array.rows, array.cols, a.rows(), a.cols());
}

// An array for all of A, on the ranks that `want` one.
template <Scalar T>
std::vector<T> room_for(const Matrix<T>& a, bool want) {
  Engine& engine = *Internals::storage(a).engine;
  std::vector<T> values;
  engine.on_all_ranks([&] {
    if (!want) return;
    const double bytes = bytes_of(Uplo::General, a);
    if (bytes > engine.share().host_memory && !engine.is_plan()) {
      fail(Code::OutOfResources, "out of memory: rank {} cannot hold all {:.1f} GiB of the matrix",
           engine.communicator().rank(), bytes / 0x1p30);
    }
    values.resize(a.rows() * a.cols());
  });
  return values;
}

}  // namespace
}  // namespace detail

using detail::Internals;

template <Scalar T>
void gather(const Matrix<T>& a, Value<Tile<T>> array, int root) {
  const detail::Caller caller(__func__);
  detail::Engine& engine = *Internals::storage(a).engine;
  detail::check_root(engine, root);
  engine.on_all_ranks([&] {
    if (engine.communicator().rank() == root) detail::require_fit(a, array);
  });
  lacpy(Uplo::General, a, detail::array_like(a, array, root));
}

template <Scalar T>
std::vector<T> gather(const Matrix<T>& a, int root) {
  const detail::Caller caller(__func__);
  const int me = Internals::storage(a).engine->communicator().rank();
  std::vector<T> values = detail::room_for(a, me == root);
  gather(a, {values.data(), a.rows(), a.cols(), a.rows()}, root);
  return values;
}

template <Scalar T>
void all_gather(const Matrix<T>& a, Value<Tile<T>> array) {
  const detail::Caller caller(__func__);
  detail::Engine& engine = *Internals::storage(a).engine;
  engine.on_all_ranks([&] {
    detail::require_fit(a, array);
    if (a.rows() == 0 || a.cols() == 0) return;
    require(array.data != nullptr, "the array is null");
    require(array.ld >= a.rows(), "the leading dimension {} is less than the {} rows", array.ld,
            a.rows());
    const auto& gpus = engine.topology().gpus;
    require(gpus.empty() || cudablas::gpu_of(gpus[0].index, array.data) < 0,
            "the array must be in host memory");
  });
  if (a.rows() == 0 || a.cols() == 0) return;
  gather(a, array);
  constexpr Index element = sizeof(T);
  engine.communicator().broadcast(
      {reinterpret_cast<char*>(array.data), array.rows * element, array.cols, array.ld * element});
}

template <Scalar T>
std::vector<T> all_gather(const Matrix<T>& a) {
  const detail::Caller caller(__func__);
  std::vector<T> values = detail::room_for(a, true);
  all_gather(a, {values.data(), a.rows(), a.cols(), a.rows()});
  return values;
}

template <Scalar T>
Matrix<T> scatter(const Context& context, Tile<const T> array, const Layout& layout, int root) {
  const detail::Caller caller(__func__);
  detail::Engine& engine = *Internals::engine(context);
  detail::check_root(engine, root);
  const auto [data, rows, cols, ld] = engine.communicator().gather(array).at(root);
  const Matrix<T> a(context, rows, cols, layout);
  lacpy(Uplo::General, detail::array_like(a, {const_cast<T*>(data), rows, cols, ld}, root), a);
  return a;
}

template <Scalar T>
using ToArray = void(const Matrix<T>&, Tile<T>, int);
template <Scalar T>
using ToNewArray = std::vector<T>(const Matrix<T>&, int);
template <Scalar T>
using ToArrays = void(const Matrix<T>&, Tile<T>);
template <Scalar T>
using ToNewArrays = std::vector<T>(const Matrix<T>&);
ANOLE_INSTANTIATE_OVERLOAD(ToArray, gather);
ANOLE_INSTANTIATE_OVERLOAD(ToNewArray, gather);
ANOLE_INSTANTIATE_OVERLOAD(ToArrays, all_gather);
ANOLE_INSTANTIATE_OVERLOAD(ToNewArrays, all_gather);
ANOLE_INSTANTIATE(scatter);

}  // namespace anole
