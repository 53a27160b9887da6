// Dense to band: a QR panel below the band, and an update of the rest. Unless that is Hermitian,
// an LQ panel from the diagonal on comes first.
#include <anole/elementwise.hpp>

#include "compute/auxiliary/elementwise.hpp"
#include "compute/blas/rank_2k.hpp"
#include "compute/blas/symm.hpp"
#include "compute/blas/trmm.hpp"
#include "compute/core/blocks.hpp"
#include "compute/core/product.hpp"
#include "compute/eigen/deferred.hpp"
#include "compute/eigen/one_stage.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/reduction.hpp"
#include "compute/qr/householder.hpp"

namespace anole::detail {
namespace {

using eigen_policy::thin_site;

// V^H X for two columns of tiles, in a new block.
template <Scalar T>
Matrix<T> inner_product(Tasks& tasks, const Matrix<T>& v, const Matrix<T>& x) {
  Matrix<T> product = new_block<T>(v.owner(0, 0), v.cols(), x.cols(), v);
  multiply(tasks, 1, adjoint(v), x, 0, product, thin_site(tasks));
  return product;
}

// X = A V, from A's lower triangle.
template <Scalar T>
void multiply_lower(Tasks& tasks, const Matrix<T>& a, const Matrix<T>& v, const Matrix<T>& x) {
  const Site site = thin_site(tasks);
  for (Index k = 0; k < a.nt(); ++k) {
    const T beta = k == 0 && site == Site::Output ? 0 : 1;
    for (Index i = 0; i < a.mt(); ++i) {
      if (i == k) {
        tile::symm<Symmetry::Hermitian>(tasks, site == Site::Output ? at_output : a.owner(k, k),
                                        T{1}, a(k, k), v(k, 0), beta, x(i, 0));
      } else {
        multiply(tasks, 1, i > k ? a(i, k) : adjoint(a(k, i)), v(k, 0), beta, x(i, 0), site);
      }
    }
  }
}

// A = Q^H A Q = A - V W^H - W V^H, where X = A V and W = X T - V (T^H V^H X T) / 2.
template <Scalar T>
void update_both_sides(Tasks& tasks, Index stage, const Matrix<T>& panel, const Matrix<T>& t,
                       const Matrix<T>& a) {
  const Index width = panel.cols();
  const auto thin = [&](Index cols) {
    return workspace_on<T>(tasks.sequence(), rows_of(a), uncut(cols),
                           [panel](Index i, Index /*j*/) { return panel.owner(i, 0); });
  };
  const Matrix<T> v = thin(width);
  const Matrix<T> x = thin(width);
  for (Index i = 0; i < a.mt(); ++i) tile::add(tasks, Uplo::General, panel(i, 0), 0, v(i, 0));
  tile::set_identity(tasks, {Uplo::Upper}, v.view(0, 0, width, width));
  tasks.order(stage + 1);
  multiply_lower(tasks, a, v, x);
  const Matrix<T> m = inner_product(tasks, v, x);
  tile::trmm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, t, m);
  tile::trmm(tasks, Side::Left, Uplo::Lower, Diag::NonUnit, -0.5, adjoint(t), m);

  // With [V W V] at hand, a tile's update is a single product.
  const Matrix<T> triple = thin(3 * width);
  const auto part = [&](Index i, Index first, Index count) {
    return triple(i, 0).view(0, first * width, v(i, 0).rows(), count * width);
  };
  for (Index i = 0; i < a.mt(); ++i) {
    for (const Index k : {0, 2}) tile::add(tasks, Uplo::General, v(i, 0), 0, part(i, k, 1));
    multiply(tasks, 1, x(i, 0), t, 0, part(i, 1, 1));
    multiply(tasks, 1, v(i, 0), m, 1, part(i, 1, 1));
  }
  for (Index j = 0; j < a.nt(); ++j) {
    tasks.order(stage + (j == 0 ? 1 : 2), j);  // the first has the next panel
    tile::rank_2k<Symmetry::Hermitian>(tasks, Uplo::Lower, T{-1}, part(j, 0, 1), part(j, 1, 1),
                                       T{1}, a(j, j));
    for (Index i = j + 1; i < a.mt(); ++i) {
      multiply(tasks, -1, part(i, 0, 2), adjoint(part(j, 1, 2)), 1, a(i, j));
    }
  }
}

// Factors the first columns of M, one for each place of `tau`, and updates all the others. Returns
// the panel's T.
template <Scalar T>
Matrix<T> reflect_columns(Tasks& tasks, Index stage, const Matrix<T>& m, const Matrix<T>& tau) {
  const Index width = tau.cols();
  const Matrix<T> panel = m.view(0, 0, m.rows(), width);
  const Matrix<T> rest = m.view(0, width, m.rows(), m.cols() - width);
  tasks.order(stage);
  Matrix<T> t = factor_panel(tasks, panel);
  tasks.submit(CopyDiagonal<T>{t.conjugated()}, t, tau);
  if (rest.cols() == 0) return t;
  const BlockReflector<T> reflector(tasks, Apply::Adjoint, panel, t, rest);
  for (Index j = 0; j < rest.nt(); ++j) {
    tasks.order(stage, 1 + j);
    reflector.update(j);
  }
  reflector.flush();
  return t;
}

}  // namespace

