// The StarPU back end: this rank's part in each task.
#include "runtime/backend.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "runtime/starpu/adoption.hpp"
#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/messages.hpp"
#include "runtime/starpu/registry.hpp"
#include "runtime/starpu/swap.hpp"
#include "runtime/starpu/workers.hpp"

namespace anole::runtime::starpu {
namespace {

// Submission pauses at the first number of tasks in flight, until the second is left.
constexpr int window_full = 16384, window_open = 12288;

class Starpu final : public Backend {
 public:
  Starpu(const Communicator& communicator, const Request& request)
      : me_(communicator.rank()),
        workers_(communicator, request),
        communicator_(workers_.communicator()),
        registry_(communicator_),
        swap_(me_, workers_.topology(), request.share),
        notable_bytes_(static_cast<Index>(std::min<double>(notable_bytes, swap_.memory() / 16))) {
    jobs_->attach(workers_, request);
    if (workers_.adopted()) keep_forever(jobs_);
    begin_step();
  }

  ~Starpu() override {
    wait();
    workers_.set_awake(true);
  }

  const Topology& topology() const override { return workers_.topology(); }

  std::shared_ptr<Recorder> recorder() const override { return jobs_->recorder(); }

  void submit(const Task& task) override {
    workers_.set_awake(!held());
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

  void spill(TileRef tile) override {
    if (Slot* slot = registry_.find(tile); slot != nullptr && slot->away && tile.owner() == me_) {
      Registry::send_to_host(*slot);
    }
  }

  void throttle(int tasks) override {
    if (!held()) starpu_task_wait_for_n_submitted(tasks);
  }

  void pace(int steps) override {
    if (communicator_.size() == 1 || held()) return;
    const auto borrowed = [this] {
      Index bytes = 0;
      for (const auto& step : steps_) bytes += step->borrowed_bytes;
      return bytes;
    };
    if (steps_.back()->borrowed_bytes < notable_bytes_ / 64) return;  // keeps the list short
    // A buffer that awaits its message cannot be evicted. If such buffers filled a limited memory,
    // the tasks that the other ranks are waiting for could never run.
    const auto too_many = [&] {
      if (static_cast<double>(borrowed()) > swap_.memory() / 8) return true;
      return std::ssize(steps_) > steps &&
             (steps_.front()->unfinished == 0 || borrowed() > notable_bytes_);
    };
    while (too_many()) {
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
    swap_.release(array);
    std::erase_if(copied_, [&](TileRef tile) { return tile.array == &array; });
    workers_.set_awake(awake);
  }

  void wait() override {
    workers_.set_awake(true);
    registry_.for_each_in_use([this](Slot& slot) { flush(slot); });
    workers_.drain();
    // A task of StarPU-MPI's tree does not know its call.
    if (const auto failure = jobs_->take_reducers_failure()) {
      for (const auto& [status, call] : summing_)
        status->record({call, failure->code, failure->cause});
    }
    summing_.clear();
    registry_.reclaim();
    copied_.clear();
    steps_.clear();
    begin_step();
    workers_.set_awake(false);
  }

  void hold(bool held) override {
    workers_.set_held(held);
    workers_.set_awake(!held && starpu_task_nsubmitted() > 0);
  }
  bool held() const override { return workers_.held(); }

  void use_groups(bool used) override { jobs_->use_groups(used); }

  void drop_all_copies() override {
    for (const TileRef tile : copied_) drop_copies_of(tile);
    copied_.clear();
  }

  void migrate(const Operand& operand, int to, const Origin& origin) override {
    workers_.set_awake(!held());
    finish_sum(operand.tile);
    bring(operand, {.kernel = nullptr,
                    .arguments = nullptr,
                    .operands = {},
                    .flops = 0,
                    .rank = to,
                    .priority = 0,
                    .origin = &origin});
    Slot* slot = registry_.find(operand.tile);
    if (slot == nullptr) return;
    registry_.set_owner(*slot, to);
    slot->shared = true;  // all but the new owner now hold copies
    drop_copies(*slot);
  }

  std::vector<Home> pin(std::span<const Operand> tiles, const Origin& origin) override {
    double bytes = 0;
    for (const Operand& operand : tiles) {
      if (!registry_.use(operand.tile, me_).has_home) {
        bytes += static_cast<double>(operand.tile.bytes());
      }
    }
    if (bytes > 0) swap_.require_memory(*tiles.front().tile.array, bytes);
    const bool awake = workers_.awake();
    workers_.set_awake(true);
    std::vector<Home> homes;
    for (const Operand& operand : tiles) homes.push_back(Registry::pin(define(operand, 0, origin)));
    workers_.set_awake(awake);
    return homes;
  }

  void unpin(TileRef tile) override {
    if (Slot* slot = registry_.find(tile)) Registry::unpin(*slot);
  }

  double capacity() const override { return swap_.capacity(); }

  bool reserve_disk(const Array& array, double bytes) override {
    return swap_.reserve(array, bytes);
  }

  bool admit_guests() override {
    workers_.admit_guests();
    return true;
  }

  void* lend(const Operand& operand, Index label, const Origin& origin) override {
    Slot& slot = operand.owner == me_ ? define(operand, 0, origin)
                                      : registry_.use(operand.tile, operand.owner);
    slot.lent = true;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the field is only ever read as an integer
    starpu_data_set_user_data(slot.handle, reinterpret_cast<void*>(label));
    return slot.handle;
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
      Slot& slot = define(operand, task.priority, *task.origin);
      if (task.rank != me_ && send(communicator_, slot, task.rank, task.priority)) {
        copied_.push_back(operand.tile);
      }
    } else if (task.rank == me_ &&
               receive(communicator_, registry_.use(operand.tile, operand.owner), operand.owner,
                       task.priority)) {
      copied_.push_back(operand.tile);
      steps_.back()->borrowed_bytes += operand.tile.bytes();
    }
  }

  void contribute(const Operand& operand, const Task& task) {
    if (operand.owner == me_) define(operand, task.priority, *task.origin);
    if (task.rank == operand.owner) return;
    if (summing_.empty() || summing_.back().status != task.origin->status)
      summing_.push_back(*task.origin);
    const auto [entry, fresh] =
        sums_.try_emplace(operand.tile.id(), Sum{operand, {}, task.priority});
    if (fresh) drop_copies_of(operand.tile);  // or a copy would be counted as a contribution
    std::vector<int>& contributors = entry->second.contributors;
    if (std::count(contributors.begin(), contributors.end(), task.rank) != 0) return;
    contributors.push_back(task.rank);
    if (task.rank != me_) return;
    zero(operand, task.priority, *task.origin);
    steps_.back()->borrowed_bytes += operand.tile.bytes();
  }

  void finish_sum(TileRef tile) {
    if (sums_.empty()) return;
    const auto node = sums_.extract(tile.id());
    if (!node) return;
    const auto& [target, contributors, priority] = node.mapped();
    if (target.owner == me_ || std::count(contributors.begin(), contributors.end(), me_) != 0) {
      reduce(communicator_, registry_.use(tile, target.owner), contributors,
             jobs_->reducer(*target.monoid->add, tile.bytes()), priority);
    }
  }

  // The slot of a tile of this rank, which holds zeros if it was never written.
  Slot& define(const Operand& operand, int priority, const Origin& origin) {
    Slot& slot = registry_.use(operand.tile, me_);
    if (!slot.defined) zero(operand, priority, origin);
    return slot;
  }

  void zero(const Operand& operand, int priority, const Origin& origin) {
    const Operand whole = Operand::whole(operand.tile, Access::Write, operand.monoid);
    run({operand.monoid->zero, nullptr, {&whole, 1}, 0, me_, priority, &origin});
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
        jobs_->submit(task, handles_, on_host, communicator_.size() > 1 ? steps_.back() : nullptr);
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      slots_[k]->away |= place.cuda || place.opencl;
      if (task.operands[k].access != Access::Read) slots_[k]->defined = slots_[k]->dirty = true;
    }
    if (!held() && starpu_task_nsubmitted() > window_full) {
      starpu_task_wait_for_n_submitted(window_open);
    }
  }

