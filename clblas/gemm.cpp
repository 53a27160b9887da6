#include "clblas/gemm.hpp"

#include <clblast.h>

#include <cmath>

#include "clblas/api.hpp"
#include "clblas/station.hpp"

namespace anole::clblas {
namespace {

template <Scalar T>
void multiply(Queue& queue, Op opa, Op opb, Index k, T alpha, Block<const T> a, Block<const T> b,
              T beta, Block<T> c) {
  // CLBlast may copy each operand, padded to its own blocks.
  const auto padded = [](Index size) { return (size + 255) / 256 * 256; };
  cl_mem copies = queue.scratch(sizeof(T) * (padded(k) * (padded(c.rows) + padded(c.cols)) +
                                             padded(c.rows) * padded(c.cols)));
  cl_command_queue native = queue.native();
  const clblast::StatusCode status = clblast::Gemm<T>(
      clblast::Layout::kColMajor, static_cast<clblast::Transpose>(opa),
      static_cast<clblast::Transpose>(opb), c.rows, c.cols, k, alpha, a.buffer, a.offset, a.ld,
      b.buffer, b.offset, b.ld, beta, c.buffer, c.offset, c.ld, &native, nullptr, copies);
  check(static_cast<cl_int>(status), "CLBlast's gemm");
}

template <Scalar T>
void rehearse(Queue& queue) {
  const Block<T> in{queue.staging(2 * sizeof(T)), 0, 1, 1, 1};
  multiply<T>(queue, Op::NoTrans, Op::NoTrans, 1, 1, in.as_const(), in.as_const(), 0,
              in.view(0, 1, 1, 1));
}

}  // namespace

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Block<const T> a, Block<const T> b, T beta,
          Block<T> c) {
  if (c.rows == 0 || c.cols == 0) return;
  const Index k = opa == Op::NoTrans ? a.cols : a.rows;
  // CLBlast chooses its kernels by the transpositions and the size.
  const int size = std::ilogb(static_cast<double>(c.rows * c.cols * k));
  queue.station().meet(precision<T>, "gemm",
                       4 * size + (opa == Op::NoTrans ? 0 : 2) + (opb == Op::NoTrans ? 0 : 1));
  multiply(queue, opa, opb, k, alpha, a, b, beta, c);
}

void compile_gemm(Queue& queue, char precision) {
  switch (precision) {
    case 's': return rehearse<float>(queue);
    case 'd': return rehearse<double>(queue);
    case 'c': return rehearse<std::complex<float>>(queue);
    default: return rehearse<std::complex<double>>(queue);
  }
}

void release_gemm_programs() { clblast::ClearCache(); }

ANOLE_INSTANTIATE(gemm);

}  // namespace anole::clblas
