// <magma_v2.h>: allocation and copies.
#include "api/magma/precision.hpp"

namespace {

void copy_and_wait(Queue& queue, Tile<const T> from, Tile<T> to) {
  gpu::copy(queue, from, to);
  queue.sync();
}

// Between a host's matrix and its columns on several queues. `copy(queue, host, device)`.
template <class Host, class Device>
void deal(Tile<Host> a, Device* const* columns, Int ld, Int width, Int count, magma_queue_t* queues,
          auto copy) {
  for (Index block = 0; block * width < a.cols; ++block) {
    const Index cols = std::min<Index>(width, a.cols - block * width);
    const auto local = matrix(columns[block % count], ld, a.rows, a.cols);
    copy(queues[block % count]->queue, a.view(0, block * width, a.rows, cols),
         local.view(0, block / count * width, a.rows, cols));
  }
  for (int k = 0; k < count; ++k) queues[k]->queue.sync();
}

auto dealt_columns(auto* columns, Int count, Int m, Int n, Int width) {
  return each(columns, count, [=](int k) { return m > 0 && columns_of({width, count, k}, n) > 0; });
}

}  // namespace

Int NAME(malloc)(Element** memory, size_t count) {
  return allocate(__func__, Place::Device, reinterpret_cast<void**>(memory), count, sizeof(T));
}
Int NAME(malloc_cpu)(Element** memory, size_t count) {
  return allocate(__func__, Place::Host, reinterpret_cast<void**>(memory), count, sizeof(T));
}
Int NAME(malloc_pinned)(Element** memory, size_t count) {
  return allocate(__func__, Place::Pinned, reinterpret_cast<void**>(memory), count, sizeof(T));
}

// CUDA tells the memories apart by their addresses. A vector is a row, with its increment for `ld`.
#define COPIES(verb, suffix, routine)                                                         \
  Int NAME(verb##matrix##suffix)(Int m, Int n, const Element* from, Int ld_from, Element* to, \
                                 Int ld_to, magma_queue_t queue) {                            \
    return enqueue(__func__, queue, routine, m, n, matrix(from, ld_from, m, n),               \
                   matrix(to, ld_to, m, n));                                                  \
  }                                                                                           \
  Int NAME(verb##vector##suffix)(Int n, const Element* from, Int inc_from, Element* to,       \
                                 Int inc_to, magma_queue_t queue) {                           \
    return enqueue(__func__, queue, routine, n, matrix(from, inc_from, 1, n),                 \
                   matrix(to, inc_to, 1, n));                                                 \
  }
COPIES(set, , copy_and_wait)
COPIES(get, , copy_and_wait)
COPIES(copy, , copy_and_wait)
COPIES(set, _async, gpu::copy<T>)
COPIES(get, _async, gpu::copy<T>)
COPIES(copy, _async, gpu::copy<T>)

Int NAME(setmatrix_1D_col_bcyclic)(Int ngpu, Int m, Int n, Int nb, const Element* A, Int lda,
                                   Element* dA[], Int ldda, magma_queue_t queues[]) {
  return enter(
      __func__, [&](Tile<const T> a) { deal(a, dA, ldda, nb, ngpu, queues, gpu::copy<T>); },
      Size{ngpu, 1, MagmaMaxGPUs}, m, n, Size{nb, 1}, matrix(A, lda, m, n),
      dealt_columns(dA, ngpu, m, n, nb), Size{ldda, std::max(m, 1)}, each(queues, ngpu));
}

Int NAME(getmatrix_1D_col_bcyclic)(Int ngpu, Int m, Int n, Int nb, const Element* const dA[],
                                   Int ldda, Element* A, Int lda, magma_queue_t queues[]) {
  const auto back = [](Queue& queue, Tile<T> to, Tile<const T> from) {
    gpu::copy(queue, from, to);
  };
  return enter(
      __func__, [&](Tile<T> a) { deal(a, dA, ldda, nb, ngpu, queues, back); },
      Size{ngpu, 1, MagmaMaxGPUs}, m, n, Size{nb, 1}, dealt_columns(dA, ngpu, m, n, nb),
      Size{ldda, std::max(m, 1)}, matrix(A, lda, m, n), each(queues, ngpu));
}

Int KERNEL(laset)(magma_uplo_t uplo, Int m, Int n, Element offdiag, Element diag, Element* dA,
                  Int ldda, magma_queue_t queue) {
  return enqueue(__func__, queue, gpu::laset<T>, or_full(uplo), m, n, scalar(offdiag), scalar(diag),
                 matrix(dA, ldda, m, n));
}

Int KERNEL(lacpy)(magma_uplo_t uplo, Int m, Int n, const Element* dA, Int ldda, Element* dB,
                  Int lddb, magma_queue_t queue) {
  return enqueue(__func__, queue, gpu::lacpy<T>, or_full(uplo), m, n, matrix(dA, ldda, m, n),
                 matrix(dB, lddb, m, n));
}
