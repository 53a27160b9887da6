#include "runtime/starpu/jobs.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <thread>
#include <utility>

#include "runtime/report.hpp"

namespace anole::runtime::starpu {
namespace {

constexpr double microsecond = 1e-6;

starpu_data_access_mode mode(Access access) {
  return access == Access::Read ? STARPU_R : access == Access::Write ? STARPU_W : STARPU_RW;
}

thread_local bool in_body = false;

Tile<void> view(void* buffer, const Window* window) {
  const auto& matrix = *static_cast<const starpu_matrix_interface*>(buffer);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): StarPU keeps addresses as integers
  const Location home{reinterpret_cast<void*>(matrix.ptr), matrix.ld};
  return (window != nullptr ? *window : Window{0, 0, matrix.nx, matrix.ny})
      .of(home, static_cast<Index>(matrix.elemsize));
}

bool on_device(unsigned node) {
  const starpu_node_kind kind = starpu_node_get_kind(node);
  return kind == STARPU_CUDA_RAM || kind == STARPU_OPENCL_RAM;
}

// Reading StarPU's counters resets them.
Recorder::Transfers take_transfers() {
  Recorder::Transfers transfers;
  for (int bus = 0; bus < starpu_bus_get_count(); ++bus) {
    const bool to_gpu = on_device(starpu_bus_get_dst(bus));
    const bool from_gpu = on_device(starpu_bus_get_src(bus));
    if (!to_gpu && !from_gpu) continue;
    starpu_profiling_bus_info info{};
    starpu_bus_get_profiling_info(bus, &info);
    double& way = !from_gpu ? transfers.to_gpus
                  : to_gpu  ? transfers.between_gpus
                            : transfers.from_gpus;
    way += static_cast<double>(info.transferred_bytes);
  }
  return transfers;
}

}  // namespace

struct Jobs::Codelet : starpu_codelet {
  Jobs* jobs;
  const Kernel* kernel;
  std::atomic<int>* backlog;  // that counts its tasks, or null
  Corrections* corrections;
  starpu_perfmodel cost;
  std::vector<int> host_nodes;
};

// Serves a task from its submission to its end, and then another. Memory that one thread allocates
// and another frees would cost a tenth of a short task.
struct alignas(64) Jobs::Job {
  const Codelet* codelet = nullptr;
  const void* arguments = nullptr;  // in one of the next two
  std::shared_ptr<const void> kept;
  alignas(std::max_align_t) std::array<std::byte, Kernel::most_plain_bytes> plain;
  std::span<Window> windows;  // likewise
  std::array<Window, 3> few;
  std::vector<Window> many;
  Work work;
  Origin origin{};
  std::shared_ptr<Step> step;
  Recorder::Ticket ticket;
  bool with_team = false;
  bool timed = false;
  std::atomic<bool> in_flight = false;
  Job* next_spare = nullptr;
  Unit unit = Unit::Cpu;
  int worker = 0;
  double start = 0, end = 0;
  const Index* info = nullptr;  // filled in by the GPU
  bool cold = false;            // its time says nothing: it may include a compiler's

  [[nodiscard]] bool holds_up(const detail::Status* sequence) const {
    return in_flight.load(std::memory_order_acquire) &&
           (sequence == nullptr || origin.status.get() == sequence);
  }

  template <Unit On>
  static void run(void** buffers, void* self) {
    auto& job = *static_cast<Job*>(self);
    job.unit = On;
    job.worker = starpu_worker_get_id();
    if (job.timed) job.start = now();
    Jobs& jobs = *job.codelet->jobs;
    const Running running(jobs, job.worker);
    job.cold = jobs.channel_->broken();
    if (!job.cold) job.run_body<On>(buffers);
    // By the time of `finish`, the tasks that waited for this one may have started.
    if (job.timed && starpu_worker_get_type(job.worker) == STARPU_CPU_WORKER) job.end = now();
  }

  template <Unit On>
  void run_body(void** buffers) {
    in_body = true;
    current_call = origin.routine;
    bool threw = true;
    origin.status->watch(origin.call, [&] {
      const Index result = execute<On>(buffers);
      threw = false;
      return result;
    });
    if (threw) origin.status->watch(origin.call, [&] { return blank<On>(buffers); });
    current_call = {};
    in_body = false;
  }

