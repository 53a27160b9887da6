#include "api/dropin/policy.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "api/dropin/libraries.hpp"

namespace anole::dropin::policy {
namespace {

// The figures err on the side of the next library.
constexpr double core_flops = 64e9;  // in double precision, with AVX-512
constexpr double link_bytes = 20e9;  // per second, between pageable memory and a GPU
constexpr double start_with_gpu = 0.8, start_on_cores = 0.3;  // seconds

// The shortest and the longest.
std::pair<std::int64_t, std::int64_t> sides(const Call& call) {
  using enum Routine;
  const Routine r = call.routine;
  const bool factors = r == Posv || r == Gesv || r == Gels || r == Gelsd;
  std::pair<std::int64_t, std::int64_t> range{INT64_MAX, 0};
  for (Word side : {call.m, call.n, call.k, factors ? nullptr : call.nrhs}) {
    if (side == nullptr) continue;
    const std::int64_t length = std::max<std::int64_t>(call.integer(side), 0);
    range = {std::min(range.first, length), std::max(range.second, length)};
  }
  return range;
}

// The least time that a threaded LAPACK takes, in units of that for a product with these sides.
struct Effort {
  double oblong;      // the longest, and twice the shortest
  double square = 0;  // thrice the shortest
  bool gains_on_cores = false;
};

Effort effort(Routine routine) {
  using enum Routine;
  switch (routine) {
    case Potrf:
    case Posv: return {1.0 / 6, 0, true};
    case Getrf:
    case Gesv: return {1.0 / 3, 0, true};
    case Geqrf:
    case Gels: return {1, 0, true};
    case Trtri: return {1.0 / 6};
    case Potri: return {1.0 / 3};
    case Geqp3: return {4};
    case Eigen: return {0, 7};
    case Gelsd:
    case Svd: return {1, 12};
    case Gemm:
    case Symm:
    case Hemm: return {1};
    default: return {0.5};
  }
}

int cores() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
}

// Asking CUDA would take most of a start. libanole has the last word.
bool may_have_gpu() {
#ifdef ANOLE_USE_CUDA
  const auto is = [](const char* name, const char* value) {
    return std::getenv(name) != nullptr && std::strcmp(std::getenv(name), value) == 0;
  };
  if (is("STARPU_NCUDA", "0") || is("CUDA_VISIBLE_DEVICES", "")) return false;
  return access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
#else
  return false;
#endif
}

// Before the start, a call must repay it alone, or come after so much work that it hardly shows.
bool repays_start(double gain, double seconds, double start) {
  static std::atomic<double> passed_on = 0;
  return is_loaded() || gain >= start || (passed_on += seconds) >= 20 * start;
}

}  // namespace

std::int64_t size(const Call& call) { return sides(call).first; }

std::optional<Outcome> objection(Call& call, const void* next) {
  static const bool gpu = may_have_gpu();
  static const int threads = cores();
  const auto [least, most] = std::pair<double, double>(sides(call));
  const double element = (call.single() ? 4 : 8) * (call.complex() ? 2 : 1);
  const double rate = threads * core_flops * (call.single() ? 2 : 1);
  const auto [oblong, square, gains_on_cores] = effort(call.routine);
  const double seconds =
      (call.complex() ? 8 : 2) * (oblong * most + square * least) * least * least / rate;

  if (!gpu) {
    // Our factorizations overlap their panels, which those of OpenBLAS do not. That counts for less
    // as the order grows, and no single call gains as much as the start costs.
    const bool faster = gains_on_cores && threads > 1 && 2048 <= least && least <= 4096 &&
                        file_of(next).find("openblas") != std::string::npos;
    if (!faster) return Outcome::NoFaster;
    if (!repays_start(0, seconds, start_on_cores)) return Outcome::Brief;
    return {};
  }
  // GPUs with 8 times the rate of the cores take at most a sixth of their time; or half, where
  // memory sets the pace.
  call.least_gpu_flops = 8 * threads * core_flops;
  const double gain = seconds * (square > 0 || call.routine == Routine::Geqp3 ? 0.5 : 5.0 / 6) -
                      3 * most * least * element / link_bytes;
  if (gain <= 0) return Outcome::NoFaster;
  if (!repays_start(gain, seconds, start_with_gpu)) return Outcome::Brief;
  return {};
}

}  // namespace anole::dropin::policy
