// The team of a direct call on cores, which the calling thread leads.
#pragma once

#include <memory>

#include "coreblas/team.hpp"
#include "runtime/placement.hpp"

namespace anole::runtime {

class CallersTeam {
 public:
  /// With `pin`, each member has one of the `cores`. No thread starts before the first call.
  CallersTeam(int size, std::vector<int> cores, bool pin, std::function<void()> prepare)
      : size_(size), cores_(std::move(cores)), pin_(pin), prepare_(std::move(prepare)) {}

  /// While the result lives, this thread leads the team.
  std::shared_ptr<void> lead() {
    if (size_ < 2) return nullptr;
    if (!team_) {
      team_ = std::make_unique<coreblas::Team>(size_, [this](int member) {
        bind_thread(pin_ ? std::vector{cores_[member]} : cores_);
        prepare_();
      });
    }
    return std::make_shared<Leader>(*this);
  }

 private:
  class Leader {
   public:
    explicit Leader(CallersTeam& of) : team_(*of.team_), lead_(&team_) {
      if (of.pin_) former_cores_ = bind_thread({of.cores_[0]});
    }
    ~Leader() {
      team_.rest();  // the program may want the cores for its own threads
      if (!former_cores_.empty()) bind_thread(former_cores_);
    }
    Leader(const Leader&) = delete;
    Leader& operator=(const Leader&) = delete;

   private:
    coreblas::Team& team_;
    coreblas::Team::Lead lead_;
    std::vector<int> former_cores_;
  };

  int size_;
  std::vector<int> cores_;
  bool pin_;
  std::function<void()> prepare_;
  std::unique_ptr<coreblas::Team> team_;
};

}  // namespace anole::runtime
