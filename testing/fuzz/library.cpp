// The library's parsers: tables of ranks, and tuning files.
#include <anole/distribution.hpp>
#include <anole/error.hpp>
#include <anole/plan.hpp>
#include <bit>

#include "control/tuning_file.hpp"
#include "testing/fuzz/fuzz.hpp"

namespace anole::fuzz {
namespace {

constexpr int table_ranks = 6;

struct TableReading {
  std::vector<std::uint64_t> numbers;
  std::size_t bad_line = 0;
};

TableReading second_reading_of_table(const std::string& text) {
  constexpr std::uint64_t most = 1 << 24;
  const Texts lines = lines_of(text);
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (lines[k].find('\0') != std::string::npos) return {{}, k + 1};
  }
  std::vector<std::uint64_t> numbers;
  const auto complete = [&] {
    return numbers.size() > 2 && numbers.size() == 2 + numbers[0] * numbers[1];
  };
  std::size_t last = 1;
  for (std::size_t k = 0; k < lines.size(); ++k) {
    std::string line = cut(lines[k], '#')[0];
    std::ranges::replace(line, '\t', ' ');
    for (const std::string& word : cut(line, ' ')) {
      if (word.empty()) continue;
      last = k + 1;
      const auto number = numbers.size() >= 2
                              ? whole(word, 0, table_ranks - 1)
                              : whole(word, 1, numbers.empty() ? most : most / numbers[0]);
      if (!number || complete()) return {{}, last};
      numbers.push_back(*number);
    }
  }
  return {numbers, complete() ? 0 : last};
}

std::vector<std::uint64_t> read_table(const std::string& text) {
  static const Plan plan(table_ranks);
  const Distribution table = Distribution::read(plan.context(), file_with(text));
  std::vector<std::uint64_t> numbers(2);
  numbers[0] = table.rows();
  numbers[1] = table.cols();
  for (int k = 0; k < table.rows() * table.cols(); ++k) {
    numbers.push_back(table(k / table.cols(), k % table.cols()));
  }
  return numbers;
}

const Target tables_of_ranks = []() -> Target {
  const Texts samples{"2 3\n0 1 2\n3 4 5\n", "1 1 0", "# a column\r\n3\t1 # size\r\n5\r\n0#\r\n2",
                      "\xEF\xBB\xBF# \xC3\xA9\r1 4\r\r3 2 1 0\r"};
  return {"tables_of_ranks", samples, [](const std::string& text, Dice& dice) {
            const TableReading expected = second_reading_of_table(text);
            if (expected.bad_line == 0) {
              EXPECT_EQ(read_table(text), expected.numbers);
              EXPECT_EQ(read_table(respelled(text, dice)), expected.numbers);
              return true;
            }
            expect_message(refusal<Error>([&] { read_table(text); }).value_or("accepted"),
                           fmt::format("{}:{}: ", file_with(text), expected.bad_line));
            return false;
          }};
}();

// Expects the ranges of docs/reference/tuning-file.md, and returns all values as text.
std::string checked_tuning(const std::string& text) {
  const auto [hardware, tuning] = detail::parse_tuning(text);
  const runtime::Measured& measured = tuning.measured;
  std::string all = hardware + measured.opencl_name;
  const auto within = [&](double value, double least, double most) {
    EXPECT_TRUE(least <= value && value <= most) << value << " after " << all;
    all += fmt::format(" {}", value);
  };
  const auto unit = [&](runtime::Measured::Speed speed, double most, const auto& tiles) {
    within(speed.flops, 1e6, 1e9 * most);
    within(speed.bandwidth, 1e6, 1e9 * most);
    double side = 0;
    for (const detail::TunedTile& entry : tiles) {
      within(entry.side, std::nextafter(side, HUGE_VAL), 1 << 20);
      within(entry.tile, 32, 8192);
      side = entry.side;
    }
  };
  unit(measured.core, 1e4, tuning.cpu_tiles);
  if (measured.gpu.flops != 0) unit(measured.gpu, 1e7, tuning.gpu_tiles);
  if (measured.gpu.flops != 0) within(measured.streams, 1, 32);
  if (measured.opencl.flops != 0) unit(measured.opencl, 1e7, tuning.opencl_tiles);
  for (const auto& [precision, p] : measured.clblast) {
    all += precision;
    for (const auto& [name, value] : p) within(value, 0, 128);
    // The rules of CLBlast's own tuner.
    const std::size_t threads = p.at("MDIMC") * p.at("NDIMC");
    EXPECT_EQ(p.at("KWG") % p.at("KWI"), 0U);
    for (const auto& [block, width, own, loading] :
         {std::array{"MWG", "VWM", "MDIMC", "MDIMA"}, {"NWG", "VWN", "NDIMC", "NDIMB"}}) {
      EXPECT_TRUE(std::has_single_bit(p.at(width)));
      EXPECT_EQ(p.at(block) % (p.at(own) * p.at(width)), 0U);
      EXPECT_EQ(p.at(block) % (p.at(loading) * p.at(width)), 0U);
      EXPECT_EQ(p.at("KWG") % (threads / p.at(loading)), 0U);
    }
  }
  return all;
}

const Target tuning_files = []() -> Target {
  const std::string start = R"({"format": "anole-tuning", "version": 1, "hardware": "h",
"cpu": {"workers": 4, "gflops": 41.5, "gbytes_per_second": 6.25,
"tiles": [{"order": 1024, "tile": 100}, {"order": 2048, "tile": 200}]})";
  const std::string device = R"("workers": 1, "gflops": 4e4, "gbytes_per_second": 2000,
"tiles": [{"order": 4096, "tile": 1024}])";
  const Texts samples{start + "}", start + R"(, "gpu": {"streams": 3, )" + device + "}}",
                      start + R"(, "opencl": {"device": "d", )" + device + R"(, "xgemm": {"s": {
"MWG": 64, "NWG": 32, "KWG": 16, "KWI": 2, "MDIMC": 8, "NDIMC": 8, "MDIMA": 8, "NDIMB": 8,
"VWM": 4, "VWN": 2, "SA": 1, "SB": 0, "STRM": 1, "STRN": 0}}}})"};
  return {"tuning_files", samples, [](const std::string& text, Dice& dice) {
            std::string values;
            const auto message = refusal<Error>([&] { values = checked_tuning(text); });
            if (message) {
              expect_message(*message, "");
              EXPECT_THAT(
                  *message,
                  ::testing::ContainsRegex(
                      "'[a-zA-Z_]+'|line [0-9]+|version|hardware|tuning file|top level|overflow"));
            } else {
              EXPECT_EQ(checked_tuning(respelled(text, dice)), values);
            }
            return !message;
          }};
}();

}  // namespace
}  // namespace anole::fuzz
