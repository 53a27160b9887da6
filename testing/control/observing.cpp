// Traces, statistics and progress. Each test begins and ends without a context.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "cli/timeline.cpp"  // NOLINT(bugprone-suspicious-include): not in the library
#include "testing/support.hpp"

namespace anole::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using Counts = std::map<std::string, int>;

constexpr int tile = 8, tiles = 6, order = tile * tiles, tile_bytes = tile * tile * 8;
const Counts cholesky_counts{{"potrf", tiles},
                             {"trsm", tiles*(tiles - 1) / 2},
                             {"syrk", tiles*(tiles - 1) / 2},
                             {"gemm", tiles*(tiles - 1) * (tiles - 2) / 6}};

// Each rank works in an empty folder of its own.
class LifecycleObserving : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    fs::create_directory(folder_);
    fs::current_path(folder_);
  }
  void TearDown() override {
    stop();
    fs::current_path(former_);
    fs::remove_all(folder_);
  }

 private:
  fs::path former_ = fs::current_path();
  fs::path folder_ = former_ / fmt::format("observing-{}", getpid());
};

std::string printed(const std::function<void()>& action) {
  ::testing::internal::CaptureStderr();
  action();
  return captured_stderr();
}

std::string contents(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<json> tasks_in(const std::string& path) {
  std::vector<json> tasks = json::parse(contents(path)).at("traceEvents");
  std::erase_if(tasks, [](const json& event) { return event.at("ph") != "X"; });
  return tasks;
}

Counts counts_in(const std::string& path) {
  Counts counts;
  for (const json& task : tasks_in(path)) ++counts[task.at("name")];
  return counts;
}

Index summed(Index mine) {
  std::vector<Index> all(world_size());
  all[world_rank()] = mine;
  combine(all.data(), all.size() * sizeof(Index));
  return std::reduce(all.begin(), all.end());
}

void factor(const Context& context) {
  const Matrix<double> a(context, order, order, {.tile = tile, .grid = {world_size(), 1}});
  plgsy(order, Uplo::Lower, a, 1);
  EXPECT_EQ(potrf(Uplo::Lower, a), 0);
}

// Observes the factorization alone.
void factor_in_c(int option) {
  CHAM_desc_t* a = nullptr;
  CHAMELEON_Desc_Create(&a, nullptr, ChamRealDouble, tile, tile, tile * tile, order, order, 0, 0,
                        order, order, world_size(), 1);
  CHAMELEON_dplgsy_Tile(order, ChamLower, a, 1);
  EXPECT_EQ(CHAMELEON_Enable(option), 0);
  EXPECT_EQ(CHAMELEON_dpotrf_Tile(ChamLower, a), 0);
  EXPECT_EQ(CHAMELEON_Disable(option), 0);
  CHAMELEON_dplgsy_Tile(order, ChamLower, a, 1);
  CHAMELEON_Desc_Destroy(&a);
}

// With rows dealt in turn, a tile of L goes to the other ranks that own a row below it.
Index cholesky_bytes(int rank) {
  Index bytes = 0;
  for (int i = rank; i < tiles; i += world_size()) {
    bytes += Index{i + 1} * std::min(tiles - 1 - i, world_size() - 1) * tile_bytes;
  }
  return bytes;
}

// Keeps rank 0's one worker busy for this long.
void dawdle(const Context& context, int milliseconds) {
  constexpr int tasks = 20;
  map(Uplo::General, Matrix<double>(context, tasks, 1, {.tile = 1, .grid = {1, 1}}),
      [=](Tile<double> /*tile*/, Index /*row*/, Index /*col*/) {
        std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds / tasks));
      });
}

TEST_F(LifecycleObserving, TheTraceHasEveryTaskInItsPlace) {
  const Variable trace("ANOLE_TRACE", world_rank() == 0 ? " Run 1.json\r" : "");
  factor(Context({2, 0}));
  EXPECT_EQ(fs::is_empty("."), world_rank() != 0);
  if (world_rank() != 0) return;
  Counts expected = cholesky_counts;
  expected["generate"] = tiles * (tiles + 1) / 2;
  EXPECT_EQ(counts_in("Run 1.json"), expected);

  std::vector<json> tasks = tasks_in("Run 1.json");
  std::ranges::stable_sort(tasks, {}, [](const json& task) { return task["ts"].get<double>(); });
  std::map<int, double> lane_ends;
  double flops = 0;
  double potrf_end = 0;
  int step = 0;
  for (const json& task : tasks) {
    const double start = task["ts"];
    const double end = start + task["dur"].get<double>();
    EXPECT_GE(start, std::exchange(lane_ends[task["tid"]], end));
    if (task["name"] != "generate") flops += task["args"]["flops"].get<double>();
    if (task["name"] != "potrf") continue;
    // These follow each other from rank to rank, which shows only if the clocks agree.
    EXPECT_EQ(task["pid"], step++ % world_size() + 1);
    EXPECT_GT(start, std::exchange(potrf_end, end));
  }
  EXPECT_NEAR(flops, order * order * order / 3.0, order * order);
  EXPECT_THAT(contents("Run 1.json"), HasSubstr(fmt::format("\"rank {}\"", world_size() - 1)));

  draw_timeline("Run 1.json", "run.svg");
  for (const char* text : {">77 tasks in ", ">rank 0<", ">CPU 0<", ">potrf ", ">gemm "}) {
    EXPECT_THAT(contents("run.svg"), HasSubstr(text));
  }
}

