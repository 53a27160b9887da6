// The peers: one call of the vendor's library on whole matrices, in the vendor's own memory.
#pragma once

#include <anole/config.h>

#include <anole/types.hpp>
#include <memory>

namespace anole::testing {

enum class Operation {
  Gemm,   ///< C += A B
  Hemm,   ///< C += A B, with a Hermitian A
  Her2k,  ///< C += A B^H + B A^H
  Trmm,   ///< C = A B, where C starts as a copy of B
  Trsm,   ///< C = A^-1 C
  Potrf,  ///< Of C
  Poinv,  ///< Likewise
};

/// Matrices are column-major with n rows. Every call blocks, and throws if it fails.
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

  /// Reads A and B as far as the routine has them, and writes C. B and C have `cols` columns.
  virtual void run(Operation operation, Uplo uplo, int n, int cols, const T* a, const T* b,
                   T* c) = 0;
};

/// For double and std::complex<double>.
template <Scalar T>
std::unique_ptr<Vendor<T>> threaded_openblas();
template <Scalar T>
std::unique_ptr<Vendor<T>> cuda_libraries();

#ifdef ANOLE_USE_CUDA
bool gpu_present();
#else
inline bool gpu_present() { return false; }
#endif

}  // namespace anole::testing
