// Programs that throw, exit or fork. The argument names one.
#include <chameleon.h>
#include <sys/wait.h>
#include <unistd.h>

#include <anole/anole.hpp>
#include <cstdlib>
#include <iostream>
#include <map>
#include <thread>

namespace {

using namespace anole;

Matrix<double> definite(const Context& context, Memory memory = {}) {
  Matrix<double> a(context, 1500, 1500, {.tile = 100, .memory = memory});
  plghe(1500, Uplo::Lower, a, 1);
  return a;
}

void start_potrf(const Matrix<double>& a) {
  Sequence sequence(a);
  async::potrf(sequence, Uplo::Lower, a);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

int first_rank_throws(bool in_flight, const std::function<void()>& handler) {
  try {
    const Context context;
    const Matrix<double> a = definite(context, in_flight ? Memory::Block : Memory::PerTile);
    if (in_flight) start_potrf(a);
    if (context.rank() == 0) throw std::runtime_error("no input");
    potrf(a);
  } catch (const std::exception& error) {
    std::cerr << "caught " + std::string(error.what()) + '\n';
    handler();
    return 1;
  }
  return 0;
}

int throw_and_abort() {
  return first_rank_throws(false, [] {
#ifdef ANOLE_USE_MPI
    MPI_Abort(MPI_COMM_WORLD, 7);
#endif
    std::exit(7);
  });
}

// The other ranks never call Anole again.
int throw_alone() {
  try {
    const Context context;
    if (context.rank() == 0) throw std::runtime_error("no input");
    pause();
  } catch (const std::exception& error) {
    std::cerr << "caught " << error.what() << '\n';
  }
  return 1;
}

int exit_in_flight() {
  const Context context;
  const Matrix<double> a = definite(context);
  start_potrf(a);
  std::exit(0);
}

int first_rank_exits() {
  const Context context;
  const Matrix<double> a = definite(context);
  start_potrf(a);
  if (context.rank() == 0) std::exit(0);
  try {
    lange(Norm::One, a);
  } catch (const Error& error) {
    std::cerr << "caught " << error.what() << '\n';
  }
  return 0;
}

int exit_in_callback() {
  const Context context;
  const Matrix<double> a = definite(context), b(context, 1, 1);
  start_potrf(a);
  map(Uplo::General, b, [](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) { std::exit(0); });
  return 1;
}

int c_returns_in_flight() {
  CHAM_desc_t* a = nullptr;
  RUNTIME_sequence_t* sequence = nullptr;
  static RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  CHAMELEON_Init(-1, -1);
  CHAMELEON_Desc_Create(&a, nullptr, ChamRealDouble, 100, 100, 0, 1500, 1500, 0, 0, 1500, 1500,
                        CHAMELEON_Comm_size(), 1);
  CHAMELEON_dplgsy_Tile(1500, ChamLower, a, 1);
  CHAMELEON_Sequence_Create(&sequence);
  return CHAMELEON_dpotrf_Tile_Async(ChamLower, a, sequence, &request);
}

int fork_children() {
  const Context context;
  const Matrix<double> a = definite(context, Memory::Block);
  Sequence sequence(context);
  async::potrf(sequence, Uplo::Lower, a);
  const std::vector<std::function<void()>> calls{[&] { potrf(a); }, [] { Context(); },
                                                 [&] { sequence.wait(); }};
  for (const auto& call : calls) {
    if (fork() == 0) {
      try {
        call();
      } catch (const Error& error) {
        return std::string_view(error.what()).find("forked") != std::string_view::npos ? 0 : 1;
      }
      return 1;
    }
    int status = 1;
    wait(&status);
    if (status != 0) return 1;
  }
  return static_cast<int>(sequence.wait());
}

int plan_twice() {
  for (const int ranks : {2, 4}) {
    const Plan plan(ranks);
    potrf(Matrix<double>(plan.context(), 30, 30, {.tile = 10}));
    if (plan.loads()[0].tasks == 0) return 1;
  }
  return static_cast<int>(potrf(definite(Context())));
}

int plan_after_context() {
  static_cast<void>(Context());
  const Plan plan(2);
  potrf(Matrix<double>(plan.context(), 30, 30, {.tile = 10}));
  return plan.loads()[0].tasks > 0 ? 0 : 1;
}

// The last context is the C interface's.
int restart() {
  for (const Mpi mpi : {Mpi::UntilExit, Mpi::UntilContextEnds}) {
    if (potrf(definite(Context({.mpi = mpi}))) != 0) return 1;
  }
  return CHAMELEON_InitMpi(-1, -1, ChamMpiUntilExit) + CHAMELEON_Finalize();
}

int without_mpi() {
  int started = 0;
  for (int round = 0; round < 2; ++round) {
    const Context context({.mpi = Mpi::Never});
    if (context.size() != 1 || potrf(definite(context)) != 0) return 1;
  }
  if (CHAMELEON_InitMpi(1, 0, ChamMpiNever) + CHAMELEON_Finalize() != 0) return 1;
#ifdef ANOLE_USE_MPI
  MPI_Initialized(&started);
#endif
  return started;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::function<int()>> programs{
      {"throw", [] { return first_rank_throws(false, [] {}); }},
      {"throw-in-flight", [] { return first_rank_throws(true, [] {}); }},
      {"throw-and-abort", throw_and_abort},
      {"throw-alone", throw_alone},
      {"exit", exit_in_flight},
      {"first-rank-exits", first_rank_exits},
      {"exit-in-callback", exit_in_callback},
      {"c-returns", c_returns_in_flight},
      {"fork", fork_children},
      {"restart", restart},
      {"without-mpi", without_mpi},
      {"plan-twice", plan_twice},
      {"plan-after-context", plan_after_context}};
  std::cerr << "started\n";
  return programs.at(argv[argc - 1])();
}
