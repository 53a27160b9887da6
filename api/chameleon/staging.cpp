#include "api/chameleon/staging.hpp"

#include <anole/elementwise.hpp>

#include "control/observer.hpp"
#include "cudablas/device.hpp"

namespace anole::c_api {

using detail::Internals;

namespace {

template <Scalar T>
Tile<const char> bytes_of(const Array<T>& a) {
  constexpr Index element = sizeof(T);
  return {reinterpret_cast<const char*>(a.data), a.rows * element, a.cols, a.ld * element};
}

// The BLAS threads that a call on the calling thread would have; 0 if it needs the runtime.
int threads_for_small_call(const detail::Engine& engine) {
  const runtime::Topology& topology = engine.topology();
  if (engine.machine().ranks > 1 || topology.cpus == 0 || engine.is_plan()) return 0;
  if (engine.backend().paused() || engine.busy()) return 0;
  if (engine.observer()->records() || engine.settings.reproducible) return 0;
  return engine.blas_threads();
}

}  // namespace

// With two leading dimensions, `overlap` only says that they may. One output may also lie in the
// unused triangle of another.
template <Scalar T>
void require_separate_outputs(const std::vector<Array<T>>& arrays) {
  const Array<T>& last = arrays.back();
  if (!last.written || context().rank() != 0) return;
  for (const Array<T>& a : std::span(arrays).first(arrays.size() - 1)) {
    const bool whole = a.uplo == Uplo::General && last.uplo == Uplo::General;
    const bool certain = a.data == last.data || (whole && a.ld == last.ld);
    require(!(a.written && certain && detail::overlap(bytes_of(a), bytes_of(last))),
            "this output overlaps another");
  }
}
ANOLE_INSTANTIATE(require_separate_outputs);

template <Scalar T>
void keeping_other_triangle(Sequence& sequence, Uplo uplo, const Matrix<T>& a,
                            const std::function<void()>& generate) {
  const Index down = uplo == Uplo::Upper ? 1 : 0;
  const auto off_diagonal = [down](const Matrix<T>& tile) {
    return tile.view(down, 1 - down, tile.rows() - down, tile.cols() - (1 - down));
  };
  const auto copy = [&](const Matrix<T>& from, const Matrix<T>& to) {
    for (Index k = 0; k < std::min(a.mt(), a.nt()); ++k) {
      async::lacpy(sequence, flip(uplo), off_diagonal(from(k, k)), off_diagonal(to(k, k)));
    }
  };
  const Matrix<T> saved = detail::workspace<T>(detail::rows_of(a), detail::cols_of(a), a);
  copy(a, saved);
  generate();
  copy(saved, a);
}
ANOLE_INSTANTIATE(keeping_other_triangle);

template <Scalar T>
std::vector<std::vector<T>> separate(std::vector<Array<T>>& arrays) {
  std::vector<std::vector<T>> copies;
  for (Array<T>& input : arrays) {
    const auto overwrites = [&](const Array<T>& a) {
      return a.written && detail::overlap(bytes_of(a), bytes_of(input));
    };
    if (input.written || std::ranges::none_of(arrays, overwrites)) continue;
    input.data = copies.emplace_back(input.data, input.data + input.extent()).data();
  }
  return copies;
}
ANOLE_INSTANTIATE(separate);

template <Scalar T>
Staging<T>::Staging(const Context& context, const std::vector<Array<T>>& arrays, double flops,
                    bool only_arrays)
    : usual_(context), sequence_(detail::blocking(Sequence(context))), waiting_(arrays) {
  Index order = 0;
  double bytes = 0;
  std::vector<std::span<char>> extents;
  for (const Array<T>& array : arrays) {
    order = std::max<Index>({order, array.rows, array.cols});
    if (array.empty()) continue;
    bytes += (array.uplo == Uplo::General ? 1 : 0.5) * sizeof(T) * array.rows * array.cols;
    extents.emplace_back(reinterpret_cast<char*>(array.data), array.extent() * sizeof(T));
  }
  detail::Engine& engine = *Internals::engine(context);
  const detail::Machine& machine = engine.machine();
  const bool in_place = engine.settings.in_place || flops == 0;
  const auto say = [&](const std::string& how) {
    if (engine.communicator().rank() == 0) remark("arrays in tiles of {}, {}", tile_, how);
  };

  if (only_arrays && in_place && engine.settings.tile_size == 0 &&
      too_small_for_tasks(machine, threads_for_small_call(engine), flops, bytes)) {
    tile_ = std::max<Index>(order, 1);
    threads_.emplace(threads_for_small_call(engine));
    small_ = Internals::context(std::make_shared<detail::Engine>(detail::Platform::calling_thread(
        runtime::make_serial({}, &engine.backend()), machine, engine.settings,
        {.host_memory = engine.share().host_memory})));
    sequence_ = Sequence(*small_);
    say("in place on the calling thread");
    return;
  }

  tile_ = engine.tile_size(order);
  const bool for_gpu = machine.ranks == 1 && machine.gpus > 0 && flops > 0;
  const int gpu = for_gpu ? engine.topology().gpus[0].index : 0;
  std::erase_if(extents,
                [&](auto extent) { return !for_gpu || cudablas::is_pinned(gpu, extent.data()); });
  const bool pageable = !extents.empty();
  // With a huge leading dimension, pinning would make the gaps between the columns resident.
  double spanned = 0;
  for (const std::span<char> extent : extents) spanned += static_cast<double>(extent.size());
  const bool through_pinned = machine.ranks == 1 && machine.cpus > 0 && !engine.is_plan() &&
                              !overflows(machine, bytes) && detail::PinnedStaging<T>::serves(tile_);
  if (through_pinned && (pageable || !in_place)) {
    pinned_.emplace(sequence_, tile_, bytes);
    say("copied through pinned memory");
  } else if (pageable && spanned <= 8 * bytes) {
    pins_.emplace(gpu, extents);
    say("pinned in place");
  } else {
    if (!in_place) spread_on_ = Grid{1, 1};
    if (spreading_pays(machine, flops, bytes)) spread_on_ = machine.grid;
    say(spread_on_ ? fmt::format("copied to a {} x {} grid", spread_on_->p, spread_on_->q)
                   : "in place on a 1 x 1 grid");
  }
}

template <Scalar T>
Matrix<T> Staging<T>::next() {
  const Array<T>& array = waiting_.front();
  waiting_ = waiting_.subspan(1);
  if (pinned_) {
    return pinned_->add(array, array.uplo, array.read, array.written);
  }
  const Matrix<T> wrapped =
      detail::on_first_rank<T>(Internals::engine(sequence_), array, tile_, tile_);
  Internals::storage(wrapped).contiguous = Internals::engine(sequence_)->settings.tile_size == 0;
  if (!spread_on_) return wrapped;
  const Matrix<T> copy = Internals::matrix<T>(
      std::make_shared<detail::Storage>(Internals::engine(sequence_), array.rows, array.cols,
                                        sizeof(T), Layout{tile_, tile_, *spread_on_}));
  return spread_.emplace_back(Spread{array, wrapped, copy}).copy;
}

template <Scalar T>
void Staging<T>::copy_in() {
  if (pinned_) pinned_->copy_in();
  for (const auto& [array, wrapped, copy] : spread_) {
    if (array.read) async::lacpy(sequence_, array.uplo, wrapped, copy);
  }
}

template <Scalar T>
void Staging<T>::copy_back() {
  if (pinned_) pinned_->copy_out();
  for (const auto& [array, wrapped, copy] : spread_) {
    if (array.written) async::lacpy(sequence_, array.uplo, copy, wrapped);
  }
}

ANOLE_INSTANTIATE_CLASS(Staging);

}  // namespace anole::c_api
