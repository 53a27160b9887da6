#include <fmt/format.h>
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
  // Huge pages, as Anole's blocks have. Complex gemv reads past the end of a row, so read-only
  // pages follow, which take no memory.
  std::shared_ptr<T> allocate(Index count) override {
    const std::size_t bytes = count * sizeof(T);
    void* memory = mmap(nullptr, 2 * bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, bytes, PROT_READ | PROT_WRITE) != 0)
      throw std::runtime_error("out of host memory");
    madvise(memory, bytes, MADV_HUGEPAGE);
    return {static_cast<T*>(memory), [bytes](T* data) { munmap(data, 2 * bytes); }};
  }

  void copy(const T* from, T* to, Index count) override { std::copy_n(from, count, to); }

  void fill(const Random<T>& random, Tile<T> a) override {
    for_each_column(a.cols, [&](Index j) { random.fill(parts(a), 0, j, 1, 0, a.rows); });
  }

  void run(Operation operation, Uplo uplo, Sides sides, const T* a, T* b, T* c) override {
    constexpr auto layout = CblasColMajor;
    constexpr auto plain = CblasNoTrans;
    const auto triangle = static_cast<CBLAS_UPLO>(uplo);
    const auto [n, cols, inner] = sides;
    const T none = 0;
    switch (operation) {
      case Operation::Gemm:
        return TWINS(cblas_, gemm, gemm)(layout, plain, plain, n, cols, inner, one<T>(), a, n, b,
                                         inner, one<T>(), c, n);
      case Operation::Syrk:
        return TWINS(cblas_, syrk, syrk)(layout, triangle, plain, n, inner, one<T>(), a, n,
                                         one<T>(), c, n);
      case Operation::Trmm:
      case Operation::Trsm:
        return (operation == Operation::Trmm ? TWINS(cblas_, trmm, trmm)
                                             : TWINS(cblas_, trsm, trsm))(
            layout, CblasLeft, triangle, plain, CblasNonUnit, n, cols, one<T>(), a, n, c, n);
      case Operation::Hemv:
        for (Index j = 0; j < cols; ++j) {
          TWINS(cblas_, symv, hemv)
          (layout, triangle, n, one<T>(), a, n, b + j * n, 1,
           for_precision<T>(none, none, &none, &none), c + j * n, 1);
        }
        return;
      default:
        check_peer(lapack(operation, uplo == Uplo::Lower ? 'L' : 'U', n, cols, a, b, c), "routine");
    }
  }

  [[nodiscard]] std::string version() const override {
    return fmt::format("{}, on {} threads", blas_library::version(), blas_library::threads());
  }

 private:
  int lapack(Operation operation, char uplo, int n, int cols, const T* a, T* b, T* c) {
    constexpr int layout = LAPACK_COL_MAJOR;
    pivots_.resize(std::max<std::size_t>(pivots_.size(), cols));
    int* const pivots = pivots_.data();
    switch (operation) {
      case Operation::Potrf: return TWINS(LAPACKE_, potrf_work, potrf_work)(layout, uplo, n, c, n);
      case Operation::Potrs:
        return TWINS(LAPACKE_, potrs_work, potrs_work)(layout, uplo, n, cols, a, n, c, n);
      case Operation::Posv:
        return TWINS(LAPACKE_, posv_work, posv_work)(layout, uplo, n, 1, c, n, b, n);
      case Operation::Getrf:
        return TWINS(LAPACKE_, getrf_work, getrf_work)(layout, n, cols, c, n, pivots);
      case Operation::Getrs:
        return TWINS(LAPACKE_, getrs_work, getrs_work)(layout, 'N', n, cols, a, n, pivots, c, n);
      case Operation::Gesv:
        return TWINS(LAPACKE_, gesv_work, gesv_work)(layout, n, 1, c, n, pivots, b, n);
      case Operation::Geqrf: {  // geqrf is tied to blocks of 32 columns
        const int block = std::min(cols, 128);
        std::vector<T> work(std::size_t{2} * block * cols);
        return TWINS(LAPACKE_, geqrt_work, geqrt_work)(layout, n, cols, block, c, n, work.data(),
                                                       block, work.data() + work.size() / 2);
      }
      case Operation::Eigenvalues:
      case Operation::Eigenvectors:
        return TWINS(LAPACKE_, syevd, heevd)(layout,
                                             operation == Operation::Eigenvalues ? 'N' : 'V', uplo,
                                             n, c, n, reinterpret_cast<Real<T>*>(b));
      case Operation::Gesvd:  // by divide and conquer, the faster of LAPACK's two
      case Operation::SingularValues: {
        T* const u = b + room_for_values(cols);
        return TWINS(LAPACKE_, gesdd, gesdd)(layout, operation == Operation::Gesvd ? 'S' : 'N', n,
                                             cols, c, n, reinterpret_cast<Real<T>*>(b), u, n,
                                             u + Index{n} * cols, cols);
      }
      default: throw std::logic_error("no case has this routine on the CPU");
    }
  }

  std::vector<int> pivots_;
};

}  // namespace

template <Scalar T>
std::unique_ptr<Vendor<T>> threaded_openblas() {
  return std::make_unique<OpenBlas<T>>();
}
template std::unique_ptr<Vendor<float>> threaded_openblas();
template std::unique_ptr<Vendor<double>> threaded_openblas();
template std::unique_ptr<Vendor<std::complex<double>>> threaded_openblas();

}  // namespace anole::cli
