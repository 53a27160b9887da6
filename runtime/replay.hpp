// How long a stream of tasks and messages takes on a model of a cluster.
#pragma once

#include <anole/plan.hpp>
#include <deque>
#include <queue>
#include <unordered_map>
#include <vector>

#include "runtime/task.hpp"

namespace anole::runtime {

/// A simulation by discrete events. A rank's workers take its ready tasks by priority. A message
/// waits its turn on the link out of its host, on the link into the other, and on the way into its
/// rank's memory. Only a window of the graph exists at a time, as in a real run.
class Replay {
 public:
  /// Each rank has `workers` GPUs, or else cores. No figure of `cluster` is left to a default.
  Replay(int ranks, int workers, bool gpus, const Cluster& cluster);

  void run(const Task& task);
  /// Each `send` is followed by one of the next two.
  void send(int from, int to, TileRef tile);
  void receive(int to, TileRef tile) { writers_[key(tile, to)] = last_message_; }
  void receive_and_add(int to, const Operand& tile, int priority);
  void discard(int rank, TileRef tile) { writers_.erase(key(tile, rank)); }

  /// As Backend::limit_lookahead: the rank's next tasks form a new step, and what it submits from
  /// now on waits for its `retired` oldest steps.
  void end_step(int rank, int retired);
  /// Runs all that has been submitted to its end.
  void wait();

  /// Since the start, after a `wait`.
  [[nodiscard]] Prediction prediction() const;

 private:
  using Id = Index;  // of nodes and of edges, counted from the start
  static constexpr Id none = -1;

  // A task; a message, or with no bytes half of its handshake; or with no rank, the end of a step.
  struct Node {
    int rank = -1, receiver = -1;
    int priority = 0;
    int awaited = 1;  // the first is released when all its edges are made
    float work = 0;   // a message's bytes, or a task's seconds on one worker
    float least = 0;  // seconds until a task ends, however idle the workers are
    Id successors = none;
    bool done = false;
  };
  struct Edge {
    Id to, next;
  };
  // Something that serves one request after the other.
  struct Server {
    double free_at = 0, busy = 0;

    double serve(double arrival, double seconds) {
      busy += seconds;
      return free_at = std::max(free_at, arrival) + seconds;
    }
  };
  struct Rank {
    std::priority_queue<std::pair<int, Id>> ready;  // priority, and the negated number
    int running = 0;
    Server workers, intake;
    std::deque<Id> steps;  // their ends; new tasks belong to the last
    Id gate = none;
  };
  struct Host {
    Server out, in;
  };

  [[nodiscard]] Index key(TileRef tile, int rank) const {
    return tile.id() * std::ssize(ranks_) + rank;
  }
  Node& node(Id id) { return nodes_[id - first_node_]; }
  Id add(const Node& fresh);
  void order(Id earlier, Id later);
  void after_writer(TileRef tile, int rank, Id later);
  void submit(Id id);
  void release(Id id);
  void dispatch(Rank& rank);
  double deliver(const Node& message);
  void next_event();

  Cluster cluster_;
  int workers_;
  bool gpus_;
  std::vector<Rank> ranks_;
  std::vector<Host> hosts_;
  std::deque<Node> nodes_;
  std::deque<Edge> edges_;
  Id first_node_ = 0, first_edge_ = 0, last_message_ = none, extra_input_ = none;
  Index unfinished_ = 0;
  std::unordered_map<Index, double> streams_;  // over TCP: when one rank's to another is empty
  std::unordered_map<Index, Id> writers_;      // the last, by tile and rank
  std::priority_queue<std::pair<double, Id>, std::vector<std::pair<double, Id>>, std::greater<>>
      events_;
  double now_ = 0, flops_ = 0;
};

}  // namespace anole::runtime
