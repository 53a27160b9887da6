// <magma_v2.h>: reflectors and factorizations. Those that take no queue make one for the call, on
// the current device.
#include "api/magma/precision.hpp"
#include "api/workspace_size.hpp"

namespace {

// A matrix in device memory, which goes after the queue's work on it.
template <class Stored>
struct Temporary : Tile<Stored> {
  Temporary(Queue& queue, Index rows, Index cols)
      : Tile<Stored>{nullptr, rows, cols, (rows / 32 + 1) * 32}, stream(queue.stream()) {
    check(cudaMallocAsync(reinterpret_cast<void**>(&this->data),
                          this->ld * std::max<Index>(cols, 1) * sizeof(Stored), stream));
  }
  ~Temporary() { cudaFreeAsync(this->data, stream); }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;

  // Elements `first` to `end` - 1 of the first column go to the same places on the host.
  void fetch(Queue& queue, Stored* list, Index first, Index end) const {
    if (end <= first) return;
    gpu::copy(queue, column(this->data + first, end - first).as_const(),
              column(list + first, end - first));
  }

  cudaStream_t stream;
};

// The `uplo` part of columns `first` to `end` - 1, in strips that may reach across the diagonal.
void copy_triangle(Queue& queue, Uplo uplo, Index first, Index end, Index strip, Tile<T> from,
                   Tile<T> to) {
  for (Index col = first; col < end; col += strip) {
    const Index cols = std::min(strip, end - col);
    const Index row = uplo == Uplo::Lower ? col : 0;
    const Index rows = uplo == Uplo::Lower ? from.rows - col : col + cols;
    gpu::copy(queue, from.view(row, col, rows, cols).as_const(), to.view(row, col, rows, cols));
  }
}

// Runs `routine(queue, A)`, on a copy if A is on the host, and returns its info.
Index factor(bool on_host, Tile<T> a, auto routine) {
  if (a.rows == 0 || a.cols == 0) return 0;
  Queue queue(current_device());
  if (!on_host) return routine(queue, a);
  const Temporary<T> copy(queue, a.rows, a.cols);
  gpu::copy(queue, a.as_const(), copy);
  const Index info = routine(queue, copy);
  gpu::copy(queue, copy.as_const(), a);
  queue.sync();
  return info;
}

int with_info(const char* function, Int* info, auto routine, auto... arguments) {
  const int status = enter(function, routine, arguments..., Given{info});
  if (info != nullptr) *info = status;
  return status;
}

int cholesky(const char* function, bool on_host, magma_uplo_t uplo, Int n, Element* A, Int lda,
             Int* info) {
  const auto routine = [&](Uplo part, Tile<T> a) {
    return factor(on_host, a, [&](Queue& q, Tile<T> d) { return gpu::potrf(q, part, d); });
  };
  return with_info(function, info, routine, uplo, n, matrix(A, lda, n, n));
}

int lu(const char* function, bool on_host, Int m, Int n, Element* A, Int lda, Int* ipiv,
       Int* info) {
  const auto routine = [&](Tile<T> a) {
    return factor(on_host, a, [&](Queue& q, Tile<T> d) { return gpu::getrf(q, d, ipiv); });
  };
  return with_info(function, info, routine, m, n, matrix(A, lda, m, n),
                   Given{ipiv, m > 0 && n > 0});
}

// With A on the device, `host_copy` is wA.
int tridiagonal(const char* function, magma_uplo_t uplo, Int n, Element* A, Int lda, R* d, R* e,
                Element* tau, Element* work, Int lwork, Int* info, auto... host_copy) {
  const bool query = lwork == -1;
  const Int size = std::max(n, 1);
  const auto routine = [&](Uplo part, Tile<T> a, auto... copy) {
    *cast(work) = rounded_up<R>(size);
    if (query) return Index{0};
    return factor(sizeof...(copy) == 0, a, [&](Queue& queue, Tile<T> device) {
      const Temporary<R> diagonal(queue, n, 1);
      const Temporary<R> beside(queue, n, 1);
      const Temporary<T> scalars(queue, n, 1);
      gpu::hetrd(queue, part, device, diagonal.data, beside.data, scalars.data);
      diagonal.fetch(queue, d, 0, n);
      beside.fetch(queue, e, 0, n - 1);
      scalars.fetch(queue, cast(tau), 0, n - 1);
      (copy_triangle(queue, part, 0, n, 512, device, copy), ...);
      queue.sync();
      return Index{0};
    });
  };
  const Int needed = query ? 0 : n;  // a query reads no array
  return with_info(function, info, routine, uplo, n, matrix(A, lda, n, needed),
                   Given{d, needed > 0}, Given{e, needed > 1}, Given{tau, needed > 1},
                   host_copy.view(0, 0, n, needed)..., Work{work, query ? size : lwork, size});
}

}  // namespace