  template <Unit On>
  Index execute(void** buffers) {
    fail_if_interrupted();
    const Kernel& kernel = *codelet->kernel;
    const Workers& workers = *codelet->jobs->workers_;
    if constexpr (On == Unit::Opencl) {
      const auto receipt =
          OpenclWorkers::run(kernel, arguments, {buffers, windows.size()}, windows.data());
      info = receipt.info;
      cold = receipt.cold;
      return 0;
    }
    thread_local std::vector<Tile<void>> tiles;
    tiles.resize(windows.size());
    for (std::size_t k = 0; k < tiles.size(); ++k) tiles[k] = view(buffers[k], &windows[k]);
#ifdef ANOLE_USE_CUDA
    if constexpr (On == Unit::Gpu) {
      info = workers.queue().next_info();
      kernel.cuda(arguments, workers.queue(), tiles);
      return 0;
    }
#endif
    if (kernel.cpu == nullptr) {
      fail(Code::OutOfResources, "{} has no CPU body, and its tiles do not fit on the GPU",
           kernel.name);
    }
    const coreblas::Team::Lead lead(with_team ? workers.team() : nullptr);
    return kernel.cpu(arguments, tiles);
  }

  // Later tasks run in spite of a failure, and may take what this one should have written for
  // indices. Zeros are always valid ones. No OpenCL body writes any.
  template <Unit On>
  Index blank(void** buffers) const {
    const starpu_task* task = starpu_task_get_current();
    for (std::size_t k = 0; On != Unit::Opencl && k < windows.size(); ++k) {
      if (STARPU_TASK_GET_MODE(task, k) != STARPU_W) continue;
      const auto [data, rows, cols, ld] = view(buffers[k], nullptr);
      const auto element = static_cast<Index>(STARPU_MATRIX_GET_ELEMSIZE(buffers[k]));
      for (Index j = 0; j < cols; ++j) {  // other tiles may lie between the columns
        char* const column = static_cast<char*>(data) + j * ld * element;
        if (On == Unit::Cpu) std::memset(column, 0, rows * element);
#ifdef ANOLE_USE_CUDA
        if (On == Unit::Gpu)
          cudablas::clear(codelet->jobs->workers_->queue(), column, rows * element);
#endif
      }
    }
    return 0;
  }

  static void conclude(void* self) {
    auto& job = *static_cast<Job*>(self);
    if (job.info == nullptr) return;
    job.codelet->kernel->conclude(job.arguments, *std::exchange(job.info, nullptr));
  }

  void account() const {
    Jobs& jobs = *codelet->jobs;
    const double last = end != 0 ? end : now();
    const double first = jobs.started(worker, start, last);
    jobs.recorder_->close(ticket, worker, first, last, work.flops);
    if (!cold) codelet->corrections->learn(unit, jobs.rates_->seconds(unit, work), last - first);
  }

  static void finish(void* self) {
    auto& job = *static_cast<Job*>(self);
    if (job.info != nullptr && *job.info != 0)
      job.origin.status->record({job.origin.call, *job.info});
    if (job.timed) job.account();
    if (job.codelet->backlog != nullptr) --*job.codelet->backlog;
    job.kept.reset();
    if (job.step) std::exchange(job.step, nullptr)->finish_one();
    job.in_flight.store(false, std::memory_order_release);
    std::atomic<Job*>& finished = job.codelet->jobs->finished_;
    job.next_spare = finished.load(std::memory_order_relaxed);
    while (!finished.compare_exchange_weak(job.next_spare, &job, std::memory_order_release)) {
    }
  }

  static double cost(starpu_task* task, starpu_perfmodel_arch* arch, unsigned /*implementation*/) {
    const auto& job = *static_cast<const Job*>(task->cl_arg);
    const starpu_worker_archtype type = arch->devices[0].type;
    const Unit unit = type == STARPU_CUDA_WORKER     ? Unit::Gpu
                      : type == STARPU_OPENCL_WORKER ? Unit::Opencl
                                                     : Unit::Cpu;
    const double guess = job.codelet->jobs->rates_->seconds(unit, job.work);
    return job.codelet->corrections->corrected(unit, guess) / microsecond;
  }
};

Jobs::Jobs() = default;
Jobs::~Jobs() = default;

void Jobs::attach(const Workers& workers, const Request& request, const Channel& channel) {
  workers_ = &workers;
  channel_ = &channel;
  ordering_.where = STARPU_NOWHERE;
  ordering_.nbuffers = 2;
  ordering_.modes[0] = STARPU_R;
  ordering_.modes[1] = STARPU_W;
  rates_.emplace(workers.topology(), request.share);
  reproducible_ = request.reproducible;
  const auto& groups = workers.topology().groups;
  equal_teams_ =
      std::ranges::all_of(groups, [&](const auto& g) { return g.size() == groups[0].size(); });
  uses_costs_ = workers.uses_costs();
  lanes_ = std::vector<Lane>(starpu_worker_get_count() + 1);
  recorder_ = std::make_shared<Recorder>(workers.topology());
  recorder_->transfers = take_transfers;
}

