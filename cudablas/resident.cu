// One kernel, whose blocks keep their columns in shared memory as far as they fit. A round is bound
// by latency. So the columns are multiplied by the reflector before it is scaled, while its norm is
// summed, and the blocks exchange their numbers without a barrier or a fence.
#include "cudablas/resident.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/larfg.cuh"
#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

constexpr int resident_warps = 16;

// Each part of a number carries a mark that changes whenever its place is used again. The mark is
// the exponent's highest bit, which is free once the number is scaled down.
template <class N>
struct alignas(std::min<int>(sizeof(N[2]), 16)) Letter {
  using R = decltype(parts(N{}).real);
  using Word = std::conditional_t<sizeof(R) == 4, unsigned, unsigned long long>;
  using Words = std::conditional_t<sizeof(R) == 4, uint2, ulonglong2>;
  static constexpr Word bit = Word{1} << (8 * sizeof(R) - 2);
  static constexpr R headroom = 0x1p24;
  static constexpr int count = std::floating_point<N> ? 1 : 2;

  N product, head;

  [[nodiscard]] __device__ static Word mark(int round) { return round / 2 % 2 == 0 ? bit : 0; }

  __device__ void send(int round, Letter* to) const {
    const N both[] = {product * compose<N>(1 / headroom), head * compose<N>(1 / headroom)};
    Words words[count];
    memcpy(words, both, sizeof both);
    for (int k = 0; k < count; ++k) {
      __stcg(reinterpret_cast<Words*>(to) + k,
             Words{(words[k].x & ~bit) | mark(round), (words[k].y & ~bit) | mark(round)});
    }
  }

  // False if it has not arrived yet.
  __device__ bool receive(int round, const Letter* from) {
    Words words[count];
    Word wrong = 0;
    for (int k = 0; k < count; ++k) {
      const auto* place = reinterpret_cast<const volatile Word*>(from) + 2 * k;
      if constexpr (sizeof(R) == 4) {
        asm volatile("ld.volatile.global.v2.b32 {%0, %1}, [%2];"
                     : "=r"(words[k].x), "=r"(words[k].y)
                     : "l"(place));
      } else {
        asm volatile("ld.volatile.global.v2.b64 {%0, %1}, [%2];"
                     : "=l"(words[k].x), "=l"(words[k].y)
                     : "l"(place));
      }
      wrong |= (words[k].x ^= mark(round)) | (words[k].y ^= mark(round));
    }
    memcpy(this, words, sizeof words);
    product = product * compose<N>(headroom);
    head = head * compose<N>(headroom);
    return (wrong & bit) == 0;
  }
};

template <class N>
struct Resident {
  Tile<N> a;
  N* tau[2];
  Letter<N>* letters;  // for two rounds in turn: no block gets further ahead of another
  // A block's vectors and then its columns, the last first, are slots of `length`. As many as fit
  // in `room` elements are in shared memory, and the others in `overflow`.
  int length, slots, room;
  N* overflow;
};

// A block's part of the reduction.
template <bool Hermitian, class N>
class Share {
 public:
  static constexpr int vectors = Hermitian ? 3 : 5, copies = Hermitian ? 1 : 2;

  __device__ explicit Share(const Resident<N>& all) : all_(all) {
    for (int k = 0; k < vectors; ++k) for_rows(0, [&](int i) { slot(k)[i] = N{}; });
    for (int k = 0; k < owned_; ++k) {
      const int j = index(k);
      for_rows(0, [&](int i) {
        const N x = Hermitian && i < j ? conjugated(all.a(j, i)) : all.a(i, j);
        column(0, k)[i] = Hermitian && i == j ? compose<N>(parts(x).real) : x;
        if (!Hermitian) column(1, k)[i] = conjugated(all.a(j, i));
      });
    }
  }

  // A round takes the columns from `col` on, from `row` down.
  __device__ void run() {
    // The newest reflector; the update v y^H of the round before; and that of the one before that.
    N *x = slot(0), *v = slot(1), *y = slot(2);
    N *old_v = Hermitian ? v : slot(3), *old_y = Hermitian ? y : slot(4);
    for (int round = 0, row = 0, col = 0;; ++round) {
      const int side = round % copies;
      __syncthreads();
      if (can_admit(row)) admit_slot(row, x, v, y, old_v, old_y);
      const Householder<N> h = multiply(round, row, col, x, {old_v, y}, {old_y, v});
      // Others do not wait for a block that has nothing more to send.
      if (!writes_ && index(0) <= row) return;
      for_rows(row, [&](int i) {
        x[i] = i == row ? compose<N>(1) : h.scaled(x[i]);
        if (!writes_ || round == 0) return;
        const N kept = i == row ? compose<N>(h.beta) : x[i];
        (side == 0 ? all_.a(i, col - 1) : all_.a(col - 1, i)) = side == 0 ? kept : conjugated(kept);
        if (i == row) all_.tau[side][col - 1] = h.tau;
      });
      if (col == n_) return;

      N* const spare = old_v;
      old_v = Hermitian ? x : v;
      v = std::exchange(x, spare);
      std::swap(old_y, y);
      const N overlap = receive(round, col, x, y, v);
      if (Hermitian) {  // the update is v w^H + w v^H, and w takes the place of y
        const auto [total, first] = sum(overlap, y + row);
        const N alpha = compose<N>(-0.5) * h.tau * total;
        const N shift = alpha + conjugated(first + alpha);
        for_rows(row, [&](int j) {
          y[j] = y[j] + alpha * v[j];
          x[j] = x[j] - shift * v[j];
          if (j == row && writes_) all_.a(j, j) = x[j];
        });
        if (row + 1 == n_) return;
      }
      const int next_row = Hermitian ? row + 1 : col;
      col = std::exchange(row, next_row) + 1;
    }
  }

