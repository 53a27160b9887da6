// A routine on a few ranks of several cores, against ScaLAPACK with a rank on each core:
//
//   mpirun -np 16 --bind-to none versus_scalapack [order [Anole's ranks [routine]]]
//
// The routine is potrf, getrf, geqrf or syevd; or elpa, which is syevd against ELPA's two stages.
//
// ScaLAPACK is timed at several block sizes, and its best counts. Both factor the same matrix, and
// the determinants of their triangular factors must agree. For syevd, a weighted sum over the
// eigenvalues must, and our vectors have their residual checked.
#include <fmt/format.h>
#include <sched.h>

#include <anole/anole.hpp>
#include <anole/lu.hpp>
#include <anole/qr.hpp>
#include <map>
#include <mutex>
#include <thread>

#ifdef ANOLE_ELPA
#include <elpa/elpa.h>
#endif

#include "bench/memory.hpp"
#include "cli/dense/dense.hpp"
#include "cli/variable.hpp"

extern "C" {
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int p, int q);
int numroc_(const int* n, const int* nb, const int* place, const int* source, const int* places);
void pdpotrf_(const char* uplo, const int* n, double* a, const int* i, const int* j,
              const int* desc, int* info, std::size_t length);
void pdgetrf_(const int* m, const int* n, double* a, const int* i, const int* j, const int* desc,
              int* pivots, int* info);
void pdgeqrf_(const int* m, const int* n, double* a, const int* i, const int* j, const int* desc,
              double* tau, double* work, const int* length, int* info);
void pdsyevd_(const char* job, const char* uplo, const int* n, double* a, const int* i,
              const int* j, const int* desc, double* w, double* z, const int* iz, const int* jz,
              const int* desc_z, double* work, const int* length, int* integers, const int* count,
              int* info, std::size_t, std::size_t);
}

namespace {

using namespace anole;

int rank = 0, ranks = 0;
std::string_view routine;
bool by_elpa = false;

// Random and in need of pivoting, or for potrf, with a dominant diagonal.
double element(Index i, Index j, Index n) {
  auto bits = static_cast<std::uint64_t>(1 + i + j * n);
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
  return static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-64 +
         (i == j && routine == "potrf" ? static_cast<double>(n) : 0);
}

// Binds this thread to its part of the cores that the program started with.
void take_cores(int part, int parts) {
  static const std::vector<int> all = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &set)) cores.push_back(core);
    }
    return cores;
  }();
  cpu_set_t mine;
  CPU_ZERO(&mine);
  const std::size_t first = part * all.size() / parts;
  for (std::size_t k = first; k < std::max(first + 1, (part + 1) * all.size() / parts); ++k)
    CPU_SET(all[k], &mine);
  sched_setaffinity(0, sizeof mine, &mine);
}

// MPI_Barrier would spin on the cores that the other ranks are using.
void sleep_until_all_arrive() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

struct Result {
  double seconds = HUGE_VAL, digest = 0;
  Index tile = 0;
  double memory = 0;  // the largest peak of a rank, over its share of the matrix
};

// The weights make it depend on the values' order too.
double weighted_sum(const std::vector<double>& values) {
  const auto n = static_cast<double>(values.size());
  double sum = 0;
  for (double place = 0; const double value : values) sum += ++place * std::log1p(value / n);
  return sum;
}

void fill(const Matrix<double>& a) {
  map(Uplo::General, a, [n = a.rows()](Tile<double> tile, Index row, Index col) {
    for (Index j = 0; j < tile.cols; ++j) {
      for (Index i = 0; i < tile.rows; ++i) tile(i, j) = element(row + i, col + j, n);
    }
  });
}

// Whether Z^T A Z x = W x, for a random x.
bool diagonalizes(const Context& context, const Matrix<double>& z, const std::vector<double>& w) {
  const Index n = z.rows();
  const Matrix<double> a(context, n, n), x(context, n, 1), y(context, n, 1), product(context, n, 1);
  fill(a);
  plrnt(x, 1);
  gemv(1, z, x, 0, y);
  symv(Uplo::Lower, 1, a, y, 0, product);
  map(Uplo::General, x, [&](Tile<double> tile, Index row, Index /*col*/) {
    for (Index i = 0; i < tile.rows; ++i) tile(i, 0) *= w[row + i];
  });
  const double size = lange(Norm::Frobenius, x);
  gemv(-1, transpose(z), product, 1, x);
  return lange(Norm::Frobenius, x) <= 30 * std::sqrt(n) * cli::epsilon<double> * size;
}

