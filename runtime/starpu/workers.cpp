#include "runtime/starpu/workers.hpp"

#include <sched.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include "runtime/report.hpp"
#include "runtime/starpu/api.hpp"
#include "runtime/starpu/configuration.hpp"

namespace anole::runtime::starpu {
namespace {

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
      &visit, STARPU_CPU | STARPU_CUDA);
  if (const auto failure = visit.status.first()) {
    throw Error(static_cast<Code>(failure->code), failure->cause);
  }
}

bool is_gpu(int worker) { return starpu_worker_get_type(worker) == STARPU_CUDA_WORKER; }

std::shared_ptr<Queue> make_queue() {
#ifdef ANOLE_USE_CUDA
  auto queue = std::make_shared<Queue>(starpu_cuda_get_local_stream());
  cudaStreamSynchronize(queue->stream());
  return queue;
#else
  return nullptr;
#endif
}

}  // namespace

Workers::Workers(const Communicator& communicator, const Request& request)
    : communicator_(communicator), topology_(choose_workers(request, communicator.size())) {
  if (starpu_is_initialized() != 0) {
    fail(Code::Reinitialized, "StarPU is already running in this process");
  }
  start(request);
  try {
    prepare_threads(request);
  } catch (...) {
    stop();
    throw;
  }
  set_awake(false);
}

void Workers::start(const Request& request) {
  const std::string scheduler = choose_scheduler(!topology_.gpus.empty());
  topology_.runtime = fmt::format("StarPU {}.{}.{}, scheduler {}", STARPU_MAJOR_VERSION,
                                  STARPU_MINOR_VERSION, STARPU_RELEASE_VERSION, scheduler);
  environment::Overrides variables;
  configure(variables, topology_, request.share);
  const StartLock lock(variables);
  temporary_home_ = lock.temporary();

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

  // StarPU's threads inherit this binding.
  const std::vector<int> callers = bind_thread(request.share.cores);
  const int result = starpu_init(&conf);
#ifdef ANOLE_USE_MPI
  if (result == 0) starpu_mpi_init_comm(nullptr, nullptr, 0, native(communicator_));
#endif
  bind_thread(callers);
  if (result != 0) fail(Code::Unexpected, "StarPU does not start: {}", std::strerror(-result));
}

void Workers::prepare_threads(const Request& request) {
  // StarPU numbers the streams of each GPU first, then the CPU workers.
  const int gpus = static_cast<int>(topology_.gpus.size());
  const int streams = gpus * topology_.streams;
  const std::vector<int>& cores = request.share.cores;
  const bool crowded = !request.share.exclusive || gpus + topology_.cpus > std::ssize(cores);
  const bool pin = !crowded && !user_binds_workers();

  queues_.resize(starpu_worker_get_count());
  on_each_worker([&](int worker) {
    const int thread = worker < streams ? worker / topology_.streams : gpus + worker - streams;
    if (pin) bind_thread({cores[thread]});
    if (is_gpu(worker)) queues_[worker] = make_queue();
    request.prepare_worker();
  });

  shares_cores_ =
      crowded || (communicator_.size() > 1 && gpus + topology_.cpus == std::ssize(cores));
  if (shares_cores_) communicator_.poll_politely();
  if (shares_cores_ || gpus > 0) {
    idle_hook_ = starpu_progression_hook_register(
        [](void* self) { return static_cast<const Workers*>(self)->between_tasks(), 1U; }, this);
  }

  gpu_task_limit_ = std::numeric_limits<double>::infinity();
  for (int worker = 0; worker < streams; ++worker) {
    const auto memory = starpu_memory_get_total(starpu_worker_get_memory_node(worker));
    gpu_task_limit_ = std::min(
        gpu_task_limit_, static_cast<double>(memory) / (topology_.streams * pipeline_depth()));
  }
}

// Spinning workers take time from the threads that share their cores, and locks from the thread
// that drives a GPU, whose launches then take half as long again.
void Workers::between_tasks() const {
  const int worker = starpu_worker_get_id();
  if (worker >= 0 && !topology_.gpus.empty() && cpu_backlog_ == 0 && !is_gpu(worker)) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  } else if (shares_cores_) {
    sched_yield();
  }
}

Workers::~Workers() { stop(); }

void Workers::stop() {
  set_awake(true);
  drain();
  on_each_worker([this](int worker) { queues_[worker].reset(); });
  if (idle_hook_ >= 0) starpu_progression_hook_deregister(idle_hook_);
#ifdef ANOLE_USE_MPI
  starpu_mpi_shutdown_comm(native(communicator_));
#endif
  starpu_shutdown();
  std::error_code ignored;
  if (!temporary_home_.empty()) std::filesystem::remove_all(temporary_home_, ignored);
}

Queue& Workers::queue() const { return *queues_[starpu_worker_get_id()]; }

void Workers::set_awake(bool awake) {
  if (std::exchange(awake_, awake) == awake) return;
  awake ? starpu_resume() : starpu_pause();
}

void Workers::drain() const {
#ifdef ANOLE_USE_MPI
  starpu_mpi_wait_for_all(native(communicator_));
#else
  starpu_task_wait_for_all();
#endif
}

}  // namespace anole::runtime::starpu
