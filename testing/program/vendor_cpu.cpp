#include <sys/mman.h>

#include <stdexcept>

#include "dense.hpp"
#include "threads.hpp"
#include "vendor.hpp"
#include "vendor_random.hpp"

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

  void generate(bool definite, std::uint64_t seed, Tile<T> a) override {
    const Random<T> random = generator<T>(definite, a.rows, seed);
    for_each_column(a.cols, [&](Index j) { random.fill(parts(a), 0, j, 1, 0, a.rows); });
  }

  void run(Operation operation, Uplo uplo, int n, int cols, const T* a, const T* b, T* c) override {
    if (operation == Operation::Gemm) {
      for_precision<T>(0, cblas_dgemm, 0, cblas_zgemm)(CblasColMajor, CblasNoTrans, CblasNoTrans, n,
                                                       cols, n, one<T>(), a, n, b, n, one<T>(), c,
                                                       n);
    } else if (operation == Operation::Trmm) {
      for_precision<T>(0, cblas_dtrmm, 0, cblas_ztrmm)(CblasColMajor, CblasLeft,
                                                       static_cast<CBLAS_UPLO>(uplo), CblasNoTrans,
                                                       CblasNonUnit, n, cols, one<T>(), a, n, c, n);
    } else if (operation == Operation::Potrf) {
      const auto potrf = for_precision<T>(0, LAPACKE_dpotrf_work, 0, LAPACKE_zpotrf_work);
      if (potrf(LAPACK_COL_MAJOR, uplo == Uplo::Lower ? 'L' : 'U', n, c, n) != 0) {
        throw std::runtime_error("OpenBLAS's potrf failed");
      }
    } else {
      throw std::logic_error("no case has this routine on the CPU");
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

}  // namespace anole::testing