template <Scalar T>
void BandReflectors<T>::reduce(Sequence& sequence, bool vectors) {
  const auto [hermitian, n, b] = band;
  const double flops = flops_per_fma<T> * band.sides() * 2 / 3 * std::pow(n, 3);
  Tasks tasks(sequence, "reduce", {{a, hermitian ? Uplo::Lower : Uplo::General}});
  tasks.expect_flops(flops);
  const Machine& machine = tasks.machine();
  Matrix<T> whole = a;
  const bool direct = tasks.can_go_direct(flops, whole);
  if ((direct || a.mt() == 1) &&
      eigen_policy::in_one_stage(machine, band, sizeof(T), vectors, direct)) {
    tasks.go_direct(flops, whole);
    if (eigen_policy::shares_one_stage(machine)) tasks.lead_cores(flops);
    band.width = 1;
    return tasks.submit(ReduceInOneStage<T>{hermitian}, tau[0], tau[1], whole);
  }
  if (direct && eigen_policy::reduces_directly(machine, band)) {
    tasks.go_direct(flops, whole);
    tasks.lead_cores(flops);
    const Index panels = std::min(eigen_policy::deferred_panels(machine), n / b + 1);
    return tasks.submit(ReduceToBand<T>{band, panels}, tau[0], tau[1], whole);
  }
  for (Index k = 0, stage = 0; k < n; k += b, stage += 2) {
    if (!hermitian) {
      const Matrix<T> rest = a.view(k, k, n - k, n - k);
      const Index width = std::min(b, n - k);
      reflect_columns(tasks, stage, adjoint(rest), tau[1].view(0, k, 1, width));
      tasks.flush(rest.view(0, 0, width, n - k));
    }
    const Index rows = n - k - b;
    if (rows <= 1) continue;
    const Matrix<T> panel = a.view(k + b, k, rows, std::min(b, rows));
    const Matrix<T> t = reflect_columns(tasks, hermitian ? stage : stage + 1,
                                        a.view(k + b, k, rows, hermitian ? b : n - k),
                                        tau[0].view(0, k, 1, panel.cols()));
    if (hermitian) update_both_sides(tasks, stage, panel, t, a.view(k + b, k + b, rows, rows));
    tasks.flush(panel);
    tasks.end_step();
  }
}

// The reduction's panels are too narrow for fast products, so wider block reflectors are formed.
template <Scalar T>
void BandReflectors<T>::apply(Sequence& sequence, Side side, Matrix<T> z) const {
  const bool left = side == Side::Left;
  const Index offset = left ? band.width : 0;
  const Index count = band.n - offset;
  Matrix<T> all = left ? a : adjoint(a);
  Tasks tasks(sequence, "transform", {z});
  const Index widest = eigen_policy::reflectors_per_block(tasks.machine(), z, cols_of(a).tile);
  Matrix<T> scalars = tau[left ? 0 : 1];
  const double flops = flops_per_fma<T> * std::pow(band.n, 2) * static_cast<double>(z.cols());
  if (eigen_policy::transforms_directly(tasks.machine(), z))
    tasks.go_direct(flops, all, scalars, z);
  if (tasks.direct()) tasks.lead_cores(flops);
  tasks.expect_flops(flops);
  accept_normwise_errors(tasks);
  for (Index end = count, stage = 0; end > 0; ++stage) {
    const Index start = (end - 1) / widest * widest;
    const Index width = std::exchange(end, start) - start;
    const Matrix<T> stored = all.view(offset + start, start, count - start, width);
    const Matrix<T> rest = z.view(offset + start, 0, stored.rows(), z.cols());
    const Matrix<T> v = workspace_on<T>(
        sequence, rows_of(rest), uncut(width),
        [rest, stage](Index i, Index /*j*/) { return rest.owner(i, stage % rest.nt()); });
    tasks.order(stage);
    add(tasks, Uplo::Lower, 1, stored, 0, v);
    for_each_tile(Uplo::Upper, v, [&](const Matrix<T>& piece, Part part, Index, Index) {
      tile::set_identity(tasks, part, piece);
    });
    const Matrix<T> t = new_block<T>(v.owner(0, 0), width, width, v);
    tasks.submit(Larft<T>{}, scalars.view(0, start, 1, width), inner_product(tasks, v, v), t);
    const BlockReflector<T> reflector(tasks, Apply::Q, v, t, rest);
    for (Index j = 0; j < rest.nt(); ++j) {
      tasks.order(stage + 1, 1 + j);
      reflector.update(j);
    }
    reflector.flush();
    tasks.flush(v);
    tasks.end_step();
  }
}

ANOLE_EACH_SCALAR(template struct BandReflectors, );

}  // namespace anole::detail
