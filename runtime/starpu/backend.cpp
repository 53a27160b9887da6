// The StarPU back end: this rank's part in each task.
#include "runtime/backend.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "runtime/report.hpp"
#include "runtime/starpu/adoption.hpp"
#include "runtime/starpu/copies.hpp"
#include "runtime/starpu/headroom.hpp"
#include "runtime/starpu/jobs.hpp"
#include "runtime/starpu/messages.hpp"
#include "runtime/starpu/registry.hpp"
#include "runtime/starpu/swap.hpp"
#include "runtime/starpu/workers.hpp"
#include "runtime/sum_tree.hpp"

namespace anole::runtime::starpu {
namespace {

// Submission pauses at the first number of tasks in flight, until the second is left.
constexpr int window_full = 16384, window_open = 12288;

class Starpu final : public Backend {
 public:
  Starpu(const Communicator& communicator, const Request& request)
      : me_(communicator.rank()),
        alone_(communicator.size() == 1),
        channel_(communicator.channel()),
        workers_(communicator, request),
        registry_(workers_.communicator()),
        messages_(communicator),
        swap_(me_, workers_.topology(), request.share),
        headroom_(me_, registry_, swap_),
        notable_bytes_(static_cast<Index>(std::min<double>(notable_bytes, swap_.memory() / 16))) {
    jobs_->attach(workers_, request, channel_);
    begin_step();
    channel_.start_thread(request.share.cores);
    if (workers_.adopted()) {
      keep_forever(jobs_);
      allow_user_tasks();
    }
  }

  ~Starpu() override {
    wait();
    channel_.share_mpi(nullptr);
    workers_.set_awake(true);
  }

  const Topology& topology() const override { return workers_.topology(); }

  std::shared_ptr<Recorder> recorder() const override { return jobs_->recorder(); }

  void submit(const Task& task) override {
    if (channel_.broken()) return;
    workers_.set_awake(!paused());
    constexpr int tasks_per_poll = 64;
    if (++submitted_ % tasks_per_poll == 0) channel_.progress_until([] { return true; });
    try {
      find_memory(task);
      take_part(task);
    } catch (...) {
      // The other ranks would wait forever for the rest of this one's messages.
      const detail::Failure failure = detail::Failure::caught(0);
      if (!alone_) {
        channel_.leave({static_cast<Code>(failure.code),
                        fmt::format("rank {} cannot submit its tasks: {}", me_, failure.cause)});
      }
      throw;
    }
  }

  void flush(TileRef tile) override {
    finish_sum(tile);
    drop_copies(tile);
    if (Slot* slot = registry_.find(tile)) flush(*slot);
  }

  void spill(TileRef tile) override {
    if (Slot* slot = registry_.find(tile); slot != nullptr && slot->away && tile.owner() == me_) {
      Registry::send_to_host(*slot);
    }
  }

  void throttle(int tasks) override {
    if (paused()) return;
    const auto open = [tasks] { return starpu_task_nsubmitted() <= tasks; };
    if (!open()) channel_.progress_until(open);
    starpu_task_wait_for_n_submitted(tasks);
  }

  void limit_lookahead(int steps) override {
    if (alone_ || paused()) return;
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
      channel_.progress_until([&] { return unfinished == 0; });
      for (int count = 0; (count = unfinished) != 0;) unfinished.wait(count);
      steps_.pop_front();
    }
    begin_step();
  }

  void end_call() override {
    if (!channel_.has_thread()) with_workers_awake([this] { channel_.flush(); });
  }

  void release(const Array& array) override {
    copies_.remove(array);
    std::erase_if(sums_, [&](const auto& sum) { return sum.second.target.tile.array == &array; });
    swap_.release(array);
    if (!array.home || !registry_.in_use(array)) return registry_.release(array);

    // The tasks on this memory may need ranks that an exception will keep waiting for this one.
    constexpr std::chrono::seconds patience(10);
    if (std::uncaught_exceptions() > 0 && !channel_.await_steps(patience)) {
      channel_.leave({Code::Unexpected,
                      fmt::format("rank {} has left its calls because of an exception", me_)});
    }
    with_workers_awake([&] {
      channel_.progress_until([] { return false; });
      registry_.release(array);
    });
  }

  void wait() override {
    workers_.set_awake(true);
    drop_all_copies();
    registry_.for_each_in_use([this](Slot& slot) { flush(slot); });
    drain();
    registry_.reclaim();
    shortage_.reset();
    workers_.set_awake(false);
  }

  void halt() override { jobs_->halt(); }

  void pause(bool paused) override {
    workers_.set_paused(paused);
    workers_.set_awake(!paused && starpu_task_nsubmitted() > 0);
  }
  bool paused() const override { return workers_.paused(); }

  void use_groups(bool used) override { jobs_->use_groups(used); }

