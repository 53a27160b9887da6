// The choices of the BLAS routines that follow the hardware.
#pragma once

#include <cmath>

#include "compute/core/int8_products.hpp"
#include "compute/core/product.hpp"

namespace anole::detail::blas_policy {

/// From this length of all sides on, a GPU runs tiles faster than one library call, whose gaps
/// several streams fill. In real gemm, syrk and trsm there are none to fill.
inline constexpr Index long_side = 8192;
template <Scalar T>
inline constexpr Index long_side_of_gemm = Complex<T> ? 16384 : std::numeric_limits<Index>::max();
/// A GPU copies trmm's B, and keeps that memory.
inline Index long_side_of_trmm(const MatrixBase& b) {
  return bytes_of(Uplo::General, b) <= 0x1p29 ? long_side : 0;
}

/// Makes the call direct, if that is faster for work like the product of the `uplo` part of `left`
/// and `right`. The threads of the BLAS wait for each other within a call, which tasks avoid once
/// each core has many. Products in int8 need tasks, and repay their start from about 5 ms of native
/// work on. If they were refused, tasks would lose a tenth to a single call.
template <Scalar T>
void choose_route(Tasks& tasks, Uplo uplo, Matrix<T> left, Matrix<T> right, Index long_side,
                  auto&... views) {
  constexpr Index long_for_cores = 8192;
  constexpr double repays_tasks = 2.5e11;
  const auto [m, n, k] = std::array{left.rows(), right.cols(), left.cols()};
  if (std::min({m, n, k}) >= (tasks.machine().gpus > 0 ? long_side : long_for_cores)) return;
  const double flops = flops_per_fma<T> * static_cast<double>(m) * static_cast<double>(n * k);
  if (flops >= repays_tasks && tasks.int8() != nullptr && tasks.can_go_direct(flops, views...)) {
    if (uplo != Uplo::General) {  // the quarter off the diagonal
      const Index half = left.col_start(left.nt() / 2);
      const Index first = uplo == Uplo::Lower ? 0 : half;
      const Index depth = uplo == Uplo::Lower ? half : k - half;
      left = left.view(half - first, first, k - depth, depth);
      right = right.view(first, 0, depth, n);
    }
    if (left.rows() * left.cols() > 0 && tasks.int8()->would_take(left, right)) return;
  }
  tasks.go_direct(flops, views...);
}

/// Into how many parts a sum over `terms` tiles is split, so that each core or stream has a few
/// tiles of output to work on. A shorter part would not repay the addition that ends it. Across
/// owners, the parts are those of the operand that stays.
inline Index inner_parts(const Tasks& tasks, Uplo uplo, const MatrixBase& c, Index terms) {
  const Machine& machine = tasks.machine();
  if (machine.distributed() || tasks.int8() != nullptr || tasks.room_for(c)) return 1;
  constexpr Index shortest = 8;
  const Index wanted = machine.devices() > 0 ? 8 : machine.cpus > 1 ? 4 * machine.cpus : 1;
  const Index outputs = uplo == Uplo::General ? c.mt() * c.nt() : c.mt() * (c.mt() + 1) / 2;
  return std::max<Index>(std::min(wanted / std::max<Index>(outputs, 1), terms / shortest), 1);
}

/// The tiles of a side that an input shares with the output: those of the one that is not copied if
/// they differ. The input's other side is `inner`, and the output's `outer`.
inline const Axis& shared_side(const Axis& input, const Axis& output, Index inner, Index outer) {
  return inner > 2 * outer ? input : output;  // the output is copied twice
}

/// Orders a term that step `step` of a nest adds to piece `piece` of the output. Several ranks or
/// devices go step by step, so that each panel travels once and is then dropped. A single one
/// receives no panels, and finishes the output piece by piece: each is then on its way home as
/// early as it can.
inline Tasks& term(Tasks& tasks, Index step, Index piece, Index place, Index first_stage = 0) {
  if (tasks.machine().distributed()) return tasks.order(first_stage + step);
  return tasks.order(first_stage + piece, place);
}

/// Which operand of gemm stays where it is.
inline GemmAlgorithm gemm(const Tasks& tasks, GemmAlgorithm asked, const MatrixBase& a,
                          const MatrixBase& b_transposed, const MatrixBase& c,
                          const MatrixBase& c_transposed) {
  using enum GemmAlgorithm;
  if (tasks.machine().ranks == 1) return KeepC;
  if (asked != Auto) return asked;
  if (c.rows() >= c.cols()) return cheaper_site(tasks, a, c) == Site::Output ? KeepC : KeepA;
  return cheaper_site(tasks, b_transposed, c_transposed) == Site::Output ? KeepC : KeepB;
}

/// Likewise for symm and hemm.
inline Site symm(const Tasks& tasks, GemmAlgorithm asked, const MatrixBase& a,
                 const MatrixBase& c) {
  if (asked == GemmAlgorithm::Auto) return cheaper_site(tasks, a, c);
  const bool keeps_a = tasks.machine().ranks > 1 && asked == GemmAlgorithm::KeepA;
  return keeps_a ? Site::LeftFactor : Site::Output;
}

/// How a gemm that keeps C cuts its work, counted in tiles. A single owner takes all panels in one
/// step, for the reason that `term` gives. If memory is short, it keeps a square block of C in half
/// of it, and streams panels through the rest.
struct GemmBlocks {
  Index rows, cols, depth;

  GemmBlocks(const Tasks& tasks, const MatrixBase& a, const MatrixBase& c)
      : rows(c.mt()), cols(c.nt()), depth(tasks.machine().distributed() ? 1 : a.nt()) {
    const std::optional<Index> room = tasks.room_for(c);
    if (!room) return;
    cols = even_piece(c.nt(), static_cast<Index>(std::sqrt(*room / 2)));
    rows = even_piece(c.mt(), *room / 2 / cols);
    depth = 1;
  }

 private:
  // The length of the fewest equal pieces, of at most `most`, that make up `total`.
  static Index even_piece(Index total, Index most) {
    const Index pieces = (total - 1) / std::max<Index>(most, 1) + 1;
    return (total - 1) / pieces + 1;
  }
};

/// Cores stream whole columns faster than a slab's tiles. A GPU has all tiles in one task anyway.
inline bool direct_vector_product(const Machine& machine) { return machine.gpus == 0; }

/// A task of gemv or hemv takes a rank's tiles in a square of this side. One GPU is best served by
/// one long task; several, and cores, need enough tasks to share.
inline Index vector_square(const Tasks& tasks, const MatrixBase& a) {
  const Machine& machine = tasks.machine();
  if (machine.gpus == 0 || tasks.room_for(a)) return 1;
  constexpr double most_tiles = 256;  // more would save no launch worth saving
  const auto bytes = static_cast<double>(runtime::TileRef{&Internals::storage(a), 0, 0}.bytes());
  const double fit = std::min(0.9 * machine.gpu_task_limit / bytes, most_tiles) * machine.ranks;
  const Index gpus = machine.gpus / machine.ranks;
  const Index shared = gpus > 1 ? a.mt() / (2 * gpus) : std::max(a.mt(), a.nt());
  return std::max<Index>(std::min(shared, static_cast<Index>(std::sqrt(fit))), 1);
}

/// Whether y may be a single tile. Its tasks then run one after the other, which costs nothing on a
/// lone GPU, and little if there are few.
inline bool one_tile_of_y_will_do(const Tasks& tasks, const MatrixBase& a) {
  return tasks.machine().ranks == 1 && (tasks.machine().gpus == 1 || a.mt() < 4);
}

}  // namespace anole::detail::blas_policy
