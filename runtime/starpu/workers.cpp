#include "runtime/starpu/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <thread>
#include <utility>

#include "cudablas/warm_up.hpp"
#include "runtime/report.hpp"
#include "runtime/starpu/adoption.hpp"
#include "runtime/starpu/allocation_cache.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/configuration.hpp"
#include "runtime/starpu/device_reset.hpp"
#include "runtime/starpu/pinned_memory.hpp"
#include "runtime/starpu/start_lock.hpp"

namespace anole::runtime::starpu {
namespace {

bool in_service = false;  // StarPU serves one context at a time

// Runs `function(worker)` on every worker's thread, and rethrows the first failure.
void on_each_worker(const std::function<void(int)>& function) {
  struct Visit {
    const std::function<void(int)>& function;
    detail::Status status;
  } visit{function, {}};
  starpu_execute_on_each_worker(
      [](void* argument) {
        auto& visit = *static_cast<Visit*>(argument);
        visit.status.watch(0, [&] { return visit.function(starpu_worker_get_id()), Index{0}; });
      },
      &visit, STARPU_CPU | STARPU_CUDA | STARPU_OPENCL);
  if (const auto failure = visit.status.first()) {
    throw Error(static_cast<Code>(failure->code), failure->cause);
  }
}

bool is_gpu(int worker) { return starpu_worker_get_type(worker) == STARPU_CUDA_WORKER; }

bool drives_device(int worker) { return starpu_worker_get_type(worker) != STARPU_CPU_WORKER; }

std::shared_ptr<Queue> make_queue([[maybe_unused]] bool warm) {
#ifdef ANOLE_USE_CUDA
  auto queue = std::make_shared<Queue>(starpu_cuda_get_local_stream());
  queue->make_room = empty_cache;
  if (warm) cudablas::warm_up(*queue);
  return queue;
#else
  return nullptr;
#endif
}

std::unique_ptr<coreblas::Team> make_team(const std::vector<int>& group, bool pin,
                                          const Request& request) {
  if (group.size() == 1) return nullptr;
  return std::make_unique<coreblas::Team>(group.size(), [&](int member) {
    bind_thread(pin ? std::vector{group[member]} : request.share.cores);
    request.prepare_worker();
  });
}

#ifdef ANOLE_USE_MPI
// StarPU keeps a receive open on each of its communicators but the one that had the last message,
// and does not cancel it when it stops. One on MPI_COMM_WORLD would take a later message, and write
// it to freed memory. So this rank sends itself a last message there.
void stop_listening_to_world() {
  constexpr starpu_mpi_tag_t tag = (starpu_mpi_tag_t{1} << 40) - 1;  // below those of tiles
  std::array<char, 2> bytes{};
  std::array<starpu_data_handle_t, 2> handles{};
  for (std::size_t k = 0; k < handles.size(); ++k) {
    starpu_variable_data_register(&handles[k], STARPU_MAIN_RAM,
                                  reinterpret_cast<uintptr_t>(&bytes[k]), 1);
  }
  const int me = starpu_mpi_world_rank();
  starpu_mpi_irecv_detached(handles[0], me, tag, MPI_COMM_WORLD, nullptr, nullptr);
  starpu_mpi_isend_detached(handles[1], me, tag, MPI_COMM_WORLD, nullptr, nullptr);
  starpu_mpi_wait_for_all(MPI_COMM_WORLD);
  for (starpu_data_handle_t handle : handles) starpu_data_unregister(handle);
}
#endif

}  // namespace

Workers::Workers(const Communicator& communicator, const Request& request)
    : communicator_(&communicator),
      channel_(&communicator.channel()),
      adopted_(starpu_is_initialized() != 0 && !in_service) {
  // The program's StarPU goes on listening on our communicator after we have left.
  if (communicator.any(adopted_ && messages_started())) {
    const auto lasting = std::make_shared<const Communicator>(communicator.native());
    communicator_ = lasting.get();
    keep_forever(lasting);
  }
  std::vector<cudablas::Device> gpus;
  if (!adopted_ && !in_service) gpus = choose_gpus(request);
  const std::set<int> unfit = unfit_gpus(communicator, gpus, request.share.ranks_per_gpu);
  if (in_service) fail(Code::Reinitialized, "a context is already running in this process");
  if (adopted_) {
    topology_ = adopted_workers();
    if (!request.grouping.split(request.share.cores).empty()) {
      warn("the program has started StarPU's workers, so they form no groups");
    }
    user_tasks_ = true;
    start_messages();
  } else {
    topology_ = choose_workers(request, std::move(gpus), unfit, communicator.size());
    start(request);
  }
  in_service = true;
  try {
    prepare_threads(request);
  } catch (...) {
    stop();
    throw;
  }
  set_awake(false);
}

void Workers::start(const Request& request) {
  const std::string scheduler = choose_scheduler(topology_.devices() > 0);
  uses_costs_ = scheduler != "lws";
  topology_.runtime = fmt::format("StarPU {}.{}.{}, scheduler {}", STARPU_MAJOR_VERSION,
                                  STARPU_MINOR_VERSION, STARPU_RELEASE_VERSION, scheduler);
  environment::Overrides variables;
  configure(variables, topology_, request.share);
  std::optional<StartLock> lock(std::in_place, variables);
  disable_device_reset();
  const cudablas::KeepDevice callers_device;  // timing the buses selects each GPU

  starpu_conf conf;
  starpu_conf_init(&conf);
  starpu_conf_noworker(&conf);
  conf.precedence_over_environment_variables = 1;
  conf.catch_signals = 0;
  conf.sched_policy_name = scheduler.c_str();
  conf.ncpus = topology_.cpus;
  conf.ncuda = static_cast<int>(topology_.gpus.size());
  conf.use_explicit_workers_cuda_gpuid = 1;
  for (int k = 0; k < conf.ncuda; ++k) conf.workers_cuda_gpuid[k] = topology_.gpus[k].index;
  conf.nopencl = static_cast<int>(topology_.opencl.size());
  conf.use_explicit_workers_opencl_gpuid = 1;
  for (int k = 0; k < conf.nopencl; ++k) conf.workers_opencl_gpuid[k] = topology_.opencl[k].index;

  pin_through(topology_.gpus);

  // StarPU's threads inherit this binding.
  const std::vector<int> callers = bind_thread(request.share.cores);
  const int result = starpu_init(&conf);
  lock.reset();  // the next step may wait for the other ranks
  if (result == 0 && request.lasting == nullptr) start_messages();
  bind_thread(callers);
  if (result != 0) fail(Code::Unexpected, "StarPU does not start: {}", std::strerror(-result));
}

void Workers::start_messages() {
#ifdef ANOLE_USE_MPI
  if (communicator_->native() == nullptr) return;
  // StarPU-MPI calls MPI from its own thread, and only the program's own tasks need it.
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_SERIALIZED && !user_tasks_) return;
  has_messages_ = true;
  owns_messages_ = !adopted_ || !messages_started();
  if (owns_messages_) {
    starpu_mpi_init_comm(nullptr, nullptr, 0, native(*communicator_));
  } else {
    starpu_mpi_comm_register(native(*communicator_));
  }
#endif
}