  void drop_all_copies() override {
    while (!copies_.empty()) drop_copies(copies_.first());
  }

  void migrate(const Operand& operand, int to, const Origin& origin) override {
    if (channel_.broken()) return;
    workers_.set_awake(!paused());
    if (shortage_) origin.fail(Code::OutOfResources, *shortage_);
    finish_sum(operand.tile);
    bring(operand, to, 0, origin);
    copies_.remove(operand.tile, me_);
    Slot* slot = registry_.find(operand.tile);
    if (slot == nullptr) return;
    registry_.set_owner(*slot, to);
    if (to != me_) registry_.invalidate(*slot);
  }

  std::vector<HostLocation> pin(std::span<const Operand> tiles, const Origin& origin) override {
    double bytes = 0;
    for (const Operand& operand : tiles) {
      if (!registry_.use(operand.tile, me_).has_home) {
        bytes += static_cast<double>(operand.tile.bytes());
      }
    }
    if (bytes > 0) swap_.require_memory(*tiles.front().tile.array, bytes);
    std::vector<HostLocation> homes;
    with_workers_awake([&] {
      for (const Operand& operand : tiles)
        homes.push_back(Registry::pin(define(operand, 0, origin)));
    });
    channel_.throw_if_broken();
    return homes;
  }

  void unpin(TileRef tile) override {
    if (Slot* slot = registry_.find(tile)) Registry::unpin(*slot);
  }

  double capacity(Index tiles) const override { return headroom_.capacity(tiles); }

  bool reserve_disk(const Array& array, double bytes) override {
    return swap_.reserve(array, bytes);
  }

  // The messages of the program's tasks go through the thread of StarPU-MPI.
  bool allow_user_tasks() override {
    if (std::exchange(user_tasks_, true)) return true;
    const auto wait_for_user_tasks = [this] { with_workers_awake([this] { workers_.drain(); }); };
    const auto share = [&] { channel_.share_mpi(wait_for_user_tasks); };
    if (!alone_) with_workers_awake(share);
    workers_.allow_user_tasks();
    return true;
  }

  void* export_handle(const Operand& operand, Index label, const Origin& origin) override {
    Slot& slot = operand.owner == me_ ? define(operand, 0, origin)
                                      : registry_.use(operand.tile, operand.owner);
    registry_.export_handle(slot, operand.tile, operand.owner);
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
    Origin origin;
  };

  void with_workers_awake(auto action) {
    const bool awake = workers_.awake();
    workers_.set_awake(true);
    action();
    workers_.set_awake(awake);
  }

  // Waits for the tasks and messages so far.
  void drain() {
    channel_.flush();
    workers_.drain();
    steps_.clear();
    begin_step();
  }

  void find_memory(const Task& task) {
    const auto drain_now = [this] { with_workers_awake([this] { drain(); }); };
    // Tiles on their way cannot go to disk, and one step may have more of them than memory holds.
    if (swap_.present() &&
        static_cast<double>(steps_.back()->borrowed_bytes) > swap_.memory() / 4) {
      drain_now();
    }
    if (!shortage_) shortage_ = headroom_.shortage(task, steps_.front()->dropped_before, drain_now);
    if (shortage_) task.origin->fail(Code::OutOfResources, *shortage_);
  }

  void take_part(const Task& task) {
    for (const Operand& operand : task.operands) {
      if (operand.access == Access::Accumulate) {
        contribute(operand, task);
      } else {
        finish_sum(operand.tile);
        if (operand.access != Access::Write) bring(operand, task.rank, task.priority, *task.origin);
      }
    }
    if (task.rank == me_ && !shortage_) run(task);
    for (const Operand& operand : task.operands) {
      if (operand.access != Access::Read && !sums_.contains(operand.tile.id())) {
        drop_copies(operand.tile);
      }
    }
  }

  // Gives `rank` the operand's current value.
  void bring(const Operand& operand, int rank, int priority, const Origin& origin) {
    const bool mine = operand.owner == me_;
    if (mine && !shortage_) define(operand, priority, origin);
    if (mine == (rank == me_) || !copies_.add(operand.tile, rank)) return;
    if (shortage_) return messages_.stand_in(operand.tile, mine ? rank : operand.owner, mine);
    Slot& slot = registry_.use(operand.tile, operand.owner);
    if (mine) return send(operand.tile, slot, rank, priority);
    registry_.set_defined(slot);
    slot.away = false;
    messages_.receive(slot.handle, operand.owner, priority);
    steps_.back()->borrowed_bytes += operand.tile.bytes();
  }

  // A tile that awaits its receiver cannot go to disk, so with a disk, sends are paced too.
  void send(TileRef tile, const Slot& slot, int to, int priority) {
    if (swap_.present()) steps_.back()->borrowed_bytes += tile.bytes();
    messages_.send(slot.handle, to, priority, swap_.present() ? steps_.back() : nullptr);
  }

