// The eigenvalues, from the leaves up. Every rank deflates for itself, which takes O(n log n) work
// for a level; tasks solve the secular equations, and the ranks then share their results.
#include <numeric>

#include "compute/eigen/divide.hpp"
#include "compute/eigen/divide_policy.hpp"
#include "compute/eigen/secular.hpp"

namespace anole::detail {
namespace {

using secular::Line;
using secular::Pass;
using secular::Pole;

// An eigenvalue of a node, and the first and last elements of its vector.
struct Eigenpair {
  double value, top, bottom;
  Line::Column column{};
};

// Of the rows from `begin` up to `end`. Its lists are that part of its level's.
class Merge {
 public:
  // The halves' eigenvalues lack |coupling| at the seam, which the rank-one term puts back.
  Merge(Index begin, Index middle, Index end, double coupling, std::span<Eigenpair> pairs,
        std::span<Pole> poles, std::span<Line> lines)
      : begin(begin),
        rho(2 * std::abs(coupling)),
        pairs_(pairs.subspan(begin, end - begin)),
        poles_(poles.subspan(begin, end - begin)),
        lines_(lines.subspan(begin, end - begin)),
        pole_of_(end - begin) {
    const Index half = middle - begin;
    std::vector<Index> order(end - begin);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::inplace_merge(order, order.begin() + half, {},
                               [&](Index i) { return pairs_[i].value; });
    for (Index place = 0; const Index i : order) {
      Eigenpair pair = pairs_[i];
      const double z = i < half ? pair.bottom : std::copysign(1, coupling) * pair.top;
      if (middle < end) (i < half ? pair.bottom : pair.top) = 0;
      take(i, static_cast<double>(place++), z * std::sqrt(0.5), pair);
    }
  }

  void accept(Pass pass, std::span<const secular::Result> results) {
    for (Index k = 0; k < size; ++k) {
      Pole& pole = poles_[k];
      const auto [first, second, third] = results[begin + k];
      if (pass == Pass::Roots) std::tie(pole.origin, pole.shift) = std::pair(first, second);
      if (pass != Pass::Vectors) continue;
      found_.push_back(
          {pole.origin + pole.shift, second, third, {pole.origin, pole.shift, first, 0, 0, 0}});
    }
    if (pass == Pass::Weights) weigh(results.subspan(begin));
    if (pass != Pass::Vectors) return;
    std::ranges::stable_sort(found_, {}, &Eigenpair::value);
    for (std::size_t j = 0; j < found_.size(); ++j)
      lines_[j].column = (pairs_[j] = found_[j]).column;
  }

  const Index begin;
  const double rho;
  Index size = 0;  // of the poles that are left after deflation

 private:
  // As in LAPACK, a row deflates if its z is negligible, or can be rotated into the latest pole's.
  // The matrix has been scaled to a norm near 1.
  void take(Index i, double place, double z, Eigenpair pair) {
    constexpr double tolerance = 0x1p-50;
    if (rho * std::abs(z) <= tolerance) {
      lines_[i].row = {place, 0, 0, 0};
      pair.column = {0, 0, 0, place, place, 1};
      return found_.push_back(pair);
    }
    lines_[i].row = {place, z, 0, 0};
    Pole* pole = size == 0 ? nullptr : &poles_[size - 1];
    const double both = pole == nullptr ? 0 : std::hypot(pole->z, z);
    if (pole == nullptr ||
        (pair.value - pole->d) * pole->z * std::abs(z) > tolerance * both * both) {
      const double sign = std::copysign(1, z);
      poles_[size++] = {pair.value, sign * z, sign * pair.top, sign * pair.bottom, 0, 0};
      run_start_ = place;
    } else {
      const double c = z / both;
      const double s = pole->z / both;
      const double gap = pair.value - pole->d;
      found_.push_back({pole->d + s * s * gap,
                        c * pole->top - s * pair.top,
                        c * pole->bottom - s * pair.bottom,
                        {0, 0, c / pole->z, run_start_, place, -s}});
      *pole = {pole->d + c * c * gap,
               both,
               s * pole->top + c * pair.top,
               s * pole->bottom + c * pair.bottom,
               0,
               0};
    }
    pole_of_[i] = size - 1;
  }

  void weigh(std::span<const secular::Result> weights) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      Line::Row& row = lines_[i].row;
      if (row.z == 0) continue;
      const Index k = pole_of_[i];
      row.weight = weights[k].first * row.z / poles_[k].z;
      row.pole = poles_[k].d;
    }
    for (Index k = 0; k < size; ++k) poles_[k].z = weights[k].first;
  }

