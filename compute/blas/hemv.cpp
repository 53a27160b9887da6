// gemv, hemv and symv. A's tiles stay where they are: pieces of x travel to them, and partial sums
// of y travel back.
#include "compute/blas/hemv.hpp"

#include <anole/blas.hpp>
#include <cmath>

#include "compute/blas/policy.hpp"
#include "compute/core/blocks.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/conform.hpp"

namespace anole {
namespace detail {
namespace {

template <Symmetry Kind, Scalar T>
struct VectorProduct {
  Tasks& tasks;
  Uplo uplo;
  T alpha;
  Matrix<T> a, x, y;
  std::vector<T> betas;  // what each tile of y has yet to be scaled by

  void submit(int rank, const std::vector<std::pair<Index, Index>>& places) {
    std::vector<Index> ys;
    std::vector<Index> xs;
    for (const auto& [i, j] : places) {
      ys.push_back(i);
      xs.push_back(j);
      if (Kind != Symmetry::None) ys.push_back(j), xs.push_back(i);
    }
    for (std::vector<Index>* list : {&ys, &xs}) {
      std::ranges::sort(*list);
      list->erase(std::unique(list->begin(), list->end()), list->end());
    }

    Matvec<T, Kind> codelet{op(a), uplo, alpha, {}, {}, {}};
    std::vector<runtime::Operand> operands;
    // A vector is cut as A is, or not at all.
    const auto add_piece = [&](auto& pieces, const Matrix<T>& vector, const Axis& cuts, Index k,
                               Access access) {
      const Index tile = vector.mt() == 1 ? 0 : k;
      if (vector.mt() > 1 || pieces.empty())
        operands.push_back(Tasks::typed(vector(tile, 0), access));
      pieces.push_back({operands.size() - 1, cuts.start(k) - vector.row_start(tile),
                        cuts.start(k + 1) - cuts.start(k)});
    };
    for (const Index i : ys) {
      const bool shared = y.mt() < a.mt();  // which is only on one rank
      if (!shared && y.owner(i, 0) != rank)
        scale(tasks, Uplo::General, std::exchange(betas[i], 1), y(i, 0));
      const T beta = std::exchange(betas[i], 1);
      add_piece(codelet.ys, y, rows_of(a), i,
                shared         ? Update
                : beta == T{1} ? Accumulate
                : beta == T{0} ? Write
                               : Update);
      codelet.ys.back().beta = beta;
    }
    for (const Index j : xs) add_piece(codelet.xs, x, cols_of(a), j, Read);
    double elements = 0;
    for (const auto& [i, j] : places) {
      const auto among = [](const std::vector<Index>& list, Index k) -> std::size_t {
        return std::ranges::lower_bound(list, k) - list.begin();
      };
      codelet.terms.push_back({among(ys, i), among(xs, j)});
      const runtime::Window window = operands.emplace_back(Tasks::untyped(a, i, j, Read)).window;
      elements += static_cast<double>(window.rows * window.cols);
    }
    tasks.submit_untyped(rank, runtime::kernel_of<Matvec<T, Kind>>, &codelet, operands,
                         flops_per_fma<T> * elements * (Kind == Symmetry::None ? 1 : 2));
  }

