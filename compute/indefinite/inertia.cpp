// A has the inertia of T, which a block elimination finds. Each pivot block is diagonalized first.
// An eigenvalue that is too small for its coupling to the next block joins that block instead.
#include "compute/indefinite/aasen.hpp"

namespace anole {

using namespace detail;

namespace {

void count_sign(Inertia& signs, double value) {
  ++(value < 0 ? signs.negative : value > 0 ? signs.positive : signs.zero);
}

// Counts what it can of the `front`, whose last rows are block row j, and returns the next one.
template <Scalar T>
Matrix<T> advance(Sequence& s, const Band<T>& t, Index j, double largest, const Matrix<T>& front,
                  Inertia& signs) {
  const Index size = front.rows();
  std::vector<Real<T>> values(size);
  if (heevd(Job::Vectors, Uplo::Lower, front, std::span(values), Internals::options(s)) != 0) {
    fail(Code::Unexpected, "the eigenvalues of a pivot block have not converged");
  }
  const Matrix<T> below = t(j + 1, j);
  const Index next = below.rows();
  const Matrix<T> coupling = in_square_tiles(front, next, size);
  async::gemm(s, 1, below, front.view(size - below.cols(), 0, below.cols(), size), 0, coupling);
  std::vector<T> columns = all_gather(coupling);

  constexpr double most_growth = 16;  // of T's elements, from one pivot
  const double noise = std::numeric_limits<Real<T>>::epsilon() * largest;
  std::vector<T> delayed_values;
  std::vector<T> delayed_columns;
  for (Index k = 0; k < size; ++k) {
    const std::span column = std::span(columns).subspan(k * next, next);
    double square = 0;
    for (const T x : column) square += std::pow(double{std::abs(x)}, 2);
    const bool safe = square < most_growth * largest * std::abs(values[k]);
    if (safe || square <= noise * noise) {
      count_sign(signs, values[k]);
    } else {
      delayed_values.push_back(values[k]);
      delayed_columns.insert(delayed_columns.end(), column.begin(), column.end());
    }
    for (T& x : column) x = safe ? x / values[k] : 0;
  }

  const Index delayed = std::ssize(delayed_values);
  const Matrix<T> result = in_square_tiles(front, delayed + next, delayed + next);
  if (next == 0) return result;
  const auto array = [&](std::vector<T>& x, Index rows, Index cols) {
    return on_first_rank<T>({x.data(), rows, cols, std::max<Index>(rows, 1)}, front);
  };
  const Matrix<T> corner = result.view(delayed, delayed, next, next);
  async::set_diagonal(s, array(delayed_values, delayed, 1), result.view(0, 0, delayed, delayed));
  async::lacpy(s, Uplo::General, array(delayed_columns, next, delayed),
               result.view(delayed, 0, next, delayed));
  async::lacpy(s, Uplo::General, t(j + 1, j + 1), corner);
  async::gemm(s, -1, array(columns, next, size), adjoint(coupling), 1, corner);
  s.wait();
  return result;
}

}  // namespace

template <Scalar T>
Inertia inertia(const Ldl<T>& factors, CallOptions options) {
  const Caller caller(__func__);
  const Aasen<T>& f = Aasen<T>::of(factors);
  require(f.kind == Symmetry::Hermitian, "a complex symmetric matrix has no inertia");
  Inertia signs;
  if (f.t.nt() == 0) return signs;
  Sequence s(f.w, options);
  const double largest = lange(Norm::Max, f.t.stored());
  Matrix<T> front = in_square_tiles(f.w, f.t(0, 0).rows(), f.t(0, 0).rows());
  async::lacpy(s, Uplo::General, f.t(0, 0), front);
  for (Index j = 0; j < f.t.nt(); ++j) front = advance(s, f.t, j, largest, front, signs);
  s.wait();
  return signs;
}

ANOLE_INSTANTIATE(inertia);

}  // namespace anole