double Jobs::started(int worker, double taken, double end) {
  // On a stream, a task starts when the one before it ends.
  return std::max(taken, std::exchange(lanes_[worker].last_end, end));
}

Place Jobs::place(const Task& task, bool on_host) const {
  const Topology& topology = workers_->topology();
  if (topology.devices() == 0) return host();
  const Kernel& kernel = *task.kernel;
  const Work work(task);
  Place place{.cpu = topology.cpus > 0 && kernel.cpu != nullptr && !reproducible_};
  if (place.cpu && on_host && work.flops == 0) return place;  // the trip would outlast the task
  place.cuda =
      !topology.gpus.empty() && kernel.cuda != nullptr && work.footprint <= topology.gpu_task_limit;
  OpenclWorkers& opencl = workers_->opencl();
  place.opencl =
      kernel.opencl != nullptr && work.footprint <= opencl.task_limit() &&
      !(place.cuda && (reproducible_ || rates_->holds_up(Unit::Opencl, Unit::Gpu, work))) &&
      !opencl.able(kernel.precision).empty();
  if (!place.cuda && !place.opencl) return host();
  if (rates_->holds_up(Unit::Cpu, place.cuda ? Unit::Gpu : Unit::Opencl, work)) place.cpu = false;
  // `where` cannot tell two devices apart, so such a task is tied to one, or kept from all.
  if (place.opencl && choosy(kernel)) place.opencl = !place.cpu && !place.cuda;
  return place;
}

bool Jobs::choosy(const Kernel& kernel) const {
  return workers_->opencl().able(kernel.precision).size() < workers_->topology().opencl.size();
}

Jobs::Codelet& Jobs::codelet(const Kernel& kernel, Place place, std::size_t operands) {
  // On a driver thread, the codelet says of each operand that it stays on the host.
  const bool on_driver = place == Place{};
  const std::size_t nodes = on_driver ? std::bit_ceil(operands) : 0;
  std::unique_ptr<Codelet>& known = codelets_[{&kernel, place, nodes}];
  if (known) return *known;
  known = std::make_unique<Codelet>();
  Codelet& codelet = *known;
  codelet.jobs = this;
  codelet.kernel = &kernel;
  codelet.corrections = &corrections_[&kernel];
  codelet.name = kernel.name;

  codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
  codelet.cost.type = STARPU_PER_ARCH;
  codelet.cost.symbol = kernel.name;
  codelet.cost.arch_cost_function = Job::cost;
  if (uses_costs_) codelet.model = &codelet.cost;

  const auto cpu = Job::run<Unit::Cpu>;
  const auto gpu = Job::run<Unit::Gpu>;
  const auto opencl = Job::run<Unit::Opencl>;
  if (place.cpu) {
    codelet.cpu_funcs[0] = cpu;
    if (workers_->topology().devices() > 0) codelet.backlog = &workers_->cpu_backlog();
  }
  if (place.cuda || (on_driver && !workers_->topology().gpus.empty())) {
    codelet.cuda_funcs[0] = on_driver ? cpu : gpu;
    codelet.cuda_flags[0] = STARPU_CUDA_ASYNC;
  }
  if (place.opencl || (on_driver && !workers_->topology().opencl.empty())) {
    codelet.opencl_funcs[0] = on_driver ? cpu : opencl;
    codelet.opencl_flags[0] = STARPU_OPENCL_ASYNC;
  }
  if (on_driver) {
    codelet.host_nodes.assign(nodes, STARPU_SPECIFIC_NODE_CPU);
    codelet.specific_nodes = 1;
    codelet.dyn_nodes = codelet.host_nodes.data();
  }
  return codelet;
}

Jobs::Job& Jobs::job_for(const Task& task, const Codelet& codelet,
                         const std::shared_ptr<Step>& step) {
  if (spare_ == nullptr) spare_ = finished_.exchange(nullptr, std::memory_order_acquire);
  Job& job = spare_ != nullptr ? *std::exchange(spare_, spare_->next_spare)
                               : *jobs_.emplace_back(std::make_unique<Job>());
  // The next one is in a worker's cache.
  for (std::size_t at = 0; spare_ != nullptr && at < sizeof(Job); at += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(spare_) + at, 1);
  }
  const Kernel& kernel = *task.kernel;
  job.codelet = &codelet;
  if (kernel.plain_bytes > 0) {
    job.arguments = std::memcpy(job.plain.data(), task.arguments, kernel.plain_bytes);
  } else {
    job.arguments = (job.kept = kernel.keep(task.arguments)).get();
  }
  const std::size_t count = task.operands.size();
  if (count > job.few.size()) job.many.resize(count);
  job.windows = {count > job.few.size() ? job.many.data() : job.few.data(), count};
  std::ranges::transform(task.operands, job.windows.begin(), &Operand::window);
  job.origin = *task.origin;
  job.step = step;
  job.ticket = recorder_->open(kernel.name, task.flops);
  job.with_team = with_teams_ && (equal_teams_ || !reproducible_);
  job.timed = uses_costs_ || job.ticket.purposes != 0;
  if (job.timed) job.work = Work(task);
  job.end = 0;
  job.info = nullptr;
  job.in_flight.store(true, std::memory_order_relaxed);
  return job;
}

