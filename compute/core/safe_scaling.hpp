// Keeps a matrix away from the ends of the floating-point range, as LAPACK's drivers do. Tasks find
// the factor and apply it, so nothing waits.
#pragma once

#include "compute/core/blocks.hpp"

namespace anole::detail {

template <Scalar T>
struct TrackLargest {
  static constexpr auto name = "largest";

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<double> largest) const {
    coreblas::track_largest(a, largest.data);
  }
  void cuda(Queue& queue, Tile<const T> a, Tile<double> largest) const {
    cudablas::track_largest(queue, a, largest.data);
  }
};

template <Scalar T>
struct Rescale {
  static constexpr auto name = "rescale";
  Part part;
  bool undo;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const double> largest, Tile<T> a) const {
    coreblas::rescale(part, largest.data, undo, a);
  }
  void cuda(Queue& queue, Tile<const double> largest, Tile<T> a) const {
    cudablas::rescale(queue, part, largest.data, undo, a);
  }
};

/// A power of two, which is 1 for nearly every matrix.
template <Scalar T>
class SafeScaling {
 public:
  /// Multiplies A by the factor that it needs.
  SafeScaling(Tasks& tasks, const Matrix<T>& a) : largest_(find_largest(tasks, a)) {
    multiply(tasks, a);
  }

  void multiply(Tasks& tasks, const Matrix<T>& x) const { submit(tasks, Uplo::General, x, false); }
  void divide(Tasks& tasks, Uplo uplo, const Matrix<T>& x) const { submit(tasks, uplo, x, true); }

 private:
  // Each worker gets a chain of tiles, and the chains meet in a tree.
  static Matrix<double> find_largest(Tasks& tasks, const Matrix<T>& a) {
    const auto new_number = [&](int rank) {
      return workspace_on<double>(tasks.sequence(), uncut(1), uncut(1), only_rank(rank));
    };
    const Machine& machine = tasks.machine();
    const Index workers = std::max((machine.cpus + machine.gpus) / machine.ranks, 1);
    const auto owner = [&](Index k) { return holder(a, k % a.mt(), k / a.mt()); };
    const auto parts = [&](Index tiles) { return std::min(tiles, workers); };

    std::vector<Matrix<double>> found;
    for (const auto& [rank, tiles] : domains(a.mt() * a.nt(), owner, parts)) {
      found.push_back(new_number(rank));
      for (const Index k : tiles) {
        tasks.submit(TrackLargest<T>{}, a(k % a.mt(), k / a.mt()), found.back());
      }
    }
    reduce_by_tree(found, [&](const Matrix<double>& from, const Matrix<double>& to) {
      tasks.submit(TrackLargest<double>{}, from, to);
    });
    return found.empty() ? new_number(0) : found[0];
  }

  void submit(Tasks& tasks, Uplo uplo, const Matrix<T>& x, bool undo) const {
    for_each_tile(stored(uplo, x), as_stored(x), [&](const Matrix<T>& tile, Part part, auto...) {
      tasks.submit(Rescale<T>{part, undo}, largest_, tile);
    });
  }

  Matrix<double> largest_;
};

}  // namespace anole::detail
