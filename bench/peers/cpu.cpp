#include <sys/mman.h>

#include <stdexcept>

#include "bench/peers/peer.hpp"
#include "bench/peers/random.hpp"
#include "bench/threads.hpp"
#include "cli/dense/dense.hpp"

namespace anole::cli {
namespace {

template <Scalar T>
class OpenBlas final : public Vendor<T> {
 public:
  // Huge pages, as Anole's blocks have.
  std::shared_ptr<T> allocate(Index count) override {
    const std::size_t bytes = count * sizeof(T);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::runtime_error("out of host memory");
    madvise(memory, bytes, MADV_HUGEPAGE);
    return {static_cast<T*>(memory), [bytes](T* data) { munmap(data, bytes); }};
  }

  void copy(const T* from, T* to, Index count) override { std::copy_n(from, count, to); }

  void fill(const Random<T>& random, Tile<T> a) override {
    for_each_column(a.cols, [&](Index j) { random.fill(parts(a), 0, j, 1, 0, a.rows); });
  }

  void run(Operation operation, Uplo uplo, int n, int cols, const T* a, T* b, T* c) override {
    if (operation == Operation::Gemm) {
      for_precision<T>(0, cblas_dgemm, 0, cblas_zgemm)(CblasColMajor, CblasNoTrans, CblasNoTrans, n,
                                                       cols, n, one<T>(), a, n, b, n, one<T>(), c,
                                                       n);
    } else if (operation == Operation::Trmm) {
      for_precision<T>(0, cblas_dtrmm, 0, cblas_ztrmm)(CblasColMajor, CblasLeft,
                                                       static_cast<CBLAS_UPLO>(uplo), CblasNoTrans,
                                                       CblasNonUnit, n, cols, one<T>(), a, n, c, n);
    } else if (operation == Operation::Hemv) {
      const T none = 0;
      for (Index j = 0; j < cols; ++j) {
        for_precision<T>(0, cblas_dsymv, 0, cblas_zhemv)(
            CblasColMajor, static_cast<CBLAS_UPLO>(uplo), n, one<T>(), a, n, b + j * n, 1,
            for_precision<T>(0, none, 0, &none), c + j * n, 1);
      }
    } else {
      check_peer(lapack(operation, uplo == Uplo::Lower ? 'L' : 'U', n, cols, b, c), "routine");
    }
  }

 private:
  static int lapack(Operation operation, char uplo, int n, int cols, T* b, T* c) {
    constexpr int layout = LAPACK_COL_MAJOR;
    const auto pick = [](auto real, auto complex) { return for_precision<T>(0, real, 0, complex); };
    std::vector<int> pivots(cols);
    switch (operation) {
      case Operation::Potrf:
        return pick(LAPACKE_dpotrf_work, LAPACKE_zpotrf_work)(layout, uplo, n, c, n);
      case Operation::Posv:
        return pick(LAPACKE_dposv_work, LAPACKE_zposv_work)(layout, uplo, n, 1, c, n, b, n);
      case Operation::Getrf:
        return pick(LAPACKE_dgetrf_work, LAPACKE_zgetrf_work)(layout, n, cols, c, n, pivots.data());
      case Operation::Gesv:
        return pick(LAPACKE_dgesv_work, LAPACKE_zgesv_work)(layout, n, 1, c, n, pivots.data(), b,
                                                            n);
      case Operation::Geqrf: {  // geqrf is tied to blocks of 32 columns
        const int block = std::min(cols, 128);
        std::vector<T> work(std::size_t{2} * block * cols);
        return pick(LAPACKE_dgeqrt_work, LAPACKE_zgeqrt_work)(
            layout, n, cols, block, c, n, work.data(), block, work.data() + work.size() / 2);
      }
      case Operation::Eigenvalues:
      case Operation::Eigenvectors:
        return pick(LAPACKE_dsyevd, LAPACKE_zheevd)(layout,
                                                    operation == Operation::Eigenvalues ? 'N' : 'V',
                                                    uplo, n, c, n, reinterpret_cast<double*>(b));
      case Operation::Gesvd:  // by divide and conquer, the faster of LAPACK's two
        return pick(LAPACKE_dgesdd, LAPACKE_zgesdd)(layout, 'A', n, n, c, n,
                                                    reinterpret_cast<double*>(b + Index{2} * n * n),
                                                    b, n, b + Index{n} * n, n);
      default: throw std::logic_error("no case has this routine on the CPU");
    }
  }
};

}  // namespace

template <Scalar T>
std::unique_ptr<Vendor<T>> threaded_openblas() {
  return std::make_unique<OpenBlas<T>>();
}
template std::unique_ptr<Vendor<double>> threaded_openblas();
template std::unique_ptr<Vendor<std::complex<double>>> threaded_openblas();

}  // namespace anole::cli
