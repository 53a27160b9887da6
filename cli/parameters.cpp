#include "cli/parameters.hpp"

#include <chameleon/constants.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <climits>
#include <sstream>

namespace anole::cli {
namespace {

using enum Parameter::Kind;

constexpr std::array<Enumerator, 3> transes{
    {{ChamNoTrans, "NoTrans", ""}, {ChamTrans, "Trans", ""}, {ChamConjTrans, "ConjTrans", ""}}};
constexpr std::array<Enumerator, 3> uplos{{{ChamUpper, "Upper", ""},
                                           {ChamLower, "Lower", ""},
                                           {ChamUpperLower, "General", "UpperLower"}}};
constexpr std::array<Enumerator, 2> diags{{{ChamNonUnit, "NonUnit", ""}, {ChamUnit, "Unit", ""}}};
constexpr std::array<Enumerator, 2> sides{{{ChamLeft, "Left", ""}, {ChamRight, "Right", ""}}};
constexpr std::array<Enumerator, 4> norms{{{ChamOneNorm, "One", "OneNorm"},
                                           {ChamFrobeniusNorm, "Frb", "FrobeniusNorm"},
                                           {ChamInfNorm, "Inf", "InfNorm"},
                                           {ChamMaxNorm, "Max", "MaxNorm"}}};

constexpr std::array<Parameter, 26> table{{
    {"m", 'm', Size, "Rows (n)"},
    {"n", 'n', Size, "Columns, or the order (1000)"},
    {"k", 'k', Size, "The inner size of a product (n)"},
    {"nrhs", 'r', Size, "Right-hand sides (1)"},
    {"nb", 'b', Size, "The tile size (from the hardware and the problem)"},
    {"ib", 'i', Size, "The inner block size; no routine depends on it"},
    {"lda", 'A', Size, "A's leading dimension (its rows)"},
    {"ldb", 'B', Size, "B's leading dimension"},
    {"ldc", 'C', Size, "C's leading dimension"},
    {"seedA", 'X', Seed, "A's seed"},
    {"seedB", 'Y', Seed, "B's seed"},
    {"seedC", 'Z', Seed, "C's seed"},
    {"alpha", 'x', Number, "A real number, or (re,im)"},
    {"beta", 'y', Number, "Likewise"},
    {"bump", 'z', Number, "Added to a generated diagonal"},
    {"cond", 0, Number, "Makes A by latms, with this condition number (1000)"},
    {"mode", 0, Size, "Likewise, with its values spread in this way, from 1 to 6 (4)"},
    {"tol", 0, Number, "The relative error that genm2 may have (0.1)"},
    {"rcond", 0, Number,
     "gelsd's cut-off for singular values, over the largest (the rounding error)"},
    {"trans", 0, Word, "NoTrans, Trans or ConjTrans", transes},
    {"transA", 0, Word, "Likewise", transes},
    {"transB", 0, Word, "Likewise", transes},
    {"uplo", 0, Word, "Upper, Lower or General", uplos},
    {"diag", 0, Word, "NonUnit or Unit", diags},
    {"side", 0, Word, "Left or Right", sides},
    {"norm", 0, Word, "Max, One, Inf or Frobenius", norms},
}};

[[noreturn]] void reject(const Parameter& parameter, std::string_view text, std::string_view why) {
  throw std::invalid_argument(fmt::format("--{}: {} {}", parameter.name, shown(text), why));
}

// Nobody writes a list's later value with a leading zero, but 1,000 and 0,05 have one.
bool continues_a_number(std::string_view list, std::string_view piece) {
  const std::size_t start = piece.data() - list.data();
  return start > 0 && piece.size() > 1 && list[start - 1] == ',' && piece[0] == '0' &&
         '0' <= piece[1] && piece[1] <= '9';
}

// By its name, its value, or its offset from the first.
long long enumerator(const Parameter& parameter, std::string_view text) {
  std::string name = lower_case(text);
  if (name.starts_with("cham")) name.erase(0, 4);
  std::vector<std::string_view> words;
  for (const auto& [value, word, synonym] : parameter.choices) {
    const std::string other = lower_case(synonym);
    const bool named =
        !name.empty() && (name == lower_case(word) || name == other || name + "norm" == other);
    const auto number = integer<int>(text);
    if (named || number == value || number == value - parameter.choices[0].value) return value;
    words.push_back(word);
  }
  reject(parameter, text, fmt::format("is not one of {}", fmt::join(words, ", ")));
}

Setting single_value(const Parameter& parameter, std::string_view text) {
  if (parameter.kind == Word) return enumerator(parameter, text);
  if (parameter.kind == Number) {
    std::istringstream stream{std::string(text)};
    std::complex<double> value;
    if (!(stream >> value) || stream.peek() != EOF)
      reject(parameter, text, "is not a number or (re,im)");
    return value;
  }
  if (parameter.kind == Seed) {
    if (const auto seed = integer<unsigned long long>(text)) return static_cast<long long>(*seed);
    reject(parameter, text, "is not an unsigned 64-bit integer");
  }
  if (const auto size = integer<int>(text); size >= 0) return *size;
  reject(parameter, text, fmt::format("is not an integer from 0 to {}", INT_MAX));
}

std::vector<Setting> range(const Parameter& parameter, std::string_view text) {
  const auto fields = split(text, ':');
  // Parentheses may hide the colon, and leave one field.
  if (fields.size() < 2 || fields.size() > 3 || parameter.kind == Number ||
      text.find(',') != std::string_view::npos) {
    reject(parameter, text, "is neither a list a,b,c nor a range of integers start:end[:step]");
  }
  const auto bound = [&](int k) -> unsigned long long {
    return std::get<0>(single_value(parameter, fields[k]));
  };
  const int step = fields.size() == 3 ? integer<int>(fields[2]).value_or(0) : 1;
  if (step <= 0) reject(parameter, text, fmt::format("needs a positive step, up to {}", INT_MAX));
  if (bound(1) < bound(0)) reject(parameter, text, "ends before it starts");
  const unsigned long long steps = (bound(1) - bound(0)) / step;
  if (steps >= most_settings)
    reject(parameter, text, fmt::format("has more than {} values", most_settings));

  std::vector<Setting> values;
  values.reserve(steps + 1);
  for (unsigned long long k = 0, first = bound(0); k <= steps; ++k) {
    const auto value = static_cast<long long>(first + k * step);
    const auto is = [value](const Enumerator& e) { return e.value == value; };
    if (parameter.kind != Word || std::ranges::any_of(parameter.choices, is))
      values.emplace_back(value);
  }
  return values;
}

}  // namespace

std::vector<Setting> Parameter::parse(std::string_view list) const {
  if (list.find(':') != std::string_view::npos) return range(*this, list);
  std::vector<Setting> values;
  for (const std::string_view text : split(list, ',')) {
    if (continues_a_number(list, text)) {
      reject(*this, list,
             "may be one number or a list; write a number without commas, as 1000 or 0.05, or put "
             "a blank after each comma of a list");
    }
    values.push_back(single_value(*this, text));
  }
  return values;
}

std::string Parameter::format(const Setting& setting, bool complex, bool human) const {
  if (const auto* x = std::get_if<std::complex<double>>(&setting)) {
    if (!complex) return fmt::format("{:e}", x->real());
    return fmt::format(fmt::runtime(human ? "({:e},{:e})" : "{:e},{:e}"), x->real(), x->imag());
  }
  const long long value = std::get<long long>(setting);
  for (const Enumerator& choice : choices) {
    if (human && choice.value == value) return std::string(choice.word);
  }
  return std::to_string(static_cast<unsigned long long>(value));
}

int Parameter::width(bool complex) const {
  constexpr std::array widths{5, 11, 13, 9};
  return kind == Number && complex ? 2 * widths[Number] + 3 : widths.at(kind);
}

std::span<const Parameter> parameters() { return table; }

const Parameter& parameter(std::string_view name) {
  const auto* found = std::ranges::find(table, name, &Parameter::name);
  if (found == table.end()) throw std::logic_error(fmt::format("no parameter {}", name));
  return *found;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trimmed(std::string_view text, std::string_view blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string result = "'";
  for (const char c : text.substr(0, longest)) {
    const bool plain = ' ' <= c && c <= '~';
    result += plain ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return result + (text.size() > longest ? "...'" : "'");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  int depth = 0;
  for (std::size_t start = 0, k = 0; k <= text.size(); ++k) {
    if (k < text.size()) depth += text[k] == '(' ? 1 : text[k] == ')' ? -1 : 0;
    if (k < text.size() && (text[k] != separator || depth > 0)) continue;
    pieces.push_back(trimmed(text.substr(start, k - start)));
    start = k + 1;
  }
  return pieces;
}

}  // namespace anole::cli