Result anole_on(MPI_Comm comm, int n) {
  const cli::Variable alone("OMPI_COMM_WORLD_LOCAL_SIZE", "");  // the other ranks sleep
  Context context(comm, {.gpus = 0});
  cli::reset_peak_memory();
  const double before = cli::host_memory();
  const Matrix<double> a(context, n, n, {.memory = Memory::Block});
  Result best{.tile = context.tile_size(n)};
  std::vector<double> w(n);
  for (int run = 0; run < 2; ++run) {
    fill(a);
    Pivots pivots;
    Reflectors<double> reflectors;
    const double start = MPI_Wtime();
    if (routine == "potrf") potrf(a);
    if (routine == "getrf") getrf(a, pivots);
    if (routine == "geqrf") geqrf(a, reflectors);
    if (routine == "syevd") heevd(Job::Vectors, Uplo::Lower, a, w);
    best.seconds = std::min(best.seconds, MPI_Wtime() - start);
  }
  std::mutex summing;
  map(Uplo::Lower, a, [&](Tile<double> tile, Index row, Index col) {
    const std::lock_guard lock(summing);
    for (Index k = 0; row == col && k < tile.rows; ++k)
      best.digest += std::log(std::abs(tile(k, k)));
  });
  MPI_Allreduce(MPI_IN_PLACE, &best.digest, 1, MPI_DOUBLE, MPI_SUM, comm);
  best.memory = (cli::host_memory("VmHWM:") - before) / (8.0 * n * n / context.size() / 0x1p20);
  MPI_Allreduce(MPI_IN_PLACE, &best.memory, 1, MPI_DOUBLE, MPI_MAX, comm);
  if (routine == "syevd") best.digest = diagonalizes(context, a, w) ? weighted_sum(w) : 0;
  return best;
}

// Takes both triangles of A. Returns a way to solve, once ELPA is set up.
std::function<void(double* a, double* w, double* z)> elpa(
    [[maybe_unused]] const std::map<std::string, Index>& sizes) {
#ifdef ANOLE_ELPA
  int error = elpa_init(ELPA_API_VERSION);
  const std::shared_ptr<elpa_struct> handle(elpa_allocate(&error), [](elpa_t done) {
    int ignored = 0;
    elpa_deallocate(done, &ignored);
  });
  for (const auto& [name, size] : sizes)
    elpa_set_integer(handle.get(), name.c_str(), static_cast<int>(size), &error);
  elpa_set_integer(handle.get(), "mpi_comm_parent", MPI_Comm_c2f(MPI_COMM_WORLD), &error);
  elpa_setup(handle.get());
  elpa_set_integer(handle.get(), "solver", ELPA_SOLVER_2STAGE, &error);
  return [handle](double* a, double* w, double* z) {
    int ignored = 0;  // a failure shows in the values
    elpa_eigenvectors_a_h_a_d(handle.get(), a, w, z, &ignored);
  };
#else
  throw std::runtime_error("this program was built without ELPA");
#endif
}

