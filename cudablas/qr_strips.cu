// Householder QR of a strip of any height, in one kernel, and usually in two passes over it.
//
// Below the top square, a reflector only adds multiples of one column to the others. And all that
// it needs of those rows, B, are inner products, which follow from G = B^H B. So a round has three
// stages: all blocks sweep over B, and sum G in parts; they add the parts up; and one block makes
// the reflectors from G and the top square alone. The next sweep applies them to B.
//
// If a column of B cancels, G no longer gives its inner products accurately. The reflectors stop
// there, and a later round goes on with a new G. So the errors are those of Householder QR, for any
// rank and any weights of the rows. To keep such stops rare, an ill-conditioned B is first split
// into nearly orthonormal columns and a triangle, by a few rounds of shifted Cholesky QR. The
// cancellation then happens within the triangle.
//
// Blocks draw tickets for this work, and wait only for earlier tickets, which running blocks hold.
// So they need not all run at once.
#include "cudablas/qr_strips.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/features.hpp"
#include "cudablas/qr_round.cuh"
#include "cudablas/qr_sweep.cuh"

namespace anole::cudablas {
namespace strips {
namespace {

// T's inverse is diag(tau)^-1 plus the part of V^H V above its diagonal. Each row is found by
// substitution.
template <class N, int Width>
__device__ void form_t(const Strip<N, Width>& strip, Wide<N>* shared) {
  using X = Wide<N>;
  constexpr int held = Lines<Width>::held;
  const Lines<Width> me;
  const Index n = strip.t.cols;
  X row[held];
#pragma unroll
  for (int e = 0; e < held; ++e) {
    const int k = e * threads + place_in_block();
    shared[k] = k / Width <= k % Width && k % Width < n ? strip.products[k] : X{};
    row[e] = compose<X>(me.place(e) == me.line);
  }
  __syncthreads();
#pragma unroll
  for (int e = 0; e < held; ++e) {
#pragma unroll 1
    for (unsigned lane = 0; lane < me.lanes; ++lane) {
      const int j = e * me.lanes + lane;
      const X* const products = shared + j * Width;
      const X found = broadcast(row[e], threadIdx.x - me.lane + lane) * products[j];
#pragma unroll
      for (int f = e; f < held; ++f) row[f] = row[f] - found * products[me.place(f)];
      if (me.lane == lane) row[e] = found;
    }
    if (me.line < n && me.place(e) < n)
      strip.t(me.line, me.place(e)) = me.line <= me.place(e) ? converted<N>(row[e]) : N{};
  }
}

struct Ticket {
  int round, place;  // the places are the parts, the slices, and one for the steps
  bool last_round, valid;
};

// Returns once the ticket's stage may start.
__device__ Ticket draw(Progress& progress, int parts, int slices) {
  __shared__ Ticket ticket;
  if (place_in_block() == 0) {
    const unsigned number = atomicAdd(&progress.tickets, 1);
    const int round = number / (parts + slices + 1);
    const int place = number % (parts + slices + 1);
    const unsigned stage = number - place +
                           (place < parts            ? 0
                            : place < parts + slices ? parts
                                                     : place);
    unsigned long long ended = 0;
    do {
      ended = *static_cast<volatile unsigned long long*>(&progress.ended);
      const unsigned all = ended >> 32;
      ticket = {round, place, all != 0, all == 0 || number < all};
    } while (ticket.valid && static_cast<unsigned>(ended) < stage);
    __threadfence();
  }
  __syncthreads();
  return ticket;
}

// `all` is the number of tickets, if this one has found it.
__device__ void hand_in(Progress& progress, unsigned long long all = 0) {
  __syncthreads();
  if (place_in_block() != 0) return;
  __threadfence();
  atomicAdd(&progress.ended, 1 + (all << 32));
}

template <class N, int Width>
__global__ void __launch_bounds__(threads, 1) factor(const Strip<N, Width> strip) {
  __shared__ union {
    typename Round<N, Width>::Shared round;
    Wide<N> plain[2 * Strip<N, Width>::triangle];
  } shared;
  constexpr int slices = Strip<N, Width>::sum_count / warp;
  const int parts = strip.parts;
  for (;;) {
    const auto [round, place, last_round, valid] = draw(*strip.progress, parts, slices);
    if (!valid) return;
    if (place < parts) {
      sweep(strip, place, round > 0, !last_round, shared.plain);
    } else if (place < parts + slices) {
      add_parts(strip, place - parts);
    } else if (Round(strip, shared.round).act()) {
      hand_in(*strip.progress, (round + 1) * (parts + slices + 1) + parts);
      form_t(strip, shared.plain);
      continue;
    }
    hand_in(*strip.progress);
  }
}

int multiprocessors(const Queue& queue) {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, queue.device()));
  return count;
}

// One block is left over, to form T during the last sweep.
template <int Width, class N>
void start(Queue& queue, Tile<N> a, Tile<N> t, void* work) {
  using S = Strip<N, Width>;
  const int most = multiprocessors(queue);
  const int parts =
      std::max(std::min<int>(blocks(a.rows - a.cols, sweep_rows<N, Width>), most - 1), 1);
  S strip{a, t, parts, static_cast<Progress*>(queue.flags(sizeof(Progress)))};
  strip.products = static_cast<Wide<N>*>(work);
  strip.factor = strip.products + Width * Width;
  strip.operation = strip.factor + Width * Width;
  strip.sums = strip.operation + 2 * S::triangle;
  launch(queue, std::min(std::max(parts + 1, S::sum_count / warp), most), {warp, warps},
         factor<N, Width>, strip);
}

}  // namespace
}  // namespace strips

// Twice the width saves launches and passes, but doubles the arithmetic. The steps of complex
// numbers would not fit in the registers.
template <Scalar T>
Index strip_width() {
  return !Complex<T> && features().fp64_mma ? 2 * warp : warp;
}

std::size_t strip_work(const Queue& queue) {
  using Widest = strips::Strip<double, 2 * warp>;
  constexpr int for_squares = 7;
  return (strips::multiprocessors(queue) + for_squares) * Widest::sum_count * sizeof(double);
}

template <Scalar T>
void factor_strip(Queue& queue, Tile<T> a, Tile<T> t, void* work) {
  if constexpr (!Complex<T>) {
    if (a.cols > warp) return strips::start<2 * warp>(queue, a, t, work);
  }
  strips::start<warp>(queue, on_device(a), on_device(t), work);
}

ANOLE_INSTANTIATE(strip_width);
ANOLE_INSTANTIATE(factor_strip);

}  // namespace anole::cudablas
