// geqrf, and the products with its Q.
#include <anole/elementwise.hpp>

#include "compute/core/conform.hpp"
#include "compute/core/gemm.hpp"
#include "compute/qr/householder.hpp"
#include "compute/qr/policy.hpp"
#include "coreblas/householder.hpp"
#include "cudablas/householder.hpp"

namespace anole {
namespace detail {
namespace {

// What is left of A from row `row` and column `col` on.
template <Scalar T>
Matrix<T> from(const Matrix<T>& a, Index row, Index col) {
  return a.view(row, col, a.rows() - row, a.cols() - col);
}

// Q is the product of its panels' reflectors, from left to right. If C starts as the identity, a
// panel has nothing to do to the left of itself.
template <Scalar T>
void reflect(Tasks& tasks, Apply apply, const Matrix<T>& a, const Panels<T>& panels,
             const Matrix<T>& c, bool from_identity = false) {
  const Index count = std::min(a.rows(), from_identity ? std::min(a.cols(), c.cols()) : a.cols());
  if (c.cols() == 0) return;
  tasks.expect<T>(2, a.rows() - count / 2, c.cols() - (from_identity ? count / 3 : 0), count);
  std::vector<std::pair<Index, Matrix<T>>> steps;
  for (Index start = 0; start < count; start += steps.back().second.cols()) {
    const Matrix<T>& t = panels.t[steps.size()];
    const Index width = std::min(t.cols(), count - start);
    steps.emplace_back(start, t.view(0, 0, width, width));
  }
  if (apply == Apply::Q) std::ranges::reverse(steps);

  for (Index step = 0; const auto& [start, t] : steps) {
    const Matrix<T> panel = a.view(start, start, a.rows() - start, t.cols());
    const Matrix<T> rest = from(c, start, from_identity ? start : 0);
    tasks.order(step);
    const BlockReflector<T> reflector(tasks, apply, panel, t, rest);
    for (Index j = 0; j < rest.nt(); ++j) {
      tasks.order(step, j);
      reflector.update(j);
    }
    reflector.flush();
    tasks.flush(t);
    tasks.flush(panel);
    tasks.end_step();
    ++step;
  }
}

// A, or a copy of its vectors if writing the output could destroy them.
template <Scalar T>
Matrix<T> apart(Tasks& tasks, const Matrix<T>& a, const MatrixBase& output) {
  return share_tiles(a, output) ? copy_like(tasks, Uplo::Lower, a, rows_of(a), cols_of(a), a) : a;
}

// `lines` names the columns of `q`, as the caller sees them.
template <Scalar T>
void form(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, const Matrix<T>& q,
          const char* lines) {
  const Panels<T>& panels = Panels<T>::of(t, a);
  require(q.rows() == a.rows() && q.cols() <= q.rows(),
          "Q has {0} {1} of length {2}, but must have at most {3}, of length {3}", q.cols(), lines,
          q.rows(), a.rows());
  Tasks tasks(sequence, {"ungqr", panels.id()}, {a, q});
  a = apart(tasks, a, q);
  async::laset(sequence, Uplo::General, 0, 1, q);
  reflect(tasks, Apply::Q, a, panels, q, true);
}

// Later calls on tiles must find the same panels, so none of a direct call crosses a tile's edge.
Index next_width(const Tasks& tasks, const MatrixBase& a, Index done) {
  MatrixBase stored = Internals::view(a, done, done, a.rows() - done, a.cols() - done);
  Internals::merge(stored, false, false);
  return std::min(panel_width(stored), qr_policy::panel_width(tasks, a));
}

// All of a direct call. The operands after A are the panels' Ts.
template <Scalar T>
struct GeqrtByPanels {
  static constexpr auto name = "geqrt";
  cudablas::GemmMode gemm_mode;