// A count for each sequence would make all workers write one cache line after every task.
bool Jobs::done(const detail::Status* sequence) const {
  return std::ranges::none_of(jobs_, [=](const auto& job) { return job->holds_up(sequence); });
}

void Jobs::await(const detail::Status& sequence) const {
  constexpr std::chrono::microseconds nap(50);
  for (const auto& job : jobs_) {
    while (job->holds_up(&sequence)) std::this_thread::sleep_for(nap);
  }
}

void Jobs::free_spares() {
  constexpr std::size_t most_kept = 2 * most_tasks_in_flight;
  if (jobs_.size() <= most_kept) return;
  jobs_.clear();
  finished_ = spare_ = nullptr;
}

void Jobs::submit(const Task& task, std::span<const starpu_data_handle_t> handles, Place where,
                  std::optional<int> worker, const std::shared_ptr<Step>& step) {
  Codelet& chosen = codelet(*task.kernel, where, handles.size());

  starpu_task* submitted = starpu_task_create();
  submitted->cl = &chosen;
  submitted->nbuffers = static_cast<int>(handles.size());
  if (handles.size() > STARPU_NMAXBUFS) {  // StarPU frees these
    submitted->dyn_handles =
        static_cast<starpu_data_handle_t*>(std::calloc(handles.size(), sizeof(void*)));
    submitted->dyn_modes = static_cast<starpu_data_access_mode*>(
        std::calloc(handles.size(), sizeof(starpu_data_access_mode)));
  }
  for (std::size_t k = 0; k < handles.size(); ++k) {
    STARPU_TASK_SET_HANDLE(submitted, handles[k], k);
    STARPU_TASK_SET_MODE(submitted, mode(task.operands[k].access), static_cast<int>(k));
  }
  submitted->priority =
      std::clamp(task.priority, starpu_sched_get_min_priority(), starpu_sched_get_max_priority());
  if (where.opencl && choosy(*task.kernel)) {
    const std::vector<int>& able = workers_->opencl().able(task.kernel->precision);
    if (!worker || std::ranges::count(able, *worker) == 0) {
      worker = able[task.operands.back().tile.id() % able.size()];
    }
  }
  submitted->execute_on_a_specific_worker = worker ? 1 : 0;
  submitted->workerid = worker.value_or(0);
  submitted->flops = task.flops;
  submitted->cl_arg = submitted->callback_arg = &job_for(task, chosen, step);
  submitted->callback_func = Job::finish;
  if (task.kernel->conclude != nullptr) {
    submitted->epilogue_callback_func = Job::conclude;
    submitted->epilogue_callback_arg = submitted->cl_arg;
  }
  if (step) ++step->unfinished;
  if (chosen.backlog != nullptr) ++*chosen.backlog;
  if (starpu_task_submit(submitted) != 0) {
    static_cast<Job*>(submitted->cl_arg)->in_flight = false;
    fail(Code::Unexpected, "no worker can run {}", task.kernel->name);
  }
}

void Jobs::order(starpu_data_handle_t earlier, starpu_data_handle_t later) {
  starpu_task* task = starpu_task_create();
  task->cl = &ordering_;
  task->handles[0] = earlier;
  task->handles[1] = later;
  if (starpu_task_submit(task) != 0) fail(Code::Unexpected, "StarPU refuses an empty task");
}

Jobs::Running::Running(Jobs& jobs, int worker)
    : running_((worker < 0 ? jobs.lanes_.back() : jobs.lanes_[worker]).running) {
  running_ = true;
  if (!jobs.halted_) return;
  running_ = false;
  while (true) pause();
}

void Jobs::halt() {
  halted_ = true;
  const auto bodies = [this] {
    return std::ranges::count_if(lanes_, [](const Lane& lane) { return lane.running.load(); });
  };
  // Another body may be waiting for its own call of exit, so this does not wait forever.
  const double deadline = now() + 10;
  while (bodies() > (in_body ? 1 : 0) && now() < deadline) std::this_thread::yield();
}

}  // namespace anole::runtime::starpu
