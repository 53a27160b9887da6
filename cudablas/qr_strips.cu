// Householder QR of a strip of any height, in one kernel, and usually in two passes over it.
//
// Below the top square, a reflector only adds multiples of one column to the others. And all that
// it needs of those rows, B, are inner products, which follow from G = B^H B. So a round has three
// stages: all blocks sweep over B, and sum G in parts; they add the parts up; and one block makes
// reflectors from G and the top square alone. The next sweep applies them to B.
//
// If a column of B cancels, G no longer gives its inner products accurately. The round ends there,
// and the next one takes them anew. So the errors are those of Householder QR, for any rank and any
// weights of the rows. At worst each column takes a round.
//
// Blocks draw tickets for this work, and wait only for earlier tickets, which running blocks hold.
// So they need not all run at once.
#include "cudablas/qr_strips.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/features.hpp"
#include "cudablas/qr_steps.cuh"
#include "cudablas/qr_sweep.cuh"

namespace anole::cudablas {
namespace strips {
namespace {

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
  __shared__ __align__(16) Wide<N> shared[Width * Width];
  constexpr int slices = Strip<N, Width>::sum_count / warp;
  const int parts = strip.parts;
  for (;;) {
    const auto [round, place, last_round, valid] = draw(*strip.progress, parts, slices);
    if (!valid) return;
    if (place < parts) {
      sweep(strip, place, round > 0, !last_round, shared);
    } else if (place < parts + slices) {
      add_parts(strip, place - parts);
    } else if (take_steps(strip, round)) {
      hand_in(*strip.progress, (round + 1) * (parts + slices + 1) + parts);
      form_t(strip, shared);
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
  auto* const progress = static_cast<Progress*>(queue.flags(sizeof(Progress)));
  auto* const products = static_cast<Wide<N>*>(work);
  auto* const operation = products + Width * Width;
  launch(queue, std::min(std::max(parts + 1, S::sum_count / warp), most), {warp, warps},
         factor<N, Width>, S{a, t, parts, progress, products, operation, operation + S::triangle});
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
  return (strips::multiprocessors(queue) + 4) * Widest::sum_count * sizeof(double);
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
