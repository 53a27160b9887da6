// What one block does for a strip between two sweeps, from G and the top square alone.
#pragma once

#include "cudablas/qr_strip.cuh"

namespace anole::cudablas::strips {

/// Each thread has a part of one column of the top square, and of G.
template <class N, int Width>
class Round {
  using X = Wide<N>;
  static constexpr unsigned lanes = Lines<Width>::lanes, held = Lines<Width>::held;

 public:
  struct alignas(16) Element {
    X own, weighted;
  };
  struct Shared {
    Element pivots[2][Width];
    X square[Width][Width + 1];
    X heads[2][Width];
    double bulks[Width];
    double reciprocals[Width];
  };

  __device__ Round(const Strip<N, Width>& strip, Shared& shared)
      : strip_(strip), shared_(shared), progress_(*strip.progress) {
    for_mine([&](unsigned e, unsigned i) {
      const X g = strip.sums[packed(std::min(i, c_), std::max(i, c_))];
      weighted_[e] = i <= c_ ? g : conjugated(g);
      own_[e] = converted<X>(in_top(i) ? strip.a(i, c_) : compose<N>(i == c_));
    });
    if (me_.lane == 0) shared.bulks[c_] = bulk_;
  }

  /// Returns whether the strip's last reflector is made.
  __device__ bool act() {
    const double size = size_in_b_ + me_.sum([&](int e) { return size_of(own_[e]); });
    const bool extreme = last_ == Action::Reflect && c_ >= first_ && size != 0 &&
                         (size < 1 / moderate || size > moderate);
    const bool counts = c_ >= first_ && square_in_b_ > least_square;
    if (me_.lane == 0) shared_.reciprocals[c_] = counts ? reciprocal(square_in_b_) : 0;
    Action action = Action::Reflect;
    if (__syncthreads_or(extreme) != 0) {
      action = Action::Rescale;
      rescale(extreme ? ilogb(size) : 0);
    } else if (__syncthreads_or(wants_pass()) != 0) {
      action = Action::Orthogonalize;
      orthogonalize(counts);
    } else {
      reflect();
    }
    if (place_in_block() == 0) {
      progress_.last = action;
      progress_.before = first_;
      progress_.done = j_;
      progress_.passes = passes_ + (action == Action::Orthogonalize ? 1 : 0);
    }
    return j_ == n_;
  }

 private:
  // Columns are rescaled to stay within this factor of 1. With the other two bounds, on the squares
  // of a pivot column and of M's elements, that keeps all products in range.
  static constexpr double moderate = 0x1p200, least_square = 0x1p-600, largest_square = 0x1p800;
  // How many times the squares of a pivot column's terms may exceed the square of their sum. The
  // errors of its inner products grow as much.
  static constexpr double most_cancellation = 16;
  // Of G's diagonal. It exceeds G's rounding errors. A pass divides B's condition by 1e6.
  static constexpr double shift = 0x1p-40;

  [[nodiscard]] __device__ bool has_factor() const { return last_ == Action::Orthogonalize; }
  // The rows rotate through the registers, so that row j is always in a lane's first one.
  [[nodiscard]] __device__ unsigned row_at(unsigned place) const {
    return (place + j_ / lanes * lanes) % Width;
  }
  __device__ void for_mine(auto visit) const {
#pragma unroll
    for (unsigned e = 0; e < held; ++e) visit(e, row_at(me_.place(e)));
  }
  [[nodiscard]] __device__ bool in_top(unsigned i) const {
    return first_ <= i && i < n_ && c_ < n_;
  }
  __device__ void set_operation(int triangle, unsigned i, X value) const {
    if (i / side <= c_ / side) strip_.operation[triangle * strip_.triangle + packed(i, c_)] = value;
  }

  // Divides the column by about 2^exponent. One that R could not tell from zero becomes zero.
  __device__ void rescale(int exponent) {
    constexpr int farthest = 1000, underflowed = -1120;
    exponent = std::max(std::min(exponent, +farthest), -farthest);
    const X scale = compose<X>(exponent_ + exponent < underflowed ? 0 : ldexp(1.0, -exponent));
    if (me_.lane == 0) progress_.exponents[c_] = exponent_ + exponent;
    for_mine([&](unsigned e, unsigned i) {
      if (in_top(i)) strip_.a(i, c_) = converted<N>(own_[e] * scale);
      set_operation(0, i, i == c_ ? scale : X{});
    });
  }

  // If the reflectors would need many more rounds at their last pace, or this column leans on those
  // before it. In a short B, any would. What 4 passes leave dependent is negligible.
  [[nodiscard]] __device__ bool wants_pass() const {
    const double squared_cosines = shared_.reciprocals[c_] * me_.sum([&](int e) {
      const unsigned i = row_at(me_.place(e));
      return i < c_ ? square_of(weighted_[e]) * shared_.reciprocals[i] : 0;
    });
    const bool leans = squared_cosines > 0.5;
    if (has_factor()) return leans && passes_ % 4 != 0;
    if (first_ == 0) return leans && strip_.a.rows >= 5 * n_;
    return passes_ < 8 && 4 * (first_ - progress_.before) < n_ - first_;
  }

