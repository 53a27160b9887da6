#include "runtime/replay.hpp"

#include <algorithm>
#include <utility>

#include "runtime/costs.hpp"

namespace anole::runtime {
namespace {

struct Hardware {
  double task_latency;    // seconds that a task costs its worker beside its work
  double bandwidth;       // bytes per second of a worker's memory
  double intake;          // bytes per second from the host's memory to the worker's
  double column_latency;  // seconds for each column of a panel, whose columns depend on each other
  int streams;
};
constexpr Hardware core{2e-6, 8e9, 8e9, 0, 1};
constexpr Hardware gpu{5e-6, 3e12, 5e10, 0.4e-6, 4};

constexpr Index most_nodes = Index{1} << 22;  // a few hundred megabytes

}  // namespace

Replay::Replay(int ranks, int workers, bool gpus, const Cluster& cluster)
    : cluster_(cluster),
      workers_(workers),
      gpus_(gpus),
      ranks_(ranks),
      hosts_((ranks - 1) / cluster.ranks_per_host + 1) {
  for (Rank& rank : ranks_) rank.steps.push_back(add({}));
}

Replay::Id Replay::add(const Node& fresh) {
  nodes_.push_back(fresh);
  ++unfinished_;
  return first_node_ + std::ssize(nodes_) - 1;
}

void Replay::order(Id earlier, Id later) {
  if (earlier < first_node_ || node(earlier).done) return;
  const Id edge = first_edge_ + std::ssize(edges_);
  edges_.push_back({later, std::exchange(node(earlier).successors, edge)});
  ++node(later).awaited;
}

void Replay::after_writer(TileRef tile, int rank, Id later) {
  const auto writer = writers_.find(key(tile, rank));
  if (writer != writers_.end()) order(writer->second, later);
}

void Replay::run(const Task& task) {
  const Hardware& hardware = gpus_ ? gpu : core;
  const double seconds = hardware.task_latency + std::max(task.flops / cluster_.flops,
                                                          Work(task).bytes / hardware.bandwidth);
  const Index columns = task.is_panel() ? task.operands.back().window.cols : 0;
  const double chain = static_cast<double>(columns) * hardware.column_latency;
  flops_ += task.flops;

  const Id id = add({.rank = task.rank,
                     .priority = task.priority,
                     .work = static_cast<float>(seconds),
                     .least = static_cast<float>(std::max(seconds, chain))});
  order(ranks_[task.rank].gate, id);
  order(std::exchange(extra_input_, none), id);
  for (const Operand& operand : task.operands) after_writer(operand.tile, task.rank, id);
  for (const Operand& operand : task.operands) {
    if (operand.access != Access::Read) writers_[key(operand.tile, task.rank)] = id;
  }
  order(id, ranks_[task.rank].steps.back());
  submit(id);
}

void Replay::send(int from, int to, TileRef tile) {
  last_message_ = none;
  const auto then = [&](int source, int target, Index bytes) {
    const Id id = add({.rank = source, .receiver = target, .work = static_cast<float>(bytes)});
    order(std::exchange(last_message_, id), id);
    after_writer(tile, from, id);
    order(ranks_[from].gate, id);
    order(ranks_[to].gate, id);
    submit(id);
  };
  if (cluster_.tcp) {
    then(from, to, 0);  // the offer
    then(to, from, 0);  // and the answer
  }
  then(from, to, tile.bytes());
  if (from != tile.owner()) order(last_message_, ranks_[from].steps.back());
}

void Replay::receive_and_add(int to, const Operand& tile, int priority) {
  const Operand sum = Operand::whole(tile.tile, Access::Update, tile.reduction);
  extra_input_ = last_message_;
  run({tile.reduction->add, nullptr, {&sum, 1}, 0, to, priority, nullptr});
}

void Replay::end_step(int rank, int retired) {
  auto& [ready, running, workers, intake, steps, gate] = ranks_[rank];
  release(steps.back());
  const Id next_gate = add({});
  order(std::exchange(gate, next_gate), next_gate);
  for (int k = 0; k < retired; ++k, steps.pop_front()) order(steps.front(), next_gate);
  release(next_gate);
  steps.push_back(add({}));
}

void Replay::submit(Id id) {
  release(id);
  const Index window = std::min(most_tasks_in_flight * std::ssize(ranks_), most_nodes);
  while (unfinished_ > window && !events_.empty()) next_event();
}

void Replay::release(Id id) {
  Node& released = node(id);
  if (--released.awaited > 0) return;
  if (released.rank < 0) return events_.emplace(now_, id);
  if (released.receiver >= 0) return events_.emplace(deliver(released), id);
  ranks_[released.rank].ready.emplace(released.priority, -id);
  dispatch(ranks_[released.rank]);
}

// A GPU's streams share it, which is as if it ran their tasks in turn.
void Replay::dispatch(Rank& rank) {
  for (; rank.running < workers_ * (gpus_ ? gpu : core).streams && !rank.ready.empty();
       ++rank.running, rank.ready.pop()) {
    const Id id = -rank.ready.top().second;
    const Node& task = node(id);
    const double in_turn = rank.workers.serve(now_, task.work / static_cast<double>(workers_));
    events_.emplace(std::max(gpus_ ? in_turn : 0, now_ + task.least), id);
  }
}

// The bytes stream through both links at once. Their way from a GPU takes as long as that to one.
double Replay::deliver(const Node& message) {
  const auto stream = [this](int from, int to) -> double& {
    return streams_[from * std::ssize(ranks_) + to];
  };
  if (message.work == 0) return std::max(now_, stream(message.rank, message.receiver));
  const double copy = message.work / (gpus_ ? gpu : core).intake;
  double time = now_ + (gpus_ ? copy : 0);
  Host& from = hosts_[message.rank / cluster_.ranks_per_host];
  Host& to = hosts_[message.receiver / cluster_.ranks_per_host];
  if (&from != &to) {
    const double transfer = message.work / cluster_.bandwidth;
    time = to.in.serve(from.out.serve(time, transfer) - transfer + cluster_.latency, transfer);
    if (cluster_.tcp) stream(message.rank, message.receiver) = time;
  }
  return ranks_[message.receiver].intake.serve(time, copy);
}

void Replay::next_event() {
  const auto [time, id] = events_.top();
  events_.pop();
  now_ = time;
  Node& ended = node(id);
  ended.done = true;
  --unfinished_;
  for (Id edge = ended.successors; edge != none;) {
    Edge& taken = edges_[edge - first_edge_];
    release(std::exchange(taken.to, none));
    edge = taken.next;
  }
  if (ended.rank >= 0 && ended.receiver < 0) {
    --ranks_[ended.rank].running;
    dispatch(ranks_[ended.rank]);
  }
  for (; !nodes_.empty() && nodes_.front().done; ++first_node_) nodes_.pop_front();
  for (; !edges_.empty() && edges_.front().to == none; ++first_edge_) edges_.pop_front();
}

void Replay::wait() {
  for (Rank& rank : ranks_) release(rank.steps.back());
  while (!events_.empty()) next_event();
  for (Rank& rank : ranks_) rank.steps.assign(1, add({}));
}

Prediction Replay::prediction() const {
  Prediction result{.seconds = now_};
  if (now_ == 0) return result;
  result.efficiency =
      flops_ / (cluster_.flops * workers_ * static_cast<double>(ranks_.size())) / now_;
  for (const Rank& rank : ranks_) {
    result.worker_load = std::max(result.worker_load, rank.workers.busy / now_);
    result.link_load = std::max(result.link_load, rank.intake.busy / now_);
  }
  for (const auto& [out, in] : hosts_) {
    result.link_load = std::max({result.link_load, out.busy / now_, in.busy / now_});
  }
  constexpr double saturated = 0.5;
  if (std::max(result.worker_load, result.link_load) < saturated) {
    result.bottleneck = Bottleneck::CriticalPath;
  } else if (result.link_load > result.worker_load) {
    result.bottleneck = Bottleneck::Network;
  }
  return result;
}

}  // namespace anole::runtime
