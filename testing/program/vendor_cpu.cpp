#include <sys/mman.h>

#include <stdexcept>

#include "dense.hpp"
#include "vendor.hpp"

namespace anole::testing {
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

  void gemm(int n, int cols, const T* a, const T* b, T* c) override {
    for_precision<T>(0, cblas_dgemm, 0, cblas_zgemm)(CblasColMajor, CblasNoTrans, CblasNoTrans, n,
                                                     cols, n, one<T>(), a, n, b, n, one<T>(), c, n);
  }

  void potrf(Uplo uplo, int n, T* a) override {
    const auto routine = for_precision<T>(0, LAPACKE_dpotrf_work, 0, LAPACKE_zpotrf_work);
    if (routine(LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', n, a, n) != 0) {
      throw std::runtime_error("OpenBLAS's potrf failed");
    }
  }

  void trsm(Uplo uplo, int n, int cols, const T* a, T* b) override {
    for_precision<T>(0, cblas_dtrsm, 0, cblas_ztrsm)(CblasColMajor, CblasLeft,
                                                     static_cast<CBLAS_UPLO>(uplo), CblasNoTrans,
                                                     CblasNonUnit, n, cols, one<T>(), a, n, b, n);
  }
};

}  // namespace

template <Scalar T>
std::unique_ptr<Vendor<T>> threaded_openblas() {
  return std::make_unique<OpenBlas<T>>();
}
template std::unique_ptr<Vendor<double>> threaded_openblas();
template std::unique_ptr<Vendor<std::complex<double>>> threaded_openblas();

}  // namespace anole::testing
