// The values, from the leaves up. Above the leaves every rank deflates for itself, which takes O(n)
// work for a level; tasks solve the secular equations, and the ranks then share their results.
#include <atomic>
#include <bit>
#include <cstring>

#include "compute/eigen/divide.hpp"
#include "compute/eigen/divide_policy.hpp"
#include "compute/eigen/secular.hpp"
#include "coreblas/team.hpp"

namespace anole::detail {
namespace {

using secular::Pass;

// Has `submit(tasks, rank, first, count)` fill in chunks of n records, on each rank in turn, and
// gives all ranks the `results`, which were zeros.
Index fill_together(Sequence& sequence, Index n, Index chunk, std::span<double> results,
                    auto submit) {
  const Engine& engine = *Internals::engine(sequence);
  {
    Tasks tasks(sequence, "merge", {});
    for (Index first = 0; first < n; first += chunk) {
      submit(tasks, static_cast<int>(first / chunk % engine.machine().ranks), first,
             std::min(chunk, n - first));
    }
  }
  const Index info = sequence.wait();
  engine.communicator().sum(results);
  return info;
}

// What the passes from `pass` up to `end` find.
std::span<double> results_of(Tile<double> table, Pass pass, Pass end) {
  const auto start = [&](Pass of) { return table.data + static_cast<Index>(of) * table.ld; };
  return {start(pass), start(end)};
}

// Runs the passes up to `end` on the table's first n rows. `chunk` and `width` divide its height.
void run_passes(Sequence& sequence, Pass end, Tile<double> table, Index n, Index width,
                Index chunk) {
  const auto replica = [&](Tile<double> of, Index tile) {
    return [all = Replica(Internals::engine(sequence), of, tile, of.cols)](int rank, Index first,
                                                                           Index count) {
      return all.on(rank, 0, secular::Fields).view(first, 0, count, secular::Fields);
    };
  };
  if (chunk >= width) {
    const auto merges = replica(table, chunk);
    fill_together(
        sequence, n, chunk, results_of(table, Pass::Roots, end),
        [&](Tasks& tasks, int rank, Index first, Index count) {
          tasks.submit(Secular{end, static_cast<double>(width)}, merges(rank, first, count));
        });
    return;
  }
  std::vector<double> zeros(table.ld * table.cols);
  const Tile<double> found{zeros.data(), table.rows, table.cols, table.ld};
  const auto merges = replica(table, width);
  const auto chunks = replica(found, chunk);
  for (Pass pass = Pass::Roots; pass != end; pass = after(pass)) {
    const std::span<double> results = results_of(found, pass, after(pass));
    fill_together(
        sequence, n, chunk, results, [&](Tasks& tasks, int rank, Index first, Index count) {
          const Index begin = first / width * width;
          tasks.submit(SecularPass{pass, first - begin},
                       merges(rank, begin, std::min(width, n - begin)), chunks(rank, first, count));
        });
    std::ranges::copy(results, results_of(table, pass, after(pass)).begin());
  }
}

// The cores of a direct call, if this can be one. They pass from one step to the next in
// microseconds, where tasks would need a wait.
class DirectCores {
 public:
  DirectCores(Sequence& sequence, Index n) : status_(*Internals::status(sequence)) {
    const Tasks tasks(sequence, "merge", {});
    call_ = tasks.engine().next_call() - 1;
    admitted_ = divide_policy::values_on_cores(tasks.machine(), n) && tasks.can_go_direct(0);
    if (admitted_ && divide_policy::wakes_cores(n)) lead_ = tasks.engine().backend().lead_cores();
  }

  explicit operator bool() const { return admitted_; }

  // Calls `body(first, count)` on chunks of n rows. The sequence's next wait reports a failure.
  void share(Index n, Index chunk, auto body) const {
    std::atomic<Index> next = 0;
    const auto part = [&](int /*member*/) {
      status_.watch(call_, [&] {
        for (Index first = 0; (first = next.fetch_add(chunk)) < n;) {
          body(first, std::min(chunk, n - first));
        }
        return Index{0};
      });
    };
    if (coreblas::Team* team = coreblas::Team::worth(HUGE_VAL)) return team->run(part);
    part(0);
  }

