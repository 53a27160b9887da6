// The peers: one call of the vendor's library on whole matrices, in the vendor's own memory.
#pragma once

#include <anole/config.h>

#include <anole/types.hpp>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/peers/random.hpp"

namespace anole::cli {

enum class Operation {
  Gemm,                   ///< C += A B
  Gemm3m,                 ///< The same, from three real products
  Hemm,                   ///< C += A B, with a Hermitian A
  Her2k,                  ///< C += A B^H + B A^H
  Syrk,                   ///< C += A A^T
  Trmm,                   ///< C = A B, where C starts as a copy of B
  Trsm,                   ///< C = A^-1 C
  Potrf,                  ///< Of C
  Poinv,                  ///< Likewise
  Getrf,                  ///< Likewise; the vendor keeps the pivots
  Geqrf,                  ///< Likewise; the reflectors' scalars are dropped
  Sytrf,                  ///< Of a symmetric C; the vendor keeps the pivots
  Getrs,                  ///< C = A^-1 C, from the factors in A and those pivots
  Potrs,                  ///< The same, from a Cholesky factor
  Gesv,                   ///< B = C^-1 B for one column; C's factors replace it
  Posv,                   ///< The same, with a positive definite C
  Hemv,                   ///< C = A B, by a call for each column
  AtomicHemv,             ///< The same, where cuBLAS may use atomics
  Hetrd,                  ///< Of C; the tridiagonal matrix goes to B, and the scalars are dropped
  Eigenvalues,            ///< Of C, to B
  Eigenvectors,           ///< The same, and the vectors replace C
  LowestTenth,            ///< The same, for a tenth of them
  Hegvd,                  ///< As Eigenvectors, for C x = lambda A x; A's factor replaces it
  Gesvd,                  ///< Of a C that is not wide; B gets the values, then U of C's size, and V
  Gesvdp,                 ///< The same, by cuSOLVER's polar decomposition
  SingularValues,         ///< As Gesvd, without U and V
  SingularValuesByPolar,  ///< As Gesvdp, likewise
};

/// The places that the values take in B, which keep the vectors after them aligned.
constexpr Index room_for_values(Index count) { return (count + 63) / 64 * 64; }

/// The size of C, and the columns of A.
struct Sides {
  int rows, cols;
  int inner = rows;
};

/// Matrices are column-major, with no gaps. Every call blocks, and throws if it fails.
template <Scalar T>
class Vendor {
 public:
  Vendor() = default;
  Vendor(const Vendor&) = delete;
  Vendor& operator=(const Vendor&) = delete;
  virtual ~Vendor() = default;

  virtual std::shared_ptr<T> allocate(Index count) = 0;
  /// Between any two of the host's and the vendor's memory.
  virtual void copy(const T* from, T* to, Index count) = 0;
  virtual void fill(const Random<T>& random, Tile<T> a) = 0;
  /// The matrix of plrnt, or the positive definite one of plghe with its order as the bump.
  void generate(bool definite, std::uint64_t seed, Tile<T> a) {
    fill(generator<T>(definite, a.rows, seed), a);
  }

  /// Reads A and B as far as the routine has them, and writes C.
  virtual void run(Operation operation, Uplo uplo, Sides sides, const T* a, T* b, T* c) = 0;

  [[nodiscard]] virtual std::string version() const = 0;
};

/// For every precision but c.
template <Scalar T>
std::unique_ptr<Vendor<T>> threaded_openblas();
template <Scalar T>
std::unique_ptr<Vendor<T>> cuda_libraries();

template <Scalar T>
std::unique_ptr<Vendor<T>> vendor_for([[maybe_unused]] int gpus) {
#ifdef ANOLE_USE_CUDA
  if (gpus > 0) return cuda_libraries<T>();
#endif
  return threaded_openblas<T>();
}

/// The elements of each operand of Gemm, Potrf or Gesv: C, then A and B if it has them.
inline std::vector<Index> operand_sizes(Operation operation, Index n) {
  if (operation == Operation::Gemm) return {n * n, n * n, n * n};
  if (operation == Operation::Gesv) return {n * n, n};
  return {n * n};
}

/// A way to run one of those on host arrays of order n.
template <Scalar T>
struct Route {
  std::string name;
  std::function<void(int n, const std::vector<T*>& arrays)> run;
};

/// Up to this order. Potrf is in the lower triangle.
template <Scalar T>
std::vector<Route<T>> cuda_routes(Operation operation, Index order);

/// All of NVIDIA's libraries use 0 for success.
inline void check_peer(int status, const std::string& call) {
  if (status == 0) return;
  throw std::runtime_error("the peer's " + call + " failed: status " + std::to_string(status));
}

#ifdef ANOLE_USE_CUDA
/// Enqueues the Matérn covariance exp(-distance / range) of a jittered grid in the unit square, in
/// Morton order, on the default stream. Returns CUDA's status.
int covariance_on_gpu(double range, Tile<double> a);
bool gpu_present();
/// Bytes, of the first GPU.
double gpu_memory();
/// The memory stays pinned as long as the result lives.
std::shared_ptr<void> pin(void* memory, std::size_t bytes);
#else
inline int covariance_on_gpu(double /*range*/, Tile<double> /*a*/) { return -1; }
inline bool gpu_present() { return false; }
inline double gpu_memory() { return 0; }
inline std::shared_ptr<void> pin(void* /*memory*/, std::size_t /*bytes*/) { return nullptr; }
#endif

}  // namespace anole::cli
