#include "control/lockstep.hpp"

#include <fmt/format.h>

#include <sstream>

#include "runtime/report.hpp"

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

std::optional<std::string> first_difference(const runtime::Communicator& communicator,
                                            const std::string& lines) {
  constexpr std::chrono::seconds patience(10);
  const auto complain = [&] {
    warn("rank {} {}, and has waited {} s for the other ranks to do so", communicator.rank(),
         lines.substr(0, lines.find('\n')), patience.count());
  };
  if (communicator.same(std::hash<std::string>{}(lines), patience, complain)) return std::nullopt;

  const std::vector<std::string> all = communicator.gather_bytes(lines).bytes;
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    std::istringstream first(all[0]);
    std::istringstream other(all[rank]);
    for (std::string a, b; std::getline(first, a) && std::getline(other, b);) {
      if (a != b) return fmt::format("rank 0 {}, but rank {} {}", a, rank, b);
    }
  }
  return std::nullopt;
}

}  // namespace anole::detail
