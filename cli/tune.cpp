// anole tune: measures this host, and stores the result as docs/reference/tuning-file.md describes.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <anole/opencl.hpp>
#include <anole/tuning.hpp>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "bench/benchmark.hpp"
#include "cli/clblast_search.hpp"
#include "cli/commands.hpp"
#include "cli/variable.hpp"

namespace anole::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using Clock = std::chrono::steady_clock;

// The cores, or one device.
struct Unit {
  const char* name;
  int workers;
  Index least_order, most_order;
  std::vector<Index> tile_sizes;
};

const std::vector<Index> device_tiles{512, 1024, 1536, 2048, 3072, 4096};

// The largest order at which a trial's matrices take less than half of this memory.
Index fitting_order(double bytes) {
  return std::min<Index>(std::lround(std::sqrt(bytes / 32)), 32768);
}

class Tuner {
 public:
  Tuner(Unit unit, double budget) : unit_(std::move(unit)), budget_(budget) {}

  // Of a product, and of a sum, on all workers at once.
  Json rates(const Context& context) {
    Index n = unit_.least_order;
    for (;; n *= 2) {
      const Index tile = context.tile_size(n);
      const auto a = random(context, n, n, tile);
      const auto c = random(context, n, n, tile);
      const double time = typical([&] { return seconds([&] { gemm(1, a, a, 1, c); }); });
      flops_ = 2 * std::pow(n, 3) / time;
      if (8 * time > slice() || 2 * n > unit_.most_order) break;
    }
    const Index large = 2 * context.tile_size(n);  // so that the cost per task hardly counts
    const auto a = random(context, n, n, large);
    const auto b = random(context, n, n, large);
    const double time = typical([&] { return seconds([&] { geadd(1, a, 1, b); }); });
    const double gflops = 1e-9 * flops_ / unit_.workers;
    const double gbytes = 1e-9 * 2 * sizeof(double) * std::pow(n, 2) / time / unit_.workers;
    say("{:.1f} Gflop/s and {:.1f} GB/s each, on {}", gflops, gbytes, unit_.workers);
    const auto rounded = [](double x) { return std::ceil(100 * x) / 100; };
    return {{"workers", unit_.workers},
            {"gflops", rounded(gflops)},
            {"gbytes_per_second", rounded(gbytes)}};
  }

  // After `rates`. Each count needs a context of its own.
  int streams(Options workers) const {
    Index order = unit_.least_order;
    while (2 * order <= std::min<Index>(unit_.most_order, 16384) && expected(2 * order) < slice()) {
      order *= 2;
    }
    int best = 0;
    double best_time = 0;
    for (const int count : {4, 2, 6, 8}) {
      if (best != 0 && left() < budget_ / 2) break;
      const Variable variable("STARPU_NWORKER_PER_CUDA", std::to_string(count));
      const Context context(workers);
      const double time = trial(context, order, context.tile_size(order));
      say("{} streams at n = {}: {:.4f} s", count, order, time);
      if (best == 0 || time < clearly * best_time)
        std::tie(best, best_time) = std::pair{count, time};
    }
    return best;
  }

  // After `rates`. The order doubles while there is time.
  [[nodiscard]] Json tiles(const Context& context) const {
    constexpr int runs_per_order = 8;
    Json table = Json::array();
    Index order = unit_.least_order;
    do {
      table.push_back({{"order", order}, {"tile", best_tile(context, order)}});
      order *= 2;
    } while (order <= unit_.most_order && runs_per_order * expected(order) < left());
    return table;
  }

 private:
  // Climbs from the built-in size: upwards while that pays, or else downwards.
  [[nodiscard]] Index best_tile(const Context& context, Index order) const {
    const auto time_with = [&](Index tile) {
      const double time = trial(context, order, tile);
      say("tiles of {} at n = {}: {:.4f} s", tile, order, time);
      return time;
    };
    const Index built_in = context.tile_size(order);
    Index best = built_in;
    double best_time = time_with(best);
    const auto climb = [&](auto size, auto end) {
      for (; size != end && *size <= order && left() > 2 * best_time; ++size) {
        const double time = time_with(*size);
        if (time >= clearly * best_time) return;
        std::tie(best, best_time) = std::pair{*size, time};
      }
    };
    const std::vector<Index>& sizes = unit_.tile_sizes;
    climb(std::ranges::upper_bound(sizes, built_in), sizes.end());
    if (best == built_in) {
      climb(std::reverse_iterator(std::ranges::lower_bound(sizes, built_in)), sizes.rend());
    }
    return best;
  }

  // One size has to serve all routines: a factorization, which wants many tiles, and a product of
  // the same flops, which wants large ones.
  [[nodiscard]] double trial(const Context& context, Index n, Index tile) const {
    const Matrix<double> definite(context, n, n, {.tile = tile});
    const auto a = random(context, n, n / 3, tile);
    const auto b = random(context, n / 3, n / 2, tile);
    const auto c = random(context, n, n / 2, tile);
    return typical([&] {
      plghe(static_cast<double>(n), Uplo::Lower, definite, 1);
      return seconds([&] {
        if (potrf(Uplo::Lower, definite) != 0) throw std::runtime_error("a factorization failed");
        gemm(1, a, b, 1, c);
      });
    });
  }
  [[nodiscard]] double expected(Index n) const { return 2 * std::pow(n, 3) / 3 / flops_; }

  static Matrix<double> random(const Context& context, Index rows, Index cols, Index tile) {
    Matrix<double> a(context, rows, cols, {.tile = tile});
    plrnt(a, rows + cols);
    return a;
  }