  void flush(Slot& slot) {
    drop_copies(slot);
    Registry::send_home(slot);
  }

  void drop_copies(Slot& slot) {
    registry_.suspect(slot);
    starpu::drop_copies(communicator_, slot);
  }

  void drop_copies_of(TileRef tile) {
    if (communicator_.size() == 1) return;
    if (Slot* slot = registry_.find(tile)) drop_copies(*slot);
  }

  void begin_step() { steps_.push_back(std::make_shared<Step>()); }

  int me_;
  std::shared_ptr<Jobs> jobs_ = std::make_shared<Jobs>();  // before the workers, to outlive them
  Workers workers_;
  const Communicator& communicator_;
  Registry registry_;
  Swap swap_;
  Index notable_bytes_;
  std::vector<TileRef> copied_;          // sent or received since copies were last dropped
  std::unordered_map<Index, Sum> sums_;  // by tile
  std::vector<Origin> summing_;          // the sequences that have had sums since the last wait
  std::deque<std::shared_ptr<Step>> steps_;
  std::vector<Slot*> slots_;  // of the task at hand
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace
}  // namespace anole::runtime::starpu

namespace anole::runtime {

std::unique_ptr<Backend> make_starpu(const Communicator& communicator, const Request& request) {
  return std::make_unique<starpu::Starpu>(communicator, request);
}

bool starpu_runs() { return starpu_is_initialized() != 0; }
bool on_starpu_worker() { return starpu_worker_get_id() >= 0; }

}  // namespace anole::runtime
