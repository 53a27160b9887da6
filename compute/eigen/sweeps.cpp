// The second stage is a pipeline: a few sweeps pass from each tile of the band to the next, with
// the following sweeps close behind. On a GPU, such a pipeline also runs within each task.
#include "compute/auxiliary/elementwise.hpp"
#include "compute/core/blocks.hpp"
#include "compute/core/host_copy.hpp"
#include "compute/eigen/chase.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/reduction.hpp"
#include "compute/eigen/reflectors.hpp"
#include "compute/eigen/rows.hpp"

namespace anole::detail {
namespace {

template <Scalar T>
void copy_band(Tasks& tasks, const Matrix<T>& a, Band band, const Matrix<T>& stored) {
  for (Index k = 0; k < band.n; k += band.width) {
    const Index cols = band.length(k);
    const Index below = band.length(k + cols);
    const Matrix<T> columns = stored.view(0, k, band.height(), cols);
    tasks.submit(ToBand<T>{Uplo::Lower, band.above()}, a.view(k, k, cols, cols), columns);
    if (below == 0) break;
    tasks.submit(ToBand<T>{Uplo::Upper, band.above() + cols}, a.view(k + cols, k, below, cols),
                 columns);
  }
  tasks.flush(a);
}

// Deals the band's tiles out in runs, as if they lay `shift` further on.
Owner in_runs(const Sequence& sequence, Index run, Index shift) {
  return [=, ranks = Internals::engine(sequence)->machine().ranks](Index i, Index j) {
    return static_cast<int>((i + j + shift) / run % ranks);
  };
}

// The band, and room for a block of each side's reflectors. Their tiles of the same number lie on
// one rank.
template <Scalar T>
struct Course {
  Course(const Sequence& sequence, Band shape, const eigen_policy::Chase& plan, Index shift)
      : band(workspace_on<T>(sequence, uncut(shape.height()), {0, shape.n, plan.columns},
                             in_runs(sequence, plan.run, shift))) {
    for (int side = 0; side < shape.sides(); ++side) {
      reflectors.push_back(workspace_on<T>(sequence, cols_of(band), uncut(plan.per_block),
                                           in_runs(sequence, plan.run, shift)));
    }
  }

  // What a task takes of tile p, for `count` sweeps from place `first` of the block.
  [[nodiscard]] std::vector<Matrix<T>> operands(Index p, Index first, Index count) const {
    std::vector<Matrix<T>> all{band(0, p)};
    for (const Matrix<T>& room : reflectors)
      all.push_back(room(p, 0).view(0, first, all[0].cols(), count));
    return all;
  }

  Matrix<T> band;
  std::vector<Matrix<T>> reflectors;
};

// Takes `count` sweeps from `sweep` on, whose reflectors have the places from `first` on, to the
// end. A task whose first tile is another rank's works on that of `halo`.
template <Scalar T>
void chase(Tasks& tasks, Band shape, const Course<T>& course, const Course<T>& halo, Index sweep,
           Index first, Index count) {
  const Matrix<T>& band = course.band;
  const Index last = band.nt() - 1;
  const auto copy = [&](const Course<T>& from, const Course<T>& to, Index p) {
    const auto targets = to.operands(p, first, count);
    for (std::size_t k = 0; const Matrix<T>& source : from.operands(p, first, count))
      tile::add(tasks, Uplo::General, source, 0, targets[k++]);
  };
  tasks.order(sweep);
  for (Index p = std::min(cols_of(band).tile_of(sweep + 1 + shape.width), last); p <= last; ++p) {
    const bool crosses = p > 0 && band.owner(0, p - 1) != band.owner(0, p);
    std::vector<Matrix<T>> tiles;
    if (p > 0) tiles = (crosses ? halo : course).operands(p - 1, first, count);
    std::ranges::move(course.operands(p, first, count), std::back_inserter(tiles));
    std::vector<Tasks::Group> operands;
    operands.reserve(tiles.size());
    for (const Matrix<T>& tile : tiles) operands.push_back({tile, Update});
    const Index begin = band.col_start(p);
    const Index end = band.col_start(p + 1);
    const Leg leg{shape, sweep, band.col_start(std::max<Index>(p - 1, 0)), begin,
                  p == last ? std::numeric_limits<Index>::max() : end};
    const Index products =
        (4 + 2 * shape.sides()) * shape.width * count * (end - std::max(begin, sweep));
    if (crosses) copy(course, halo, p - 1);
    tasks.submit_over(at_output, Chase<T>{leg}, flops_per_fma<T> * products, operands);
    if (crosses) copy(halo, course, p - 1);
  }
}

// X = X Q^H, for one block of reflectors at a time. `together` sweeps are applied at once.
template <Scalar T>
class Application {
 public:
  Application(Tasks& tasks, Index band, Index together, const Matrix<T>& x)
      : tasks_(tasks),
        x_(x),
        largest_{band, together, x.cols(), eigen_policy::steps_per_task(band)} {
    tasks.expect<T>(work_, x.rows(), x.cols(), x.cols());
  }

  void by_sliding(const Matrix<T>& block) {
    for (Index i = 0; i < x_.mt(); ++i)
      submit(ApplySweeps<T>{}, block, i, x_.cols() - block.rows(), block.rows(), block.cols());
  }

