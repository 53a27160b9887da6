// QR with column pivoting, by blocks, so that the work is BLAS 3. LU with partial pivoting on a
// random sketch of the remaining columns proposes candidates (Melnichenko and others), and LAPACK's
// pivoted QR on their triangle chooses a block among them. That only finds the order: geqrf then
// factors the permuted A, so Q has its usual form.
#include <anole/anole.hpp>
#include <numbers>
#include <numeric>

#include "compute/core/safe_scaling.hpp"
#include "compute/lu/interchanges.hpp"
#include "compute/qr/condensed.hpp"
#include "compute/qr/policy.hpp"
#include "coreblas/householder.hpp"

namespace anole {

using namespace detail;

namespace {

// The interchanges that bring column `order[k]` to place k. They are counted from 1.
std::vector<int> interchanges_for(const std::vector<int>& order) {
  std::vector<int> ipiv(order.size()), at(order.size());
  std::iota(at.begin(), at.end(), 0);
  std::vector<int> place = at;
  for (int k = 0; k < std::ssize(order); ++k) {
    const int from = place[order[k]];
    ipiv[k] = from + 1;
    at[from] = at[k];
    place[at[from]] = from;
  }
  return ipiv;
}

// Interchanges that bring `count` columns to the front, which span most of A's range.
template <Scalar T>
Pivots propose_columns(Sequence& s, const Matrix<T>& a, Index count) {
  const Matrix<T> random = in_square_tiles(a, a.rows(), count);
  const Matrix<T> sketch = in_square_tiles(a, a.cols(), count);
  async::plrnt(s, random, 0x736b65746368 + a.cols());
  async::gemm(s, 1, adjoint(a), random, 0, sketch);
  Pivots pivots;
  getrf(sketch, pivots, Internals::options(s));  // which may be singular
  return pivots;
}

// In Kahan's matrix all norms tie, and taking its columns as they come hides the rank. So each gets
// an irregular weight, which is just above the rounding errors of the norms.
template <Scalar T>
void break_ties(Tile<T> a) {
  const double step = std::sqrt(std::numeric_limits<Real<T>>::epsilon());
  for (Index j = 0; j < a.cols; ++j) {
    const auto weight = static_cast<Real<T>>(1 + step * std::fmod(j * std::numbers::phi, 1));
    for (Index i = 0; i < a.rows; ++i) a(i, j) *= weight;
  }
}

// The interchanges of LAPACK's geqp3, for an A with few columns.
template <Scalar T>
Pivots rank_columns(Sequence& s, const Matrix<T>& a) {
  const Matrix<T> r = Condensed<T>(s, a).core;
  std::vector<T> values = gather(r);
  std::vector<int> order;
  if (!values.empty()) {
    const Tile<T> whole{values.data(), r.rows(), r.cols(), r.rows()};
    break_ties(whole);
    order = coreblas::geqp3(whole);
  }
  return pivots_from_lapack(Sequence(a), interchanges_for(order));
}

// The order of A's columns. A is destroyed.
template <Scalar T>
std::vector<int> pivot_order(Sequence& s, const Matrix<T>& a) {
  std::vector<int> order(a.cols());
  std::iota(order.begin(), order.end(), 0);
  const Index block = qr_policy::pivot_block(square_tile(a));
  const Index candidates = qr_policy::pivot_candidates(block);
  for (Index done = 0; done < std::min(a.rows(), a.cols()); done += block) {
    const Matrix<T> rest = a.view(done, done, a.rows() - done, a.cols() - done);
    const auto columns = [&](Index first, Index last) {
      return rest.view(0, first, rest.rows(), last - first);
    };
    const auto interchange = [&](const Pivots& pivots) {
      async::laswp(s, Side::Right, Direction::Forward, rest, pivots);
      for (Index k = done; const int other : pivots.to_lapack())
        std::swap(order[k++], order[done + other - 1]);
    };
    const bool last = rest.cols() <= qr_policy::pivot_at_once(block);
    if (!last) interchange(propose_columns(s, rest, candidates));
    interchange(rank_columns(s, last ? rest : columns(0, candidates)));
    if (last) break;

    Reflectors<T> t;
    async::geqrf(s, columns(0, block), t);
    async::unmqr(s, Side::Left, Apply::Adjoint, columns(0, block), t, columns(block, rest.cols()));
  }
  return order;
}

}  // namespace

template <Scalar T>
void geqp3(Matrix<T> a, Reflectors<T>& t, Pivots& pivots, CallOptions options) {
  const Caller caller(__func__);
  Sequence s(a, options);
  Tasks::admit(s, "geqp3", {a});
  const std::vector<int> order = pivot_order(s, Condensed<T>(s, a).core);
  pivots = pivots_from_lapack(Sequence(a), interchanges_for(order));
  async::laswp(s, Side::Right, Direction::Forward, a, pivots);
  const SafeScaling<T> scaling = [&] {
    Tasks tasks(s, "rescale", {a});
    return SafeScaling<T>(tasks, a);
  }();
  async::geqrf(s, a, t);
  {
    Tasks tasks(s, "rescale", {a});
    scaling.divide(tasks, Uplo::Upper, a);
  }
  s.wait();
}
ANOLE_INSTANTIATE(geqp3);

}  // namespace anole
