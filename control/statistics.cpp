#include "control/statistics.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "control/records.hpp"
#include "control/trace.hpp"

namespace anole::detail {
namespace {

using runtime::Recorder;
using runtime::Unit;

const char* name(Unit unit) { return std::array{"CPU", "GPU", "OpenCL"}[static_cast<int>(unit)]; }

struct Entry {
  int kernel;
  Unit unit;
  Recorder::Total total;
};

// A row for each kernel and kind of worker, the longest first.
std::string kernel_table(const runtime::Communicator& communicator, const Recorder& recorder) {
  std::vector<Entry> mine;
  for (const Recorder::Lane& lane : recorder.lanes()) {
    for (int kernel = 0; kernel < std::ssize(lane.totals); ++kernel) {
      if (lane.totals[kernel].tasks > 0) mine.push_back({kernel, lane.unit, lane.totals[kernel]});
    }
  }
  const auto kernels = gather_names(communicator, recorder.kernels());
  const auto entries = gather_lists(communicator, mine);
  using Key = std::pair<std::string, Unit>;
  std::map<Key, Recorder::Total> sums;
  for (int rank = 0; rank < communicator.size(); ++rank) {
    for (const auto& [kernel, unit, total] : entries[rank]) {
      Recorder::Total& sum = sums[{kernels[rank][kernel], unit}];
      sum.tasks += total.tasks;
      sum.seconds += total.seconds;
      sum.flops += total.flops;
    }
  }
  std::vector<std::pair<Key, Recorder::Total>> rows(sums.begin(), sums.end());
  std::ranges::sort(rows, std::greater{}, [](const auto& row) { return row.second.seconds; });

  constexpr auto columns = "  {:<16} {:<6} {:>10} {:>12} {:>10}\n";
  std::string table = fmt::format(columns, "kernel", "worker", "tasks", "seconds", "Gflop/s");
  for (const auto& [key, sum] : rows) {
    const bool rated = sum.flops > 0 && sum.seconds > 0;
    table += fmt::format(columns, printable(key.first), name(key.second),
                         static_cast<Index>(sum.tasks), fmt::format("{:.6f}", sum.seconds),
                         rated ? fmt::format("{:.2f}", sum.flops / sum.seconds / 1e9) : "-");
  }
  return table;
}

// Empty if no rank has such a worker.
std::string idle_line(const runtime::Communicator& communicator, const Recorder& recorder,
                      Unit unit, double seconds) {
  std::array<double, 3> sums{};
  auto& [workers, available, idle] = sums;
  for (const Recorder::Lane& lane : recorder.lanes()) {
    if (lane.unit != unit) continue;
    double busy = 0;
    for (const Recorder::Total& total : lane.totals) busy += total.seconds;
    workers += 1;
    available += seconds;
    idle += std::max(seconds - busy, 0.0);
  }
  communicator.sum(sums);
  if (workers == 0) return "";
  return fmt::format("  idle: {:.6f} s of {:.6f} s ({:.1f}%) on {} {} {}{}\n", idle, available,
                     available > 0 ? 100 * idle / available : 0, workers, name(unit),
                     unit == Unit::Gpu ? "stream" : "worker", workers == 1 ? "" : "s");
}

// Empty if int8 was never considered.
std::string products_line(const runtime::Communicator& communicator,
                          std::array<double, ProductCounts::routes> counts) {
  communicator.sum(counts);
  if (counts == decltype(counts){}) return "";
  return fmt::format(
      "  tile products: {:.0f} in int8; native: {:.0f} too small, {:.0f} short of memory, {:.0f} "
      "without a suitable GPU, {:.0f} out of range\n",
      counts[0], counts[1], counts[2], counts[3], counts[4]);
}

}  // namespace

void Statistics::begin_period() {
  if (start_) return;
  start_ = runtime::now();
  sent_before_ = communicator_.bytes_sent();
  for (int k = 0; k < ProductCounts::routes; ++k) routed_[k] -= products_.by_route[k];
  recorder_.transfers();  // those before now do not count
}

void Statistics::end_period() {
  if (!start_) return;
  seconds_ += runtime::now() - *start_;
  start_.reset();
  sent_ += static_cast<double>(communicator_.bytes_sent() - sent_before_);
  for (int k = 0; k < ProductCounts::routes; ++k) routed_[k] += products_.by_route[k];
  const auto [to_gpus, from_gpus, between_gpus] = recorder_.transfers();
  transfers_.to_gpus += to_gpus;
  transfers_.from_gpus += from_gpus;
  transfers_.between_gpus += between_gpus;
}

void Statistics::print() const {
  const std::string kernels = kernel_table(communicator_, recorder_);
  const std::string cpus = idle_line(communicator_, recorder_, Unit::Cpu, seconds_);
  std::string gpus = idle_line(communicator_, recorder_, Unit::Gpu, seconds_);
  gpus += idle_line(communicator_, recorder_, Unit::Opencl, seconds_);
  const std::string products = products_line(communicator_, routed_);
  std::array bytes{sent_, transfers_.to_gpus, transfers_.from_gpus, transfers_.between_gpus};
  communicator_.sum(bytes);
  if (communicator_.rank() != 0) return;

  std::string moved = fmt::format("{:.0f} between ranks", bytes[0]);
  if (!gpus.empty()) moved += fmt::format(", {:.0f} to GPUs, {:.0f} from GPUs", bytes[1], bytes[2]);
  if (bytes[3] > 0) moved += fmt::format(", {:.0f} between GPUs", bytes[3]);
  const std::string text = fmt::format(
      "anole: statistics of {:.6f} s in calls, on {} rank{}\n{}{}{}{}  bytes moved: {}\n", seconds_,
      communicator_.size(), communicator_.size() == 1 ? "" : "s", kernels, cpus, gpus, products,
      moved);
  std::fputs(text.c_str(), stderr);
}

}  // namespace anole::detail
