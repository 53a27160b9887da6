#include "compute/io/npy_header.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <optional>
#include <vector>

namespace anole::detail {
namespace {

constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

// The little of Python's syntax that a header has.
class Literal {
 public:
  Literal(const File& file, std::string_view text) : file_(file), rest_(text) {}

  bool take(std::string_view token) {
    skip_blanks();
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }
  void expect(std::string_view token) {
    if (!take(token)) reject();
  }

  std::string_view string() {
    const char quote = take("'") ? '\'' : (expect("\""), '"');
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect({&quote, 1});
    return text;
  }

  // Calls `item` for each of those between the brackets.
  void sequence(std::string_view open, std::string_view close, auto item) {
    expect(open);
    while (!take(close)) {
      item();
      if (!take(",")) return expect(close);
    }
  }

  Index size() {
    skip_blanks();
    Index value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc{} || value < 0) reject();
    rest_ = {end, rest_.end()};
    take("L");  // as Python 2 wrote it
    return value;
  }

 private:
  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }
  [[noreturn]] void reject() const {
    file_.reject("the header is malformed at {}", excerpt(rest_));
  }

  const File& file_;
  std::string_view rest_;
};

void read_type(const File& file, std::string_view descr, NpyHeader& header) {
  constexpr std::array<std::string_view, 13> known{"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                                   "u4", "u8", "f4", "f8", "c8", "c16"};
  std::string_view type = descr;
  if (type.find_first_of("<>=|") == 0) type.remove_prefix(1);
  if (std::ranges::count(known, type) == 0) {
    file.reject(
        "the dtype {} is none of bool, an integer, float32, float64, complex64 and complex128",
        excerpt(descr));
  }
  header.kind = type[0];
  std::from_chars(type.begin() + 1, type.end(), header.element);
  header.swapped = descr.find_first_of("<>") == 0 && descr[0] != native_order;
}

void read_dictionary(const File& file, std::string_view text, NpyHeader& header) {
  Literal literal(file, text);
  std::optional<bool> fortran_order;
  std::optional<std::vector<Index>> shape;
  literal.sequence("{", "}", [&] {
    const std::string_view key = literal.string();
    literal.expect(":");
    if (key == "descr") {
      if (literal.take("[")) file.reject("the array has a structured dtype, not numbers");
      read_type(file, literal.string(), header);
    } else if (key == "fortran_order") {
      fortran_order = literal.take("True");
      if (!*fortran_order) literal.expect("False");
    } else if (key == "shape") {
      shape.emplace();
      literal.sequence("(", ")", [&] { shape->push_back(literal.size()); });
    } else {
      file.reject("the header has the unknown key {}", excerpt(key));
    }
  });
  if (header.element == 0 || !fortran_order || !shape) {
    file.reject("the header lacks one of 'descr', 'fortran_order' and 'shape'");
  }
  if (shape->size() > 2) file.reject("the array has {} dimensions, not 1 or 2", shape->size());
  header.dimensions = static_cast<int>(shape->size());
  shape->resize(2, 1);
  header.rows = shape->front();
  header.cols = shape->back();
  header.row_major = !*fortran_order && header.cols > 1;
}

}  // namespace

NpyHeader NpyHeader::read(const File& file) {
  const auto bytes = [&](Index offset, Index count) {
    if (offset + count > file.size()) file.reject("the file is truncated within its header");
    return file.read_up_to(offset, count);
  };
  const std::string version = bytes(npy_magic.size(), 2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    file.reject("the format's version is {}.{}, not 1.0, 2.0 or 3.0", version[0] & 0xff,
                version[1] & 0xff);
  }
  const std::string digits = bytes(npy_magic.size() + 2, version[0] == 1 ? 2 : 4);
  Index length = 0;
  for (std::size_t k = 0; k < digits.size(); ++k) length |= Index{digits[k] & 0xff} << 8 * k;
  constexpr Index longest = 1 << 20;
  if (length > longest) file.reject("the header's {} bytes exceed the limit of 1 MiB", length);

  NpyHeader header;
  header.start = std::ssize(npy_magic) + 2 + std::ssize(digits) + length;
  const std::string text = bytes(header.start - length, length);
  read_dictionary(file, text, header);
  // The line feed after it would be the first byte of the elements.
  if (text.ends_with('\r')) {
    file.reject("its line ends have been converted, as for text; copy it again as a binary file");
  }
  const Index elements = (file.size() - header.start) / header.element;
  if (header.cols > 0 && header.rows > elements / header.cols) {
    file.reject("the file is truncated: it has {} of its {} x {} elements", elements, header.rows,
                header.cols);
  }
  return header;
}

std::string NpyHeader::text() const {
  std::string dictionary = fmt::format(
      "{{'descr': '{}{}{}', 'fortran_order': {}, 'shape': ({}), }}", native_order, kind, element,
      row_major || dimensions == 1 ? "False" : "True",
      dimensions == 1 ? fmt::format("{},", rows * cols) : fmt::format("{}, {}", rows, cols));
  constexpr std::size_t all = 128;  // the format wants a multiple of 64
  constexpr std::size_t length = all - npy_magic.size() - 4;
  dictionary.resize(length - 1, ' ');
  return std::string(npy_magic) + std::string{1, 0, length, 0} + dictionary + '\n';
}

}  // namespace anole::detail
