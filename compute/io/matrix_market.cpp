#include "compute/io/matrix_market.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace anole::detail {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr Index longest_line = 1 << 20;

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool ends_line(char c) { return c == '\n' || c == '\r'; }

bool is_word(std::string_view text, std::string_view lower_case) {
  const auto lower = [](char c) { return 'A' <= c && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(text, lower_case, {}, lower);
}

// std::from_chars takes no plus sign.
template <class Number>
std::errc parse(std::string_view word, Number& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return end == word.end() ? error : std::errc::invalid_argument;
}

}  // namespace

bool MatrixMarket::recognizes(std::string_view start) {
  if (start.starts_with(byte_order_mark)) start.remove_prefix(byte_order_mark.size());
  start.remove_prefix(std::min(start.find_first_not_of("% \t\r\n"), start.size()));
  constexpr std::string_view name = "matrixmarket";
  return is_word(start.substr(0, name.size()), name);
}

MatrixMarket::MatrixMarket(const File& file) : file_(file) {
  if (file.read_up_to(0, byte_order_mark.size()) == byte_order_mark)
    offset_ = byte_order_mark.size();
  read_banner();
  read_sizes();
}

void MatrixMarket::reject(const std::string& cause) const {
  file_.reject("line {}: {}", line_, cause);
}

std::string MatrixMarket::shown_words() const {
  return excerpt({words_.front().begin(), words_.back().end()});
}

std::optional<std::string_view> MatrixMarket::next_line() {
  auto end = std::find_if(buffer_.cbegin() + used_, buffer_.cend(), ends_line);
  // The byte after the line's end shows whether that is the first half of CRLF.
  while (buffer_.cend() - end < 2 && offset_ < file_.size()) {
    buffer_.erase(0, std::exchange(used_, 0));
    if (std::ssize(buffer_) > longest_line) file_.reject("line {} exceeds 1 MiB", line_ + 1);
    const std::string more = file_.read_up_to(offset_, longest_line / 4);
    offset_ += std::ssize(more);
    buffer_ += more;
    end = std::find_if(buffer_.cbegin(), buffer_.cend(), ends_line);
  }
  if (used_ == buffer_.size()) return std::nullopt;
  const std::string_view line(buffer_.cbegin() + used_, end);
  const bool crlf = std::string_view(end, buffer_.cend()).starts_with("\r\n");
  used_ = std::min(used_ + line.size() + (crlf ? 2 : 1), buffer_.size());
  ++line_;
  return line;
}

// Splits the next line that has any words. A comment runs from % to the line's end.
bool MatrixMarket::next_words(bool skip_comments) {
  words_.clear();
  while (words_.empty()) {
    std::optional<std::string_view> line = next_line();
    if (!line) return false;
    if (skip_comments) line = line->substr(0, line->find('%'));
    const auto parts = [](char c) { return is_blank(c) || c == '%'; };
    for (const char* end = line->begin();;) {
      const char* const start = std::find_if_not(end, line->end(), parts);
      if (start == line->end()) break;
      end = std::find_if(start, line->end(), parts);
      words_.emplace_back(start, end);
    }
  }
  return true;
}

std::size_t MatrixMarket::choose(std::size_t word, const char* what,
                                 std::initializer_list<std::string_view> among) {
  const std::string_view given = word < words_.size() ? words_[word] : "";
  const auto* found = std::ranges::find_if(among, [=](auto name) { return is_word(given, name); });
  if (found == among.end()) {
    reject(fmt::format("the {} is {}, but must be one of {}", what, excerpt(given),
                       fmt::join(among.begin(), among.end(), ", ")));
  }
  return found - among.begin();
}

