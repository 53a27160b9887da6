// The StarPU back end: it paces submission, waits, and manages this rank's memory.
#include "runtime/backend.hpp"

#include <algorithm>

#include "runtime/environment.hpp"
#include "runtime/report.hpp"
#include "runtime/starpu/adoption.hpp"
#include "runtime/starpu/allocation_cache.hpp"
#include "runtime/starpu/executor.hpp"
#include "runtime/starpu/headroom.hpp"
#include "runtime/starpu/loans.hpp"
#include "runtime/starpu/swap.hpp"
#include "runtime/starpu/workers.hpp"

namespace anole::runtime::starpu {
namespace {

constexpr int tasks_per_poll = 64;

struct Crew {
  Crew(const Communicator& communicator, const Request& request) : workers(communicator, request) {}
  std::shared_ptr<Jobs> jobs = std::make_shared<Jobs>();  // before the workers, to outlive them
  Workers workers;
};

std::shared_ptr<Crew> crew_for(const Communicator& communicator, const Request& request) {
  if (request.lasting == nullptr) return std::make_shared<Crew>(communicator, request);
  if (!*request.lasting) *request.lasting = std::make_shared<Crew>(communicator, request);
  const auto crew = std::static_pointer_cast<Crew>(*request.lasting);
  crew->workers.join(communicator);
  return {crew.get(), [crew](Crew* /*the same*/) { crew->workers.leave(); }};
}

class Starpu final : public Backend {
 public:
  Starpu(const Communicator& communicator, const Request& request)
      : me_(communicator.rank()),
        alone_(communicator.size() == 1),
        host_share_(request.share.memory),
        channel_(communicator.channel()),
        crew_(crew_for(communicator, request)),
        swap_(me_, workers_.topology(), request.share),
        slabs_(workers_.topology(), suits_slabs(request) ? request.share.host_memory : 0),
        registry_(workers_.communicator(), slabs_),
        headroom_(me_, registry_, swap_),
        notable_bytes_(static_cast<Index>(std::min<double>(notable_bytes, swap_.memory() / 16))),
        devices_(workers_.topology()),
        executor_(communicator, request.share.hosts, *jobs_, registry_, devices_, swap_.present()),
        coherence_(executor_, me_, request.share.hosts) {
    jobs_->attach(workers_, request, channel_);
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
    submit_part(task, [&] { coherence_.submit(task); });
    // Counting takes a lock that the workers need.
    if (++tasks_ % tasks_per_poll == 0 && starpu_task_nsubmitted() > most_tasks_in_flight)
      throttle(most_tasks_in_flight / 4 * 3);
  }

  bool admit_direct(std::span<const Array* const> arrays) override {
    const auto has_slab = [this](const Array* array) {
      if (!array->home) return registry_.has_slab(*array);
      return array->contiguous && array->on_gpu == slabs_.on_gpu();
    };
    return slabs_.enabled() && idle() && jobs_->recorder()->purposes() == 0 &&
           std::ranges::all_of(arrays, has_slab);
  }

  void run_direct(const Task& task) override {
    const Jobs::Running running(*jobs_, -1);
    slabs_.run(task);
  }

  std::shared_ptr<void> lead_cores() override { return workers_.lend_cores(); }

  void broadcast(const Operand& tile, std::span<const int> ranks, int priority,
                 const Origin& origin) override {
    const int reader = std::ranges::count(ranks, me_) > 0 ? me_ : tile.owner;
    submit_part({nullptr, nullptr, {&tile, 1}, 0, reader, priority, &origin},
                [&] { coherence_.broadcast(tile, ranks, priority, origin); });
  }

  // StarPU-MPI has copies of its own for the program's tasks, which every write makes stale.
  std::optional<int> isolate(const Array& array) override {
    coherence_.flush(array);
    return user_tasks_ ? std::nullopt : std::optional(me_);
  }

  void flush(TileRef tile) override {
    coherence_.flush(tile);
    if (Slot* slot = registry_.find(tile)) flush(*slot);
  }

