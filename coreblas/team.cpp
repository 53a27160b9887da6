#include "coreblas/team.hpp"

#include <chrono>

namespace anole::coreblas {

// Waking a thread takes longer than many a kernel's part, so it spins for a while first.
void Team::await_change(const std::atomic<int>& value, int old) const {
  using Clock = std::chrono::steady_clock;
  const auto patience = Clock::now() + std::chrono::milliseconds(2);
  while (value == old && !resting_ && Clock::now() < patience) std::this_thread::yield();
  value.wait(old);
}

Team::Team(int size, const std::function<void(int)>& prepare) : busy_(size - 1) {
  for (int member = 1; member < size; ++member) {
    helpers_.emplace_back([this, member, &prepare] {
      prepare(member);
      serve(member);
    });
  }
  wait_for_helpers();
}

Team::~Team() {
  part_ = nullptr;
  ++round_;
  round_.notify_all();
}

void Team::serve(int member) {
  helping_ = true;
  for (int round = 0;; ++round) {
    if (--busy_ == 0) busy_.notify_all();
    await_change(round_, round);
    if (part_ == nullptr) return;
    (*part_)(member);
  }
}

void Team::wait_for_helpers() const {
  for (int count = 0; (count = busy_) != 0;) await_change(busy_, count);
}

void Team::run(const std::function<void(int)>& part) {
  const Lead alone(nullptr);
  part_ = &part;
  resting_ = false;
  busy_ = size() - 1;
  ++round_;
  round_.notify_all();
  part(0);
  wait_for_helpers();
}

}  // namespace anole::coreblas
