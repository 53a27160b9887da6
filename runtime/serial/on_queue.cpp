#include "runtime/serial/on_queue.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

namespace anole::runtime {
namespace {

class SerialOnQueue final : public Backend {
 public:
  SerialOnQueue(Queue& queue, Locator locator) : queue_(queue), locator_(std::move(locator)) {}

  const Topology& topology() const override { return topology_; }

  void submit(const Task& task) override {
    const Origin& origin = *task.origin;
    origin.status->watch(origin.call, [&] {
      fail_if_interrupted();
      const cudablas::OnDevice on(queue_.device());
      std::vector<Tile<void>> tiles;
      for (const Operand& operand : task.operands) {
        tiles.push_back(operand.window.of(locate(operand.tile), operand.tile.array->element));
      }
      if (task.kernel->cuda == nullptr) return run_on_host(task, tiles);
      const Index* info = queue_.next_info();
      task.kernel->cuda(task.arguments, queue_, tiles);
      if (task.kernel->conclude == nullptr) {
        pending_.push_back({info, origin});
      } else {
        queue_.sync();
        task.kernel->conclude(task.arguments, *info);
      }
      return Index{0};
    });
    if (pending_.size() == Queue::infos_in_flight) wait();
  }

  void wait() override {
    for (const Pending& task : std::exchange(pending_, {})) {
      task.origin.status->watch(task.origin.call, [&] { return queue_.sync(), *task.info; });
    }
  }

  void release(const Array& array) override { allocated_.erase(&array); }

 private:
  // A task whose info is yet to be read.
  struct Pending {
    const Index* info;
    Origin origin;
  };

  Index run_on_host(const Task& task, const std::vector<Tile<void>>& tiles) {
    std::vector<std::vector<std::byte>> memory;
    std::vector<Tile<void>> copies;
    const auto element = [&](std::size_t k) { return task.operands[k].tile.array->element; };
    for (std::size_t k = 0; k < tiles.size(); ++k) {
      const auto [data, rows, cols, ld] = tiles[k];
      copies.push_back({memory.emplace_back(rows * cols * element(k)).data(), rows, cols, rows});
      cudablas::transfer(queue_, tiles[k], copies[k], element(k));
    }
    queue_.sync();
    const Index info = task.kernel->cpu(task.arguments, copies);
    for (std::size_t k = 0; k < tiles.size(); ++k) {
      if (task.operands[k].access == Access::Read) continue;
      cudablas::transfer(queue_, copies[k], tiles[k], element(k));
    }
    queue_.sync();
    return info;
  }

  Location locate(TileRef tile) {
    const Location home = tile.home();
    if (home.gpu >= 0) cudablas::await(queue_.stream(), cudablas::mark(home.gpu, home.stream));
    if (home.address != nullptr) return home;
    if (locator_) return locator_(tile);
    std::shared_ptr<void>& memory = allocated_[tile.array][tile.id()];
    if (!memory) {
      memory = cudablas::allocate(queue_, tile.bytes());
      cudablas::clear(queue_, memory.get(), tile.bytes());
    }
    return {memory.get(), tile.rows()};
  }

  Queue& queue_;
  Locator locator_;
  Topology topology_{.runtime = "serial, on a queue"};
  std::vector<Pending> pending_;
  std::unordered_map<const Array*, std::unordered_map<Index, std::shared_ptr<void>>> allocated_;
};

}  // namespace

std::unique_ptr<Backend> make_serial(Queue& queue, Locator locator) {
  return std::make_unique<SerialOnQueue>(queue, std::move(locator));
}

}  // namespace anole::runtime
