#include "control/signature.hpp"

#include <fmt/ranges.h>

#include <span>

namespace anole::detail {

std::string Signature::text(const std::vector<std::string>& matrices) const {
  std::vector<std::string> arguments;
  for (const std::complex<double> x : std::span(values_).first(count_)) {
    arguments.push_back(x.imag() == 0 ? fmt::format("{}", x.real())
                                      : fmt::format("{}{:+}i", x.real(), x.imag()));
  }
  arguments.insert(arguments.end(), matrices.begin(), matrices.end());
  return fmt::format("{}({})", name_, fmt::join(arguments, ", "));
}

}  // namespace anole::detail
