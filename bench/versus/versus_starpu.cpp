// The time per task of dpotrf on tiny tiles, against the same graph given straight to StarPU:
//
//   versus_starpu [order [tile size]]
//
// Both run on the same workers under the same scheduler, with their tiles already registered.
#include <fmt/format.h>
#include <starpu.h>

#include <anole/anole.hpp>

#include "bench/measure.hpp"

namespace {

using namespace anole;
using cli::Dense;
using cli::median;

struct Block {
  double* data;
  int n, ld;
};

Block block(void* buffer) {
  const auto& matrix = *static_cast<starpu_matrix_interface*>(buffer);
  return {reinterpret_cast<double*>(matrix.ptr), static_cast<int>(matrix.nx),
          static_cast<int>(matrix.ld)};
}

starpu_codelet codelet(starpu_cpu_func_t body, int inputs) {
  starpu_codelet result{};
  result.cpu_funcs[0] = body;
  result.nbuffers = inputs + 1;
  for (int k = 0; k <= inputs; ++k) result.modes[k] = k < inputs ? STARPU_R : STARPU_RW;
  return result;
}

// NOLINTBEGIN(readability-named-parameter)
starpu_codelet factor = codelet(
    [](void** t, void*) {
      const Block a = block(t[0]);
      LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', a.n, a.data, a.ld);
    },
    0);
starpu_codelet solve = codelet(
    [](void** t, void*) {
      const Block a = block(t[0]);
      const Block b = block(t[1]);
      cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, a.n, a.n, 1,
                  a.data, a.ld, b.data, b.ld);
    },
    1);
starpu_codelet square = codelet(
    [](void** t, void*) {
      const Block a = block(t[0]);
      const Block c = block(t[1]);
      cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, a.n, a.n, -1, a.data, a.ld, 1, c.data,
                  c.ld);
    },
    1);
starpu_codelet product = codelet(
    [](void** t, void*) {
      const Block a = block(t[0]);
      const Block b = block(t[1]);
      const Block c = block(t[2]);
      cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, a.n, a.n, a.n, -1, a.data, a.ld, b.data,
                  b.ld, 1, c.data, c.ld);
    },
    2);
// NOLINTEND(readability-named-parameter)

void submit(starpu_codelet& kernel, int priority,
            std::initializer_list<starpu_data_handle_t> tiles) {
  starpu_task* task = starpu_task_create();
  task->cl = &kernel;
  task->priority = priority;
  std::copy(tiles.begin(), tiles.end(), task->handles);
  if (starpu_task_submit(task) != 0) throw std::runtime_error("StarPU refuses a task");
}

double bare_starpu(Dense<double>& matrix, int tile) {
  const int nt = static_cast<int>(matrix.rows / tile);
  std::vector<starpu_data_handle_t> handles(nt * nt);
  const auto a = [&](int i, int j) -> starpu_data_handle_t& { return handles[i + j * nt]; };
  for (int k = 0; k < nt * nt; ++k) {
    starpu_matrix_data_register(&handles[k], STARPU_MAIN_RAM,
                                reinterpret_cast<uintptr_t>(&matrix(k % nt * tile, k / nt * tile)),
                                matrix.ld(), tile, tile, sizeof(double));
  }
  starpu_resume();  // Anole's workers sleep between its calls
  const double start = starpu_timing_now();
  for (int k = 0; k < nt; ++k) {
    submit(factor, -k * nt, {a(k, k)});
    for (int i = k + 1; i < nt; ++i) submit(solve, -k * nt - (i - k), {a(k, k), a(i, k)});
    for (int j = k + 1; j < nt; ++j) {
      submit(square, -j * nt, {a(j, k), a(j, j)});
      for (int i = j + 1; i < nt; ++i)
        submit(product, -j * nt - (i - j), {a(i, k), a(j, k), a(i, j)});
    }
  }
  starpu_task_wait_for_all();
  const double microseconds = starpu_timing_now() - start;
  for (starpu_data_handle_t handle : handles) starpu_data_unregister(handle);
  starpu_pause();
  return microseconds;
}

}  // namespace

int main(int argc, char** argv) {
  const int tile = argc > 2 ? std::stoi(argv[2]) : 8;
  const int nt = (argc > 1 ? std::stoi(argv[1]) : 384) / tile;
  const int n = nt * tile;
  blas_library::set_threads(1);
  const Context context({.gpus = 0});
  const Dense<double> start = cli::random_symmetric<double>(true, n, n, 1);
  Dense<double> ours = start;
  Dense<double> theirs;
  const auto wrapped = Matrix<double>::wrap(context, ours.tile(), tile);

  std::vector<double> our_times;
  std::vector<double> their_times;
  for (int run = 0; run < 8; ++run) {
    theirs = start;
    their_times.push_back(bare_starpu(theirs, tile));
    std::ranges::copy(start.values, ours.values.begin());
    const double before = starpu_timing_now();
    potrf(wrapped);
    our_times.push_back(starpu_timing_now() - before);
  }

  const double tasks = nt * (nt + 1.0) * (nt + 2.0) / 6;
  const bool agree = in_ulps(ours - theirs, norm(theirs)) <= 10;
  fmt::print("{} tasks on {} workers: StarPU {:.2f} us each, Anole {:.2f} us, ratio {:.3f} {}\n",
             tasks, context.cpus(), median(their_times) / tasks, median(our_times) / tasks,
             median(their_times) / median(our_times), agree ? "SUCCESS" : "FAILED");
  return agree ? 0 : 1;
}