  void cpu(Tile<T> a, runtime::Tiles<T> t) const { coreblas::geqrt_by_panels<T>(a, t.listed()); }
  void cuda(Queue& queue, Tile<T> a, runtime::Tiles<T> t) const {
    cudablas::geqrt_by_panels<T>(queue, a, t.listed(), gemm_mode);
  }
};

template <Scalar T>
Panels<T> factor_in_one_task(Tasks& tasks, const Matrix<T>& a) {
  Panels<T> panels{a.rows(), std::min(a.rows(), a.cols()), false, {}};
  for (Index done = 0; done < panels.count; done += panels.t.back().cols()) {
    const Index width = next_width(tasks, a, done);
    panels.t.push_back(new_block<T>(a.owner(0, 0), width, width, a));
  }
  std::vector<Tasks::Group> operands{{a, Update}};
  for (const Matrix<T>& t : panels.t) operands.push_back({t, Write});
  if (panels.count > 0)
    tasks.submit_over(at_output, GeqrtByPanels<T>{gemm_mode(tasks)}, 0, operands);
  return panels;
}

}  // namespace

// An update is due soon even on one rank: a column's products form one chain through all steps,
// which would outlast the rest if it started late.
template <Scalar T>
Panels<T> factor_qr(Tasks& tasks, const Matrix<T>& a, Index heavy) {
  Panels<T> panels{a.rows(), std::min(a.rows(), a.cols()), a.transposed(), {}};
  const Index k = panels.count;
  tasks.expect<T>(1, std::max(a.rows(), a.cols()) - k / 3, k, k);
  for (Index done = 0, step = 0; done < k; ++step) {
    const Index width = next_width(tasks, a, done);
    const Matrix<T> panel = a.view(done, done, a.rows() - done, width);
    const Matrix<T> rest = from(a, done, done + width);
    tasks.order(step);
    panels.t.push_back(factor_panel(tasks, panel, std::max<Index>(heavy - done, 0)));
    if (rest.cols() > 0) {
      const BlockReflector<T> reflector(tasks, Apply::Adjoint, panel, panels.t.back(), rest);
      for (Index j = 0; j < rest.nt(); ++j) {
        tasks.order(step + 1 + std::min<Index>(j, tasks.lookahead), j);
        reflector.update(j);
      }
      reflector.flush();
    }
    tasks.flush(tile_rows(rest, 0, 1));
    tasks.flush(panel);
    tasks.end_step();
    done += width;
  }
  return panels;
}

ANOLE_INSTANTIATE(factor_qr);

}  // namespace detail

template <Scalar T>
void async::geqrf(Sequence& sequence, Matrix<T> a, Reflectors<T>& t) {
  const detail::Caller caller(__func__);
  using namespace detail;
  Tasks tasks(sequence, "geqrf", {a});
  const auto [side, length] = std::minmax({a.rows(), a.cols()});
  const double flops = flops_per_fma<T> * std::pow(side, 2) * length;
  if (qr_policy::direct(tasks.machine(), a)) tasks.go_direct(flops, a);
  tasks.lead_cores(flops);
  (qr_policy::in_one_task(tasks, a) ? factor_in_one_task(tasks, a) : factor_qr(tasks, a))
      .store_in(t);
}

template <Scalar T>
void async::unmqr(Sequence& sequence, Side side, Apply apply, Matrix<T> a, const Reflectors<T>& t,
                  Matrix<T> c) {
  const detail::Caller caller(__func__);
  using namespace detail;
  const Panels<T>& panels = Panels<T>::of(t, a);
  const bool left = side == Side::Left;
  require((left ? c.rows() : c.cols()) == a.rows(), "C is {} x {}, but must have {} {}", c.rows(),
          c.cols(), a.rows(), left ? "rows" : "columns");
  Tasks tasks(sequence, {"unmqr", side, apply, panels.id()}, {a, c});
  reflect(tasks, left == (apply == Apply::Q) ? Apply::Q : Apply::Adjoint, apart(tasks, a, c),
          panels, left ? c : adjoint(c));
}

template <Scalar T>
void async::ungqr(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> q) {
  const detail::Caller caller(__func__);
  detail::form(sequence, a, t, q, "columns");
}

template <Scalar T>
void async::unglq(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> q) {
  const detail::Caller caller(__func__);
  detail::form(sequence, adjoint(a), t, adjoint(q), "rows");
}

ANOLE_INSTANTIATE(async::geqrf);
ANOLE_INSTANTIATE(async::unmqr);
ANOLE_INSTANTIATE(async::ungqr);
ANOLE_INSTANTIATE(async::unglq);

}  // namespace anole