  std::span<Eigenpair> pairs_;
  std::span<Pole> poles_;
  std::span<Line> lines_;
  std::vector<Index> pole_of_;
  std::vector<Eigenpair> found_;
  double run_start_ = 0;  // the place of the latest pole's first row
};

// Has `submit(tasks, output, first)` fill in chunks of a list of zeros, on each rank in
// turn, and gives all ranks the whole list.
Index fill_together(Sequence& sequence, std::span<double> doubles, Index height, Index chunk,
                    auto submit) {
  const Engine& engine = *Internals::engine(sequence);
  const Index n = std::ssize(doubles) / height;
  const Replica replica = replica_of(sequence, doubles, height, chunk);
  {
    Tasks tasks(sequence, "merge", {});
    for (Index first = 0; first < n; first += chunk) {
      submit(tasks,
             replica.on(static_cast<int>(first / chunk % engine.machine().ranks), first,
                        std::min(chunk, n - first)),
             first);
    }
  }
  const Index info = sequence.wait();
  engine.communicator().sum(doubles);
  return info;
}

void run_pass(Sequence& sequence, Pass pass, std::vector<Merge>& merges, Index width,
              const std::vector<Pole>& poles) {
  const Machine& machine = Internals::engine(sequence)->machine();
  const Index n = std::ssize(poles);
  const Index chunk = divide_policy::roots_per_task(machine, n);
  std::vector<secular::Result> results(n);
  const Replica inputs = replica_of(sequence, as_doubles(poles), doubles_in<Pole>, n);
  fill_together(sequence, as_doubles(results), doubles_in<secular::Result>, chunk,
                [&](Tasks& tasks, const Matrix<double>& output, Index start) {
                  const Index end = start + output.cols();
                  for (Index k = start / width; k * width < end; ++k) {
                    const Merge& merge = merges[k];
                    const Index first = std::max(start, merge.begin);
                    const Index count = std::min(end, merge.begin + merge.size) - first;
                    if (count <= 0) continue;
                    tasks.submit(Secular{pass, merge.rho, first - merge.begin},
                                 inputs.on(output.owner(0, 0), merge.begin, merge.size),
                                 output.view(0, first - start, output.rows(), count));
                  }
                });
  for (Merge& merge : merges) merge.accept(pass, results);
}

}  // namespace

Index MergeTree::solve(Sequence& sequence, Tridiagonal t, Index tile, bool for_vectors) {
  Engine& engine = *Internals::engine(sequence);
  const Index largest_leaf = divide_policy::largest_leaf(engine.machine(), tile);
  n = std::ssize(t.d);
  for (leaf = n; leaf > largest_leaf;) leaf = (leaf + 1) / 2;
  double norm = 0;
  for (Index i = 0; i < n; ++i) norm = std::max({norm, std::abs(t.d[i]), std::abs(t.e[i])});
  const int exponent = norm == 0 ? 0 : std::ilogb(norm);
  for (std::vector<double>* list : {&t.d, &t.e}) {
    for (double& x : *list) x = std::ldexp(x, -exponent);
  }
  for (Index seam = leaf; seam < n; seam += leaf) {
    for (const Index i : {seam - 1, seam}) t.d[i] -= std::abs(t.e[seam - 1]);
  }

  engine.on_all_ranks([&] { leaves.assign((leaf + 1) * n, 0); });
  const auto solve_leaf = [&](Tasks& tasks, const Matrix<double>& output, Index first) {
    const auto part = [&](const std::vector<double>& all) {
      return std::vector(all.begin() + first, all.begin() + first + output.cols());
    };
    tasks.submit(Stedc{part(t.d), part(t.e)}, output);
  };
  if (const Index info = fill_together(sequence, leaves, leaf + 1, leaf, solve_leaf)) return info;
  std::vector<Eigenpair> pairs;
  for (Index j = 0; j < n; ++j) {
    const double* column = &leaves[j * (leaf + 1)];
    pairs.push_back({column[0], column[1], column[std::min(leaf, n - j / leaf * leaf)]});
  }

  for (Index half = leaf; half < n; half *= 2) {
    std::vector<Pole> poles(n);
    std::vector<Line> lines(n);
    std::vector<Merge> merges;
    for (Index begin = 0; begin < n; begin += 2 * half) {
      const Index middle = std::min(begin + half, n);
      merges.emplace_back(begin, middle, std::min(middle + half, n), t.e[middle - 1], pairs, poles,
                          lines);
    }
    for (const Pass pass : {Pass::Roots, Pass::Weights, Pass::Vectors}) {
      run_pass(sequence, pass, merges, 2 * half, poles);
    }
    if (for_vectors) levels.push_back(std::move(lines));
  }
  for (const Eigenpair& pair : pairs) values.push_back(std::ldexp(pair.value, exponent));
  return 0;
}

}  // namespace anole::detail
