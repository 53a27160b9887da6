#include "cudablas/iterate.hpp"

#include "cudablas/reduce.cuh"

namespace anole::cudablas {
namespace {

using namespace refinement;

constexpr int warps = 32;

struct WholeBlock {
  [[nodiscard]] __device__ static int first() { return place_in_block(); }
  [[nodiscard]] __device__ static int stride() { return warps * warp; }
  [[nodiscard]] __device__ static double sum(double x) { return block_sum<warps>(x); }
  [[nodiscard]] __device__ static double max(double x) {
    return block_sum<warps>(x, [](double a, double b) { return fmax(a, b); });
  }
};

__global__ void __launch_bounds__(warps* warp)
    run_stage(Stage stage, const __grid_constant__ System system,
              const __grid_constant__ Columns columns) {
  const Progress progress = Iterate(WholeBlock{}, system, columns, blockIdx.x).run(stage);
  __syncthreads();
  if (place_in_block() == 0) columns.progress[blockIdx.x] = progress;
}

}  // namespace

void iterate(Queue& queue, Stage stage, const System& system, const Columns& columns) {
  launch(queue, columns.wide.cols, {warp, warps}, run_stage, stage, system, columns);
}

}  // namespace anole::cudablas
