// A step is one solve with the factors and one product with A, for all columns together. The
// vectors are single tiles of rank 0, which stay on its GPU. Only each column's progress comes to
// the host, and rank 0 decides for all.
#include "compute/refine/refinement.hpp"

#include <anole/elementwise.hpp>

#include "compute/core/tasks.hpp"
#include "compute/refine/iterate.hpp"
#include "compute/refine/policy.hpp"
#include "compute/refine/thin_product.hpp"

namespace anole::detail {
namespace {

using refinement::Phase;
using refinement::Progress;
using refinement::Stage;

template <DoublePrecision T>
class Iterates {
 public:
  Iterates(const FactoredSystem<T>& system, const Matrix<T>& b)
      : system_(system),
        s_(b),
        progress_(b.cols()),
        narrow_(block<Single<T>>(b.rows(), 1)),
        wide_(block<T>(b.rows(), 1)),
        state_(block<T>(b.rows(), 3)),
        spread_(workspace<Single<T>>(rows_of(system.factors), uncut(b.cols()), system.factors)) {
    // Next to the factors' diagonal tiles, so that those stay put.
    const Storage& model = Internals::storage(system.factors);
    Storage& storage = Internals::storage(spread_);
    storage.set_owners(storage.tabulate([&](Index i, Index /*j*/) { return model.owner(i, i); }));
    async::lacpy(s_, Uplo::General, b, wide_);
    run(Stage::Start);
    s_.wait();
  }

  /// The most that `measure` gives for any column. Collective.
  [[nodiscard]] int most(auto measure) const {
    int mine = 0;
    for (const Progress& column : progress_) mine = std::max<int>(mine, measure(column));
    return Internals::engine(s_)->communicator().gather(mine)[0];
  }
  [[nodiscard]] bool any(auto... phases) const {
    return most([=](const Progress& column) { return ((column.phase == phases) || ...); }) != 0;
  }

  void step() {
    const int needed = most([](const Progress& column) {
      return column.phase == Phase::Krylov ? column.directions + 1 : 0;
    });
    if (std::ssize(directions_) < needed) directions_.push_back(block<T>(wide_.rows() + 1, 2));
    if (any(Phase::Plain, Phase::Krylov)) solve();
    run(Stage::AfterSolve);
    multiply_vectors(s_, system_.uplo, system_.a, wide_);
    run(Stage::AfterProduct);
    s_.wait();
  }

  void get_solution(const Matrix<T>& x) {
    run(Stage::End);
    async::lacpy(s_, Uplo::General, wide_, x);
    s_.wait();
  }

 private:
  template <Scalar Element>
  [[nodiscard]] Matrix<Element> block(Index rows, Index per_column) const {
    return workspace_on<Element>(s_, uncut(rows), uncut(per_column * std::ssize(progress_)),
                                 only_rank(0));
  }

  void solve() {
    if (refine_policy::lone_gpu(Internals::engine(s_)->machine()))
      return system_.solve(s_, narrow_);
    async::lacpy(s_, Uplo::General, narrow_, spread_);
    system_.solve(s_, spread_);
    async::lacpy(s_, Uplo::General, spread_, narrow_);
  }

  void run(Stage stage) {
    std::vector<Tasks::Group> groups{
        {words_, Update}, {narrow_, Update}, {wide_, Update}, {state_, Update}};
    for (const Matrix<T>& direction : directions_) groups.push_back({direction, Update});
    const Iteration codelet{
        stage, {system_.norm, system_.exponent, system_.uplo != Uplo::General, Complex<T>}};
    Tasks(s_, "iterate", {}).submit_over(0, codelet, 0, groups);
  }

  const FactoredSystem<T>& system_;
  Sequence s_;
  std::vector<Progress> progress_;  // on rank 0
  Index length_ = std::ssize(progress_) * Index{sizeof(Progress) / sizeof(float)};
  Matrix<float> words_ = on_first_rank<float>(
      Internals::engine(s_), {reinterpret_cast<float*>(progress_.data()), length_, 1, length_},
      length_, 1);
  Matrix<Single<T>> narrow_;
  Matrix<T> wide_, state_;
  Matrix<Single<T>> spread_;
  std::vector<Matrix<T>> directions_;
};

}  // namespace

template <DoublePrecision T>
Refinement refine(const FactoredSystem<T>& system, const Matrix<T>& b, const Matrix<T>& x) {
  using enum Phase;
  Iterates<T> iterates(system, b);
  while (iterates.any(Plain, Krylov, Checking) && !iterates.any(Failed)) iterates.step();
  const int steps = iterates.most([](const Progress& column) { return column.steps(); });
  if (iterates.any(Failed)) return {.iterations = steps, .fallback = Fallback::NoConvergence};
  iterates.get_solution(x);
  return {.iterations = steps};
}

ANOLE_INSTANTIATE_DOUBLE(refine);

}  // namespace anole::detail
