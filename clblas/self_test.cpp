#include "clblas/self_test.hpp"

#include <limits>
#include <span>

#include "clblas/api.hpp"
#include "clblas/blas.hpp"
#include "clblas/device_state.hpp"
#include "clblas/elementwise.hpp"
#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/pieces.hpp"

namespace anole::clblas {
namespace {

// A random positive definite matrix, on the host and on the device.
template <Scalar T>
class Sample {
 public:
  Sample(Queue& queue, Index n, std::uint64_t seed) : queue_(queue), n_(n), values_(n * n) {
    const auto bump = static_cast<Real<T>>(2 * std::sqrt(n));
    coreblas::generate<T>({seed, Symmetry::Hermitian, bump, 0, n, 0, 0}, host());
    buffer_ = create<clReleaseMemObject>("testing the kernels", clCreateBuffer,
                                         queue.state().context(), CL_MEM_COPY_HOST_PTR,
                                         sizeof(T) * values_.size(), values_.data());
  }

  Tile<T> host() { return {values_.data(), n_, n_, n_}; }
  [[nodiscard]] Block<T> device() const { return {buffer_.get(), 0, n_, n_, n_}; }

  // Throws unless the two agree from this column on.
  void compare(const char* kernel, Index first_col = 0) const {
    const std::span<const T> expected = std::span(values_).subspan(first_col * n_);
    std::vector<T> found(expected.size());
    check(clEnqueueReadBuffer(queue_.native(), buffer_.get(), CL_TRUE, sizeof(T) * first_col * n_,
                              expected.size_bytes(), found.data(), 0, nullptr, nullptr),
          "testing the kernels");
    Real<T> largest = 0;
    for (const T x : expected) largest = std::max(largest, std::abs(x));
    const Real<T> bound = n_ * std::numeric_limits<Real<T>>::epsilon() * largest;
    if (!std::ranges::equal(found, expected, [&](T x, T y) { return std::abs(x - y) <= bound; })) {
      throw Error(Code::Unexpected, fmt::format("its {} gives a wrong result", kernel));
    }
  }

 private:
  Queue& queue_;
  Index n_;
  std::vector<T> values_;
  Owned<_cl_mem> buffer_{nullptr, nullptr};
};

// The host computes only the last columns.
template <Scalar T>
void test_gemm(Queue& queue, Index n, Op opa, Op opb) {
  Sample<T> a(queue, n, 1);
  Sample<T> c(queue, n, 2);
  gemm<T>(queue, opa, opb, 2, a.device().as_const(), a.device().as_const(), -1, c.device());
  const Index cols = std::min<Index>(n, 70);
  const Tile<const T> factor = a.host().as_const();
  coreblas::gemm<T>(opa, opb, 2, factor, lines(opb != Op::NoTrans, factor, n - cols, cols), -1,
                    c.host().view(0, n - cols, n, cols));
  c.compare("gemm", n - cols);
}

template <Scalar T>
void test_kernels(Queue& queue, const Device& device) {
  using enum Uplo;
  constexpr Index n = 70;  // more than the work-items that run in step on any GPU
  for (const Op opa : {Op::NoTrans, adjoint_op<T>}) {
    for (const Op opb : {Op::NoTrans, adjoint_op<T>}) test_gemm<T>(queue, n, opa, opb);
  }
  // On a device that is the host's cores, this product would take seconds.
  if (!device.cpu) test_gemm<T>(queue, large_gemm_order<T>(device) + n, Op::NoTrans, Op::NoTrans);

  Sample<T> a(queue, n, 1);
  Sample<T> b(queue, n, 2);
  potrf(queue, Lower, a.device(), 0);
  coreblas::potrf(Lower, a.host());
  a.compare("potrf");
  trsm<T>(queue, Side::Left, Lower, Op::NoTrans, Diag::NonUnit, 2, a.device().as_const(),
          b.device());
  coreblas::trsm<T>(Side::Left, Lower, Op::NoTrans, Diag::NonUnit, 2, a.host().as_const(),
                    b.host());
  b.compare("trsm");
  trmm<T>(queue, Side::Left, Lower, Op::NoTrans, Diag::NonUnit, 2, a.device().as_const(),
          b.device());
  coreblas::trmm<T>(Side::Left, Lower, Op::NoTrans, Diag::NonUnit, 2, a.host().as_const(),
                    b.host());
  b.compare("trmm");

  const Random<T> random{3, Symmetry::None, 0, 0, n, 0, 0};
  generate<T>(queue, random, a.device());
  coreblas::generate<T>(random, a.host());
  a.compare("generator");
  laset<T>(queue, {Upper}, 2, 3, a.device());
  coreblas::laset<T>({Upper}, 2, 3, a.host());
  a.compare("laset");
}

}  // namespace

void self_test(Queue& queue, const Device& device, char precision) {
  switch (precision) {
    case 's': return test_kernels<float>(queue, device);
    case 'd': return test_kernels<double>(queue, device);
    case 'c': return test_kernels<std::complex<float>>(queue, device);
    default: return test_kernels<std::complex<double>>(queue, device);
  }
}

}  // namespace anole::clblas
