// Stored tunings. tuning-version-1.json stands for the files that users have: never change it.
#include <sys/stat.h>

#include <anole/tuning.hpp>
#include <filesystem>
#include <fstream>

#include "testing/support.hpp"

namespace anole::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Each rank has a folder of its own, as on hosts without a shared home.
class LifecycleTuning : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    folder = fs::temp_directory_path() / "anole-tuning-XXXXXX";
    EXPECT_NE(mkdtemp(folder.data()), nullptr);
    variable.emplace("ANOLE_TUNING_DIR", folder);
    const Context context(one_core);
    path = tuning_file(context);
    built_in = context.tile_size(order(1024));
    EXPECT_THAT(context.describe(), HasSubstr("tuning: none"));
    std::getline(std::ifstream(ANOLE_TESTS_FOLDER "/control/tuning-version-1.json"), sample, '\0');
    sample = replaced(sample, "HARDWARE", path.stem());
  }
  void TearDown() override { fs::remove_all(folder); }

  void write(const std::string& text) const { std::ofstream(path) << text; }

  // The order that gives each rank's one core this side. The sample has 512, 1024 and 2048.
  static Index order(double side) { return std::lround(side * std::sqrt(world_size())); }

  // What a start prints, and the tile size that it leads to.
  static std::pair<std::string, Index> start() {
    ::testing::internal::CaptureStderr();
    const Index tile = Context(one_core).tile_size(order(1024));
    return {captured_stderr(), tile};
  }

  void expect_ignored(const std::string& reason) const {
    const auto [printed, tile] = start();
    EXPECT_EQ(tile, built_in) << reason;
    EXPECT_EQ(std::ranges::count(printed, '\n'), world_rank() == 0 ? 1 : 0) << printed;
    EXPECT_THAT(printed, HasSubstr(world_rank() == 0 ? reason : ""));
  }

  static constexpr Options one_core{1, 0};
  std::string folder, sample;
  std::optional<Variable> variable;
  fs::path path;
  Index built_in = 0;
};

TEST_F(LifecycleTuning, ReadsVersion1) {
  write(sample);
  Context context(one_core);
  EXPECT_THAT(context.describe(), HasSubstr(world_rank() == 0 ? path.string() : "of rank 0"));
  for (const auto& [side, tile] : {std::pair{10, 100},
                                   {512, 100},
                                   {700, 100},
                                   {750, 200},
                                   {2048, 500},
                                   {2800, 500},
                                   {100'000, 768}}) {
    EXPECT_EQ(context.tile_size(order(side)), tile) << side;
  }
  EXPECT_EQ(Matrix<double>(context, order(1024), 1).row_start(1), 200);
  context.set_tile_size(77);
  EXPECT_EQ(context.tile_size(order(1024)), 77);
}

TEST_F(LifecycleTuning, AllRanksFollowTheLowestThatHasASoundFile) {
  const int middle = world_size() / 2;
  if (world_rank() == middle) write(sample);
  if (world_rank() > middle) write(replaced(sample, "\"tile\": 200", "\"tile\": 300"));
  EXPECT_EQ(start(), std::pair(std::string(), Index{200}));
  if (world_rank() < middle) write("{");
  EXPECT_EQ(start().second, 200);
}

TEST_F(LifecycleTuning, LayoutAndNewFieldsDoNotMatter) {
  const std::string edited = replaced(replaced(sample, "\n", "\r\n\t"), "\"version\": 1,",
                                      R"("note": [{}], "version" : 1.0e0 ,)");
  write("\xef\xbb\xbf" + edited);
  EXPECT_EQ(start(), std::pair(std::string(), Index{200}));
}

TEST_F(LifecycleTuning, IgnoresADamagedOrForeignFileWithOneWarning) {
  const auto with = [this](const char* from, const char* to) { return replaced(sample, from, to); };
  std::vector<std::pair<std::string, std::string>> files{
      {sample.substr(0, sample.size() / 2), "not a JSON object"},
      {with("\"version\": 1", "\"version\": 2"), "has version 2"},
      {with("\"hardware\": \"", "\"hardware\": \"x"), "other hardware"},
      {with("\"tile\": 500", "\"tile\": 1"), "'tile' is 1"},
      {with("anole-tuning", "other"), "not a tuning file"},
      {"", "not a JSON object"},
      {with("41.5", "-41.5"), "'gflops' is -41.5"},
      {with("6.25", "\"6.25\""), "no number 'gbytes_per_second'"},
      {with("\"streams\": 3", "\"streams\": 2.5"), "not an integer"},
      {with("\"order\": 2048", "\"order\": 1000"), "'order' is 1000"},
      {with("\"cpu\": {", "\"cpu\": 3, \"x\": {"), "no number 'gflops'"},
      {sample + std::string(100'000, ' '), "larger than"}};
  if (world_size() > 1) files.resize(2);  // starts are slow
  for (const auto& [text, reason] : files) {
    write(text);
    expect_ignored(reason);
  }
  EXPECT_EQ(start().first, "") << "a second warning";
  fs::remove(path);
  mkfifo(path.c_str(), 0600);
  expect_ignored("not a regular file");
}

}  // namespace
}  // namespace anole::testing
