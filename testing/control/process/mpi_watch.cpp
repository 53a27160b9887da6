// Watches Anole's calls of MPI through the profiling interface. The arguments are the thread level,
// and perhaps a function that is to fail on rank 0.
#include <anole/anole.hpp>
#include <atomic>
#include <cmath>
#include <iostream>
#include <thread>

namespace {

int level = MPI_THREAD_MULTIPLE;
const std::thread::id main_thread = std::this_thread::get_id();
std::string_view failing;
std::atomic<int> inside = 0, violations = 0, calls = 0;
std::atomic<bool> programs_turn = false;

int watch(std::string_view name, auto call) {
  const bool on_main = std::this_thread::get_id() == main_thread;
  const bool crowded = inside++ > 0 || programs_turn;
  if ((level < MPI_THREAD_SERIALIZED && !on_main) || (level < MPI_THREAD_MULTIPLE && crowded)) {
    if (violations++ == 0) std::cerr << name << " breaks the thread level\n";
  }
  ++calls;
  const int code = name == failing ? MPI_ERR_OTHER : call();
  --inside;
  return code;
}

// Routines with collective steps, while tiles are on their way.
bool solves(const anole::Context& context) {
  using namespace anole;
  const Matrix<double> a(context, 300, 300, {.tile = 10}), b(context, 40, 40, {.tile = 8});
  const Matrix<double> x(context, 40, 1, {.tile = 8});
  Sequence sequence(context);
  async::laset(sequence, Uplo::Lower, 1, 41, b);
  async::laset(sequence, Uplo::General, 80, 80, x);
  async::plghe(sequence, 300, Uplo::Lower, a, 1);
  async::potrf(sequence, Uplo::Lower, a);
  const Pivots pivots(context, std::vector{2, 2});
  mixed_posv(Uplo::Lower, b, x, x);
  const bool right = sequence.wait() == 0 && std::abs(lange(Norm::One, x) - 40) < 1e-10;

  programs_turn = true;  // between a wait and the next call
  const Matrix<double> next(context, 8, 8);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  programs_turn = false;
  return right;
}

}  // namespace

#define WATCH(name, parameters, arguments)                  \
  int name parameters {                                     \
    return watch(#name, [&] { return P##name arguments; }); \
  }

WATCH(MPI_Comm_dup, (MPI_Comm c, MPI_Comm* d), (c, d))
WATCH(MPI_Comm_size, (MPI_Comm c, int* n), (c, n))
WATCH(MPI_Test, (MPI_Request * r, int* f, MPI_Status* s), (r, f, s))
WATCH(MPI_Testsome, (int n, MPI_Request* r, int* c, int* i, MPI_Status* s), (n, r, c, i, s))
WATCH(MPI_Isend, (const void* b, int n, MPI_Datatype t, int p, int g, MPI_Comm c, MPI_Request* r),
      (b, n, t, p, g, c, r))
WATCH(MPI_Irecv, (void* b, int n, MPI_Datatype t, int p, int g, MPI_Comm c, MPI_Request* r),
      (b, n, t, p, g, c, r))
WATCH(MPI_Bcast, (void* b, int n, MPI_Datatype t, int p, MPI_Comm c), (b, n, t, p, c))
WATCH(MPI_Allgather,
      (const void* a, int m, MPI_Datatype s, void* b, int n, MPI_Datatype t, MPI_Comm c),
      (a, m, s, b, n, t, c))

int main(int argc, char** argv) {
  const std::string_view wanted = argv[1];
  if (wanted == "funneled") level = MPI_THREAD_FUNNELED;
  if (wanted == "serialized") level = MPI_THREAD_SERIALIZED;
  if (wanted == "plain") {
    MPI_Init(nullptr, nullptr);
    MPI_Query_thread(&level);
  } else {
    MPI_Init_thread(nullptr, nullptr, level, &level);
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  const std::string_view function = argc > 2 ? argv[2] : "";
  if (function == "MPI_Comm_dup") failing = function;

  bool right = false;
  try {
    const anole::Context context({.cpus = 1});
    if (context.rank() == 0) failing = function;
    right = solves(context);
  } catch (const anole::Error& error) {
    std::cerr << "caught " + std::string(error.what()) + '\n';
  }
  MPI_Finalize();
  if (!right || violations > 0 || calls < 100) return 2;
  std::cerr << "passed\n";
}