  // A pass of shifted Cholesky QR on B. Substitution is backward stable for any factor, and the
  // shift keeps that from growing. A column that does not count is not subtracted from the others.
  __device__ void orthogonalize(bool counts) {
    double diagonal = square_in_b_ * (1 + shift);
    double inverse = 0;
#pragma unroll 1
    for (unsigned k = first_; k < n_; ++k) {
      X* const line = shared_.square[k];
      if (c_ == k) {
        if (counts && diagonal > shift / 2 * square_in_b_) inverse = reciprocal_root(diagonal);
        for_mine([&](unsigned e, unsigned i) { line[i] = weighted_[e] * compose<X>(inverse); });
        if (me_.lane == 0) shared_.reciprocals[k] = inverse;
      }
      __syncthreads();
      if (c_ <= k) continue;
      const X factor = conjugated(line[c_]);
      diagonal -= square_of(factor);
      for_mine([&](unsigned e, unsigned i) { weighted_[e] = weighted_[e] - line[i] * factor; });
    }
    if (inverse == 0) inverse = 1;
    const X root = compose<X>(reciprocal(inverse));
    for_mine([&](unsigned e, unsigned i) {
      const X above = in_top(i) && i < c_ ? conjugated(shared_.square[i][c_]) : X{};
      own_[e] = i == c_ ? root : above;
      set_operation(0, i, compose<X>(i == c_ ? inverse : 0));
      set_operation(1, i, above * compose<X>(-shared_.reciprocals[i]));
    });
    if (has_factor()) times_factor();
    for_mine([&](unsigned e, unsigned i) { strip_.factor[c_ * Width + i] = own_[e]; });
  }

  // Multiplies the triangle in `own_` by C.
  __device__ void times_factor() {
    __syncthreads();
    for_mine([&](unsigned e, unsigned i) { shared_.square[c_][i] = own_[e], own_[e] = X{}; });
    __syncthreads();
#pragma unroll 2
    for (unsigned k = 0; k <= c_; ++k) {
      const X factor = strip_.factor[c_ * Width + k];
      for_mine([&](unsigned e, unsigned i) { own_[e] = own_[e] + shared_.square[k][i] * factor; });
    }
    __syncthreads();
  }

  // Makes reflectors for as long as G is accurate enough, and at least one. They turn C into M.
  //
  // At step j, `own_` has M above row j or the diagonal, and the top square below. The shared
  // square has C from row j on, and above that, R and the rows of V^H V. Without a C, `weighted_`
  // keeps up as G M. With one, M may cancel, so each pivot's product with G is formed anew.
  __device__ void reflect() {
    for_mine([&](unsigned /*e*/, unsigned i) {
      shared_.square[i][c_] = has_factor() ? strip_.factor[c_ * Width + i] : compose<X>(i == c_);
    });
    if (has_factor()) {
      while (j_ < n_ && step<true>()) advance();
    } else {
      while (j_ < n_ && step<false>()) advance();
    }
    __syncwarp();
    for_mine([&](unsigned e, unsigned i) {
      const X own = own_[e] * scale_;
      if (in_top(i) && (i > c_ || i >= j_)) strip_.a(i, c_) = converted<N>(own);
      set_operation(0, i, i > c_ ? X{} : i < j_ ? own : shared_.square[i][c_]);
    });
#pragma unroll 2
    for (unsigned i = first_ + me_.lane; i < j_ && c_ < n_; i += lanes) {
      const X found = shared_.square[i][c_];
      if (i <= c_) {
        strip_.a(i, c_) =
            converted<N>(exponent_ == 0 ? found : times_power_of_two(found, exponent_));
      }
      if (i >= c_) strip_.products[c_ * Width + i] = i == c_ ? tau_ : conjugated(found * scale_);
    }
  }

  __device__ void advance() {
    if (++j_ % lanes != 0) return;
    const Element front{own_[0], weighted_[0]};
#pragma unroll
    for (unsigned e = 1; e < held; ++e) own_[e - 1] = own_[e], weighted_[e - 1] = weighted_[e];
    own_[held - 1] = front.own, weighted_[held - 1] = front.weighted;
  }

  // Whether a lane's element e is in row j or above.
  [[nodiscard]] __device__ bool is_up(unsigned e) const {
    return e == 0 ? me_.lane <= j_ % lanes : j_ / lanes >= held - e;
  }

  struct Reflector {
    X tau, to_v;  // the second turns the pivot column into v
    X beta;
    double bulk;  // of the pivot column in B, with all its terms
    bool accurate;
  };

