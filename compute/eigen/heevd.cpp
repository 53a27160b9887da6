// heevd and hetrd: reduce, solve the tridiagonal problem, and transform the vectors back.
#include <anole/eigen.hpp>
#include <anole/elementwise.hpp>
#include <anole/norms.hpp>

#include "compute/auxiliary/elementwise.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/normalizer.hpp"
#include "compute/eigen/divide.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/rows.hpp"
#include "compute/eigen/secular.hpp"
#include "compute/eigen/tridiagonal.hpp"

namespace anole {
namespace detail {
namespace {

// Gives all ranks the real parts of two rows.
template <Scalar T>
Tridiagonal share_diagonals(Sequence& sequence, const Matrix<T>& rows) {
  const Index n = rows.cols();
  std::vector<T> mine(2 * n);
  const Matrix<T> here =
      on_first_rank<T>(Internals::engine(sequence), {mine.data(), 2, n, 2}, 2, n);
  async::lacpy(sequence, Uplo::General, rows, here);
  sequence.wait();
  Tridiagonal t;
  for (Index j = 0; j < n; ++j) {
    t.d.push_back(std::real(mine[2 * j]));
    t.e.push_back(j + 1 < n ? std::real(mine[2 * j + 1]) : 0);
  }
  for (std::vector<double>* list : {&t.d, &t.e})
    Internals::engine(sequence)->communicator().sum(*list);
  return t;
}

// `factor` A = Q T Q^H, for an A of order 1 or more, which is left as it is.
template <Scalar T>
class Tridiagonalization {
 public:
  Tridiagonalization(Sequence& sequence, Uplo uplo, const Matrix<T>& a, bool vectors)
      : factor(normalizer(lanhe(Norm::Max, uplo, a))), tile(square_tile(a)), sequence_(sequence) {
    const Index n = a.rows();
    const auto [one_stage, band, side] =
        eigen_policy::Stages(Internals::engine(sequence)->machine(), n, tile, sizeof(T), vectors);
    const auto rows = [&](Index count) {
      return workspace_on<T>(sequence, uncut(count), uncut(n), only_rank(0));
    };
    first_ = {in_square_tiles(a, n, n, side), band, rows(1)};
    Matrix<T> diagonals = rows(2);
    {
      Tasks tasks(sequence, "reduce", {{a, uplo}, {first_->a, Uplo::Lower}});
      add(tasks, Uplo::Lower, 1, uplo == Uplo::Lower ? a : adjoint(a), 0, first_->a);
      scale(tasks, Uplo::Lower, factor, first_->a, true);
      if (one_stage) {
        reduce_at_once(tasks, diagonals);
      } else {
        first_->reduce(tasks);
        diagonals = second_.reduce(tasks, first_->a, band, vectors);
      }
    }
    t = share_diagonals(sequence, diagonals);
  }

  // Z = Q X^H, once. Each tile row of X lies on one rank.
  void transform(Matrix<T> x, const Matrix<T>& z) {
    {
      Tasks tasks(sequence_, "transform", {z, x});
      std::exchange(second_, {}).apply(tasks, x);
      add(tasks, Uplo::General, 1, adjoint(std::exchange(x, z)), 0, z);
      first_->apply(tasks, z);
    }
    sequence_.wait();
  }

  const Real<T> factor;
  const Index tile;
  Tridiagonal t;

 private:
  void reduce_at_once(Tasks& tasks, const Matrix<T>& diagonals) const {
    const Matrix<T>& a = first_->a;
    std::vector<Matrix<T>> columns;
    for (Index j = 0; j < a.nt(); ++j)
      columns.push_back(tile_rows(tile_cols(a, j, j + 1), j, a.mt()));
    std::vector<Tasks::Group> operands{{diagonals, Write}, {first_->tau, Write}};
    for (const Matrix<T>& column : columns) operands.push_back({column, Update});
    const double flops = flops_per_fma<T> * 2 / 3 * std::pow(a.rows(), 3);
    tasks.expect_flops(flops);
    tasks.submit_over(0, Hetrd<T>{}, flops, operands);
  }

  Sequence& sequence_;
  std::optional<BandReflectors<T>> first_;
  Sweeps<T> second_;
};

template <Scalar T>
Matrix<T> as_precision(Sequence& sequence, Matrix<Real<T>> real) {
  if constexpr (Complex<T>) {
    Matrix<T> x = workspace_beside<T>(sequence, real, cols_of(real));
    Tasks tasks(sequence, "promote", {x});
    for (Index j = 0; j < x.nt(); ++j) {
      for (Index i = 0; i < x.mt(); ++i) tasks.submit(Promote<T>{}, real(i, j), x(i, j));
    }
    return x;
  } else {
    return real;
  }
}

// The eigenvalues of an A of order 1 or more, from which some vectors follow.
template <Scalar T>
class Spectrum {
 public:
  Spectrum(Sequence& sequence, Uplo uplo, const Matrix<T>& a, bool vectors)
      : sequence_(sequence), reduction_(sequence, uplo, a, vectors) {
    info = tree_.solve(sequence, reduction_.t, reduction_.tile, vectors);
    for (Index k = 0; info == 0 && k < a.rows(); ++k)
      values.push_back(static_cast<Real<T>>(tree_.values[k] / reduction_.factor));
  }