  void submit_square(Index top, Index left, Index side) {
    std::vector<std::pair<Index, Index>> all;
    for (Index j = left; j < std::min(left + side, a.nt()); ++j) {
      for (Index i = top; i < std::min(top + side, a.mt()); ++i) {
        if (Part{uplo}.holds(i, j)) all.emplace_back(i, j);
      }
    }
    const auto owner = [&](Index k) { return holder(a, all[k].first, all[k].second); };
    for (const Domain& domain : domains(std::ssize(all), owner, [](Index /*n*/) { return 1; })) {
      std::vector<std::pair<Index, Index>> places;
      for (const Index k : domain.rows) places.push_back(all[k]);
      submit(domain.rank, places);
    }
  }
};

template <Symmetry Kind, Scalar T>
void multiply_vector(Tasks& tasks, Uplo uplo, T alpha, Matrix<T> a, Matrix<T> x, T beta,
                     const Matrix<T>& y) {
  // The vectors are small, so it is they that are copied to suit A.
  if (a.conjugated() && !a.transposed()) {
    return multiply_vector<Kind>(tasks, uplo, conjugate(alpha), conjugate(a), conjugate(x),
                                 conjugate(beta), conjugate(y));
  }
  const Matrix<T> plain = as_stored(a);
  const bool in_turn = blas_policy::one_tile_of_y_will_do(tasks, a);
  const bool cut_well = aligned(rows_of(y), rows_of(a)) || (y.mt() == 1 && in_turn);
  const bool fits = cut_well && !y.transposed() && !y.conjugated();
  const Matrix<T> result = fits ? y : workspace<T>(rows_of(a), uncut(1), plain);
  x = conform_like(tasks, x, x.mt() == 1 ? rows_of(x) : cols_of(a), uncut(1), plain, result);
  if (share_tiles(a, result)) a = copy_like(tasks, uplo, a, rows_of(a), cols_of(a), a);

  VectorProduct<Kind, T> product{
      tasks, uplo, alpha, a, x, result, std::vector<T>(a.mt(), fits ? beta : 0)};
  // The squares of one anti-diagonal touch different pieces of y, so they run at the same time.
  const Index side = blas_policy::vector_square(tasks, a);
  const Index rows = (a.mt() + side - 1) / side;
  const Index cols = (a.nt() + side - 1) / side;
  for (Index sum = 0; sum < cols; ++sum) {
    tasks.order(sum);
    for (Index i = 0; i < rows; ++i) {
      product.submit_square(i * side, (sum + cols - i % cols) % cols * side, side);
    }
  }
  tasks.flush(result);
  tasks.flush(x);
  if (!fits) add(tasks, Uplo::General, 1, result, beta, y);
}

template <Symmetry Kind, Scalar T>
void checked_matvec(Sequence& sequence, Uplo uplo, T alpha, Matrix<T> a, Matrix<T> x, T beta,
                    Matrix<T> y) {
  if (Kind != Symmetry::None) require_triangle("A", uplo, a);
  require_size("x", x, a.cols(), 1);
  require_size("y", y, a.rows(), 1);
  Tasks tasks(sequence, {Matvec<T, Kind>::name, alpha, beta}, {{a, uplo}, x, y});
  if (alpha == T{0} || a.rows() == 0 || a.cols() == 0) return scale(tasks, Uplo::General, beta, y);
  if (blas_policy::direct_vector_product(tasks.machine())) {
    tasks.go_direct(flops_per_fma<T> * static_cast<double>(a.rows() * a.cols()), a, x, y);
  }
  tasks.expect<T>(1, a.rows(), a.cols(), 1);
  if (Kind != Symmetry::None && a.transposed()) {
    a = mirror(Kind, a);
    uplo = flip(uplo);
  }
  if (Kind != Symmetry::None && !aligned(rows_of(a), cols_of(a))) {
    a = copy_like(tasks, uplo, a, rows_of(a), rows_of(a), a);
  }
  multiply_vector<Kind>(tasks, uplo, alpha, a, x, beta, y);
}

}  // namespace
}  // namespace detail

template <Scalar T>
void async::gemv(Sequence& sequence, Value<T> alpha, Matrix<T> a, Matrix<T> x, Value<T> beta,
                 Matrix<T> y) {
  const detail::Caller caller(__func__);
  detail::checked_matvec<Symmetry::None, T>(sequence, Uplo::General, alpha, a, x, beta, y);
}

template <Scalar T>
void async::hemv(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> x,
                 Value<T> beta, Matrix<T> y) {
  const detail::Caller caller(__func__);
  constexpr Symmetry kind = Complex<T> ? Symmetry::Hermitian : Symmetry::Symmetric;
  detail::checked_matvec<kind, T>(sequence, uplo, alpha, a, x, beta, y);
}

template <Scalar T>
void async::symv(Sequence& sequence, Uplo uplo, Value<T> alpha, Matrix<T> a, Matrix<T> x,
                 Value<T> beta, Matrix<T> y) {
  const detail::Caller caller(__func__);
  detail::checked_matvec<Symmetry::Symmetric, T>(sequence, uplo, alpha, a, x, beta, y);
}

ANOLE_INSTANTIATE(async::gemv);
ANOLE_INSTANTIATE(async::hemv);
ANOLE_INSTANTIATE(async::symv);

}  // namespace anole
