#include "testing/support.hpp"

namespace anole::testing {
namespace {

std::optional<Context> shared_context;

}  // namespace

Index number_in(const char* variable, Index otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::stoll(text);
}

int world_rank() {
  int rank = 0;
#ifdef ANOLE_USE_MPI
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
  return rank;
}

int world_size() {
  int size = 1;
#ifdef ANOLE_USE_MPI
  MPI_Comm_size(MPI_COMM_WORLD, &size);
#endif
  return size;
}

void combine([[maybe_unused]] void* bytes, [[maybe_unused]] std::size_t count) {
#ifdef ANOLE_USE_MPI
  MPI_Allreduce(MPI_IN_PLACE, bytes, static_cast<int>(count), MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
#endif
}

Context& context() {
  if (!shared_context) {
    stop();
    shared_context.emplace();
  }
  return *shared_context;
}

void start_c() {
  if (CHAMELEON_Initialized() != 0) return;
  stop();
  EXPECT_EQ(CHAMELEON_Init(-1, -1), CHAMELEON_SUCCESS);
}

void stop() {
  shared_context.reset();
  if (CHAMELEON_Initialized() != 0) CHAMELEON_Finalize();
}

std::vector<Grid> grids() {
  std::vector<Grid> all;
  for (int p = 1; p <= world_size(); ++p) {
    for (int q = 1; p * q <= world_size(); ++q) all.push_back({p, q});
  }
  return all;
}

std::string captured_stderr() {
  std::istringstream printed(::testing::internal::GetCapturedStderr());
  std::string kept;
  for (std::string line; std::getline(printed, line);) {
    if (!line.starts_with("CHAMELEON WARNING: the binding leaves")) kept += line + '\n';
  }
  return kept;
}

void expect_error(Code code, const std::string& text, const std::function<void()>& action) {
  try {
    action();
    ADD_FAILURE() << "no error, where one about '" << text << "' was expected";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_THAT(error.what(), ::testing::HasSubstr(text));
  }
}

void expect_status(int status, const std::string& text, const std::function<int()>& call) {
  ::testing::internal::CaptureStderr();
  const int result = call();
  const std::string printed = captured_stderr();
  EXPECT_EQ(result, status) << printed;
  EXPECT_THAT(printed, ::testing::StartsWith("CHAMELEON ERROR: CHAMELEON_"));
  EXPECT_THAT(printed, ::testing::HasSubstr(text));
  EXPECT_EQ(std::count(printed.begin(), printed.end(), '\n'), 1) << printed;
}

}  // namespace anole::testing
