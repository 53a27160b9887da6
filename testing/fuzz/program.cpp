// The parsers of the anole program: lists, input files, and reference figures.
#include <fmt/ranges.h>

#include <climits>
#include <mutex>

#include "bench/reference.hpp"
#include "cli/input.hpp"
#include "cli/sweep.hpp"
#include "testing/fuzz/fuzz.hpp"

// One routine stands in for all, which take minutes to compile.
namespace anole::cli {
std::span<const Routine> all_routines() {
  static const Routine potrf{"potrf", "uplo n", "", {nullptr, [](Point& /*point*/) {}}};
  return {&potrf, 1};
}
}  // namespace anole::cli

namespace anole::fuzz {
namespace {

using cli::Parameter;
using cli::Setting;
using Settings = std::vector<Setting>;

constexpr std::size_t most_values = 1'000'000;

std::string in_capitals(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

// The values, or none after a sound refusal. Capitals and blanks must not matter.
Settings parsed(const Parameter& parameter, const std::string& text) {
  Settings values;
  if (const auto message =
          refusal<std::invalid_argument>([&] { values = parameter.parse(text); })) {
    expect_message(*message, fmt::format("--{}: '", parameter.name));
    return {};
  }
  EXPECT_FALSE(values.empty());
  EXPECT_TRUE(parameter.parse("\t" + in_capitals(text) + " ") == values);
  return values;
}

Settings second_reading_of_integers(const std::string& text, std::uint64_t most) {
  const bool range = text.find(':') != std::string::npos;
  std::vector<std::uint64_t> numbers;
  for (const std::string& piece : cut(text, range ? ':' : ',')) {
    const bool step = range && numbers.size() == 2;
    const auto number =
        whole(stripped(piece, " \t\r"), step ? 1 : 0, step ? INT_MAX : most, most == INT_MAX);
    const bool padded = piece.size() > 1 && piece[0] == '0' && std::isdigit(piece[1]) != 0;
    if (!number || (!range && !numbers.empty() && padded)) return {};
    numbers.push_back(*number);
  }
  Settings values;
  if (!range) {
    for (const std::uint64_t x : numbers) values.emplace_back(static_cast<long long>(x));
    return values;
  }
  if (numbers.size() == 2) numbers.push_back(1);
  if (numbers.size() > 3 || numbers[0] > numbers[1]) return {};
  if (numbers[1] - numbers[0] >= most_values * numbers[2]) return {};
  for (std::uint64_t x = numbers[0];; x += numbers[2]) {
    values.emplace_back(static_cast<long long>(x));
    if (numbers[1] - x < numbers[2]) return values;
  }
}

const Target integers = []() -> Target {
  const Texts samples{"1000", "1,20, 300", "0:9", "2:8:3", " 2147483645 : 2147483647 : 1"};
  return {"integers", samples, [](const std::string& text, Dice& dice) {
            const bool size = dice.coin();
            const Settings values = parsed(cli::parameter(size ? "n" : "seedA"), text);
            EXPECT_EQ(values, second_reading_of_integers(text, size ? INT_MAX : UINT64_MAX));
            return !values.empty();
          }};
}();

const Target scalars = []() -> Target {
  const Texts samples{"1.5", "-2e-3,4, .5", "(1,-2)", "(0.25, 1e2),7,(3)"};
  return {"scalars", samples, [](const std::string& text, Dice& /*dice*/) {
            const Settings values = parsed(cli::parameter("alpha"), text);
            if (values.empty()) return false;
            // Each number of the text is a part of a value; zeros may be implied.
            std::vector<double> parts;
            std::vector<double> expected;
            for (const Setting& value : values) {
              const auto z = std::get<std::complex<double>>(value);
              EXPECT_TRUE(std::isfinite(z.real()) && std::isfinite(z.imag()));
              parts.insert(parts.end(), {z.real(), z.imag()});
            }
            for (const std::string& piece : cut(text, ',')) {
              const std::string number = stripped(piece, "() \t\r\n\v\f");
              char* end = nullptr;
              expected.push_back(std::strtod(number.c_str(), &end));
              EXPECT_TRUE(!number.empty() && end == number.c_str() + number.size()) << piece;
            }
            std::erase(parts, 0);
            std::erase(expected, 0);
            EXPECT_EQ(parts, expected);
            return true;
          }};
}();

const Target enumerators = []() -> Target {
  const Texts samples{"One", "ChamFrobeniusNorm, inf,177", "0,3", "one:max", "171:177:2"};
  return {"enumerators", samples, [](const std::string& text, Dice& /*dice*/) {
            const Parameter& norm = cli::parameter("norm");
            const Settings values = parsed(norm, text);
            for (const Setting& value : values) {
              const std::string word = norm.format(value, false, true);
              EXPECT_THAT(word, ::testing::AnyOf("One", "Frb", "Inf", "Max"));
              EXPECT_EQ(norm.parse(word), Settings{value});
            }
            return !values.empty();
          }};
}();

// The names and values before the first bad line, and its number or 0.
std::pair<Texts, std::size_t> second_reading_of_input(const std::string& text) {
  Texts words;
  const Texts lines = lines_of(text);
  for (std::size_t k = 0; k < lines.size(); ++k) {
    if (lines[k].find('\0') != std::string::npos) return {words, k + 1};
    const std::string line = cut(lines[k], '#')[0];
    if (stripped(line).empty()) continue;
    const std::string name = cut(line, '=')[0];
    const std::string value = stripped(line.substr(std::min(name.size() + 1, line.size())));
    if (stripped(name).empty() || value.empty()) return {words, k + 1};
    words.insert(words.end(), {stripped(name), value});
  }
  return {words, 0};
}

// A sweep has every combination of the lists, or names the option that it refuses.
void check_sweep(const Texts& words) {
  cli::RunOptions options;
  for (std::size_t k = 0; k < words.size(); k += 2) {
    if (words[k] == "op") options.op = words[k + 1];
    if (words[k] == "n" || words[k] == "uplo") options.lists[words[k]].push_back(words[k + 1]);
  }
  const auto message = refusal<std::invalid_argument>([&] {
    const cli::Sweep sweep(options);
    EXPECT_THAT(in_capitals(options.op), ::testing::AnyOf("POTRF", "DPOTRF"));
    std::size_t points = 1;
    for (const auto& [name, lists] : options.lists) {
      std::size_t values = 0;
      for (const std::string& list : lists) values += cli::parameter(name).parse(list).size();
      points *= values;
    }
    if (points > 1000) return;
    sweep.for_each(1, nullptr, [&](const cli::Point& /*point*/) { --points; });
    EXPECT_EQ(points, 0U);
  });
  if (message) expect_message(cut(*message, '\n')[0], "--");
}

void check_limits() {
  EXPECT_EQ(cli::contents(file_with(std::string(1 << 20, '#'))).size(), 1U << 20);
  const std::string& path = file_with(std::string((1 << 20) + 1, '#'));
  EXPECT_EQ(refusal<std::invalid_argument>([&] { cli::contents(path); }),
            path + " exceeds the limit of 1 MiB");

  const Parameter& n = cli::parameter("n");
  EXPECT_EQ(refusal<std::invalid_argument>([&] { static_cast<void>(n.parse("0:1000000")); }),
            "--n: '0:1000000' has more than 1000000 values");
  cli::RunOptions options;
  options.op = "potrf";
  options.lists["n"] = {"1:1000000", "1"};
  EXPECT_EQ(refusal<std::invalid_argument>([&] { cli::Sweep{options}; }),
            "--n has more than 1000000 values");
}

const Target input_files = []() -> Target {
  const Texts samples{"# Cholesky\nop = potrf\nn = 2:4\nuplo = Upper, Lower\ncheck = 1\n",
                      "\xEF\xBB\xBFop\t=\tDpotrf\r\n\r\n n=7 # \xC3\xA9\r\nn = 8,9\rcustom = a=b"};
  return {"input_files", samples, [](const std::string& text, Dice& dice) {
            static std::once_flag once;
            std::call_once(once, check_limits);
            const auto [expected, bad_line] = second_reading_of_input(text);
            const auto read = [&expected = expected](const std::string& spelling) {
              Texts words;
              const auto message = refusal<std::invalid_argument>([&] {
                cli::read_input(file_with(spelling), [&](const auto& name, const auto& value) {
                  words.insert(words.end(), {name, value});
                  return true;
                });
              });
              EXPECT_EQ(words, expected);
              return message.value_or("accepted");
            };
            if (bad_line != 0) {
              expect_message(read(text), fmt::format("{}:{}: ", file_with(text), bad_line));
              return false;
            }
            EXPECT_EQ(read(text), "accepted");
            EXPECT_EQ(read(respelled(text, dice)), "accepted");
            check_sweep(expected);
            return true;
          }};
}();

Texts figures_in(const std::string& text) {
  Texts figures;
  for (const cli::Figure& f : cli::reference_figures(file_with(text), "")) {
    EXPECT_TRUE(1 <= f.n && f.n <= 1 << 30 && 0 <= f.gflops && f.gflops <= 1e9);
    EXPECT_TRUE(1e-3 <= f.ratio && f.ratio <= 1e3);
    figures.push_back(fmt::format("{},{},{},{},{}", f.machine, f.name, f.n, f.gflops, f.ratio));
  }
  return figures;
}

// Of an accepted file. Only a header or a case that did not succeed may be passed over.
Texts second_reading_of_figures(const std::string& text) {
  Texts figures;
  for (const std::string& line : lines_of(text)) {
    if (stripped(line, " \t,\"").empty()) continue;
    Texts cells = cut(line, ',');
    for (std::string& cell : cells) cell = stripped(cell, " \t\"");
    while (cells.back().empty()) cells.pop_back();
    EXPECT_EQ(cells.size(), 10U);
    cells.resize(10);
    const auto real = [&](int k) { return std::strtod(cells[k].c_str(), nullptr); };
    if (in_capitals(cells[9]) == "SUCCESS") {
      figures.push_back(fmt::format("{},{},{},{},{}", cells[0], cells[1],
                                    std::atoi(cells[2].c_str()), real(7), real(8)));
    } else {
      EXPECT_THAT(in_capitals(fmt::format("{}", fmt::join(cells, ","))),
                  ::testing::ContainsRegex(",(FAILED|SLOW|SKIPPED.*|CASE,N,.*,RATIO,CHECK)$"));
    }
  }
  return figures;
}

const Target reference_figures = []() -> Target {
  const Texts samples{
      "machine,case,n,nb,peer,peer_s,anole_s,gflops,ratio,check\n"
      "a b,zgemm-cpu,8192,384,OpenBLAS,7.0685,6.8550,642,1.031,SUCCESS\n"
      "a b,zgemm-gpu,16384,,cuBLAS,,,,,skipped: no GPU\n",
      "c,dpotrf,100,96,x,1,2,0,0.5,FAILED,\r\n\r\nc,dgemm,1,1,x,1,2,5e3,1000,SUCCESS"};
  return {"reference_figures", samples, [](const std::string& text, Dice& dice) {
            Texts figures;
            if (const auto message =
                    refusal<std::invalid_argument>([&] { figures = figures_in(text); })) {
              expect_message(*message, file_with(text));
              EXPECT_THAT(*message, ::testing::ContainsRegex("^[^ ]*(:[0-9]+: | has no figures)"));
              return false;
            }
            EXPECT_EQ(figures, second_reading_of_figures(text));
            std::string quoted;
            for (const std::string& line : lines_of(text)) {
              quoted += fmt::format("\"{}\"\n", fmt::join(cut(line, ','), "\", \""));
            }
            EXPECT_EQ(figures_in(respelled(text, dice)), figures);
            EXPECT_EQ(figures_in(quoted), figures);
            return true;
          }};
}();

}  // namespace
}  // namespace anole::fuzz
