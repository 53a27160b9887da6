// <magma_v2.h>: hemv over several queues. Each forms its share of y in `dwork`, and copies it to
// `hwork`; the host adds them in order.
#include "api/magma/precision.hpp"

namespace {

#define MGPU_PARAMETERS                                                                           \
  magma_uplo_t uplo, Int n, Element alpha, const Element *const dA[], Int ldda, Int offset,       \
      const Element *x, Int incx, Element beta, Element *y, Int incy, Element *hwork, Int lhwork, \
      Element *dwork[], Int ldwork, Int ngpu, Int nb, magma_queue_t queues[]
#define MGPU_ARGUMENTS                                                                          \
  uplo, n, alpha, dA, ldda, offset, x, incx, beta, y, incy, hwork, lhwork, dwork, ldwork, ngpu, \
      nb, queues

int over_queues(const char* function, auto step, MGPU_PARAMETERS) {
  const Index order = Index{n} + offset;
  const Index blocks = nb < 1 || n == 0 ? 0 : (Index{n} + offset % nb + nb - 1) / nb + 1;
  const auto has_columns = [&](int k) { return n > 0 && columns_of({nb, ngpu, k}, order) > 0; };
  return enter(function, step, uplo, n, scalar(alpha), each(dA, ngpu, has_columns),
               Size{ldda, std::max<Index>(order, 1)}, offset, vector(x, incx, n), scalar(beta),
               vector(y, incy, n), Work{hwork, lhwork, Index{n} * std::min(ngpu, MagmaMaxGPUs)},
               each(dwork, ngpu, [&](int /*k*/) { return n > 0; }), Size{ldwork, ldda * blocks},
               Size{ngpu, 1, MagmaMaxGPUs}, Size{nb, 1}, each(queues, ngpu));
}

}  // namespace

Int HE(KERNEL, mv_mgpu)(MGPU_PARAMETERS) {
  const auto start = [&](Uplo part, T factor, gpu::Vector<const T> in, T /*beta*/, auto /*y*/) {
    if (n == 0) return;
    const auto share = [&](int k) { return column(cast(hwork) + Index{k} * n, n); };
    for (int k = 0; k < ngpu; ++k) {
      Queue& queue = queues[k]->queue;
      T* work = cast(dwork[k]);
      const gpu::Dealt dealt{nb, ngpu, k};
      for (Index i = 0; i < n; ++i) share(k)(i, 0) = in.data[i * in.step];
      gpu::copy(queue, share(k).as_const(), column(work, n));
      gpu::hemv_share<T>(queue, dealt, part, factor,
                         matrix(dA[k], ldda, n + offset, columns_of(dealt, n + offset)), {work, n},
                         {work + n, n});
    }
    // A copy to memory that is not pinned waits, so these come last.
    for (int k = 0; k < ngpu; ++k) {
      gpu::copy(queues[k]->queue, column(cast(dwork[k]) + n, n).as_const(), share(k));
    }
  };
  return over_queues(__func__, start, MGPU_ARGUMENTS);
}

Int HE(KERNEL, mv_mgpu_sync)(MGPU_PARAMETERS) {
  const auto finish = [&](Uplo /*part*/, T /*alpha*/, auto /*x*/, T factor, gpu::Vector<T> out) {
    for (int k = 0; k < ngpu; ++k) queues[k]->queue.sync();
    for (Index i = 0; i < n; ++i) {
      T& sum = out.data[i * out.step];
      sum = factor == T{0} ? 0 : factor * sum;
      for (Index k = 0; k < ngpu; ++k) sum += cast(hwork)[k * n + i];
    }
  };
  return over_queues(__func__, finish, MGPU_ARGUMENTS);
}
