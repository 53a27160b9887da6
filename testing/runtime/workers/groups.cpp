// Groups of cores. A function in front of the BLAS notes which threads call it, and on which cores.
#include <sched.h>
#include <unistd.h>

#include <mutex>
#include <set>

#include "testing/runtime/workers/solvers.hpp"

namespace {

std::mutex callers_mutex;
std::map<int, std::set<int>> callers;  // the cores that each thread may run on

}  // namespace

// By this, Anole takes the program for a whole CBLAS.
extern "C" void marker() asm("cblas_ztbsv");
void marker() {}

void cblas_dgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE opa, CBLAS_TRANSPOSE opb, int m, int n, int k,
                 double alpha, const double* a, int lda, const double* b, int ldb, double beta,
                 double* c, int ldc) {
  if (gettid() != getpid()) {
    EXPECT_EQ(anole::blas_library::threads(), 1);
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    const std::lock_guard lock(callers_mutex);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &cores)) callers[gettid()].insert(core);
    }
  }
  ANOLE_REAL(cblas_dgemm)(order, opa, opb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

namespace anole::testing {
namespace {

std::size_t threads_in(auto action) {
  callers.clear();
  action();
  return callers.size();
}

TEST(Groups, EachKernelAndPanelUsesTheWholeGroup) {
  const Context context({.cpus = 3, .gpus = 0, .cores_per_worker = 3});
  EXPECT_EQ(context.cpus(), 1);
  // One tile, so that nothing but the panel has products to share.
  const auto tile = [&](const Dense<double>& a) { return spread(context, a, 400); };
  const Dense<double> a = random_symmetric<double>(true, 400, 400, 1);
  Pivots pivots;
  Reflectors<double> t;
  EXPECT_EQ(threads_in([&] { expect_product<double>(context, 300, 400); }), 3);
  // Members take its blocks as they come, so it must last until each has had a core.
  const Dense<double> large = random_symmetric<double>(true, 2000, 2000, 1);
  EXPECT_EQ(threads_in([&] { potrf(Uplo::Lower, spread(context, large, 2000)); }), 3);
  EXPECT_EQ(threads_in([&] { getrf(tile(a.view(0, 0, 400, 128)), pivots); }), 3);
  EXPECT_EQ(threads_in([&] { geqrf(tile(a), t); }), 3);
}

TEST(Groups, SolveWithRaggedTiles) {
  for (const int cores : {3, 4}) {
    const Context context({.cpus = 4, .gpus = 0, .cores_per_worker = cores});
    EXPECT_EQ(context.cpus(), cores == 3 ? 2 : 1);
    for (const char* solver : {"posv", "gesv", "gels"}) {
      expect_solution<double>(context, solver, 463, 211);
    }
    expect_solution<Z>(context, "gels", 301, 211);
    expect_solution<Z>(context, "posv", 401, 211);
    Dense<double> a = random_symmetric<double>(true, 400, 400, 1);
    a(333, 333) = -1;
    EXPECT_EQ(potrf(Uplo::Upper, spread(context, a, 400)), 334);
  }
}

TEST(Groups, EachThreadHasACoreOfItsOwn) {
  const auto cores = static_cast<std::size_t>(Context({.gpus = 0}).cpus());
  const Variable level("CHAMELEON_PARALLEL_WORKER_LEVEL", "Machine");
  const Context context({.gpus = 0});
  EXPECT_EQ(context.cpus(), 1);
  EXPECT_EQ(threads_in([&] { expect_product<double>(context, 600, 600); }), cores);
  std::set<int> taken;
  for (const auto& [thread, allowed] : callers) {
    EXPECT_EQ(allowed.size(), 1);
    EXPECT_TRUE(taken.insert(*allowed.begin()).second);
  }
}

TEST(Groups, TheCInterfaceFormsAndSwitchesThem) {
  expect_status(illegal, "0 cores per worker", [] { return CHAMELEON_InitPar(2, 0, 0); });
  const Variable in_tasks("CHAMELEON_TILE_SIZE", "200");
  EXPECT_EQ(CHAMELEON_InitPar(2, 0, 2), 0);
  EXPECT_EQ(CHAMELEON_GetThreadNbr(), 1);
  const auto multiply = [] {
    Dense<double> a = random_matrix<double>(200, 200, 1);
    Dense<double> c(200, 200);
    EXPECT_EQ(CHAMELEON_dgemm(ChamNoTrans, ChamNoTrans, 200, 200, 200, 1, a.values.data(), 200,
                              a.values.data(), 200, 0, c.values.data(), 200),
              0);
    EXPECT_TRUE(matches(c, a * a, 1e-12));
  };
  EXPECT_EQ(threads_in(multiply), 2);
  EXPECT_EQ(CHAMELEON_Disable(CHAMELEON_PARALLEL_KERNEL), 0);
  EXPECT_EQ(threads_in(multiply), 1);
  EXPECT_EQ(CHAMELEON_Enable(CHAMELEON_PARALLEL_KERNEL), 0);
  EXPECT_EQ(threads_in(multiply), 2);
  stop();
}

TEST(Groups, ABadLevelNamesThoseOfTheHost) {
  for (const auto& [level, text] :
       {std::pair{"Shelf", "levels of this host are: Machine, NUMANode"},
        {"PCIDev:2", "names 'PCIDev'"},
        {"Core:0", "positive count"},
        {"Core:2x", "positive count"}}) {
    const Variable variable("CHAMELEON_PARALLEL_WORKER_LEVEL", level);
    expect_error(Code::IllegalValue, text, [] { const Context context; });
  }
}

}  // namespace
}  // namespace anole::testing