  void abandon(TileRef tile) override {
    coherence_.flush(tile);
    Slot* slot = registry_.find(tile);
    if (slot != nullptr && !slot->has_home && !slot->in_slab && !slot->exported)
      registry_.invalidate(*slot);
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
      for (const auto& step : executor_.steps) bytes += step->borrowed_bytes;
      return bytes;
    };
    if (executor_.steps.back()->borrowed_bytes < notable_bytes_ / 64)
      return;  // keeps the list short
    // A buffer that awaits its message cannot be evicted. If such buffers filled a limited memory,
    // the tasks that the other ranks are waiting for could never run.
    const auto too_many = [&] {
      if (static_cast<double>(borrowed()) > swap_.memory() / 8) return true;
      return std::ssize(executor_.steps) > steps &&
             (executor_.steps.front()->unfinished == 0 || borrowed() > notable_bytes_);
    };
    while (too_many()) {
      std::atomic<int>& unfinished = executor_.steps.front()->unfinished;
      channel_.progress_until([&] { return unfinished == 0; });
      for (int count = 0; (count = unfinished) != 0;) unfinished.wait(count);
      executor_.steps.pop_front();
    }
    executor_.begin_step();
  }

  void end_call() override {
    if (!channel_.has_thread()) with_workers_awake([this] { channel_.flush(); });
  }

  void release(const Array& array) override {
    coherence_.forget(array);
    loans_.forget(array);
    swap_.release(array);
    if (!array.home || !registry_.in_use(array)) {
      registry_.release(array);
      if (idle()) slabs_.free_retired();
      if (!workers_.awake()) trim_caches(topology(), host_share_);
      return;
    }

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
    slabs_.wait();
    if (idle()) return;
    workers_.set_awake(true);
    drop_all_copies();
    registry_.for_each_in_use([this](Slot& slot) { flush(slot); });
    drain();
    registry_.reclaim();
    loans_.clear();
    slabs_.free_retired();
    jobs_->free_spares();
    trim_caches(topology(), host_share_);
    executor_.shortage.reset();
    workers_.set_awake(false);
  }

  bool done(const detail::Status* sequence) const override {
    if (sequence == nullptr && user_tasks_ && starpu_task_nsubmitted() > 0) return false;
    return jobs_->done(sequence);
  }

  void await(const detail::Status& sequence) override {
    with_workers_awake([&] { jobs_->await(sequence); });
  }

  void give_back(const detail::Status& sequence) override {
    drop_all_copies();
    loans_.end(sequence, [this](const Array& array, bool exclusive) {
      if (!exclusive) return registry_.for_each_in_use(array, Registry::update_home);
      registry_.for_each_in_use(array, [this](Slot& slot) { flush(slot); });
      registry_.reclaim(array);
    });
  }

  void halt() override { jobs_->halt(); }

  void pause(bool paused) override {
    workers_.set_paused(paused);
    // Without any task, a device's worker may still have to copy a tile for a message or a wait.
    workers_.set_awake(!paused && (starpu_task_nsubmitted() > 0 || !registry_.idle()));
  }
  bool paused() const override { return workers_.paused(); }

  void use_groups(bool used) override { jobs_->use_groups(used); }

  void drop_all_copies() override { coherence_.drop_all_copies(); }

  void migrate(const Operand& operand, int to, const Origin& origin) override {
    if (channel_.broken()) return;
    workers_.set_awake(!paused());
    if (executor_.shortage) origin.fail(Code::OutOfResources, *executor_.shortage);
    coherence_.hand_over(operand, to, origin);
    Slot* slot = registry_.find(operand.tile);
    if (slot == nullptr) return;
    registry_.set_owner(*slot, to);
    if (to != me_) registry_.invalidate(*slot);
  }

  std::vector<Location> pin(std::span<const Operand> tiles, const Origin& origin) override {
    double bytes = 0;
    for (const Operand& operand : tiles) {
      if (!registry_.use(operand.tile, me_).has_home) {
        bytes += static_cast<double>(operand.tile.bytes());
      }
    }
    if (bytes > 0) swap_.require_memory(*tiles.front().tile.array, bytes);
    std::vector<Location> homes;
    with_workers_awake([&] {
      for (const Operand& operand : tiles)
        homes.push_back(Registry::pin(executor_.defined(operand, 0, origin)));
    });
    channel_.throw_if_broken();
    return homes;
  }

