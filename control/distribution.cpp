#include <algorithm>
#include <anole/distribution.hpp>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "control/storage.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace {

constexpr int most_entries = 1 << 24;
constexpr std::size_t most_bytes = std::size_t{128} << 20;
constexpr int most_symmetric_ranks = 1 << 15;

std::string contents(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 4096> block{}; file;) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
    if (text.size() > most_bytes) {
      fail(Code::InternalLimit, "{} exceeds the limit of {} MiB", path, most_bytes >> 20);
    }
  }
  if (!file.eof()) fail(Code::Filesystem, "cannot read {}: {}", path, std::strerror(errno));
  return text;
}

// The integers of a file, which blanks and line ends separate. A comment runs from # to the line's
// end.
class Numbers {
 public:
  Numbers(const std::string& path, std::string_view text) : path_(path), rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    const std::size_t nul = rest_.find('\0');
    if (nul == std::string_view::npos) return;
    for (std::size_t k = 0; k < nul; ++k) line_ += ends_line(rest_.substr(k)) ? 1 : 0;
    reject("this is not ASCII or UTF-8 text");
  }

  // False at the end of the file.
  bool more() {
    bool comment = false;
    for (Index line = line_; !rest_.empty(); rest_.remove_prefix(1)) {
      const char c = rest_.front();
      if (ends_line(rest_)) {
        ++line;
        comment = false;
      } else if (c == '#') {
        comment = true;
      } else if (!comment && separators.find(c) == std::string_view::npos) {
        line_ = line;
        return true;
      }
    }
    return false;
  }

  int next(const char* what, int least, int most) {
    if (!more()) reject(fmt::format("the file ends before {}", what));
    const std::string_view word = rest_.substr(0, rest_.find_first_of(separators));
    rest_.remove_prefix(word.size());
    for (const unsigned char c : word) {  // a quotation would not show a no-break space, for one
      if (c < ' ' || c > '~')
        reject(fmt::format(
            "{} must be an integer, but has the byte {:#04x}, which is not printable ASCII", what,
            c));
    }
    int value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    if (error != std::errc{} || end != word.end() || value < least || value > most) {
      reject(fmt::format("{} must be an integer from {} to {}, not '{:.40}'", what, least, most,
                         word));
    }
    return value;
  }

  // Names the line of the last word that was found.
  [[noreturn]] void reject(const std::string& cause) const {
    fail(Code::IllegalValue, "{}:{}: {}", path_, line_, cause);
  }

 private:
  static constexpr std::string_view separators = " \t\r\n#";

  static bool ends_line(std::string_view text) {
    return text.starts_with('\n') || (text.starts_with('\r') && !text.starts_with("\r\n"));
  }

  const std::string& path_;
  std::string_view rest_;
  Index line_ = 1;
};

// The side of the symmetric distribution's pattern, or 0 if there is none for these ranks.
int symmetric_side(int ranks) {
  for (int r = 2; r * (r - 1) / 2 <= ranks; ++r) {
    if (r * (r - 1) == 2 * ranks || r * r == 2 * ranks) return r;
  }
  return 0;
}

}  // namespace

Distribution Distribution::read(const Context& context, const std::string& path) {
  detail::Engine& engine = *detail::Internals::engine(context);
  std::string text;
  engine.on_all_ranks([&] {
    if (context.rank() == 0) text = contents(path);
  });
  text = engine.communicator().gather_bytes(text).bytes.front();

  Numbers numbers(path, text);
  const int rows = numbers.next("the number of rows", 1, most_entries);
  const int cols = numbers.next("the number of columns", 1, most_entries);
  if (cols > most_entries / rows) {
    numbers.reject(
        fmt::format("a {} x {} table exceeds the limit of {} entries", rows, cols, most_entries));
  }
  std::vector<int> ranks;  // grows with the file, whatever size that claims
  for (int k = 0; k < rows * cols; ++k) {
    if (!numbers.more()) {
      numbers.reject(fmt::format("the file ends after {} of the {} x {} ranks", k, rows, cols));
    }
    ranks.push_back(numbers.next("a rank", 0, engine.machine().ranks - 1));
  }
  if (numbers.more())
    numbers.reject(fmt::format("there is more than the {} x {} ranks", rows, cols));
  return {rows, cols, std::move(ranks)};
}

// Beaumont et al., SC 2022. In an r x r pattern, places (i, j) and (j, i) go to one rank, so row i
// and column i, which both need the tiles of tile row i, have the same ranks. The basic form gives
// the diagonal to r / 2 further ranks. The extended form gives place (i, i) to the ranks of row i
// in turn, from one copy of the pattern to the next.
Distribution Distribution::symmetric(int ranks) {
  require(1 <= ranks && ranks <= most_symmetric_ranks,
          "the symmetric distribution is for 1 to {} ranks, not for {}", most_symmetric_ranks,
          ranks);
  const int r = symmetric_side(ranks);
  if (r == 0) {
    int fewer = ranks;
    int more = ranks;
    while (symmetric_side(fewer) == 0) --fewer;
    while (symmetric_side(more) == 0) ++more;
    fail(Code::IllegalValue,
         "there is no symmetric distribution for {} ranks; the nearest are for {} and {}", ranks,
         fewer, more);
  }
  const auto pair = [](int i, int j) {
    return std::max(i, j) * (std::max(i, j) - 1) / 2 + std::min(i, j);
  };
  const int pairs = r * (r - 1) / 2;
  const bool basic = ranks > pairs;
  const int copies = basic        ? 1
                     : r % 2 == 1 ? r / 2
                                  : r - 1;  // until all ranks have had equal turns
  std::vector<int> table;
  for (int i = 0; i < r; ++i) {
    for (int copy = 0; copy < copies; ++copy) {
      const int diagonal = basic ? pairs + i % (r / 2) : pair(i, (i + copy + 1) % r);
      for (int j = 0; j < r; ++j) table.push_back(i == j ? diagonal : pair(i, j));
    }
  }
  return {r, r * copies, std::move(table)};
}

}  // namespace anole
