#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "bench/peers/peer.hpp"
#include "bench/peers/random.hpp"
#include "cli/dense/dense.hpp"

namespace anole::cli {
namespace {

std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) {
    cudaGetLastError();
    throw std::runtime_error("the GPU has no room for the peer's matrices; try a smaller -n");
  }
  return {memory, cudaFree};
}

// It grows in the first call only, which warms up.
class Workspace {
 public:
  void* at_least(std::size_t bytes) {
    if (bytes > bytes_) memory_ = device_memory(bytes);
    bytes_ = std::max(bytes_, bytes);
    return memory_.get();
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

template <Scalar T>
class Cuda final : public Vendor<T> {
 public:
  Cuda() : info_(device_memory(2 * sizeof(int))) {
    check_peer(cublasCreate(&blas_), "cublasCreate");
    check_peer(cusolverDnCreate(&solver_), "cusolverDnCreate");
    check_peer(cusolverDnCreateParams(&params_), "cusolverDnCreateParams");
  }
  ~Cuda() override {
    cusolverDnDestroyParams(params_);
    cusolverDnDestroy(solver_);
    cublasDestroy(blas_);
  }

  std::shared_ptr<T> allocate(Index count) override {
    return std::static_pointer_cast<T>(device_memory(count * sizeof(T)));
  }

  void copy(const T* from, T* to, Index count) override {
    finish(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault), "copy");
  }

  void fill(const Random<T>& random, Tile<T> a) override {
    finish(generate_on_gpu(random, parts(a)), "generator");
  }

  void run(Operation operation, Uplo uplo, Sides sides, const T* a, T* b, T* c) override {
    finish(enqueue(operation, fill_mode(uplo), sides, cast(a), cast(b), cast(c)), "routine");
    using enum Operation;
    if (operation < Getrf || operation == Getrs || operation == Potrs || operation == Hemv ||
        operation == AtomicHemv) {
      return;  // these factor nothing, or their results are compared with ours
    }
    int status = 0;
    check_peer(cudaMemcpy(&status, info(), sizeof status, cudaMemcpyDefault), "copy");
    check_peer(status, "factorization");
  }

  [[nodiscard]] std::string version() const override {
    const auto dotted = [](auto property) {
      std::array<int, 3> parts{};
      for (const auto part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL})
        property(part, &parts[part]);
      return fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
    };
    return fmt::format("cuBLAS {} and cuSOLVER {}", dotted(cublasGetProperty),
                       dotted(cusolverGetProperty));
  }

 private:
  static constexpr auto pick(auto s, auto d, auto z) { return for_precision<T>(s, d, 0, z); }
  using Number = std::conditional_t<Complex<T>, cuDoubleComplex, T>;
  static constexpr auto type = for_precision<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
  static constexpr auto real_type = for_precision<Real<T>>(CUDA_R_32F, CUDA_R_64F, 0, 0);
  static Number* cast(const T* data) { return reinterpret_cast<Number*>(const_cast<T*>(data)); }
  static cublasFillMode_t fill_mode(Uplo uplo) {
    return uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  }
  static void finish(int status, const char* call) {
    check_peer(status, call);
    check_peer(cudaStreamSynchronize(nullptr), call);
  }

