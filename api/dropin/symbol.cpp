#include "api/dropin/symbol.hpp"

#include <array>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "api/dropin/libraries.hpp"
#include "api/dropin/policy.hpp"
#include "api/workspace_size.hpp"

namespace anole::dropin {
namespace {

// As libanole reads its variables: blanks do not matter, and an empty one is unset.
std::optional<int> read_minimum() {
  const char* const text = std::getenv("ANOLE_DROPIN_MIN");
  constexpr auto blanks = " \t\r\n";
  if (text == nullptr || text[std::strspn(text, blanks)] == 0) return {};
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (end[std::strspn(end, blanks)] == 0 && 0 <= value && value <= INT_MAX) return value;
  std::fprintf(stderr, "anole: ANOLE_DROPIN_MIN=%s is not an integer from 0 to %d; it is ignored\n",
               text, INT_MAX);
  return {};
}

const std::optional<int>& users_minimum() {
  static const std::optional<int> minimum = read_minimum();
  return minimum;
}

int minimum(bool distributed) { return users_minimum().value_or(policy::least_side(distributed)); }

bool is_query(const Call& call) {
  const auto asks = [&](Word length) { return call.integer(length) == -1; };
  return asks(call.lwork) || asks(call.lrwork) || asks(call.liwork);
}

// The next library's eigensolvers may have rounded a length to the nearest float, so one that is
// too large to be exact goes up to the next.
double reported(const Call& call, const void* workspace) {
  const double length = call.real(workspace);
  const bool inexact = call.routine == Routine::Eigen && call.single() && length >= 0x1p24;
  return inexact ? rounded_up<float>(length + 1) : length;
}

// We need no workspace, but the program must not notice.
void report_lengths(const Call& call, const Lengths& lengths) {
  call.set_real(call.work, lengths.work);
  if (call.complex()) call.set_real(call.work, 0, 1);
  if (lengths.rwork > 0) call.set_real(call.rwork, lengths.rwork);
  if (lengths.iwork > 0) call.set_integer(call.iwork, static_cast<std::int64_t>(lengths.iwork));
}

// The next library's query also judges the other arguments, for which it has many rules.
Lengths query(const Call& call, const Symbol::Forward& forward) {
  std::array<double, 16> work{};
  std::array<double, 16> rwork{};
  std::array<std::int64_t, 16> iwork{};
  std::int64_t ask = -1;
  Arguments asking = call;
  asking.work = work.data();
  asking.rwork = rwork.data();
  asking.iwork = iwork.data();
  asking.lwork = asking.lrwork = asking.liwork = &ask;
  forward(asking);
  return {reported(call, work.data()), reported(call, rwork.data()),
          static_cast<double>(call.integer(iwork.data()))};
}

// The program may trap floating-point exceptions, or read their flags as NumPy does. Ours are not
// its business, and the workers inherit the masks.
class QuietArithmetic {
 public:
  QuietArithmetic() { std::feholdexcept(&programs_); }
  ~QuietArithmetic() { std::fesetenv(&programs_); }
  QuietArithmetic(const QuietArithmetic&) = delete;
  QuietArithmetic& operator=(const QuietArithmetic&) = delete;

 private:
  std::fenv_t programs_{};
};

}  // namespace

void* Symbol::next() {
  if (next_ != nullptr) return next_;
  void* const next = require_next(exported_);
  if (integers_ == Integers::AsNext) {
    integers_ = has_wide_integers(next) ? Integers::Wide : Integers::Narrow;
  }
  if (next_.exchange(next) != nullptr) return next;
  tally_.enlist();
  const int gate = std::min(minimum(tally_.name[0] == 'p'), Tally::least_counted());
  if (gate > 0) gate_ = gate;
  return next;
}

void Symbol::handle(const Arguments& given, const Forward& forward) {
  if (in_kernel()) return forward(given);
  Call call{given, routine, tally_.name, integers_ == Integers::Wide};
  if (is_query(call)) {
    forward(given);
    if (call.integer(call.info) != 0) return;
    call.set_real(call.work, reported(call, call.work));
    if (call.lrwork != nullptr) call.set_real(call.rwork, reported(call, call.rwork));
    return;
  }
  const Tally::Start start;
  const Outcome outcome = attempt(call, forward);
  if (outcome != Outcome::Served && outcome != Outcome::Illegal) forward(given);
  tally_.count(outcome, start);
}

Outcome Symbol::attempt(Call& call, const Forward& forward) {
  if (policy::size(call) < minimum(call.distributed())) return Outcome::Small;
  if (!users_minimum() && !call.distributed()) {
    if (const auto objection = policy::objection(call, next())) return *objection;
  }
  if (call.lwork != nullptr) {
    call.best = query(call, forward);
    if (call.integer(call.info) != 0) return Outcome::Illegal;
  }
  const QuietArithmetic quiet;
  if (service() == nullptr || in_kernel() || !offer(*service(), call)) return Outcome::Declined;
  if (call.lwork != nullptr) report_lengths(call, call.best);
  return Outcome::Served;
}

}  // namespace anole::dropin
