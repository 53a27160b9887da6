#include "clblas/gemm.hpp"

#include <clblast.h>

#include <cmath>

#include "clblas/api.hpp"
#include "clblas/device_state.hpp"

namespace anole::clblas {

template <Scalar T>
void gemm(Queue& queue, Op opa, Op opb, T alpha, Block<const T> a, Block<const T> b, T beta,
          Block<T> c) {
  if (c.rows == 0 || c.cols == 0) return;
  const Index k = opa == Op::NoTrans ? a.cols : a.rows;
  // CLBlast chooses its kernels by the transpositions and the size.
  const int size = std::ilogb(static_cast<double>(c.rows * c.cols * k));
  queue.state().note_launch(queue, precision<T>, "gemm",
                            4 * size + (opa == Op::NoTrans ? 0 : 2) + (opb == Op::NoTrans ? 0 : 1));
  // It may copy each operand, padded to its own blocks.
  const auto padded = [](Index side) { return (side + 255) / 256 * 256; };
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
Index large_gemm_order(const Device& device) {
  using enum clblast::Precision;
  std::unordered_map<std::string, std::size_t> values;
  clblast::RetrieveParameters(device.id, "GemmRoutine",
                              pick<T>(kSingle, kDouble, kComplexSingle, kComplexDouble), values);
  return static_cast<Index>(values["XGEMM_MIN_INDIRECT_SIZE"]);
}

void release_gemm_programs() { clblast::ClearCache(); }

ANOLE_INSTANTIATE(gemm);
ANOLE_INSTANTIATE(large_gemm_order);

}  // namespace anole::clblas