  int enqueue(Operation operation, cublasFillMode_t uplo, Sides sides, const Number* a, Number* b,
              Number* c) {
    constexpr auto left = CUBLAS_SIDE_LEFT;
    constexpr auto plain = CUBLAS_OP_N;
    constexpr auto diag = CUBLAS_DIAG_NON_UNIT;
    const Number one = pick(1.0F, 1.0, cuDoubleComplex{1, 0});
    const Real<T> real_one = 1;
    const auto [n, cols, inner] = sides;
    switch (operation) {
      case Operation::Gemm:
        return pick(cublasSgemm, cublasDgemm, cublasZgemm)(blas_, plain, plain, n, cols, inner,
                                                           &one, a, n, b, inner, &one, c, n);
      case Operation::Gemm3m:
        return pick(cublasSgemm, cublasDgemm, cublasZgemm3m)(blas_, plain, plain, n, cols, n, &one,
                                                             a, n, b, n, &one, c, n);
      case Operation::Hemm:
        return pick(cublasSsymm, cublasDsymm, cublasZhemm)(blas_, left, uplo, n, cols, &one, a, n,
                                                           b, n, &one, c, n);
      case Operation::Her2k:
        return pick(cublasSsyr2k, cublasDsyr2k, cublasZher2k)(blas_, uplo, plain, n, n, &one, a, n,
                                                              b, n, &real_one, c, n);
      case Operation::Syrk:
        return pick(cublasSsyrk, cublasDsyrk, cublasZsyrk)(blas_, uplo, plain, n, inner, &one, a, n,
                                                           &one, c, n);
      case Operation::Trmm:  // out of place, which is cuBLAS's faster form
        return pick(cublasStrmm, cublasDtrmm, cublasZtrmm)(blas_, left, uplo, plain, diag, n, cols,
                                                           &one, a, n, b, n, c, n);
      case Operation::Trsm:
        return pick(cublasStrsm, cublasDtrsm, cublasZtrsm)(blas_, left, uplo, plain, diag, n, cols,
                                                           &one, a, n, c, n);
      case Operation::Potrf: return potrf(uplo, n, c);
      case Operation::Poinv: {
        check_peer(potrf(uplo, n, c), "potrf");
        int length = 0;
        check_peer(pick(cusolverDnSpotri_bufferSize, cusolverDnDpotri_bufferSize,
                        cusolverDnZpotri_bufferSize)(solver_, uplo, n, c, n, &length),
                   "potri");
        return pick(cusolverDnSpotri, cusolverDnDpotri, cusolverDnZpotri)(
            solver_, uplo, n, c, n, static_cast<Number*>(work_.at_least(length * sizeof(T))),
            length, info());
      }
      case Operation::Getrf: return getrf(n, c);
      case Operation::Geqrf: return geqrf(n, cols, c);
      case Operation::Sytrf: {
        int length = 0;
        check_peer(pick(cusolverDnSsytrf_bufferSize, cusolverDnDsytrf_bufferSize,
                        cusolverDnZsytrf_bufferSize)(solver_, n, c, n, &length),
                   "sytrf");
        return pick(cusolverDnSsytrf, cusolverDnDsytrf, cusolverDnZsytrf)(
            solver_, uplo, n, c, n, list<int>(n),
            static_cast<Number*>(work_.at_least(length * sizeof(T))), length, info());
      }
      case Operation::Getrs:
        return cusolverDnXgetrs(solver_, params_, plain, n, cols, type, a, n, list<std::int64_t>(n),
                                type, c, n, info() + 1);
      case Operation::Potrs:
        return cusolverDnXpotrs(solver_, params_, uplo, n, cols, type, a, n, type, c, n,
                                info() + 1);
      case Operation::Gesv:
        check_peer(getrf(n, c), "getrf");
        return enqueue(Operation::Getrs, uplo, {n, 1}, c, nullptr, b);
      case Operation::Posv:
        check_peer(potrf(uplo, n, c), "potrf");
        return enqueue(Operation::Potrs, uplo, {n, 1}, c, nullptr, b);
      case Operation::Hemv:
      case Operation::AtomicHemv: {
        const Number zero{};
        int status =
            cublasSetAtomicsMode(blas_, operation == Operation::Hemv ? CUBLAS_ATOMICS_NOT_ALLOWED
                                                                     : CUBLAS_ATOMICS_ALLOWED);
        for (Index j = 0; j < cols && status == 0; ++j) {
          status = pick(cublasSsymv, cublasDsymv, cublasZhemv)(blas_, uplo, n, &one, a, n,
                                                               b + j * n, 1, &zero, c + j * n, 1);
        }
        return status;
      }
      case Operation::Hetrd: {
        int length = 0;
        check_peer(pick(cusolverDnSsytrd_bufferSize, cusolverDnDsytrd_bufferSize,
                        cusolverDnZhetrd_bufferSize)(solver_, uplo, n, c, n, reals(b), reals(b) + n,
                                                     list<Number>(n), &length),
                   "hetrd");
        return pick(cusolverDnSsytrd, cusolverDnDsytrd, cusolverDnZhetrd)(
            solver_, uplo, n, c, n, reals(b), reals(b) + n, list<Number>(n),
            static_cast<Number*>(work_.at_least(length * sizeof(T))), length, info());
      }
      case Operation::Eigenvalues:
      case Operation::Eigenvectors:
        return factor(cusolverDnXsyevd_bufferSize, cusolverDnXsyevd,
                      operation == Operation::Eigenvalues ? CUSOLVER_EIG_MODE_NOVECTOR
                                                          : CUSOLVER_EIG_MODE_VECTOR,
                      uplo, n, type, c, n, real_type, b, type);
      case Operation::LowestTenth: {
        Real<T> unused = 0;
        std::int64_t found = 0;
        return factor(cusolverDnXsyevdx_bufferSize, cusolverDnXsyevdx, CUSOLVER_EIG_MODE_VECTOR,
                      CUSOLVER_EIG_RANGE_I, uplo, n, type, c, n, &unused, &unused, 1, n / 10,
                      &found, real_type, b, type);
      }
      case Operation::Hegvd: {
        const auto call = [&, order = n](auto routine, auto... rest) {
          return routine(solver_, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_MODE_VECTOR, uplo, order, c,
                         order, const_cast<Number*>(a), order, reals(b), rest...);
        };
        int length = 0;
        check_peer(call(pick(cusolverDnSsygvd_bufferSize, cusolverDnDsygvd_bufferSize,
                             cusolverDnZhegvd_bufferSize),
                        &length),
                   "hegvd");
        return call(pick(cusolverDnSsygvd, cusolverDnDsygvd, cusolverDnZhegvd),
                    static_cast<Number*>(work_.at_least(length * sizeof(T))), length, info());
      }
      case Operation::Gesvd:
      case Operation::SingularValues:
        return gesvd(false, operation == Operation::Gesvd, n, cols, c, b);
      case Operation::Gesvdp:
      case Operation::SingularValuesByPolar:
        return gesvd(true, operation == Operation::Gesvdp, n, cols, c, b);
    }
    return -1;
  }

