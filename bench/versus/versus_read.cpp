// versus_read FILE N: loads a .npy file of N x N doubles, which it makes and removes, beside one
// thread that reads it from front to back. That peer keeps the bytes, in an array with huge pages,
// or else only passes them through a buffer. All ranks are on one host.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <anole/anole.hpp>
#include <filesystem>

#include "bench/measure.hpp"
#include "bench/memory.hpp"

namespace {

using namespace anole;
using namespace anole::cli;

constexpr int runs = 6;
constexpr Options restarting{.mpi = Mpi::UntilExit};
constexpr std::size_t piece = 1 << 20;

void drop_from_cache(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY);
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  close(file);
}

double time_plain_read(const std::string& path, bool keep) {
  const std::size_t size = std::filesystem::file_size(path);
  const std::size_t room = keep ? size + piece : piece;
  auto* const array = static_cast<char*>(
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  madvise(array, room, MADV_HUGEPAGE);
  const int file = open(path.c_str(), O_RDONLY);
  std::size_t done = 0;
  const double time = seconds([&] {
    for (ssize_t count = 0; (count = read(file, array + (keep ? done : 0), piece)) > 0;)
      done += count;
  });
  close(file);
  munmap(array, room);
  if (done != size) throw std::runtime_error("cannot read " + path);
  return time;
}

double number_of(Index row, Index col) { return static_cast<double>(row + (col << 26)); }

void number(Tile<double> tile, Index row, Index col) {
  for (Index j = 0; j < tile.cols; ++j) {
    for (Index i = 0; i < tile.rows; ++i) tile(i, j) = number_of(row + i, col + j);
  }
}

bool is_numbered(Tile<const double> tile, Index row, Index col) {
  bool right = true;
  for (Index j = 0; j < tile.cols; ++j) {
    for (Index i = 0; i < tile.rows; ++i) right &= tile(i, j) == number_of(row + i, col + j);
  }
  return right;
}

double own_mebibytes(const Context& context, const Matrix<double>& a) {
  Index elements = 0;
  for (Index j = 0; j < a.nt(); ++j) {
    for (Index i = 0; i < a.mt(); ++i) {
      if (a.owner(i, j) == context.rank()) elements += a(i, j).rows() * a(i, j).cols();
    }
  }
  return static_cast<double>(elements * sizeof(double)) / 0x1p20;
}

// Prints a line, and returns whether the values were right. Each run has a new context, so that no
// tile is left over from the run before.
bool compare(const std::string& path, Index n, Order order, bool cached) {
  Times kept, passed, ours;
  double beside = 0;
  bool right = true, first = true;
  for (int k = 0; k < runs; ++k) {
    Context context(restarting);
    first = context.rank() == 0;
    const auto timed = [&](Times& times, auto action) {
      if (first && !cached) drop_from_cache(path);
      context.barrier();
      times.push_back(action());
    };
    malloc_trim(0);
    timed(kept, [&] { return first ? time_plain_read(path, true) : 0; });
    timed(passed, [&] { return first ? time_plain_read(path, false) : 0; });
    std::optional<Matrix<double>> a;
    reset_peak_memory();
    const double before = host_memory();
    timed(ours, [&] { return seconds([&] { a = load<double>(context, path); }); });
    beside = std::max(beside, host_memory("VmHWM:") - before - own_mebibytes(context, *a));
    right &= reduce(Uplo::General, is_numbered, true, std::logical_and(), *a);
  }
  const double gigabytes = 8e-9 * static_cast<double>(n * n);
  if (first) {
    fmt::print("{:<7} {:<6} {:>8.2f} {:>8.2f} {:>8.2f} {:>8.2f} {:>8.2f} {:>10.0f} {}\n",
               order == Order::RowMajor ? "rows" : "columns", cached ? "cache" : "disk",
               gigabytes / median(ours), gigabytes / median(kept), median(kept) / median(ours),
               gigabytes / median(passed), median(passed) / median(ours), beside,
               right ? "SUCCESS" : "FAILED");
  }
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return fmt::print(stderr, "usage: versus_read FILE N\n"), 2;
  const std::string path = argv[1];
  const Index n = std::stoll(argv[2]);
  const bool first = Context(restarting).rank() == 0;
  if (first) {
    fmt::print("order   from       GB/s     kept    ratio   passed    ratio MiB beside check\n");
  }
  bool right = true;
  for (const Order order : {Order::ColumnMajor, Order::RowMajor}) {
    {
      const Context context(restarting);
      const Matrix<double> a(context, n, n);
      map(Uplo::General, number, writes(a));
      save(path, a, {.order = order});
    }
    for (const bool cached : {false, true}) right &= compare(path, n, order, cached);
  }
  if (first) std::filesystem::remove(path);
  return right ? 0 : 1;
}
