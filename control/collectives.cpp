#include "control/collectives.hpp"

#include <algorithm>
#include <sstream>

#include "runtime/recorder.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

void Collectives::announce(const std::string& step, const std::string& settings,
                           bool at_once) const {
  runtime::Channel& channel = communicator_.channel();
  channel.announce(step + '\n' + settings);
  if (!at_once) return;
  constexpr std::chrono::seconds patience(10);
  if (!channel.await_steps(patience)) {
    warn("rank {} {}, and has waited {} s for the other ranks to do so", communicator_.rank(), step,
         patience.count());
  }
  while (!channel.await_steps(patience)) continue;
  channel.throw_if_broken();
}

std::optional<Failure> Collectives::agree(const std::optional<Failure>& mine) {
  const double start = runtime::now();
  const bool failed = communicator_.any(mine.has_value(), "checks for errors");
  last_delay_ = runtime::now() - start;
  if (!failed) return std::nullopt;
  tiles_ = std::ranges::max(communicator_.gather(tiles_));  // some may have made a matrix
  std::optional<Failure> first;
  const std::string text = mine ? fmt::format("{} {} {}", mine->call, mine->code, mine->cause) : "";
  for (const std::string& theirs : communicator_.gather_bytes(text).bytes) {
    std::istringstream fields(theirs);
    Failure failure{};
    if (!(fields >> failure.call >> failure.code)) continue;
    std::getline(fields >> std::ws, failure.cause, '\0');
    if (!first || failure < *first) first = failure;
  }
  return first;
}

void Collectives::on_all(const std::function<void()>& action) {
  std::optional<Failure> mine;
  try {
    action();
  } catch (...) {
    mine = Failure::caught(0);
  }
  outcome(agree(mine));
}

Index outcome(const std::optional<Failure>& failure) {
  if (failure && failure->code < 0) throw Error(static_cast<Code>(failure->code), failure->cause);
  return failure ? failure->code : 0;
}

}  // namespace anole::detail