TEST_F(LifecycleObserving, EnableAndDisableBracketTheTrace) {
  for (const char* runtime : {"starpu", "serial"}) {
    const Variable chosen("ANOLE_RUNTIME", world_size() == 1 ? runtime : "");
    start_c();
    factor_in_c(CHAMELEON_GENERATE_TRACE);
    EXPECT_EQ(CHAMELEON_Finalize(), 0);
    if (world_rank() != 0) continue;
    EXPECT_EQ(counts_in("anole-trace.json"), cholesky_counts);
  }
}

TEST_F(LifecycleObserving, NothingIsObservedUnasked) {
  const Variable quiet("CHAMELEON_WARNINGS", "0");
  EXPECT_THAT(printed([] { factor(Context()); }), Not(HasSubstr("anole:")));
  EXPECT_TRUE(fs::is_empty("."));
}

TEST_F(LifecycleObserving, TheTraceIsCapped) {
  const Variable trace("ANOLE_TRACE", "capped.json");
  const Variable limit("ANOLE_TRACE_LIMIT", "10");
  const std::string warning = printed([] { factor(Context()); });
  if (world_rank() != 0) return;
  EXPECT_EQ(tasks_in("capped.json").size(), 10);
  EXPECT_THAT(warning, HasSubstr("leaves out the last 67 tasks"));
  draw_timeline("capped.json", "capped.svg");
  EXPECT_THAT(contents("capped.svg"), HasSubstr("67 more were not recorded"));
}

TEST_F(LifecycleObserving, AnUnwritableTraceFailsAllRanks) {
  const Variable quiet("CHAMELEON_WARNINGS", "0");
  {
    const Variable trace("ANOLE_TRACE", "missing/trace.json");
    expect_status(CHAMELEON_ERR_FILESYSTEM, "missing/trace.json: No such file",
                  [] { return CHAMELEON_Init(1, 0); });
    EXPECT_EQ(CHAMELEON_Initialized(), 0);
  }
  {
    const Variable trace("ANOLE_TRACE", "/dev/full");
    start_c();
    expect_status(CHAMELEON_ERR_FILESYSTEM, "No space left", CHAMELEON_Finalize);
    EXPECT_EQ(CHAMELEON_Initialized(), 0);
  }
  fs::create_directory("anole-trace.json");
  start_c();
  expect_status(CHAMELEON_ERR_FILESYSTEM, "Is a directory",
                [] { return CHAMELEON_Enable(CHAMELEON_GENERATE_TRACE); });
  EXPECT_EQ(CHAMELEON_Finalize(), 0);
}

TEST_F(LifecycleObserving, StatisticsCountTasksAndBytes) {
  EXPECT_EQ(CHAMELEON_Bytes_Sent(), -1);
  EXPECT_EQ(CHAMELEON_Init(1, 0), 0);
  factor_in_c(CHAMELEON_GENERATE_STATS);
  EXPECT_EQ(CHAMELEON_Bytes_Sent(), cholesky_bytes(world_rank()));
  const Index bytes = summed(CHAMELEON_Bytes_Sent());
  const std::string table = printed(CHAMELEON_Finalize);
  if (world_rank() != 0) {
    EXPECT_EQ(table, "");
    return;
  }
  for (const auto& [kernel, count] : cholesky_counts) {
    EXPECT_THAT(table,
                ContainsRegex(fmt::format("{} +CPU +{} +[0-9.]+ +[0-9.]+\n", kernel, count)));
  }
  EXPECT_THAT(table, Not(HasSubstr("generate")));
  EXPECT_THAT(table, HasSubstr(fmt::format("bytes moved: {} between ranks", bytes)));
}