Int NAME(larfb_gpu)(magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                    magma_storev_t storev, Int m, Int n, Int k, const Element* dV, Int lddv,
                    const Element* dT, Int lddt, Element* dC, Int lddc, Element* dwork, Int ldwork,
                    magma_queue_t queue) {
  const Int order = side == MagmaLeft ? m : n;
  const Int other = side == MagmaLeft ? n : m;
  return enqueue(__func__, queue, gpu::larfb<T>, side, adjoint_only(trans), direct, storev, m, n,
                 Size{k, 0, order > 0 ? order : k},
                 matrix(dV, lddv, order, k, storev == MagmaRowwise ? MagmaTrans : MagmaNoTrans),
                 matrix(dT, lddt, k, k), matrix(dC, lddc, m, n), Work{dwork, ldwork, other});
}

Int NAME(latrd2)(magma_uplo_t uplo, Int n, Int nb, Element* A, Int lda, R* e, Element* tau,
                 Element* W, Int ldw, Element* work, Int lwork, Element* dA, Int ldda, Element* dW,
                 Int lddw, Element* dwork, Int ldwork, magma_queue_t queue) {
  const auto routine = [&](Queue& q, Uplo part, Tile<T> a, Tile<T> w, Tile<T> da, Tile<T> dw) {
    const Temporary<R> beside(q, n, 1);
    const Temporary<T> scalars(q, n, 1);
    gpu::latrd(q, part, da, beside.data, scalars.data, dw);
    const Index first = part == Uplo::Lower ? 0 : n - nb;
    const Index first_reflector = std::max<Index>(first - 1, 0);
    const Index end = part == Uplo::Lower ? std::min(nb, n - 1) : n - 1;
    beside.fetch(q, e, first_reflector, end);
    scalars.fetch(q, cast(tau), first_reflector, end);
    copy_triangle(q, part, first, first + nb, 1, da, a);
    gpu::copy(q, dw.as_const(), w);
    q.sync();
  };
  return enqueue(__func__, queue, routine, uplo, n, Size{nb, 0, n}, matrix(A, lda, n, n),
                 Given{e, n > 1}, Given{tau, n > 1}, matrix(W, ldw, n, nb), Work{work, lwork, n},
                 matrix(dA, ldda, n, n), matrix(dW, lddw, n, nb),
                 hemv_work(dwork, ldwork, ldda, n));
}

Int HE(NAME, trd)(magma_uplo_t uplo, Int n, Element* A, Int lda, R* d, R* e, Element* tau,
                  Element* work, Int lwork, Int* info) {
  return tridiagonal(__func__, uplo, n, A, lda, d, e, tau, work, lwork, info);
}
Int HE(NAME, trd_gpu)(magma_uplo_t uplo, Int n, Element* dA, Int ldda, R* d, R* e, Element* tau,
                      Element* wA, Int ldwa, Element* work, Int lwork, Int* info) {
  return tridiagonal(__func__, uplo, n, dA, ldda, d, e, tau, work, lwork, info,
                     matrix(wA, ldwa, n, n));
}

Int NAME(getrf)(Int m, Int n, Element* A, Int lda, Int* ipiv, Int* info) {
  return lu(__func__, true, m, n, A, lda, ipiv, info);
}
Int NAME(getrf_gpu)(Int m, Int n, Element* dA, Int ldda, Int* ipiv, Int* info) {
  return lu(__func__, false, m, n, dA, ldda, ipiv, info);
}

Int NAME(potrf)(magma_uplo_t uplo, Int n, Element* A, Int lda, Int* info) {
  return cholesky(__func__, true, uplo, n, A, lda, info);
}
Int NAME(potrf_gpu)(magma_uplo_t uplo, Int n, Element* dA, Int ldda, Int* info) {
  return cholesky(__func__, false, uplo, n, dA, ldda, info);
}