 private:
  // So many slots are in shared memory, with their rows from `top` on.
  struct Packing {
    int count, top;
  };

  [[nodiscard]] __device__ N* slot(int k, Packing packing) const {
    if (k < packing.count)
      return dynamic_shared<N>() + (k * (all_.length - packing.top) - packing.top);
    return all_.overflow + (Index{blockIdx.x} * all_.slots + k) * all_.length;
  }
  [[nodiscard]] __device__ N* slot(int k) const { return slot(k, packing_); }

  // Whether the rows above `row`, which are done, leave room for a slot that is not.
  [[nodiscard]] __device__ bool can_admit(int row) const {
    return packing_.count < all_.slots &&
           (packing_.count + 1) * (all_.length - row / warp * warp) <= all_.room &&
           index(max(packing_.count - vectors, 0) / copies) > row;
  }

  // Everything moves towards the start, so nothing is overwritten before it is read.
  __device__ void admit_slot(int row, auto*&... held) {
    const Packing next{packing_.count + 1, row / warp * warp};
    for (int k = 0; k < next.count; ++k) {
      for (int i = next.top + me_; i - me_ < n_; i += warps_ * warp) {
        const N element = i < n_ ? slot(k)[i] : N{};
        __syncthreads();
        if (i < n_) slot(k, next)[i] = element;
      }
    }
    const auto moved = [&](N* vector) {
      int k = 0;
      while (slot(k) != vector) ++k;
      return slot(k, next);
    };
    ((held = moved(held)), ...);
    packing_ = next;
    __syncthreads();
  }

  [[nodiscard]] __device__ N* column(int side, int k) const {
    return slot(vectors + k * copies + side);
  }
  [[nodiscard]] __device__ int index(int k) const { return n_ - 1 - blockIdx.x - k * gridDim.x; }

  __device__ void for_rows(int first, auto visit) const {
    for (int i = first + me_; i < n_; i += warps_ * warp) visit(i);
  }

  struct Two {
    N first, second;
  };
  struct Factors {
    const N *first, *second;
  };

  template <class Term>
  __device__ Term sum_over_warps(auto term) const {
    Term totals[4]{};
#pragma unroll
    for (int k = 0; k < resident_warps; ++k)
      totals[k % 4] = totals[k % 4] + (k < warps_ ? term(k) : Term{});
    return (totals[0] + totals[1]) + (totals[2] + totals[3]);
  }

  // Every thread gets the block's sum, and a number that the first thread has written.
  __device__ Two sum(N x, const N* of_first) const {
    __shared__ N of_warps[resident_warps + 1];
    x = warp_sum(x);
    if (threadIdx.x == 0) of_warps[threadIdx.y] = x;
    if (me_ == 0) of_warps[resident_warps] = *of_first;
    __syncthreads();
    return {sum_over_warps<N>([&](int k) { return of_warps[k]; }), of_warps[resident_warps]};
  }

  // Sets y to the products, and x to the next column as v y^H leaves it. Returns this thread's part
  // of y^H v.
  __device__ N receive(int round, int col, N* x, N* y, const N* v) const {
    constexpr int together = 4;
    const int stride = warps_ * warp;
    const Letter<N>* const letters = all_.letters + round % 2 * n_;
    N overlap{};
    for (int first = col + me_; first < n_; first += together * stride) {
      Letter<N> got[together]{};
      for (bool all = false; !all;) {
        all = true;
#pragma unroll
        for (int e = 0; e < together; ++e) {
          if (first + e * stride < n_) all &= got[e].receive(round, letters + first + e * stride);
        }
      }
#pragma unroll
      for (int e = 0, j = first; e < together; ++e, j += stride) {
        if (j >= n_) break;
        x[j] = conjugated(got[e].head) - (y[j] = got[e].product);
        if (Hermitian) overlap = overlap + conjugated(got[e].product) * v[j];
      }
    }
    return overlap;
  }