  void contribute(const Operand& operand, const Task& task) {
    if (operand.owner == me_ && !shortage_) define(operand, task.priority, *task.origin);
    if (task.rank == operand.owner) return;
    const auto [entry, fresh] =
        sums_.try_emplace(operand.tile.id(), Sum{operand, {}, task.priority, *task.origin});
    if (fresh) drop_copies(operand.tile);  // or a copy would be counted as a contribution
    std::vector<int>& contributors = entry->second.contributors;
    if (std::count(contributors.begin(), contributors.end(), task.rank) != 0) return;
    contributors.push_back(task.rank);
    if (task.rank != me_ || shortage_) return;
    zero(operand, task.priority, *task.origin);
    steps_.back()->borrowed_bytes += operand.tile.bytes();
  }

  void finish_sum(TileRef tile) {
    if (sums_.empty()) return;
    const auto node = sums_.extract(tile.id());
    if (!node || channel_.broken()) return;
    const Sum& sum = node.mapped();
    for_each_addition(tile.id(), sum.target.owner, sum.contributors, [&](int from, int to) {
      if (from != me_ && to != me_) return;
      if (shortage_) {
        messages_.stand_in(tile, from == me_ ? to : from, from == me_);
      } else if (from == me_) {
        send(tile, registry_.use(tile, sum.target.owner), to, sum.priority);
      } else {
        add_partial_tile(sum, from);
      }
    });
    Slot* partial = sum.target.owner == me_ ? nullptr : registry_.find(tile);
    if (partial != nullptr) registry_.invalidate(*partial);
  }

  void add_partial_tile(const Sum& sum, int from) {
    const auto& [tile, window, access, owner, reduction] = sum.target;
    Slot& slot = registry_.use(tile, owner);
    starpu_data_handle_t term = nullptr;
    starpu_data_register_same(&term, slot.handle);
    jobs_->order(slot.handle, term);  // so that the term takes no memory before it can be added
    messages_.receive(term, from, sum.priority);
    const std::array operands{Operand::whole(tile, Access::Update, reduction),
                              Operand::whole(tile, Access::Read, reduction)};
    const Place place =
        jobs_->submit({reduction->add, nullptr, operands, 0, me_, sum.priority, &sum.origin},
                      std::array{slot.handle, term}, false, steps_.back());
    starpu_data_unregister_submit(term);
    slot.away |= place.cuda || place.opencl;
    slot.dirty = true;
  }

  // The slot of a tile of this rank, which holds zeros if it was never written.
  Slot& define(const Operand& operand, int priority, const Origin& origin) {
    Slot& slot = registry_.use(operand.tile, me_);
    if (!slot.defined) zero(operand, priority, origin);
    return slot;
  }

  void zero(const Operand& operand, int priority, const Origin& origin) {
    const Operand whole = Operand::whole(operand.tile, Access::Write, operand.reduction);
    run({operand.reduction->zero, nullptr, {&whole, 1}, 0, me_, priority, &origin});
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
    const Place place = jobs_->submit(task, handles_, on_host, alone_ ? nullptr : steps_.back());
    for (std::size_t k = 0; k < slots_.size(); ++k) {
      slots_[k]->away |= place.cuda || place.opencl;
      if (task.operands[k].access == Access::Read) continue;
      registry_.set_defined(*slots_[k]);
      slots_[k]->dirty = true;
    }
    if (starpu_task_nsubmitted() > window_full) throttle(window_open);
  }

  void flush(Slot& slot) {
    registry_.suspect(slot);
    Registry::send_home(slot);
  }

  void drop_copies(TileRef tile) {
    if (alone_) return;
    const bool copy_here = copies_.remove(tile, me_);
    Slot* slot = registry_.find(tile);
    if (slot == nullptr) return;
    registry_.suspect(*slot);
    if (copy_here) registry_.invalidate(*slot);
  }

  void begin_step() {
    steps_.push_back(std::make_shared<Step>());
    steps_.back()->dropped_before = registry_.footprint().dropped;
  }

  int me_;
  bool alone_;
  Channel& channel_;
  std::shared_ptr<Jobs> jobs_ = std::make_shared<Jobs>();  // before the workers, to outlive them
  Workers workers_;
  Registry registry_;
  Messages messages_;
  Swap swap_;
  Headroom headroom_;
  Index notable_bytes_;
  Copies copies_;
  std::unordered_map<Index, Sum> sums_;  // by tile
  std::deque<std::shared_ptr<Step>> steps_;
  // Why memory has run out since the last wait. This rank then runs no task, and only keeps up its
  // end of the messages.
  std::optional<std::string> shortage_;
  Index submitted_ = 0;
  bool user_tasks_ = false;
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
