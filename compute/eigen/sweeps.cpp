// Band to tridiagonal. The band is small and its steps are short, so it stays on one rank: cores
// share it as a pipeline of tasks, and a GPU runs that pipeline within one kernel.
#include "compute/core/blocks.hpp"
#include "compute/eigen/chase.hpp"
#include "compute/eigen/policy.hpp"
#include "compute/eigen/reduction.hpp"
#include "compute/eigen/rows.hpp"

namespace anole::detail {
namespace {

constexpr Index sweeps_per_core_task = 4;

template <Scalar T>
void copy_band(Tasks& tasks, const Matrix<T>& a, const Matrix<T>& band) {
  const Index n = a.rows();
  const Index b = band.rows() / 2;
  for (Index k = 0; k < n; k += b) {
    const Index cols = std::min(b, n - k);
    const Matrix<T> columns = band.view(0, k, 2 * b, cols);
    tasks.submit(ToBand<T>{Uplo::Lower}, a.view(k, k, cols, cols), columns);
    if (k + b >= n) break;
    tasks.submit(ToBand<T>{Uplo::Upper}, a.view(k + b, k, std::min(b, n - k - b), b), columns);
  }
  tasks.flush(a);
}

// Runs the sweeps from `first` on, one for each column of `reflectors`.
template <Scalar T>
void chase(Tasks& tasks, Index first, const Matrix<T>& band, const Matrix<T>& reflectors) {
  const Index n = band.cols();
  const Index b = band.rows() / 2;
  const auto flops = [&](Index sweeps, Index cols) {
    return 6 * flops_per_fma<T> * b * sweeps * cols;
  };
  if (band.nt() == 1) {
    return tasks.submit_over(0, ChaseThrough<T>{first}, flops(reflectors.cols(), n - first),
                             {{band, Update}, {reflectors, Update}});
  }
  const Index last = band.nt() - 1;
  for (Index done = 0; done < reflectors.cols(); done += sweeps_per_core_task) {
    const Index sweep = first + done;
    const Index count = std::min(sweeps_per_core_task, reflectors.cols() - done);
    tasks.order(sweep);
    for (Index p = std::min(cols_of(band).tile_of(sweep + 1 + b), last); p <= last; ++p) {
      const Index start = band.col_start(std::max<Index>(p - 1, 0));
      const Index cols = band.col_start(p + 1) - start;
      const Index end = p == last ? std::numeric_limits<Index>::max() : start + cols;
      tasks.submit_over(0, Chase<T>{n, sweep, start, band.col_start(p), end},
                        flops(count, cols / 2),
                        {{band.view(0, start, 2 * b, cols), Update},
                         {reflectors.view(start, done, cols, count), Update}});
    }
  }
}

}  // namespace

template <Scalar T>
Matrix<T> Sweeps<T>::reduce(Tasks& tasks, const Matrix<T>& a, Index band, bool keep) {
  const Index n = a.rows();
  const auto [per_diamond, per_block, columns] =
      eigen_policy::Chase(tasks.machine(), n, band, sizeof(T), sweeps_per_core_task);
  band_ = band;
  per_diamond_ = per_diamond;
  const Axis side{0, n, columns};
  const Matrix<T> stored = workspace_on<T>(tasks.sequence(), uncut(2 * band), side, only_rank(0));
  const Matrix<T> room = workspace_on<T>(tasks.sequence(), side, uncut(per_block), only_rank(0));
  copy_band(tasks, a, stored);
  tasks.expect<T>(3, n, n, band);
  for (Index first = 0; first < n - 1; first += per_block) {
    const Index count = std::min(per_block, n - 1 - first);
    chase(tasks, first, stored, room.view(0, 0, n, count));
    if (!keep) continue;
    const int rank = static_cast<int>(std::ssize(blocks_) % tasks.machine().ranks);
    const Matrix<T> block =
        copy_to_block(tasks, 0, room.view(first + 1, 0, n - first - 1, count), room);
    blocks_.push_back(rank == 0 ? block : copy_to_block(tasks, rank, block, block));
    tasks.flush(block);
    tasks.end_step();
  }
  return stored.view(0, 0, 2, n);
}

// No part of X moves: every rank gets all reflectors, and forms the diamonds for itself.
template <Scalar T>
void Sweeps<T>::apply(Tasks& tasks, const Matrix<T>& x) const {
  if (blocks_.empty()) return;
  const Diamonds largest{band_, per_diamond_, blocks_[0].rows()};
  Ring<T> ring(tasks.sequence(), x, largest.height(), 2 * per_diamond_ * largest.steps());
  tasks.expect<T>(1 + static_cast<double>(per_diamond_) / static_cast<double>(band_), x.rows(),
                  x.cols(), x.cols());
  for (Index k = std::ssize(blocks_) - 1, stage = 0; k >= 0; --k) {
    const Matrix<T>& block = blocks_[k];
    for (Index end = block.cols(); end > 0; ++stage) {
      const Index first = (end - 1) / per_diamond_ * per_diamond_;
      const Diamonds shape{band_, std::exchange(end, first) - first, block.rows() - first};
      const Index cols = 2 * shape.sweeps * shape.steps();
      const Matrix<T> rest = x.view(0, x.cols() - shape.rows, x.rows(), shape.rows);
      ring.next(shape.height(), cols, [&](int rank, const Matrix<T>& diamonds) {
        tasks.order(stage);
        tasks.submit(FormDiamonds<T>{shape}, block.view(first, first, shape.rows, shape.sweeps),
                     diamonds);
        tasks.order(stage + 1, 1);
        for (Index i = rank; i < x.mt(); i += ring.ranks) {
          const Matrix<T> row = tile_rows(rest, i, i + 1);
          tasks.submit_over(rank, ApplyDiamonds<T>{shape},
                            flops_per_fma<T> * row.rows() * shape.height() * cols,
                            {{diamonds, Read}, {row, Update}});
        }
      });
    }
    tasks.flush(block);
    tasks.end_step();
  }
}

ANOLE_INSTANTIATE_CLASS(Sweeps);

}  // namespace anole::detail