void Workers::prepare_threads(const Request& request) {
  // StarPU numbers the streams of each GPU first, then the OpenCL devices, then the CPU workers.
  const int gpus = static_cast<int>(topology_.gpus.size());
  const int streams = gpus * topology_.streams;
  const std::vector<int>& cores = request.share.cores;
  const int threads = topology_.devices() + topology_.cores();
  const bool crowded = !request.share.exclusive || threads > std::ssize(cores);
  const bool pin = !adopted_ && !crowded && !user_binds_workers();

  queues_.resize(starpu_worker_get_count());
  teams_.resize(queues_.size());
  on_each_worker([&](int worker) {
    const int thread = worker < streams ? worker / topology_.streams : gpus + worker - streams;
    if (!topology_.groups.empty() && !drives_device(worker)) {
      const std::vector<int>& group = topology_.groups[thread - topology_.devices()];
      if (pin) bind_thread({group[0]});
      teams_[worker] = make_team(group, pin, request);
    } else if (pin) {
      bind_thread({cores[thread]});
    }
    if (is_gpu(worker)) queues_[worker] = make_queue(request.warms_up);
    request.prepare_worker();
  });
  callers_team_.emplace(topology_.cores(), cores, pin, request.prepare_worker);
  opencl_ = std::make_unique<OpenclWorkers>(topology_.opencl, request.share.measured);

  shares_cores_ = crowded || (communicator_->size() > 1 && threads == std::ssize(cores));
  if (shares_cores_ && !adopted_) communicator_->poll_politely();
  if (shares_cores_ || topology_.devices() > 0) watch_idleness();
  measure_memory(request.share);
}

