#include "cli/input.hpp"

#include <anole/mpi.h>
#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "cli/parameters.hpp"
#include "cli/world.hpp"

namespace anole::cli {
namespace {

constexpr int most_bytes = 1 << 20;

void read_line(const std::string& place, std::string_view whole, const Assign& assign) {
  const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
  if (line.empty()) return;
  const std::size_t equals = line.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw std::invalid_argument(shown(line) + " is not of the form 'name = values'");
  }
  const std::string name(trimmed(line.substr(0, equals)));
  const std::string value(trimmed(line.substr(equals + 1)));
  if (value.empty()) throw std::invalid_argument(shown(name) + " has no value");
  if (!assign(name, value) && world_rank() == 0) {
    fmt::print(stderr, "{}: warning: there is no option {}\n", place, shown(name));
  }
}

}  // namespace

// Only rank 0 reads, so that all ranks see the same text or the same error.
std::string contents(const std::string& path) {
  std::string text;
  std::array<int, 2> outcome{};
  auto& [length, error] = outcome;
  if (world_rank() == 0) {
    std::ifstream file(path, std::ios::binary);
    for (std::array<char, 4096> block{}; file && text.size() <= most_bytes;) {
      text.append(block.data(), file.read(block.data(), block.size()).gcount());
    }
    length = static_cast<int>(text.size());
    if (length > most_bytes || !file.eof()) error = length > most_bytes ? EFBIG : errno;
  }
#ifdef ANOLE_USE_MPI
  MPI_Bcast(outcome.data(), 2, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
#endif
  if (error == EFBIG)
    throw std::invalid_argument(fmt::format("{} exceeds the limit of 1 MiB", path));
  if (error != 0) {
    throw std::invalid_argument(fmt::format("cannot read {}: {}", path, std::strerror(error)));
  }
  return text;
}

void for_each_line(const std::string& path, std::string_view text, const Visit& visit) {
  std::string_view rest = text;
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    const std::string place = fmt::format("{}:{}", path, number);
    try {
      if (line.find('\0') != std::string_view::npos) {
        throw std::invalid_argument("this is not ASCII or UTF-8 text");
      }
      visit(place, line);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}: {}", place, error.what()));
    }
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
  }
}

void read_input(const std::string& path, const Assign& assign) {
  for_each_line(path, contents(path), [&](const std::string& place, std::string_view line) {
    read_line(place, line, assign);
  });
}

void warn_of_thousands(const std::string& name, std::string_view list) {
  const std::size_t comma = list.find(',');
  if (comma > 2 || list.size() != comma + 4 || world_rank() != 0) return;
  const std::string_view high = list.substr(0, comma);
  const std::string_view low = list.substr(comma + 1);
  if (integer<unsigned>(high) && integer<unsigned>(low) >= 100U) {
    fmt::print(stderr, "warning: --{0} {1},{2} is read as two values; write {1}{2} for one\n", name,
               high, low);
  }
}

}  // namespace anole::cli
