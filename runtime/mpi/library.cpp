#include "runtime/mpi/library.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/report.hpp"

namespace anole::runtime::mpi {
namespace {

bool started_here = false;
int world_size = 0;                            // at the time that the end was put off
pid_t ends_at_exit_of = 0;                     // a child of fork must leave MPI alone
auto& abandoned = *new std::vector<MPI_Comm>;  // outlives the exit handlers

std::string describe(int code, const char* function) {
  std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return fmt::format("{} failed: {}", function, text.data());
}

bool others_exit_too(bool wait_forever) {
  using std::chrono::steady_clock;
  std::vector<MPI_Request> barriers(abandoned.size());
  for (std::size_t k = 0; k < barriers.size(); ++k) {
    check(MPI_Ibarrier(abandoned[k], &barriers[k]), "MPI_Ibarrier");
  }
  const auto deadline = steady_clock::now() + std::chrono::seconds(10);
  while (wait_forever || steady_clock::now() < deadline) {
    int done = 0;
    check(MPI_Testall(barriers.size(), barriers.data(), &done, MPI_STATUSES_IGNORE), "MPI_Testall");
    if (done != 0) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

void end_at_exit(int status, void* /*none*/) {
  // A lone process has no one to wait for, and MPICH's MPI_Abort may be what has called exit.
  if (getpid() != ends_at_exit_of || (status != 0 && world_size == 1)) return;
  if (finalized() || (status == 0 && !started_here)) return;
  std::fflush(nullptr);
  if (others_exit_too(status == 0) && started_here) MPI_Finalize();
}

}  // namespace

void require(int code, const char* function) {
  if (code != MPI_SUCCESS) fail(Code::Unexpected, "{}", describe(code, function));
}

void check(int code, const char* function) {
  if (code == MPI_SUCCESS) return;
  std::fprintf(stderr, "CHAMELEON ERROR: %s; ending the job\n", describe(code, function).c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::abort();
}

bool finalized() {
  int flag = 0;
  MPI_Finalized(&flag);
  return flag != 0;
}

bool exchange_yielding(bool yield) {
  static void* const set = dlsym(RTLD_DEFAULT, "opal_progress_set_yield_when_idle");
  return set != nullptr && reinterpret_cast<bool (*)(bool)>(set)(yield);
}

bool start() {
  if (finalized()) {
    fail(Code::NotSupported,
         "MPI has been finalized and cannot start again; to start Anole more than once, ask the "
         "first context to keep MPI until exit, or call MPI_Init_thread first and MPI_Finalize "
         "last");
  }
  int flag = 0;
  MPI_Initialized(&flag);
  if (flag != 0) return false;
  if (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &flag) != MPI_SUCCESS) {
    fail(Code::Unexpected, "MPI does not start");
  }
  return started_here = true;
}

void end() {
  if (ends_at_exit_of == 0) MPI_Finalize();
}

void keep_until_exit() {
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  if (std::exchange(ends_at_exit_of, getpid()) == 0) on_exit(end_at_exit, nullptr);
}

void meet_at_exit(MPI_Comm comm) {
  abandoned.push_back(comm);
  keep_until_exit();
}

}  // namespace anole::runtime::mpi