  // The median of as many runs as fit in a slice of the budget.
  [[nodiscard]] double typical(const std::function<double()>& run) const {
    const double end = left() - slice();
    Times times;
    while (times.size() < 2 || left() > end) times.push_back(run());
    return median(times);
  }

  [[nodiscard]] double slice() const { return budget_ / 50; }
  [[nodiscard]] double left() const {
    return budget_ - std::chrono::duration<double>(Clock::now() - start_).count();
  }

  template <class... Arguments>
  void say(fmt::format_string<Arguments...> text, Arguments&&... arguments) const {
    fmt::print("{}: {}\n", unit_.name, fmt::format(text, std::forward<Arguments>(arguments)...));
    std::fflush(stdout);
  }

  Unit unit_;
  double budget_, flops_ = 0;
  Clock::time_point start_ = Clock::now();
};

Json tune_cores(int threads, double budget) {
  const Variable no_gpu("STARPU_NCUDA", "0");
  const Context context({threads, 0});
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  Tuner tuner({"cores",
               context.cpus(),
               256 * std::lround(2 * std::sqrt(context.cpus())),
               fitting_order(memory),
               {96, 192, 288, 384, 480, 576, 768, 960, 1152}},
              budget);
  Json section = tuner.rates(context);
  section["tiles"] = tuner.tiles(context);
  return section;
}

Json tune_gpu(int threads, double budget) {
  const Variable one_gpu("STARPU_NCUDA", "1");
  Tuner tuner({"GPU", 1, 4096, fitting_order(gpu_memory()), device_tiles}, budget);
  Json section = tuner.rates(Context({threads, 1}));
  const int streams = tuner.streams({threads, 1});
  const Variable chosen("STARPU_NWORKER_PER_CUDA", std::to_string(streams));
  section["streams"] = streams;
  section["tiles"] = tuner.tiles(Context({threads, 1}));
  return section;
}

[[noreturn]] void cannot_write(const fs::path& path, int cause) {
  throw std::invalid_argument(
      fmt::format("cannot write {}: {}; ANOLE_TUNING_DIR names another folder", path.string(),
                  std::strerror(cause)));
}

// A reader sees the old file or the new one, whatever happens here.
void write_atomically(const fs::path& path, const std::string& text) {
  std::string draft = path.string() + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) cannot_write(path, errno);
  errno = ENOSPC;  // which a short write does not set
  const bool done = write(file, text.data(), text.size()) == std::ssize(text) &&
                    fchmod(file, 0644) == 0 && fsync(file) == 0 &&
                    rename(draft.c_str(), path.c_str()) == 0;
  const int cause = errno;
  close(file);
  if (done) return;
  unlink(draft.c_str());
  cannot_write(path, cause);
}

// The library takes CLBlast's parameters from a tuning file, so each trial has one, beside `path`.
Json tune_opencl(const OpenclDevice& device, Json file, const fs::path& path, int threads,
                 double budget) {
  struct Folder {
    std::string name;
    ~Folder() { fs::remove_all(name); }
  } trials{path.string() + ".XXXXXX"};
  if (mkdtemp(trials.name.data()) == nullptr) cannot_write(path, errno);
  const Variable folder("ANOLE_TUNING_DIR", trials.name);
  const Variable no_gpu("STARPU_NCUDA", "0");
  const Variable one_device("STARPU_NOPENCL", "1");
  const Variable which("STARPU_WORKERS_OPENCLID", std::to_string(device.number));

  Json& section = file["opencl"] = {{"device", device.name}};
  search_clblast(device.double_precision, budget / 2, [&](const Json& parameters) {
    section["xgemm"] = parameters;
    write_atomically(trials.name / path.filename(), file.dump());
  });
  if (!device.double_precision) return section;
  const Context context({threads, 0});
  Tuner tuner({"OpenCL", 1, 1024, fitting_order(device.memory), device_tiles}, budget / 2);
  section.update(tuner.rates(context));
  section["tiles"] = tuner.tiles(context);
  return section;
}

}  // namespace

int tune(const TuneOptions& options) {
  require_one_rank("tune");
  std::optional<OpenclDevice> device;
  const auto [path, with_gpu] = [&] {
    const Context context({options.threads, -1});
    for (const OpenclDevice& present : opencl_devices(context)) {
      if (present.used && !device) device = present;
    }
    return std::pair{fs::path(tuning_file(context)), context.gpus() > 0};
  }();
  if (path.empty()) throw std::invalid_argument("there is no HOME; set ANOLE_TUNING_DIR");
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (error) cannot_write(path, error.value());
  if (access(path.parent_path().c_str(), W_OK) != 0) cannot_write(path, errno);

  // Start from the built-in choices, whatever is stored or set.
  const Variable untuned("ANOLE_TUNING_DIR", "/dev/null");
  const Variable any_tile("CHAMELEON_TILE_SIZE", "");
  const Variable native("ANOLE_MATH", "native");
  Json file{{"format", "anole-tuning"}, {"version", 1}, {"hardware", path.stem().string()}};
  const Variable no_opencl("STARPU_NOPENCL", "0");
  const Variable no_groups("CHAMELEON_PARALLEL_KERNEL", "0");
  const double share = options.seconds / (2.0 + (with_gpu ? 3 : 0) + (device ? 6 : 0));
  file["cpu"] = tune_cores(options.threads, 2 * share);
  if (with_gpu) file["gpu"] = tune_gpu(options.threads, 3 * share);
  if (device) file["opencl"] = tune_opencl(*device, file, path, options.threads, 6 * share);
  write_atomically(path, file.dump(2) + "\n");
  fmt::print("stored in {}\n", path.string());
  return 0;
}

}  // namespace anole::cli