  // Every warp finds it for itself.
  [[nodiscard]] __device__ Reflector reflector(X head, const Element* pivot) const {
    const auto alpha = parts(head);
    double square = 0;
    double margin = 0;
    double bulk = 0;
    bool reflects = alpha.imag != 0;
#pragma unroll
    for (unsigned e = 0; e < Width / warp; ++e) {
      const unsigned i = row_at(e * warp + threadIdx.x);
      const double base = shared_.bulks[std::min(i, j_)];  // the next may be changing
      const auto [own, weighted] = pivot[e * warp + threadIdx.x];
      const double term = parts(conjugated(own) * (i <= j_ ? weighted : own)).real;
      square += term;
      if (i <= j_) margin += most_cancellation * term, bulk += square_of(own) * base;
      if (square_of(own) > largest_square) margin = -HUGE_VAL;
      reflects |= !(own == X{}) & ((i > j_) | (base != 0));
    }
    reflects = __any_sync(~0U, reflects);
    square = sum_by_products(square) + square_of(head);
    // Terms that are too small to judge are negligible.
    const bool cancels = sum_by_products(margin - bulk) < -1 / largest_square;

    const double inverse = copysign(reciprocal_root(square), alpha.real);
    const X tau = compose<X>(1 + alpha.real * inverse, alpha.imag * inverse);
    const X to_v = conjugated(tau) * compose<X>(inverse * reciprocal(square_of(tau)));
    return {reflects ? tau : X{}, reflects ? to_v : X{},
            reflects ? compose<X>(-square * inverse) : head, sum_by_products(bulk),
            !cancels && !(reflects && square < least_square)};
  }

  // Makes and applies reflector j, unless it would be inaccurate.
  template <bool HasFactor>
  __device__ bool step() {
    Element* const published = shared_.pivots[j_ % 2];
    X* const heads = shared_.heads[j_ % 2];
    const bool has_head = me_.lane == j_ % lanes;
    if (has_head) heads[c_] = own_[0];
    if (has_head && c_ >= j_) own_[0] = HasFactor ? shared_.square[j_][c_] : compose<X>(c_ == j_);
    if (c_ == j_) {
      if (!HasFactor && has_head) shared_.bulks[c_] = bulk_;
#pragma unroll
      for (unsigned e = 0; e < held; ++e) published[me_.place(e)] = {own_[e], weighted_[e]};
    }
    __syncthreads();
    Element pivot[held];
    if constexpr (HasFactor) {
      const X product = me_.sum([&](unsigned e) {
        pivot[e].own = published[me_.place(e)].own;
        return conjugated(weighted_[e]) * (is_up(e) ? pivot[e].own : X{});
      });
      if (has_head) published[(c_ - j_ / lanes * lanes) % Width].weighted = product;
      __syncthreads();
    }

    const X head = heads[c_];
    const auto [tau, to_v, beta, bulk, accurate] = reflector(heads[j_], published);
    const X dot = me_.sum([&](unsigned e) {
      if constexpr (HasFactor) {
        const unsigned i = row_at(me_.place(e));
        const X in_m = is_up(e) && i <= c_ ? own_[e] : is_up(e) ? X{} : shared_.square[i][c_];
        return conjugated(published[me_.place(e)].weighted) * in_m +
               conjugated(pivot[e].own) * (is_up(e) ? X{} : own_[e]);
      } else {
        pivot[e] = published[me_.place(e)];
        return conjugated(pivot[e].own) * (is_up(e) ? weighted_[e] : own_[e]);
      }
    });
    const X projection = head + conjugated(to_v) * dot;
    const X weight = conjugated(tau) * projection;
    const X factor = to_v * weight;
    if (j_ > first_ && !accurate) {
      if (has_head) own_[0] = head;
      return false;
    }

    if (c_ == j_) scale_ = to_v, tau_ = tau;
    if (c_ > j_) {
      if constexpr (!HasFactor) bulk_ += square_of(factor) * bulk;
#pragma unroll
      for (unsigned e = 0; e < held; ++e) {
        own_[e] = own_[e] - pivot[e].own * factor;
        if constexpr (!HasFactor) weighted_[e] = weighted_[e] - pivot[e].weighted * factor;
      }
    }
    if (has_head) shared_.square[j_][c_] = c_ < j_ ? projection : c_ == j_ ? beta : head - weight;
    return true;
  }

  const Strip<N, Width>& strip_;
  Shared& shared_;
  Progress& progress_;
  const Lines<Width> me_{};
  const unsigned c_ = me_.line, n_ = strip_.a.cols, first_ = progress_.done;
  const Action last_ = progress_.last;
  const int passes_ = progress_.passes, exponent_ = progress_.exponents[c_];
  const double size_in_b_ = parts(strip_.sums[strip_.triangle + c_]).real;
  const double square_in_b_ = parts(strip_.sums[packed(c_, c_)]).real;
  // The squares of all that has gone into this column of G M, whose error follows them even where
  // they have cancelled in M. It is 0 only if all of that is zero.
  double bulk_ = size_in_b_ == 0 ? 0 : square_in_b_ + 0x1p-1074;
  unsigned j_ = first_;  // the next reflector
  X own_[held], weighted_[held];
  X scale_ = compose<X>(1);  // turns a finished column into V's
  X tau_{};
};

}  // namespace anole::cudablas::strips
