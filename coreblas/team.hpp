// Threads that help another with one kernel at a time.
#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

namespace anole::coreblas {

class Team {
 public:
  /// The leader is member 0. Each of the others first calls `prepare(member)` on its own thread.
  Team(int size, const std::function<void(int)>& prepare);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  [[nodiscard]] int size() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Has each member call `part(member)`, which must not throw, and waits for all. Within a part,
  /// no team is at hand.
  void run(const std::function<void(int)>& part);

  /// Has the helpers sleep at once, where they would first spin for the next part.
  void rest() { resting_ = true; }

  /// While it lives, the kernels that this thread calls share their work with `team`, unless null.
  class Lead {
   public:
    explicit Lead(Team* team) : former_(std::exchange(at_hand_, team)) {}
    ~Lead() { at_hand_ = former_; }
    Lead(const Lead&) = delete;
    Lead& operator=(const Lead&) = delete;

   private:
    Team* former_;
  };

  /// The calling thread's team, if it has one and so many multiply-adds are worth sharing.
  static Team* worth(double products) {
    constexpr double per_member = 1e5;  // a few microseconds, as handing them over takes
    return at_hand_ != nullptr && products >= per_member * at_hand_->size() ? at_hand_ : nullptr;
  }

  /// Whether the calling thread is a helper in some team.
  static bool helping() { return helping_; }

 private:
  void serve(int member);
  void wait_for_helpers() const;
  void await_change(const std::atomic<int>& value, int old) const;

  static inline thread_local Team* at_hand_ = nullptr;
  static inline thread_local bool helping_ = false;
  const std::function<void(int)>* part_ = nullptr;  // null ends the helpers
  alignas(64) std::atomic<int> round_ = 0;
  std::atomic<bool> resting_ = false;
  alignas(64) std::atomic<int> busy_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace anole::coreblas