  void unpin(TileRef tile) override {
    if (Slot* slot = registry_.find(tile)) Registry::unpin(*slot);
  }

  double capacity(Index tiles) const override { return headroom_.capacity(tiles); }

  double spare_memory(int gpu) const override {
    return cudablas::free_memory(gpu) + cached_bytes(gpu);
  }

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
    Slot& slot = operand.owner == me_ ? executor_.defined(operand, 0, origin)
                                      : registry_.use(operand.tile, operand.owner);
    registry_.export_handle(slot, operand.tile, operand.owner);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the field is only ever read as an integer
    starpu_data_set_user_data(slot.handle, reinterpret_cast<void*>(label));
    return slot.handle;
  }

 private:
  // A direct call would take the choice from a scheduler that the user has named, and whether a
  // call is direct changes its last bits.
  [[nodiscard]] bool suits_slabs(const Request& request) const {
    return alone_ && !workers_.adopted() && !swap_.present() && !request.reproducible &&
           !environment::word("STARPU_SCHED");
  }

  // Whether StarPU has had nothing to do since the last wait.
  [[nodiscard]] bool idle() const {
    return alone_ && !user_tasks_ && !workers_.awake() && !paused() && registry_.idle();
  }

  // Slabs cannot be evicted, so they must not stay on a GPU that is short of memory.
  void dissolve_slabs(const Origin& origin) {
    for (const Array* array : slabs_.arrays()) {
      for (Index k = 0; k < array->mt() * array->nt(); ++k) {
        executor_.take_out_of_slab({array, k % array->mt(), k / array->mt()}, origin);
      }
      slabs_.retire(*array);
    }
    with_workers_awake([this] { drain(); });
    slabs_.free_retired();
  }

  void with_workers_awake(auto action) {
    const bool awake = workers_.awake();
    workers_.set_awake(true);
    action();
    workers_.set_awake(awake);
  }

  // Finds memory for this rank's part in a task, which `action` then submits.
  void submit_part(const Task& task, auto action) {
    if (channel_.broken()) return;
    workers_.set_awake(!paused());
    if (++submitted_ % tasks_per_poll == 0) channel_.progress_until([] { return true; });
    try {
      slabs_.wait();
      // The program's own tasks may have the handles of their tiles, which must stay valid.
      if (!user_tasks_ && slabs_.crowd(registry_.footprint().loose)) dissolve_slabs(*task.origin);
      find_memory(task);
      loans_.note(task);
      action();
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

  // Waits for the tasks and messages so far.
  void drain() {
    channel_.flush();
    workers_.drain();
    executor_.steps.clear();
    executor_.begin_step();
  }

  void find_memory(const Task& task) {
    const auto drain_now = [this] { with_workers_awake([this] { drain(); }); };
    // Tiles on their way cannot go to disk, and one step may have more of them than memory holds.
    if (swap_.present() &&
        static_cast<double>(executor_.steps.back()->borrowed_bytes) > swap_.memory() / 4) {
      drain_now();
    }
    if (!executor_.shortage)
      executor_.shortage =
          headroom_.shortage(task, executor_.steps.front()->dropped_before, drain_now);
    if (executor_.shortage) task.origin->fail(Code::OutOfResources, *executor_.shortage);
  }

  void flush(Slot& slot) {
    registry_.suspect(slot);
    devices_.drop_copies(slot);
    Registry::send_home(slot);
  }

  int me_;
  bool alone_;
  double host_share_;  // bytes
  Channel& channel_;
  std::shared_ptr<Crew> crew_;
  const std::shared_ptr<Jobs>& jobs_ = crew_->jobs;
  Workers& workers_ = crew_->workers;
  Swap swap_;
  Slabs slabs_;
  Registry registry_;
  Headroom headroom_;
  Index notable_bytes_;
  DeviceOwners devices_;
  Loans loans_;
  RankExecutor executor_;
  Coherence coherence_;
  Index submitted_ = 0, tasks_ = 0;  // with broadcasts, and without
  bool user_tasks_ = false;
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
