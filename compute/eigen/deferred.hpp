// Dense to band in one task, for a direct call. The updates of several panels are deferred, and
// then applied as one wide product. Meanwhile, the rest of the matrix is A - L R^H.
#pragma once

#include "compute/eigen/reflectors.hpp"
#include "coreblas/chase.hpp"

namespace anole::detail {

template <Scalar T>
class DeferredReduction {
 public:
  /// The elements of `memory`, if so many `panels` of each side are deferred.
  static Index room(Band band, Index panels) {
    return (ld(band) + band.width) * (4 * panels + 1) * band.width;
  }

  DeferredReduction(Band band, Index panels, T* memory, Tile<T> a)
      : hermitian_(band.hermitian), n_(band.n), b_(band.width), a_(a) {
    const auto take = [&](Index ld, Index cols) {
      return Tile<T>{std::exchange(memory, memory + ld * cols), ld, cols, ld};
    };
    for (Tile<T>* factor : {&l_, &r_}) *factor = take(ld(band), 2 * panels * b_);
    u_ = take(ld(band), b_);
    t_ = take(b_, b_);
    products_ = take(l_.cols, b_);
  }

  void run(Tile<T> tau_left, Tile<T> tau_right, auto&... queue) {
    if (hermitian_ && Complex<T>) either::lascal<T>(queue..., Part{Uplo::Lower}, true, 1, a_);
    if (hermitian_) mirror(a_, queue...);
    for (Index k = 0; k < n_; k += b_) {
      if (held_ + 2 * b_ > l_.cols) catch_up(k, queue...);
      const Index width = std::min(b_, n_ - k);
      if (!hermitian_) {
        update(k, k, width, n_ - k, queue...);
        reflect(true, k, k, tau_right, queue...);
      }
      const Index top = hermitian_ ? k : k + width;
      update(top, k, n_ - top, width, queue...);
      if (k + b_ < n_) reflect(false, k + b_, k, tau_left, queue...);
    }
  }

 private:
  static constexpr Op plain = Op::NoTrans, adjoint = adjoint_op<T>;

  // Aligned, but no power of two, so that columns do not collide in the caches.
  static Index ld(Band band) { return cudablas::padded(band.n) + 16; }

  static void product(Op opa, Op opb, T alpha, Tile<T> a, Tile<T> b, T beta, Tile<T> c,
                      auto&... queue) {
    if (std::min({a.rows, a.cols, c.rows, c.cols}) == 0) return;
    either::gemm<T>(queue..., opa, opb, alpha, a.as_const(), b.as_const(), beta, c);
  }
  static void mirror(Tile<T> a, auto&... queue) {
    either::geadd<T>(queue..., Part{Uplo::Upper, 1}, Reading{true, true}, 1, a.as_const(), 0, a);
  }

  void update(Index row, Index col, Index rows, Index cols, auto&... queue) const {
    product(plain, adjoint, -1, l_.view(row, 0, rows, held_), r_.view(col, 0, cols, held_), 1,
            a_.view(row, col, rows, cols), queue...);
  }

  // A Hermitian rest is kept in full, as gemm is far faster than hemm on a few columns.
  void catch_up(Index k, auto&... queue) {
    const Index strip = hermitian_ ? l_.cols : n_;
    for (Index j = k; j < n_; j += strip) update(j, j, n_ - j, std::min(strip, n_ - j), queue...);
    if (hermitian_) mirror(a_.view(k, k, n_ - k, n_ - k), queue...);
    held_ = 0;
  }

  // Reduces the panel at (row, col) of M, which is A or its adjoint, and defers the update
  // M = M - V Y^H of the later columns. Y is M^H U, where U is V T.
  void reflect(bool flipped, Index row, Index col, Tile<T> tau, auto&... queue) {
    const Index rows = n_ - row;
    const Index width = std::min(b_, n_ - col);
    const Index count = std::min(width, rows);
    const Index later = n_ - col - width;
    const auto of_m = [&](Index first, Index cols) {
      return flipped ? a_.view(first, row, cols, rows) : a_.view(row, first, rows, cols);
    };
    const auto copy = [&](Tile<T> from, Tile<T> to) {
      either::geadd<T>(queue..., Part{}, Reading{flipped, flipped}, 1, from.as_const(), 0, to);
    };
    const Tile<T> near = (flipped ? r_ : l_).view(row, 0, rows, held_);
    const Tile<T> far = (flipped ? l_ : r_).view(col + width, 0, later, held_);
    const Tile<T> v = near.view(0, held_, rows, count);
    const Tile<T> y = far.view(0, held_, later, count);
    const Tile<T> u = u_.view(0, 0, rows, count);
    const Tile<T> t = t_.view(0, 0, count, count);
    const auto small = [&](Index height, Index cols) { return products_.view(0, 0, height, cols); };

    copy(of_m(col, count), v);
    if constexpr (sizeof...(queue) == 0) {
      coreblas::together::geqrt(v, t);
    } else {
      cudablas::geqrt<T>(queue..., v, t);
    }
    copy(v, of_m(col, count));
    CopyDiagonal<T>{false}.run(t, tau.view(0, col, 1, count), queue...);
    either::laset<T>(queue..., Part{Uplo::Upper}, 0, 1, v.view(0, 0, count, count));
    product(plain, plain, 1, v, t, 0, u, queue...);
    if (count < width) {  // the last panel below the band is wide
      const Tile<T> rest = of_m(col + count, width - count);
      product(adjoint, plain, 1, u, rest, 0, small(count, rest.cols), queue...);
      product(plain, plain, -1, v, small(count, rest.cols), 1, rest, queue...);
    }

    product(flipped ? plain : adjoint, plain, 1, of_m(col + width, later), u, 0, y, queue...);
    product(adjoint, plain, 1, near, u, 0, small(held_, count), queue...);
    product(plain, plain, -1, far, small(held_, count), 1, y, queue...);
    held_ += count;
    if (!hermitian_) return;

    // From both sides, the update is V W^H + W V^H, where W = Y - V U^H Y / 2.
    product(adjoint, plain, 1, u, y, 0, small(count, count), queue...);
    product(plain, plain, -0.5, v, small(count, count), 1, y, queue...);
    copy(y, v.view(0, count, rows, count));
    copy(v, y.view(0, count, rows, count));
    held_ += count;
  }

  bool hermitian_;
  Index n_, b_;
  Index held_ = 0;  // columns of L and R
  Tile<T> a_, l_{}, r_{}, u_{}, t_{}, products_{};
};

template <Scalar T>
struct ReduceToBand {
  static constexpr auto name = "reduce_to_band";
  using Work = DeferredReduction<T>;
  Band band;
  Index panels;

  auto access() const { return std::array{Update, Update, Update}; }
  double flops(Shape /*tau_left*/, Shape /*tau_right*/, Shape a) const {
    return flops_per_fma<T> * band.sides() * 2 / 3 * std::pow(a.rows, 3);
  }
  void cpu(Tile<T> tau_left, Tile<T> tau_right, Tile<T> a) const {
    const auto memory = std::make_unique_for_overwrite<T[]>(Work::room(band, panels));
    Work(band, panels, memory.get(), a).run(tau_left, tau_right);
  }
  void cuda(Queue& queue, Tile<T> tau_left, Tile<T> tau_right, Tile<T> a) const {
    auto* memory = static_cast<T*>(queue.staging(Work::room(band, panels) * sizeof(T)));
    Work(band, panels, memory, a).run(tau_left, tau_right, queue);
  }
};

}  // namespace anole::detail
