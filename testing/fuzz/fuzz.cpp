#include "testing/fuzz/fuzz.hpp"

#include <anole/mpi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace anole::fuzz {
namespace {

using namespace std::string_literals;

const std::string byte_order_mark = "\xEF\xBB\xBF";

thread_local std::size_t largest_allocation = 0;
std::string current_case;

void name_the_case() {
  [[maybe_unused]] const auto count = write(2, current_case.data(), current_case.size());
}

void die(int signal) {
  name_the_case();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void mutate(std::string& text, const Texts& samples, bool numbers_only, Dice& dice) {
  static const Texts numbers = cut(
      "0 1 1 2 2 3 4 5 6 8 16 -0 -1 +1 007 32 64 128 4096 8192 1048577 16777216 16777217 "
      "1073741825 "
      "2147483647 2147483648 -2147483648 4294967297 9223372036854775807 9223372036854775808 "
      "-9223372036854775808 18446744073709551615 18446744073709551616 0.5 1e3 1e308 1e999 1e-999 "
      "0x10 nan inf null true",
      ' ');
  static const Texts marks =
      cut("\0|\n|\r|\r\n| |\t|#|=|,|;|:|(|)|[|]|{|}|\"|\\|-|.|%s|{}|\x1B|\xC2\xA0|\xF0|\xFF\xFE|"s +
              byte_order_mark,
          '|');
  constexpr auto digits = "0123456789.";
  const std::size_t at = dice.below(text.size() + 1);
  const std::size_t length = 1 + dice.below(12);
  switch (numbers_only ? 8 : dice.below(10)) {
    case 0: text.replace(at, 1, 1, static_cast<char>(dice.below(256))); break;
    case 1: text.erase(at, length); break;
    case 2: text.resize(at); break;
    case 3: text.replace(at, 1, dice.pick(marks)); break;
    case 4:
    case 5: text.insert(at, dice.pick(marks)); break;
    case 6: {
      const std::string& other = dice.pick(samples);
      text.insert(at, other.substr(dice.below(other.size()), 5 * length));
      break;
    }
    case 7: {
      const std::string piece = text.substr(at, length);
      for (int k = 1 << dice.below(9); k > 0; --k) text.insert(at, piece);
      break;
    }
    default: {  // the number at or after this place
      std::size_t start = std::min(text.find_first_of(digits, at), text.size());
      while (start > 0 && std::isdigit(static_cast<unsigned char>(text[start - 1])) != 0) --start;
      text.replace(start, text.find_first_not_of(digits, start) - start, dice.pick(numbers));
    }
  }
}

}  // namespace

void for_each_mutant(const Texts& samples, std::size_t most_bytes,
                     const std::function<bool(const std::string&, Dice&)>& accepts) {
  const char* count = std::getenv("ANOLE_TEST_CASES");
  const std::size_t mutants = count == nullptr ? 2000 : std::stoul(count);
  std::size_t accepted = 0;
  for (std::size_t seed = 0; seed < samples.size() + mutants; ++seed) {
    Dice dice(seed);
    std::string text = samples[seed % samples.size()];
    const bool intact = seed < samples.size();
    const bool numbers_only = dice.below(3) == 0;  // which gets past the syntax, to the limits
    for (int k = intact ? 0 : 1 << dice.below(3); k > 0; --k)
      mutate(text, samples, numbers_only, dice);
    current_case = fmt::format("seed {}: {}\n", seed, ::testing::PrintToString(text));
    SCOPED_TRACE(current_case);
    largest_allocation = 0;
    alarm(20);  // ends a parser that hangs
    bool sound = false;
    EXPECT_NO_THROW(sound = accepts(text, dice));
    alarm(0);
    EXPECT_LE(largest_allocation, most_bytes);
    EXPECT_TRUE(sound || !intact) << "a sample is refused";
    if (::testing::Test::HasFailure()) return;
    accepted += sound ? 1 : 0;
  }
  fmt::print("{} of {} accepted\n", accepted, samples.size() + mutants);
  EXPECT_GE(accepted, mutants / 50) << "the mutants hardly test what is read";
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
  std::string result = dice.below(2) == 0 ? byte_order_mark : "\n";
  for (const std::string& line : lines_of(text)) {
    result += dice.pick(blanks) + line;
    result += dice.pick(blanks);
    result += dice.pick(ends);
  }
  return result;
}

}  // namespace anole::fuzz

// The sanitizers call these before they report.
extern "C" void __asan_on_error() { anole::fuzz::name_the_case(); }
extern "C" void __ubsan_on_report() { anole::fuzz::name_the_case(); }

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  anole::fuzz::largest_allocation = std::max(anole::fuzz::largest_allocation, bytes);
  return std::malloc(bytes);
}
void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
#ifdef ANOLE_USE_MPI
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#endif
  for (const int signal : {SIGABRT, SIGALRM, SIGFPE}) std::signal(signal, anole::fuzz::die);
#ifndef __SANITIZE_ADDRESS__  // whose own report says more
  std::signal(SIGSEGV, anole::fuzz::die);
#endif
  const int status = RUN_ALL_TESTS();
#ifdef ANOLE_USE_MPI
  MPI_Finalize();
#endif
  return status;
}