  // Sets Z to the vectors from place `first` on, once.
  void vectors(Index first, const Matrix<T>& z) {
    if (z.cols() == 0) return;
    Matrix<T> x = as_precision<T>(
        sequence_, tree_.vectors<Real<T>>(sequence_, first, z.cols(), reduction_.tile));
    reduction_.transform(std::move(x), z);
  }

  Index info = 0;
  std::vector<Real<T>> values;

 private:
  Sequence& sequence_;
  Tridiagonalization<T> reduction_;
  MergeTree tree_;
};

void check_problem(Sequence& sequence, const Signature& call, Uplo uplo, const MatrixBase& a,
                   const char* name, const MatrixBase& vectors, Index count) {
  require_triangle("A", uplo, a);
  if (vectors.cols() > 0) require_size(name, vectors, a.rows(), count);
  Tasks::admit(sequence, call, {{a, uplo}, vectors});
}

}  // namespace
}  // namespace detail

using namespace detail;

template <Scalar T>
Index heevdx(Uplo uplo, Matrix<T> a, Index first, std::span<Real<T>> w, Matrix<T> z,
             CallOptions options) {
  const detail::Caller caller(__func__);
  const Index count = std::ssize(w);
  Sequence sequence(a, options);
  check_problem(sequence, {"heevd", first, count}, uplo, a, "Z", z, count);
  require_eigenvalues(first, count, a.rows());
  if (count == 0) return 0;

  Spectrum<T> spectrum(sequence, uplo, a, z.cols() > 0);
  if (spectrum.info != 0) return spectrum.info;
  std::ranges::copy(std::span(spectrum.values).subspan(first, count), w.begin());
  spectrum.vectors(first, z);
  return 0;
}

template <Scalar T>
Eigenpairs<T> heevdx(Job job, Uplo uplo, Matrix<T> a, Real<T> low, Real<T> high,
                     CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence(a, options);
  Eigenpairs<T> found{0, 0, {}, a.view(0, 0, a.rows(), 0)};
  check_problem(sequence, {"heevdx", job, low, high}, uplo, a, "Z", found.vectors, 0);
  require_interval(low, high);
  if (a.rows() == 0) return found;

  Spectrum<T> spectrum(sequence, uplo, a, job == Job::Vectors);
  const std::vector<Real<T>>& all = spectrum.values;
  const auto first = std::ranges::upper_bound(all, low);
  found.info = spectrum.info;
  found.first = first - all.begin();
  found.values.assign(first, std::ranges::upper_bound(all, high));
  found.vectors = in_square_tiles(a, a.rows(), job == Job::Vectors ? std::ssize(found.values) : 0);
  claim_memory(Uplo::General, found.vectors);
  spectrum.vectors(found.first, found.vectors);
  return found;
}

template <Scalar T>
Index heevd(Job job, Uplo uplo, Matrix<T> a, std::span<Real<T>> w, CallOptions options) {
  const detail::Caller caller(__func__);
  require_triangle("A", uplo, a);
  require_places("w", w.size(), a.rows());
  return heevdx(uplo, a, 0, w.first(a.rows()), job == Job::Vectors ? a : a.view(0, 0, 0, 0),
                options);
}

template <Scalar T>
void hetrd(Uplo uplo, Matrix<T> a, std::span<Real<T>> d, std::span<Real<T>> e, Matrix<T> q,
           CallOptions options) {
  const detail::Caller caller(__func__);
  const Index n = a.rows();
  Sequence sequence(a, options);
  check_problem(sequence, "hetrd", uplo, a, "Q", q, n);
  require_places("d", d.size(), n);
  require_places("e", e.size(), n - 1);
  if (n == 0) return;

  Tridiagonalization<T> reduction(sequence, uplo, a, q.cols() > 0);
  const auto unscaled = [factor = reduction.factor](double x) {
    return static_cast<Real<T>>(x / factor);
  };
  std::ranges::transform(reduction.t.d, d.begin(), unscaled);
  std::ranges::transform(std::span(reduction.t.e).first(n - 1), e.begin(), unscaled);
  if (q.cols() == 0) return;
  Matrix<T> identity =
      dealt_rows<T>(sequence, n, {0, n, std::min<Index>(reduction.tile, 2048)}, reduction.tile);
  async::laset(sequence, Uplo::General, 0, 1, identity);
  reduction.transform(std::move(identity), q);
}

template <Scalar T>
using ByPlace = Index(Uplo, Matrix<T>, Index, std::span<Real<T>>, Matrix<T>, CallOptions);
template <Scalar T>
using ByValue = Eigenpairs<T>(Job, Uplo, Matrix<T>, Real<T>, Real<T>, CallOptions);
ANOLE_INSTANTIATE_OVERLOAD(ByPlace, heevdx);
ANOLE_INSTANTIATE_OVERLOAD(ByValue, heevdx);
ANOLE_INSTANTIATE(heevd);
ANOLE_INSTANTIATE(hetrd);

}  // namespace anole