Result scalapack(int n, int nb, int p, int q, int grid) {
  const int zero = 0;
  const int one = 1;
  const int my_row = rank / q;
  const int my_col = rank % q;
  cli::Dense<double> a(numroc_(&n, &nb, &my_row, &zero, &p), numroc_(&n, &nb, &my_col, &zero, &q));
  const auto for_mine = [&](auto visit) {
    for (Index j = 0; j < a.cols; ++j) {
      for (Index i = 0; i < a.rows; ++i)
        visit(a(i, j), (i / nb * p + my_row) * nb + i % nb, (j / nb * q + my_col) * nb + j % nb);
    }
  };
  for_mine([n](double& x, Index i, Index j) {
    x = by_elpa && i < j ? element(j, i, n) : element(i, j, n);
  });
  const std::array desc{1, grid, n, n, nb, nb, 0, 0, a.ld()};
  const bool spectrum = routine == "syevd";
  cli::Dense<double> z(spectrum ? a.rows : 0, a.cols);
  const int count = spectrum ? 7 * n + 8 * q + 2 : static_cast<int>(a.rows + nb);
  std::vector<int> pivots(count);
  std::vector<double> tau(n);
  const auto length = static_cast<int>(spectrum ? 4 * (a.rows + nb) * (a.cols + nb) + 20 * n
                                                : nb * (a.rows + a.cols + nb));
  std::vector<double> work(by_elpa ? 0 : length);
  const auto two_stages = !by_elpa ? nullptr
                                   : elpa({{"na", n},
                                           {"nev", n},
                                           {"nblk", nb},
                                           {"local_nrows", a.rows},
                                           {"local_ncols", a.cols},
                                           {"process_row", my_row},
                                           {"process_col", my_col}});

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  double* data = a.values.data();
  int info = 0;  // a failure shows in the determinant
  if (routine == "potrf") pdpotrf_("L", &n, data, &one, &one, desc.data(), &info, 1);
  if (routine == "getrf") pdgetrf_(&n, &n, data, &one, &one, desc.data(), pivots.data(), &info);
  if (routine == "geqrf") {
    pdgeqrf_(&n, &n, data, &one, &one, desc.data(), tau.data(), work.data(), &length, &info);
  }
  if (by_elpa) {
    two_stages(data, tau.data(), z.values.data());
  } else if (spectrum) {
    pdsyevd_("V", "L", &n, data, &one, &one, desc.data(), tau.data(), z.values.data(), &one, &one,
             desc.data(), work.data(), &length, pivots.data(), &count, &info, 1, 1);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  Result result{MPI_Wtime() - start, 0, nb};
  for_mine(
      [&](double x, Index i, Index j) { result.digest += i == j ? std::log(std::abs(x)) : 0; });
  MPI_Allreduce(MPI_IN_PLACE, &result.digest, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (spectrum) result.digest = weighted_sum(tau);
  return result;
}

}  // namespace

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const int n = argc > 1 ? std::stoi(argv[1]) : 16384;
  const int our_ranks = argc > 2 ? std::stoi(argv[2]) : 4;
  routine = argc > 3 ? argv[3] : "potrf";
  by_elpa = routine == "elpa";
  if (by_elpa) routine = "syevd";
  if (routine != "potrf" && routine != "getrf" && routine != "geqrf" && routine != "syevd") {
    fmt::print(stderr, "the routine must be potrf, getrf, geqrf, syevd or elpa\n");
    return 1;
  }
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  blas_library::set_threads(1);

  MPI_Comm few = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < our_ranks ? 0 : MPI_UNDEFINED, rank, &few);
  take_cores(rank % our_ranks, our_ranks);
  const Result ours = rank < our_ranks ? anole_on(few, n) : Result{};
  if (rank == 0) {
    fmt::print("Anole, tiles of {}: {:.3f} s; peak memory {:.2f} shares\n", ours.tile, ours.seconds,
               ours.memory);
  }
  sleep_until_all_arrive();

  take_cores(rank, ranks);
  int p = static_cast<int>(std::sqrt(ranks));
  while (ranks % p != 0) --p;
  int grid = 0;
  Cblacs_get(-1, 0, &grid);
  Cblacs_gridinit(&grid, "Row", p, ranks / p);
  double best = HUGE_VAL;
  bool agree = true;
  // The panels of LU and QR are BLAS 2, which favours narrow blocks.
  for (const int nb : {routine == "potrf" ? 384 : 32, 64, 128, 192, 256}) {
    const Result theirs = scalapack(n, nb, p, ranks / p, grid);
    best = std::min(best, theirs.seconds);
    if (rank == 0) {
      agree &= std::abs(ours.digest / theirs.digest - 1) < (routine == "potrf" ? 1e-13 : 1e-10);
      fmt::print("{}, blocks of {}: {:.3f} s; results {}\n", by_elpa ? "ELPA" : "ScaLAPACK", nb,
                 theirs.seconds, agree ? "agree" : "differ");
    }
    int past_best =
        routine == "syevd" && theirs.seconds > 1.05 * best ? 1 : 0;  // its runs are long
    MPI_Bcast(&past_best, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (past_best != 0) break;
  }
  if (rank == 0) fmt::print("Ratio {:.3f} {}\n", best / ours.seconds, agree ? "SUCCESS" : "FAILED");
  MPI_Finalize();
  return agree ? 0 : 1;
}
