// heevd and hetrd: reduce, solve the tridiagonal problem, and transform the vectors back.
#include <anole/eigen.hpp>
#include <anole/elementwise.hpp>
#include <anole/norms.hpp>

#include "compute/auxiliary/elementwise.hpp"
#include "compute/auxiliary/policy.hpp"
#include "compute/core/checks.hpp"
#include "compute/core/normalizer.hpp"
#include "compute/eigen/divide.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/rows.hpp"

namespace anole {
namespace detail {
namespace {

// A copy of a Hermitian A of order 1 or more, times `factor`, in its lower triangle.
template <Scalar T>
struct Normalized {
  Normalized(Sequence& sequence, Uplo uplo, Matrix<T> a)
      : factor(normalizer(lanhe(Norm::Max, uplo, a))),
        tile(square_tile(a)),
        stages(a),
        band{true, a.rows(), stages.band},
        copy(working_matrix(a, band.n, band.n, stages.tile)) {
    {
      Tasks tasks(sequence, "copy", {{a, uplo}, {copy, Uplo::Lower}});
      Matrix<T> to = copy;
      auxiliary_policy::choose_route(tasks, a, to);
      add(tasks, Uplo::Lower, 1, uplo == Uplo::Lower ? a : adjoint(a), 0, to);
      scale(tasks, Uplo::Lower, factor, to, true);
    }
    sequence.wait();
  }

  const Real<T> factor;
  const Index tile;  // A's
  const eigen_policy::Stages stages;
  const Band band;
  const Matrix<T> copy;
};

// The eigenvalues of an A of order 1 or more, from which some vectors follow.
template <Scalar T>
class Spectrum {
 public:
  Spectrum(Sequence& sequence, Uplo uplo, const Matrix<T>& a, bool vectors)
      : sequence_(sequence),
        a_(sequence, uplo, a),
        reduction_(sequence, a_.copy, a_.band, vectors) {
    info = tree_.solve(sequence, reduction_.t, a_.tile, vectors);
    for (Index k = 0; info == 0 && k < a.rows(); ++k)
      values.push_back(static_cast<Real<T>>(tree_.values[k] / a_.factor));
  }

  // Sets Z to the vectors from place `first` on.
  void vectors(Index first, const Matrix<T>& z) const {
    if (z.cols() == 0) return;
    const auto rows = [&](Index done, Index count) {
      return tree_.vectors<Real<T>>(sequence_, first + done, count, a_.tile);
    };
    reduction_.transform(Side::Left, rows, z);
  }

  Index info = 0;
  std::vector<Real<T>> values;

 private:
  Sequence& sequence_;
  Normalized<T> a_;
  Reduction<T> reduction_;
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
  Sequence sequence = blocking(Sequence(a, options));
  check_problem(sequence, {"heevd", first, count}, uplo, a, "Z", z, count);
  require_eigenvalues(first, count, a.rows());
  if (count == 0) return 0;

  const Spectrum<T> spectrum(sequence, uplo, a, z.cols() > 0);
  if (spectrum.info != 0) return spectrum.info;
  std::ranges::copy(std::span(spectrum.values).subspan(first, count), w.begin());
  spectrum.vectors(first, z);
  return 0;
}

template <Scalar T>
Eigenpairs<T> heevdx(Job job, Uplo uplo, Matrix<T> a, Real<T> low, Real<T> high,
                     CallOptions options) {
  const detail::Caller caller(__func__);
  Sequence sequence = blocking(Sequence(a, options));
  Eigenpairs<T> found{0, 0, {}, a.view(0, 0, a.rows(), 0)};
  check_problem(sequence, {"heevdx", job, low, high}, uplo, a, "Z", found.vectors, 0);
  require_interval(low, high);
  if (a.rows() == 0) return found;

  const Spectrum<T> spectrum(sequence, uplo, a, job == Job::Vectors);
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
  Sequence sequence = blocking(Sequence(a, options));
  check_problem(sequence, "hetrd", uplo, a, "Q", q, n);
  require_places("d", d.size(), n);
  require_places("e", e.size(), n - 1);
  if (n == 0) return;

  const Normalized<T> scaled(sequence, uplo, a);
  const Reduction<T> reduction(sequence, scaled.copy, scaled.band, q.cols() > 0);
  const auto unscaled = [factor = scaled.factor](double x) {
    return static_cast<Real<T>>(x / factor);
  };
  std::ranges::transform(reduction.t.d, d.begin(), unscaled);
  std::ranges::transform(std::span(reduction.t.e).first(n - 1), e.begin(), unscaled);
  if (q.cols() == 0) return;
  const auto identity = [&, tile = scaled.tile](Index first, Index count) {
    const Axis cols{0, n, std::min<Index>(tile, 2048)};
    Matrix<Real<T>> rows = dealt_rows<Real<T>>(sequence, count, cols, tile);
    async::laset(sequence, Uplo::General, 0, 1, rows.view(0, first, count, count));
    return rows;
  };
  reduction.transform(Side::Left, identity, q);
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
