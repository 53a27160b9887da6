// The work on vectors between a solve and a product, as one task for all columns.
#pragma once

#include "compute/core/codelet.hpp"
#include "cudablas/iterate.hpp"

namespace anole::detail {

/// Its operands are those of refinement::Columns, with as many directions as there may be so far.
struct Iteration {
  static constexpr auto name = "iterate";
  refinement::Stage stage;
  refinement::System system;

  struct OneThread {
    static int first() { return 0; }
    static int stride() { return 1; }
    static double sum(double x) { return x; }
    static double max(double x) { return x; }
  };

  static refinement::Columns columns(Tile<refinement::Progress> progress, Tile<float> narrow,
                                     runtime::Tiles<double> rest) {
    refinement::Columns all{progress.data, narrow, rest[0], rest[1], {}};
    for (std::size_t k = 2; k < rest.size(); ++k) all.directions[k - 2] = rest[k];
    return all;
  }
  void cpu(Tile<refinement::Progress> progress, Tile<float> narrow,
           runtime::Tiles<double> rest) const {
    const refinement::Columns all = columns(progress, narrow, rest);
    for (Index j = 0; j < narrow.cols; ++j) {
      progress.data[j] = refinement::Iterate(OneThread{}, system, all, j).run(stage);
    }
  }
  void cuda(Queue& queue, Tile<refinement::Progress> progress, Tile<float> narrow,
            runtime::Tiles<double> rest) const {
    cudablas::iterate(queue, stage, system, columns(progress, narrow, rest));
  }
};

}  // namespace anole::detail
