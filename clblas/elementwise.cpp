#include "clblas/elementwise.hpp"

#include "clblas/program.hpp"

namespace anole::clblas {
namespace {

// The kernels know a part by the sign that i + shift - j may not have.
int excluded_sign(Part part) {
  return part.uplo == Uplo::General ? 0 : part.uplo == Uplo::Lower ? -1 : 1;
}

}  // namespace

template <Scalar T>
void laset(Queue& queue, Part part, T off_diagonal, T diagonal, Block<T> a) {
  launch<T>(queue, "set", a.rows, a.cols, a.rows, excluded_sign(part), part.shift, off_diagonal,
            diagonal, Walk::over(a));
}

template <Scalar T>
void geadd(Queue& queue, Part part, Reading reading, T alpha, Block<const T> a, T beta, Block<T> b,
           bool hermitian) {
  launch<T>(queue, "add", b.rows, b.cols, b.rows, excluded_sign(part), part.shift, hermitian,
            reading.conjugated, alpha, Walk::over(a, reading.transposed), beta, Walk::over(b));
}

template <Scalar T>
void generate(Queue& queue, const Random<T>& random, Block<T> a) {
  launch<T>(queue, "generate", a.rows, a.cols, a.rows, random.seed,
            random.symmetry != Symmetry::None, random.symmetry == Symmetry::Hermitian,
            random.bump_real, random.bump_imag, random.height, random.row, random.col,
            Walk::over(a));
}

ANOLE_INSTANTIATE(laset);
ANOLE_INSTANTIATE(geadd);
ANOLE_INSTANTIATE(generate);

}  // namespace anole::clblas