  void run_passes(Pass end, Tile<double> table, Index n) const {
    constexpr Index few = 8;
    for (Pass pass = Pass::Roots; pass != end; pass = after(pass)) {
      share(n, few, [&](Index first, Index count) {
        coreblas::solve_secular(pass, after(pass), table.as_const(), first,
                                table.view(first, 0, count, table.cols));
      });
    }
  }

 private:
  Status& status_;
  Index call_;
  bool admitted_;
  std::shared_ptr<void> lead_;
};

// Brings the largest element to between 1 and 2, and returns the exponent that it had.
int scale_to_one(Tridiagonal& t) {
  double norm = 0;
  for (const std::vector<double>* list : {&t.d, &t.e}) {
    for (const double x : *list) norm = std::max(norm, std::abs(x));
  }
  const int exponent = norm == 0 ? 0 : std::ilogb(norm);
  for (std::vector<double>* list : {&t.d, &t.e}) {
    for (double& x : *list) x = std::ldexp(x, -exponent);
  }
  return exponent;
}

}  // namespace

Index Merges::find(Sequence& sequence, secular::Kind kind, Tridiagonal t, Index tile,
                   bool for_vectors) {
  using secular::doubles_in;
  Engine& engine = *Internals::engine(sequence);
  const int exponent = scale_to_one(t);
  n = std::ssize(t.d);
  Index count = 2;  // of the leaves, if none were empty
  while (count * divide_policy::largest_leaf(engine.machine(), n, tile) < n) count *= 2;
  leaf = (n + count - 1) / count;
  const auto rows = [&](Index first, Index size) {
    return secular::Rows{kind, std::span(t.d).subspan(first, size),
                         std::span(t.e).subspan(first, size), first == 0 ? 0 : t.e[first - 1],
                         first + size == n};
  };

  const auto leaf_levels = static_cast<Index>(std::bit_width(2 * std::size_t(leaf) - 1));
  const Index room = for_vectors ? leaf_levels * doubles_in<secular::Line> : 0;
  const Index height = room + doubles_in<secular::Eigenpair>;
  engine.on_all_ranks([&] { leaves.assign(height * n, 0); });
  const DirectCores cores(sequence, n);
  Index info = 0;
  if (cores) {
    cores.share(n, leaf, [&](Index first, Index size) {
      secular::solve_leaf(rows(first, size), {&leaves[first * height], height, size, height});
    });
    info = sequence.wait();
  } else {
    const Replica all = replica_of(sequence, leaves, n, leaf);
    info = fill_together(sequence, n, leaf, leaves,
                         [&](Tasks& tasks, int rank, Index first, Index size) {
                           tasks.submit(SolveLeaf{rows(first, size)}, all.on(rank, first, size));
                         });
  }
  if (info != 0) return info;

  secular::Merger merger(rows(0, n), count * leaf);
  for (Index k = 0; k < n; ++k) {
    std::memcpy(&merger.pairs[k], &leaves[k * height + room], sizeof(secular::Eigenpair));
  }
  for (Index width = 2 * leaf; width <= count * leaf; width *= 2) {
    const Pass end = for_vectors || width < count * leaf ? Pass::End : Pass::Weights;
    if (cores) {
      cores.run_passes(end, merger.deflate(width), n);
    } else {
      Index chunk = leaf;
      while (chunk < divide_policy::roots_per_task(engine.machine(), n, width)) chunk *= 2;
      run_passes(sequence, end, merger.deflate(width), n, width, chunk);
    }
    merger.finish();
    if (for_vectors) levels.push_back(merger.lines);
  }

  const bool singular = kind == secular::Kind::Bidiagonal;
  for (const auto& [value, top, bottom] : merger.pairs) {
    const bool zero = singular && value < secular::least_singular_value;
    values.push_back(zero ? 0 : std::ldexp(value, exponent));
  }
  if (singular) std::ranges::reverse(values);
  for (Index k = 0; singular && for_vectors && k < n / 2; ++k) {
    std::swap(levels.back()[k].column, levels.back()[n - 1 - k].column);
  }
  return 0;
}

}  // namespace anole::detail
