#include "testing/fuzz/fuzz.hpp"

#include <anole/mpi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace anole::fuzz {
namespace {

const std::string byte_order_mark = "\xEF\xBB\xBF";

std::map<std::string, const Target*>& targets() {
  static std::map<std::string, const Target*> all;
  return all;
}
const Target* chosen = nullptr;

bool offer(const std::string& text) {
  Dice dice(std::hash<std::string>{}(text));
  return chosen->accepts(text, dice);
}

}  // namespace

Target::Target(const char* name, Texts samples,
               std::function<bool(const std::string&, Dice&)> accepts)
    : samples(std::move(samples)), accepts(std::move(accepts)) {
  targets()[name] = this;
}

const std::string& file_with(const std::string& text) {
  static const int file = memfd_create("mutant", 0);
  static const std::string path = fmt::format("/proc/self/fd/{}", file);
  EXPECT_EQ(pwrite(file, text.data(), text.size(), 0), std::ssize(text));
  EXPECT_EQ(ftruncate(file, std::ssize(text)), 0);
  return path;
}

void expect_message(const std::string& message, const std::string& start) {
  EXPECT_THAT(message, ::testing::StartsWith(start));
  EXPECT_LE(message.size(), 400U) << message;
  EXPECT_TRUE(std::ranges::all_of(message, [](char c) { return ' ' <= c && c <= '~'; }))
      << ::testing::PrintToString(message);
}

Texts cut(const std::string& text, char separator) {
  Texts pieces(1);
  for (const char c : text) {
    if (c == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += c;
    }
  }
  return pieces;
}

std::string stripped(const std::string& text, const char* blanks) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

Texts lines_of(std::string text) {
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos;) {
    text.replace(at, text[at + 1] == '\n' ? 2 : 1, "\n");
  }
  return cut(text, '\n');
}

std::optional<std::uint64_t> whole(const std::string& text, std::uint64_t least, std::uint64_t most,
                                   bool minus_zero) {
  const bool minus = minus_zero && text.starts_with('-');
  const std::string digits = text.substr(minus ? 1 : 0);
  if (digits.empty() || !stripped(digits, minus ? "0" : "0123456789").empty()) return std::nullopt;
  errno = 0;
  const std::uint64_t value = std::strtoull(digits.c_str(), nullptr, 10);
  return errno == 0 && least <= value && value <= most ? std::optional(value) : std::nullopt;
}

std::string respelled(const std::string& text, Dice& dice) {
  static const Texts blanks{"", " ", "\t "};
  static const Texts ends{"\n", "\r\n", "\r", "\n\n", "\r\n \t\r\n"};
  std::string result = dice.coin() ? byte_order_mark : "\n";
  for (const std::string& line : lines_of(text)) {
    result += dice.pick(blanks) + line;
    result += dice.pick(blanks);
    result += dice.pick(ends);
  }
  return result;
}

}  // namespace anole::fuzz

// Lists the targets, unless ANOLE_FUZZ_TARGET names one. Its samples then go into the corpus, which
// is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace anole::fuzz;
  const char* name = std::getenv("ANOLE_FUZZ_TARGET");
  if (name == nullptr) {
    for (const auto& target : targets()) fmt::print("{}\n", target.first);
    std::exit(0);
  }
#ifdef ANOLE_USE_MPI
  MPI_Init(nullptr, nullptr);  // rank 0 reads the files for all
#endif
  GTEST_FLAG_SET(throw_on_failure, true);
  chosen = targets().at(name);
  for (std::size_t k = 0; k < chosen->samples.size(); ++k) {
    EXPECT_TRUE(offer(chosen->samples[k])) << "sample " << k;
    std::ofstream(fmt::format("{}/sample-{}", (*argv)[*argc - 1], k)) << chosen->samples[k];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  anole::fuzz::offer({data, size});
  return 0;
}
