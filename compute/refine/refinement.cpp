// A step is one solve with the factors and one product with A, for all columns together. The rest
// is work on vectors, which is too little for tasks: rank 0 does it on the host, and decides for
// all.
#include "compute/refine/refinement.hpp"

#include <anole/elementwise.hpp>

#include "compute/refine/iterate.hpp"
#include "compute/refine/policy.hpp"
#include "compute/refine/thin_product.hpp"
#include "control/workspace.hpp"
#include "coreblas/blas.hpp"

namespace anole::detail {
namespace {

// V = V solved with the factors.
template <DoublePrecision T>
void solve_vectors(const FactoredSystem<T>& system, Tile<Single<T>> v) {
  const Matrix<Single<T>>& factors = system.factors;
  Storage& model = Internals::storage(factors);
  const Matrix<Single<T>> host = on_first_rank(model.engine, v, model.tile_rows, v.cols);
  blocking(host, [&](Sequence& sequence) {
    if (!refine_policy::spreads_vectors(model.engine->machine()) &&
        aligned(rows_of(host), rows_of(factors))) {
      return system.solve(sequence, host);
    }
    const auto spread = workspace<Single<T>>(rows_of(factors), {0, v.cols, v.cols}, factors);
    Storage& storage = Internals::storage(spread);
    storage.set_owners(storage.tabulate([&](Index i, Index /*j*/) { return model.owner(i, i); }));
    async::lacpy(sequence, Uplo::General, host, spread);
    system.solve(sequence, spread);
    async::lacpy(sequence, Uplo::General, spread, host);
  });
}

}  // namespace

template <DoublePrecision T>
Refinement refine(const FactoredSystem<T>& system, const Matrix<T>& b, const Matrix<T>& x) {
  using enum Phase;
  Engine& engine = *Internals::storage(b).engine;
  const runtime::Communicator& ranks = engine.communicator();
  const Index n = b.rows();
  const Index nrhs = b.cols();

  // Threads that the BLAS woke for a vector would still be spinning when the next tasks start.
  const coreblas::ThreadCount one(1);
  std::vector<T> shares;

  // The operands of the solve and of the product. These three stay empty on the other ranks.
  std::vector<Single<T>> low;
  std::vector<T> high;
  std::vector<Iterate<T>> iterates;
  engine.on_all_ranks([&] {
    low.resize(ranks.rank() == 0 ? n * nrhs : 0);
    high.resize(low.size());
  });
  const auto each = [&](auto action) {
    engine.on_all_ranks([&] {
      for (Index j = 0; j < std::ssize(high) / n; ++j) {
        action(j, std::span(low).subspan(j * n, n), std::span(high).subspan(j * n, n));
      }
    });
  };
  const auto any = [&](auto... phases) {
    return ranks.any(std::ranges::any_of(
        iterates, [=](const Iterate<T>& iterate) { return ((iterate.phase() == phases) || ...); }));
  };
  const Tile<T> block{high.data(), n, nrhs, n};

  lacpy(Uplo::General, b, on_first_rank(block, b));
  each([&](Index /*j*/, auto /*single*/, auto column) {
    iterates.emplace_back(column, system.norm, system.exponent, system.uplo != Uplo::General);
  });
  while (any(Plain, Krylov, Checking) && !any(Failed)) {
    if (any(Plain, Krylov)) {
      each([&](Index j, auto single, auto /*column*/) { iterates[j].before_solve(single); });
      solve_vectors(system, {low.data(), n, nrhs, n});
    }
    each([&](Index j, auto single, auto column) { iterates[j].before_product(single, column); });
    multiply_vectors(system.uplo, system.a, block, shares);
    each([&](Index j, auto /*single*/, auto column) { iterates[j].after_product(column); });
  }

  int steps = 0;
  for (const Iterate<T>& iterate : iterates) steps = std::max(steps, iterate.steps());
  steps = ranks.gather(steps)[0];
  if (any(Failed)) return {.iterations = steps, .fallback = Fallback::NoConvergence};
  each([&](Index j, auto /*single*/, auto column) { iterates[j].get_solution(column); });
  lacpy(Uplo::General, on_first_rank(block, x), x);
  return {.iterations = steps};
}

ANOLE_INSTANTIATE_DOUBLE(refine);

}  // namespace anole::detail
