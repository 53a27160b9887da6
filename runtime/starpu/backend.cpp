// The StarPU back end: this rank's part in each task.
#include "runtime/backend.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/messages.hpp"
#include "runtime/starpu/registry.hpp"
#include "runtime/starpu/workers.hpp"

namespace anole::runtime::starpu {
namespace {

// Submission pauses at the first number of tasks in flight, until the second is left.
constexpr int window_full = 16384, window_open = 12288;
// Below this many bytes of remote tiles, submission is not paced.
constexpr Index notable_bytes = Index{16} << 20;

class Starpu final : public Backend {
 public:
  Starpu(const Communicator& communicator, const Request& request)
      : communicator_(communicator),
        me_(communicator.rank()),
        workers_(communicator, request),
        registry_(communicator) {
    jobs_.attach(workers_, request.share);
    begin_step();
  }

  ~Starpu() override {
    wait();
    workers_.set_awake(true);
  }

  const Topology& topology() const override { return workers_.topology(); }

  void submit(const Task& task) override {
    workers_.set_awake(!held_);
    for (const Operand& operand : task.operands) {
      if (operand.access == Access::Accumulate) {
        contribute(operand, task);
      } else {
        finish_sum(operand.tile);
        if (operand.access != Access::Write) bring(operand, task);
      }
    }
    if (task.rank == me_) run(task);
    for (const Operand& operand : task.operands) {
      if (operand.access != Access::Read && !sums_.contains(operand.tile.id())) {
        drop_copies_of(operand.tile);
      }
    }
  }

  void flush(TileRef tile) override {
    finish_sum(tile);
    if (Slot* slot = registry_.find(tile)) flush(*slot);
  }

  void pace(int steps) override {
    if (communicator_.size() == 1 || held_) return;
    const auto borrowed = [this] {
      Index bytes = 0;
      for (const auto& step : steps_) bytes += step->borrowed_bytes;
      return bytes;
    };
    if (steps_.back()->borrowed_bytes < notable_bytes / 64) return;  // keeps the list short
    while (std::ssize(steps_) > steps &&
           (steps_.front()->unfinished == 0 || borrowed() > notable_bytes)) {
      std::atomic<int>& unfinished = steps_.front()->unfinished;
      for (int count = 0; (count = unfinished) != 0;) unfinished.wait(count);
      steps_.pop_front();
    }
    begin_step();
  }

  void release(const Array& array) override {
    const bool awake = workers_.awake();
    if (array.home && registry_.in_use(array)) workers_.set_awake(true);
    registry_.release(array);
    workers_.set_awake(awake);
  }

  void wait() override {
    workers_.set_awake(true);
    registry_.for_each_in_use([this](Slot& slot) { flush(slot); });
    workers_.drain();
    registry_.reclaim();
    steps_.clear();
    begin_step();
    workers_.set_awake(false);
  }

  void hold(bool held) override {
    held_ = held;
    workers_.set_awake(!held && starpu_task_nsubmitted() > 0);
  }

 private:
  // A tile whose partial tiles have not been summed yet. Every rank keeps track of it.
  struct Sum {
    Operand target;
    std::vector<int> contributors;  // other than the owner
    int priority;
  };

  // Gives the task's rank the operand's current value.
  void bring(const Operand& operand, const Task& task) {
    if (operand.owner == me_) {
      Slot& slot = registry_.use(operand.tile, me_);
      if (!slot.defined) zero(operand, task);
      if (task.rank != me_) send(communicator_, slot, task.rank, task.priority);
    } else if (task.rank == me_ &&
               receive(communicator_, registry_.use(operand.tile, operand.owner), operand.owner,
                       task.priority)) {
      steps_.back()->borrowed_bytes += operand.tile.bytes();
    }
  }

  void contribute(const Operand& operand, const Task& task) {
    if (operand.owner == me_ && !registry_.use(operand.tile, me_).defined) zero(operand, task);
    if (task.rank == operand.owner) return;
    const auto [entry, fresh] =
        sums_.try_emplace(operand.tile.id(), Sum{operand, {}, task.priority});
    if (fresh) drop_copies_of(operand.tile);  // or a copy would be counted as a contribution
    std::vector<int>& contributors = entry->second.contributors;
    if (std::count(contributors.begin(), contributors.end(), task.rank) != 0) return;
    contributors.push_back(task.rank);
    if (task.rank != me_) return;
    zero(operand, task);
    steps_.back()->borrowed_bytes += operand.tile.bytes();
  }

  void finish_sum(TileRef tile) {
    if (sums_.empty()) return;
    const auto node = sums_.extract(tile.id());
    if (!node) return;
    const auto& [target, contributors, priority] = node.mapped();
    if (target.owner == me_ || std::count(contributors.begin(), contributors.end(), me_) != 0) {
      reduce(communicator_, registry_.use(tile, target.owner), contributors,
             jobs_.reducer(*target.monoid->add, tile.bytes()), priority);
    }
  }

  void zero(const Operand& operand, const Task& cause) {
    const Operand whole = Operand::whole(operand.tile, Access::Write, operand.monoid);
    run({operand.monoid->zero, nullptr, {&whole, 1}, 0, me_, cause.priority, cause.origin});
  }

  void run(const Task& task) {
    slots_.clear();
    handles_.clear();
    bool on_host = true;
    for (const Operand& operand : task.operands) {
      Slot& slot = registry_.use(operand.tile, operand.owner);
      on_host = on_host && slot.defined && !slot.away;
      slots_.push_back(&slot);
      handles_.push_back(slot.handle);
    }
    const Place place =
        jobs_.submit(task, handles_, on_host, communicator_.size() > 1 ? steps_.back() : nullptr);
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      slots_[k]->away |= place == Place::Gpu || place == Place::Anywhere;
      if (task.operands[k].access != Access::Read) slots_[k]->defined = slots_[k]->dirty = true;
    }
    if (!held_ && starpu_task_nsubmitted() > window_full) {
      starpu_task_wait_for_n_submitted(window_open);
    }
  }

  void flush(Slot& slot) {
    drop_copies(communicator_, slot);
    Registry::send_home(slot);
  }

  void drop_copies_of(TileRef tile) {
    if (communicator_.size() == 1) return;
    if (Slot* slot = registry_.find(tile)) drop_copies(communicator_, *slot);
  }

  void begin_step() { steps_.push_back(std::make_shared<Step>()); }

  const Communicator& communicator_;
  int me_;
  Jobs jobs_;  // before the workers, to outlive them
  Workers workers_;
  Registry registry_;
  std::unordered_map<Index, Sum> sums_;  // by tile
  std::deque<std::shared_ptr<Step>> steps_;
  bool held_ = false;
  std::vector<Slot*> slots_;  // of the task at hand
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace
}  // namespace anole::runtime::starpu

namespace anole::runtime {

std::unique_ptr<Backend> make_starpu(const Communicator& communicator, const Request& request) {
  return std::make_unique<starpu::Starpu>(communicator, request);
}

}  // namespace anole::runtime