void Workers::measure_memory(const RankResources& share) {
  const auto size_of = [](unsigned node) {
    const auto bytes = starpu_memory_get_total(node);
    return bytes > 0 ? static_cast<double>(bytes) : HUGE_VAL;
  };
  std::vector<double> sizes(queues_.size(), HUGE_VAL);
  on_each_worker([&](int worker) {
    if (drives_device(worker)) sizes[worker] = size_of(starpu_worker_get_memory_node(worker));
    if (!is_gpu(worker)) return;
    // Other programs may hold most of the GPU, and StarPU would wait for that memory forever.
    constexpr double for_libraries = 256 << 20;
    const double free = std::max(cudablas::free_memory() - for_libraries, 0.0);
    sizes[worker] = std::min(sizes[worker], free / share.ranks_per_gpu);
  });
  const double smallest = std::ranges::min(sizes);
  topology_.gpu_task_limit = smallest / (std::max(topology_.streams, 1) * pipeline_depth());
  topology_.working_memory =
      topology_.devices() == 0 ? size_of(STARPU_MAIN_RAM) : smallest * topology_.devices();
}

void Workers::watch_idleness() {
  if (idle_hook_ >= 0) return;
  idle_hook_ = starpu_progression_hook_register(
      [](void* self) { return static_cast<const Workers*>(self)->between_tasks(), 1U; }, this);
}

// Spinning workers take time from the threads that share their cores, and locks from the thread
// that drives a GPU, whose launches then take half as long again.
void Workers::between_tasks() const {
  const int worker = starpu_worker_get_id();
  const bool spare =
      awake_ ? topology_.devices() > 0 && cpu_backlog_ == 0 : starpu_task_nsubmitted() == 0;
  if (worker >= 0 && spare && !(awake_ && drives_device(worker))) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  } else if (shares_cores_) {
    Channel* const channel = channel_;
    if (worker >= 0 && !drives_device(worker) && channel != nullptr) channel->help();
    sched_yield();
  }
}

void Workers::join(const Communicator& communicator) {
  if (std::exchange(communicator_, &communicator) != nullptr) return;  // they have just started
  channel_ = &communicator.channel();
  if (shares_cores_) communicator.poll_politely();
}

void Workers::leave() {
  communicator_ = nullptr;
  channel_ = nullptr;
  set_awake(true);
  on_each_worker([](int /*worker*/) {});  // after which none is within the channel
  set_awake(false);
}

Workers::~Workers() { stop(); }

void Workers::stop() {
  set_awake(true);
  drain();
  on_each_worker([this](int worker) { queues_[worker].reset(); });
  teams_.clear();
  opencl_.reset();
  if (idle_hook_ >= 0) starpu_progression_hook_deregister(idle_hook_);
#ifdef ANOLE_USE_MPI
  if (user_tasks_ && communicator_->size() > 1) stop_listening_to_world();
  if (owns_messages_) starpu_mpi_shutdown_comm(native(*communicator_));
#endif
  if (!adopted_) {
    starpu_shutdown();
    pin_through({});
  }
  in_service = false;
}

Queue& Workers::queue() const { return *queues_[starpu_worker_get_id()]; }

coreblas::Team* Workers::team() const { return teams_[starpu_worker_get_id()].get(); }

std::shared_ptr<void> Workers::lend_cores() { return callers_team_->lead(); }

void Workers::set_awake(bool awake) {
  if (awake_ == awake) return;
  awake_ = awake;
  pause_if_due();
}

void Workers::allow_user_tasks() {
  if (std::exchange(user_tasks_, true)) return;
  if (!has_messages_) start_messages();
  watch_idleness();
  pause_if_due();
}

void Workers::set_paused(bool paused) {
  paused_ = paused;
  pause_if_due();
}

void Workers::pause_if_due() {
  const bool asleep = !awake_ && (paused_ || !user_tasks_);
  if (std::exchange(asleep_, asleep) == asleep) return;
  if (asleep) {
    starpu_pause();
  } else {
    starpu_resume();
  }
}

void Workers::drain() const {
#ifdef ANOLE_USE_MPI
  if (has_messages_) {
    starpu_mpi_wait_for_all(native(*communicator_));
    return;
  }
#endif
  starpu_task_wait_for_all();
}

}  // namespace anole::runtime::starpu