void MatrixMarket::read_banner() {
  next_words(false);
  choose(0, "first word", {"matrixmarket"});
  info_.vector = choose(1, "object", {"matrix", "vector"}) == 1;
  coordinate_ = choose(2, "format", {"array", "coordinate"}) == 1;
  const std::size_t field =
      choose(3, "field", {"complex", "pattern", "real", "double", "integer", "unsigned-integer"});
  info_.complex = field == 0;
  pattern_ = field == 1;
  if (pattern_ && !coordinate_) reject("a pattern needs the coordinate format");
  if (words_.size() == 4) return;
  symmetry_ = static_cast<Symmetry>(
      choose(4, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
}

void MatrixMarket::read_sizes() {
  if (!next_words()) reject("the file is truncated before the sizes");
  const std::size_t sides = info_.vector ? 1 : 2;
  if (words_.size() != sides + (coordinate_ ? 1 : 0)) {
    reject(fmt::format("the sizes must be {}{}, not {}",
                       info_.vector ? "the length" : "the rows and the columns",
                       coordinate_ ? ", and the entries" : "", shown_words()));
  }
  constexpr Index longest = Index{1} << 40;
  const Index rows = info_.rows = integer(0, "the number of rows", 0, longest);
  const Index cols = info_.cols =
      info_.vector ? 1 : integer(1, "the number of columns", 0, longest);
  if (symmetry_ != Symmetry::General && rows != cols) {
    reject(fmt::format("a {} x {} matrix cannot have a symmetry", rows, cols));
  }
  if (coordinate_) {
    entries_ = integer(sides, "the number of entries", 0, std::numeric_limits<Index>::max());
    return;
  }
  if (cols > 0 && rows > 2 * file_.size() / cols) {
    reject(fmt::format("the file is truncated: it is too short for {} x {} entries", rows, cols));
  }
  row_ = symmetry_ == Symmetry::Skew ? 1 : 0;
  entries_ = symmetry_ == Symmetry::General ? rows * cols : rows * (rows + 1) / 2 - row_ * rows;
}

Index MatrixMarket::integer(std::size_t word, const char* what, Index least, Index most) const {
  Index value = 0;
  if (parse(words_[word], value) != std::errc{} || value < least || value > most) {
    reject(fmt::format("{} must be an integer from {} to {}, not {}", what, least, most,
                       excerpt(words_[word])));
  }
  return value;
}

double MatrixMarket::number(std::size_t word) const {
  double value = 0;
  std::errc error = parse(words_[word], value);
  if (error == std::errc::invalid_argument) {  // Fortran has D for an exponent too
    std::string text(words_[word]);
    std::ranges::replace_if(
        text, [](char c) { return c == 'd' || c == 'D'; }, 'e');
    error = parse(text, value);
  }
  if (error == std::errc{}) return value;
  reject(fmt::format("{} is {}", excerpt(words_[word]),
                     error == std::errc::invalid_argument
                         ? "not a number"
                         : "beyond the range of double precision"));
}

MatrixMarket::Entry MatrixMarket::read_entry() {
  if (!next_words()) {
    reject(
        fmt::format("the file is truncated: it has {} of its {} entries", entries_read_, entries_));
  }
  ++entries_read_;
  const std::size_t indices = !coordinate_ ? 0 : info_.vector ? 1 : 2;
  const std::size_t parts = pattern_ ? 0 : info_.complex ? 2 : 1;
  if (words_.size() != indices + parts) {
    reject(fmt::format("an entry must be {} number{}, not {}", indices + parts,
                       indices + parts == 1 ? "" : "s with blanks between", shown_words()));
  }
  Entry entry{row_, col_, {parts > 0 ? number(indices) : 1, parts > 1 ? number(indices + 1) : 0}};
  if (indices > 0) entry.row = integer(0, "the row", 1, info_.rows) - 1;
  if (indices > 1) entry.col = integer(1, "the column", 1, info_.cols) - 1;
  if (!coordinate_ && ++row_ == info_.rows) {
    ++col_;
    row_ = symmetry_ == Symmetry::General ? 0 : symmetry_ == Symmetry::Skew ? col_ + 1 : col_;
  }
  return entry;
}

std::vector<MatrixMarket::Entry> MatrixMarket::read(std::size_t count) {
  std::vector<Entry> entries;
  while (entries.size() < count && entries_read_ < entries_) {
    const auto [row, col, value] = entries.emplace_back(read_entry());
    if (symmetry_ == Symmetry::Skew && row == col && value != 0.0) {
      reject("a skew-symmetric matrix has zeros on its diagonal");
    }
    if (symmetry_ == Symmetry::General || row == col) continue;
    (row < col ? above_ : below_) = true;
    if (above_ && below_) {
      reject("a matrix with a symmetry must list one triangle, and this one lists parts of both");
    }
    entries.push_back({col, row,
                       symmetry_ == Symmetry::Skew        ? -value
                       : symmetry_ == Symmetry::Hermitian ? std::conj(value)
                                                          : value});
  }
  if (entries.empty() && next_words()) {
    reject(fmt::format("the file goes on after its {} entries", entries_));
  }
  return entries;
}

}  // namespace anole::detail