  // Each rank forms the diamonds for itself.
  void by_diamonds(const Matrix<T>& block) {
    const Index b = largest_.band;
    const Index length = largest_.most_steps * b;
    for (Index end = block.cols(); end > 0;) {
      const Index first = (end - 1) / largest_.sweeps * largest_.sweeps;
      const Index sweeps = std::exchange(end, first) - first;
      for (Index row = first; row < block.rows(); row += length, ++stage_) {
        const Diamonds shape{b, sweeps, std::min(block.rows() - row, length + sweeps - 1),
                             largest_.most_steps};
        ring_.next(shape.height(), 2 * sweeps * shape.steps(), [&](int rank, const Matrix<T>& all) {
          tasks_.order(stage_);
          tasks_.submit(FormDiamonds<T>{shape}, block.view(row, first, shape.rows, sweeps), all);
          tasks_.order(stage_ + 1, 1);
          for (Index i = rank; i < x_.mt(); i += ring_.ranks)
            submit(ApplyDiamonds<T>{shape}, all, i, x_.cols() - block.rows() + row, shape.rows,
                   sweeps);
        });
      }
    }
  }

 private:
  void submit(const auto& codelet, const Matrix<T>& input, Index i, Index col, Index cols,
              Index sweeps) {
    const Matrix<T> row = x_.view(x_.row_start(i), col, x_(i, 0).rows(), cols);
    tasks_.submit_over(at_output, codelet,
                       flops_per_fma<T> * 2 * work_ * row.rows() * cols * sweeps,
                       {{input, Read}, {row, Update}});
  }

  Tasks& tasks_;
  const Matrix<T>& x_;
  const Diamonds largest_;
  // Over that of one reflector at a time.
  const double work_ =
      1 + static_cast<double>(largest_.sweeps) / static_cast<double>(largest_.band);
  Ring<T> ring_{tasks_.sequence(), x_, largest_.height(), 2 * largest_.sweeps* largest_.steps(), 2};
  Index stage_ = 0;
};

}  // namespace

template <Scalar T>
Tridiagonal Sweeps<T>::reduce(Sequence& sequence, Matrix<T> a, Band band, bool keep) {
  const Index n = band.n;
  band_ = band;
  std::vector<T> mine(2 * n);
  {
    Tasks tasks(sequence, "chase", {{a, Uplo::Lower}});
    if (tasks.machine().gpus > 0 || band.width == 1) tasks.go_direct(0, a);
    const Matrix<T> rows = workspace_on<T>(sequence, uncut(2), uncut(n), only_rank(0));
    if (band.width == 1 && a.mt() == 1 && tasks.machine().ranks == 1) {
      for (Index k = 0; k < std::min<Index>(n, 2); ++k)
        tasks.submit(CopyDiagonal<T>{false}, a.view(k, 0, n - k, n - k), rows.view(k, 0, 1, n - k));
    } else {
      add(tasks, Uplo::General, 1, submit(tasks, a, keep), 0, rows);
    }
    copy_with_host<T>(tasks, Read, rows, {mine.data(), 2, n, 2});
  }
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

template <Scalar T>
Matrix<T> Sweeps<T>::submit(Tasks& tasks, const Matrix<T>& a, bool keep) {
  const Band band = band_;
  const Index n = band.n;
  const eigen_policy::Chase plan(tasks.machine(), band, sizeof(T));
  per_diamond_ = plan.per_diamond;
  const Course<T> course(tasks.sequence(), band, plan, 0);
  const Course<T> halo(tasks.sequence(), band, plan, 1);
  copy_band(tasks, a, band, course.band);
  tasks.expect<T>(2 + band.sides(), n, n, band.width);
  for (Index first = 0; first < n - 1; first += plan.per_block) {
    const Index count = std::min(plan.per_block, n - 1 - first);
    for (Index done = 0; done < count; done += plan.per_task)
      chase(tasks, band, course, halo, first + done, done, std::min(plan.per_task, count - done));
    for (int side = 0; keep && side < band.sides(); ++side) {
      const int rank = static_cast<int>(std::ssize(blocks_[side]) % tasks.machine().ranks);
      const Matrix<T> made = course.reflectors[side].view(first + 1, 0, n - first - 1, count);
      blocks_[side].push_back(copy_to_block(tasks, rank, made, made));
      tasks.flush(made);
    }
    tasks.end_step();
  }
  return course.band.view(band.above(), 0, 2, n);
}

// No part of X moves: every rank gets all reflectors.
template <Scalar T>
void Sweeps<T>::apply(Tasks& tasks, Side side, const Matrix<T>& x) const {
  const std::vector<Matrix<T>>& blocks = blocks_[side == Side::Left ? 0 : 1];
  if (blocks.empty()) return;
  const bool slides = eigen_policy::slides(tasks.machine(), band_, x);
  Application<T> application(tasks, band_.width, slides ? 8 : per_diamond_, x);
  for (Index k = std::ssize(blocks) - 1; k >= 0; --k) {
    const Matrix<T>& block = blocks[k];
    if (slides) {
      application.by_sliding(block);
    } else {
      application.by_diamonds(block);
    }
    tasks.flush(block);
    tasks.end_step();
  }
}

ANOLE_INSTANTIATE_CLASS(Sweeps);

}  // namespace anole::detail