  // Subtracts two products, each of a `left` and the adjoint of a `right`, from this block's
  // columns, and sends their letters. Returns the reflector that reduces x.
  __device__ Householder<N> multiply(int round, int row, int col, const N* x, Factors left,
                                     Factors right) const {
    constexpr int at_once = sizeof(N) > 8 ? 4 : 8;
    __shared__ N products_of[resident_warps][at_once];
    __shared__ double squares_of[resident_warps];
    __shared__ __align__(16) char reflector[sizeof(Householder<N>)];
    const int count = index(0) < col ? 0 : (index(0) - col) / gridDim.x + 1;
    const int last = max(count - 1, 0) / at_once * at_once;
    for (int step = 0; step <= last; step += at_once) {
      // To and fro, so that columns which overflow are read again while they are still cached.
      const int done = round / copies % 2 == 0 ? step : last - step;
      N* columns[at_once];
      Two weights[at_once];
      N products[at_once]{};
      double squares = 0;
#pragma unroll
      for (int e = 0; e < at_once; ++e) {
        const int k = done + e < count ? done + e : done;
        columns[e] = column(round % copies, k);
        weights[e] = {conjugated(right.first[index(k)]), conjugated(right.second[index(k)])};
      }
      for_rows(row, [&](int i) {
        const Two factors{left.first[i], left.second[i]};
        const N tail = i == row ? N{} : x[i];
        N elements[at_once];
#pragma unroll
        for (int e = 0; e < at_once; ++e) elements[e] = columns[e][i];
#pragma unroll
        for (int e = 0; e < at_once; ++e) {
          const N element =
              elements[e] - factors.first * weights[e].first - factors.second * weights[e].second;
          products[e] = products[e] + conjugated(element) * tail;
          if (done + e < count) columns[e][i] = element;
        }
        squares +=
            1.0 * parts(tail).real * parts(tail).real + 1.0 * parts(tail).imag * parts(tail).imag;
      });
      const N product = warp_sums(products);
      squares = warp_sum(squares);
      if (threadIdx.x < at_once) products_of[threadIdx.y][threadIdx.x] = product;
      if (threadIdx.x == 0) squares_of[threadIdx.y] = squares;
      __syncthreads();
      if (me_ < at_once) {
        const N total = sum_over_warps<N>([&](int k) { return products_of[k][me_]; });
        const auto h = Householder<N>::unless_negligible(
            x[row], sum_over_warps<double>([&](int k) { return squares_of[k]; }));
        if (done + me_ < count) {
          const N head = column(round % copies, done + me_)[row];
          Letter<N>{h.tau * (conjugated(head) + h.scaled(total)), head}.send(
              round, all_.letters + round % 2 * n_ + index(done + me_));
        }
        if (me_ == 0) memcpy(reflector, &h, sizeof h);
      }
      __syncthreads();
    }
    return reinterpret_cast<const Householder<N>&>(reflector);
  }

  const Resident<N>& all_;
  Packing packing_{min(all_.slots, all_.room / all_.length), 0};
  const int n_ = static_cast<int>(all_.a.rows);
  const int me_ = place_in_block();
  const int warps_ = blockDim.y;
  const int owned_ = (n_ - 1 - blockIdx.x) / gridDim.x + 1;
  const bool writes_ = blockIdx.x == 0;  // it has the last column, and so stays to the end
};

template <bool Hermitian, class N>
__global__ void __launch_bounds__(resident_warps* warp)
    reduce_shares(const __grid_constant__ Resident<N> all) {
  Share<Hermitian, N>(all).run();
}

}  // namespace

template <Scalar T>
void reduce_resident(Queue& queue, bool hermitian, Tile<T> a, T* tau_left, T* tau_right) {
  using N = Number<T>;
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, queue.device()));
    return value;
  };
  constexpr int static_bytes = 4096;
  const int most_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - static_bytes;
  const int n = static_cast<int>(a.rows);
  const unsigned count =
      std::min<unsigned>(attribute(cudaDevAttrMultiProcessorCount), blocks(n, 4));
  const int length = blocks(n, warp) * warp;
  const int columns = blocks(n, count);
  const int slots =
      hermitian ? Share<true, N>::vectors + columns : Share<false, N>::vectors + 2 * columns;
  const int room = std::min<int>(slots * length, most_bytes / sizeof(N));
  const bool overflows = room < slots * length;
  Resident<N> all{
      on_device(a),
      {on_device(tau_left), on_device(tau_right)},
      static_cast<Letter<N>*>(queue.flags(2 * n * sizeof(Letter<N>))),
      length,
      slots,
      room,
      overflows ? static_cast<N*>(queue.staging(sizeof(N) * count * slots * length)) : nullptr};
  const auto* kernel =
      reinterpret_cast<const void*>(hermitian ? reduce_shares<true, N> : reduce_shares<false, N>);
  allow_shared_memory(kernel, most_bytes);
  void* argument = &all;
  cudaLaunchAttribute together{};  // the blocks wait for each other, so all must run at once
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  // More warps lengthen the sums over a block, but hide the latency of columns that overflow.
  const dim3 block(warp, overflows ? resident_warps : std::min(blocks(n, 2 * warp), 8U));
  const cudaLaunchConfig_t config{count, block, room * sizeof(N), queue.stream(), &together, 1};
  check(cudaLaunchKernelExC(&config, kernel, &argument));
}
ANOLE_INSTANTIATE(reduce_resident);

}  // namespace anole::cudablas
