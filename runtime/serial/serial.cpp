// The reference back end: no threads, no copies, no reordering.
#include <unordered_map>
#include <vector>

#include "runtime/recorder.hpp"

namespace anole::runtime {
namespace {

class Serial final : public Backend {
 public:
  Serial(Locator locator, Backend* idle) : locator_(std::move(locator)), idle_(idle) {}

  const Topology& topology() const override { return topology_; }

  std::shared_ptr<Recorder> recorder() const override { return recorder_; }

  void submit(const Task& task) override {
    const Recorder::Ticket ticket = recorder_->open(task.kernel->name, task.flops);
    const double start = now();
    task.origin->status->watch(task.origin->call, [&] {
      fail_if_interrupted();
      std::vector<Tile<void>> tiles;
      for (const Operand& operand : task.operands) {
        tiles.push_back(operand.window.of(locate(operand.tile), operand.tile.array->element));
      }
      return task.kernel->cpu(task.arguments, tiles);
    });
    recorder_->close(ticket, 0, start, now(), task.flops);
  }

  std::shared_ptr<void> lead_cores() override {
    return idle_ != nullptr ? idle_->lead_cores() : nullptr;
  }

  void release(const Array& array) override { allocated_.erase(&array); }

  std::vector<Location> pin(std::span<const Operand> tiles, const Origin& /*origin*/) override {
    std::vector<Location> homes;
    for (const Operand& operand : tiles) homes.push_back(locate(operand.tile));
    return homes;
  }

 private:
  Location locate(TileRef tile) {
    if (const Location home = tile.home(); home.address != nullptr) return home;
    if (locator_) return locator_(tile);
    std::vector<std::byte>& memory = allocated_[tile.array][tile.id()];
    memory.resize(tile.bytes());
    return {memory.data(), tile.rows()};
  }

  Locator locator_;
  Backend* idle_;
  Topology topology_{.runtime = "serial", .cpus = 1};
  std::shared_ptr<Recorder> recorder_ = std::make_shared<Recorder>(topology_);
  std::unordered_map<const Array*, std::unordered_map<Index, std::vector<std::byte>>> allocated_;
};

}  // namespace

std::unique_ptr<Backend> make_serial(Locator locator, Backend* idle) {
  return std::make_unique<Serial>(std::move(locator), idle);
}

}  // namespace anole::runtime