TEST_F(LifecycleObserving, StatisticsTellBusyFromIdle) {
  const Variable statistics("CHAMELEON_GENERATE_STATS", world_rank() == 0 ? "1" : "");
  const std::string table = printed([] { dawdle(Context({1, 0}), 400); });
  if (world_rank() != 0) return;
  double busy = 0;
  double idle = 0;
  double available = 0;
  std::sscanf(table.substr(table.find("  map")).c_str(), " map CPU 20 %lf", &busy);
  std::sscanf(table.substr(table.find("idle:")).c_str(), "idle: %lf s of %lf", &idle, &available);
  EXPECT_GE(busy, 0.4) << table;
  EXPECT_GE(idle, 0.2 * (world_size() - 1)) << table;  // the other ranks have no task
  EXPECT_NEAR(busy + idle, available, 0.05) << table;
}

TEST_F(LifecycleObserving, PartialSumsCountAsTraffic) {
  const Variable trace("ANOLE_TRACE", "sums.json");
  const Variable algorithm("CHAMELEON_GEMM_ALGO", "summa_a");
  const int ranks = world_size();
  {
    // Each rank has one tile of A and the tile of B that goes with it, and rank 0 has C.
    const Context context({1, 0});
    const Matrix<double> a(context, tile, tile * ranks, {.tile = tile, .grid = {1, ranks}});
    const Matrix<double> b(context, tile * ranks, 3, {.tile = tile, .grid = {ranks, 1}});
    gemm(1, a, b, 0, Matrix<double>(context, tile, 3, {.tile = tile}));
    EXPECT_EQ(context.bytes_sent(), world_rank() == 0 ? 0 : tile * 3 * 8);
  }
  if (world_rank() != 0) return;
  EXPECT_EQ(counts_in("sums.json")["gersum"], ranks - 1);
}

TEST_F(LifecycleObserving, OnlyALongCallShowsABar) {
  const Variable progress("CHAMELEON_PROGRESS", "1");
  const Context context({1, 0});
  EXPECT_EQ(printed([&] { dawdle(context, 20); }), "");
  const std::string bar = printed([&] { dawdle(context, 2000); });
  if (world_rank() != 0) {
    EXPECT_EQ(bar, "");
    return;
  }
  EXPECT_THAT(bar, ContainsRegex(R"(\[#+\.+\] +[0-9]+% 0:0[0-9] left)"));
  EXPECT_THAT(bar, ContainsRegex(R"(\[#+\] 100% in 0:0[0-9])"));
}

TEST_F(LifecycleObserving, ACallbackReplacesTheBar) {
  static std::vector<double> fractions;
  fractions.clear();
  const Variable progress("CHAMELEON_PROGRESS", "1");
  CHAMELEON_Set_update_progress_callback(
      [](int done, int total) { fractions.push_back(static_cast<double>(done) / total); });
  const Context context({1, 0});
  EXPECT_EQ(printed([&] { dawdle(context, 2000); }), "");
  CHAMELEON_Set_update_progress_callback(nullptr);
  EXPECT_EQ(fractions.empty(), world_rank() != 0);
  if (fractions.empty()) return;
  EXPECT_TRUE(std::ranges::is_sorted(fractions));
  EXPECT_THAT(fractions.front(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(1)));
  EXPECT_EQ(std::ranges::count(fractions, 1), 1);
}

TEST_F(LifecycleObserving, ThePictureStaysSmallAndNamesStayText) {
  {
    std::ofstream file("many.json");
    file << R"({"traceEvents":[{"ph":"X","name":"<a>&\u0001é","pid":1,"tid":9,"ts":0,"dur":1e5})";
    for (int k = 0; k < 100000; ++k) {
      file << fmt::format(R"(,{{"ph":"X","name":"k{}","pid":1,"tid":{},"ts":{},"dur":{}}})", k % 13,
                          k % 4, k, k % 5);
    }
    file << "]}";
  }
  draw_timeline("many.json", "many.svg");
  EXPECT_LT(fs::file_size("many.svg"), 100000);
  EXPECT_THAT(contents("many.svg"), HasSubstr(">&#60;a&#62;&#38; é 33.3%<"));
  EXPECT_THAT(contents("many.svg"), HasSubstr(">others "));
}

TEST_F(LifecycleObserving, ABadFileIsNotDrawn) {
  const auto expect_refusal = [](const char* trace, const char* svg, const char* cause) {
    if (trace != nullptr) std::ofstream("in.json") << trace;
    EXPECT_THAT([&] { draw_timeline("in.json", svg); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  expect_refusal(nullptr, "out.svg", "in.json: No such file");
  expect_refusal("{\n\"traceEvents\":[", "out.svg", "line 2");
  expect_refusal(R"({"traceEvents":[]})", "out.svg", "no tasks");
  expect_refusal(R"({"traceEvents":[{"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":1}]})",
                 "missing/out.svg", "cannot write missing/out.svg");
}

}  // namespace
}  // namespace anole::testing