  int potrf(cublasFillMode_t uplo, int n, Number* a) {
    return factor(cusolverDnXpotrf_bufferSize, cusolverDnXpotrf, uplo, n, type, a, n, type);
  }
  int getrf(int n, Number* a) {
    // Its query alone takes no pivots.
    const auto call = [pivots = list<std::int64_t>(n)](auto solver, auto params, int rows, int cols,
                                                       auto kind, Number* lu, int ld,
                                                       auto... rest) {
      return cusolverDnXgetrf(solver, params, rows, cols, kind, lu, ld, pivots, rest...);
    };
    return factor(cusolverDnXgetrf_bufferSize, call, n, n, type, a, n, type);
  }
  int geqrf(int rows, int cols, Number* a) {
    return factor(cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf, rows, cols, type, a, rows, type,
                  list<Number>(cols), type);
  }

  int gesvd(bool polar, bool vectors, int m, int n, Number* a, Number* s) {
    Number* u = s + room_for_values(n);
    Number* v = u + Index{m} * n;
    if (!polar) {
      const char job = vectors ? 'S' : 'N';
      return factor(cusolverDnXgesvd_bufferSize, cusolverDnXgesvd, job, job, m, n, type, a, m,
                    real_type, s, type, u, m, type, v, n, type);
    }
    double perturbation = 0;
    const auto call = [&](auto... all) { return cusolverDnXgesvdp(all..., &perturbation); };
    return factor(cusolverDnXgesvdp_bufferSize, call,
                  vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR, 1, m, n, type, a,
                  m, real_type, s, type, u, m, type, v, n, type);
  }
  static Real<T>* reals(Number* memory) { return reinterpret_cast<Real<T>*>(memory); }

  // Calls a routine with the workspaces that its query asks for.
  int factor(auto query, auto routine, auto... arguments) {
    std::size_t bytes = 0;
    std::size_t host_bytes = 0;
    check_peer(query(solver_, params_, arguments..., &bytes, &host_bytes), "workspace query");
    host_work_.resize(host_bytes);
    return routine(solver_, params_, arguments..., work_.at_least(bytes), bytes, host_work_.data(),
                   host_bytes, info());
  }

  // For pivots, or the reflectors' scalars.
  template <class Element>
  Element* list(int length) {
    return static_cast<Element*>(list_.at_least(length * sizeof(Element)));
  }
  // The factorization's, then the solve's.
  int* info() { return static_cast<int*>(info_.get()); }

  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  cusolverDnParams_t params_ = nullptr;
  std::shared_ptr<void> info_;
  Workspace work_, list_;
  std::vector<char> host_work_;
};

}  // namespace

bool gpu_present() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

double gpu_memory() {
  cudaDeviceProp properties{};
  check_peer(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  return static_cast<double>(properties.totalGlobalMem);
}

template <Scalar T>
std::unique_ptr<Vendor<T>> cuda_libraries() {
  return std::make_unique<Cuda<T>>();
}
template std::unique_ptr<Vendor<float>> cuda_libraries();
template std::unique_ptr<Vendor<double>> cuda_libraries();
template std::unique_ptr<Vendor<std::complex<double>>> cuda_libraries();

}  // namespace anole::cli
