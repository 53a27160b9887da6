#include "runtime/channel.hpp"

#include <sstream>

#include "runtime/report.hpp"

namespace anole::runtime {

bool Channel::set_broken(const Error& error) {
  bool first = false;
  std::call_once(first_error_, [&] {
    error_ = error;
    broken_ = first = true;
  });
  return first;
}

void Channel::throw_if_broken() {
  if (!broken_) return;
  reported_ = true;
  fail(error_->code(), "{}", error_->what());
}

std::string describe_difference(int rank, const std::string& lines, int other_rank,
                                const std::string& other_lines) {
  std::istringstream first(lines);
  std::istringstream second(other_lines);
  for (std::string a, b; std::getline(first, a) && std::getline(second, b);) {
    if (a != b) return fmt::format("rank {} {}, but rank {} {}", rank, a, other_rank, b);
  }
  return fmt::format("rank {} differs from rank {}", rank, other_rank);
}

}  // namespace anole::runtime
