// The benchmarks on a program's own arrays.
#include "bench/arrays.hpp"  // first: it makes the C interface use std::complex

#include <chameleon.h>
#include <fmt/ranges.h>

#include "cli/variable.hpp"

namespace anole::cli {
namespace {

// The context of the C interface.
class Chameleon {
 public:
  Chameleon(const Problem& problem, const Rules& rules) {
    if (CHAMELEON_Init(rules.threads, problem.gpus) != 0) {
      throw std::runtime_error("CHAMELEON_Init failed");
    }
    if (rules.tile != 0) CHAMELEON_Set(CHAMELEON_TILE_SIZE, static_cast<int>(rules.tile));
  }
  ~Chameleon() { CHAMELEON_Finalize(); }
  Chameleon(const Chameleon&) = delete;
  Chameleon& operator=(const Chameleon&) = delete;
};

// A failed call shows in the check.
template <Scalar T>
Route<T> our_route(Operation operation) {
  return {"Anole", [operation](int n, const std::vector<T*>& m) {
            if (operation == Operation::Gemm) {
              for_precision<T>(0, CHAMELEON_dgemm, 0, CHAMELEON_zgemm)(
                  ChamNoTrans, ChamNoTrans, n, n, n, 1, m[1], n, m[2], n, 1, m[0], n);
            } else if (operation == Operation::Gesv) {
              std::vector<int> pivots(n);
              for_precision<T>(0, CHAMELEON_dgesv, 0, CHAMELEON_zgesv)(n, 1, m[0], n, pivots.data(),
                                                                       m[1], n);
            } else {
              for_precision<T>(0, CHAMELEON_dpotrf, 0, CHAMELEON_zpotrf)(ChamLower, n, m[0], n);
            }
          }};
}

template <Scalar T>
std::vector<Route<T>> peers_routes(const Problem& problem) {
#ifdef ANOLE_USE_CUDA
  if (problem.gpus > 0) return cuda_routes<T>(problem.operation, problem.n);
#endif
  return {{blas_library::name, [operation = problem.operation](int n, const std::vector<T*>& m) {
             threaded_openblas<T>()->run(operation, Uplo::Lower, {n, n}, m[1 % m.size()], m.back(),
                                         m[0]);
           }}};
}

template <Scalar T>
struct Contender {
  Route<T> route;
  Times times{};

  void run(Arrays<T>& arrays) {
    arrays.reset();
    times.push_back(seconds([&] { route.run(arrays.n, arrays.operands); }));
  }
  void report() const { fmt::print(stderr, "  {}: {:.4f} s\n", route.name, fmt::join(times, " ")); }
};

// Runs each route once, and keeps those that may turn out to be the fastest. A route that fails
// spoils the comparison, but the other times are still of interest.
template <Scalar T>
std::vector<Contender<T>> qualify(const Problem& problem, Arrays<T>& arrays, bool& sound) {
  std::vector<Contender<T>> peers;
  Arrays<T> small(problem, std::min<Index>(problem.n, 2048));
  double best = std::numeric_limits<double>::infinity();
  for (const Route<T>& route : peers_routes<T>(problem)) {
    try {
      Contender<T>{route}.run(small);  // loads the kernels
      Contender<T> peer{route};
      peer.run(arrays);
      if (!arrays.solved()) throw std::runtime_error("the result is wrong");
      best = std::min(best, peers.emplace_back(peer).times[0]);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "  {}: {}\n", route.name, error.what());
      sound = false;
    }
  }
  if (peers.empty()) throw std::runtime_error("the peer has no route that works");
  std::erase_if(peers, [best](const Contender<T>& peer) {
    const bool beaten = peer.times[0] > 1.3 * best;
    if (beaten) peer.report();
    return beaten;
  });
  return peers;
}

template <Scalar T>
Outcome on_arrays(const Problem& problem, const Rules& rules) {
  const Chameleon chameleon(problem, rules);
  Arrays<T> arrays(problem, problem.n);
  bool sound = true;
  std::vector<Contender<T>> peers = qualify(problem, arrays, sound);
  Contender<T> ours{our_route<T>(problem.operation)};
  ours.run(arrays);
  for (int k = 1; k < rules.runs; ++k) {
    for (Contender<T>& peer : peers) peer.run(arrays);
    ours.run(arrays);
  }
  for (const Contender<T>& peer : peers) peer.report();
  ours.report();
  const auto fastest = std::ranges::min_element(
      peers, {}, [](const Contender<T>& peer) { return median(peer.times); });
  return {.tile = CHAMELEON_Tile_Size(arrays.n),
          .ours = ours.times,
          .peers = fastest->times,
          .correct = sound && arrays.solved()};
}

// The cap is read as a context starts, so the contenders cannot alternate.
template <Scalar T>
Outcome under_cap(const Problem& problem, const Rules& rules) {
  Arrays<T> arrays(problem, problem.n);
  std::vector<std::shared_ptr<void>> pins;
  Outcome outcome{.correct = true};
  const auto measure = [&](Times& times) {
    Context context({rules.threads, problem.gpus});
    outcome.tile = rules.tile != 0 ? rules.tile : context.tile_size(problem.n);
    std::vector<Matrix<T>> m;
    for (T* array : arrays.operands) {
      // No earlier: StarPU's first start on a host may reset the GPU.
      if (problem.gpus > 0 && pins.size() == m.size())
        pins.push_back(pin(array, arrays.bytes_each()));
      m.push_back(Matrix<T>::wrap(context, {array, arrays.n, arrays.n, arrays.n}, outcome.tile));
    }
    for (int k = 0; k < rules.runs; ++k) {
      arrays.reset();
      times.push_back(seconds([&] {
        if (problem.operation == Operation::Gemm) return gemm(1, m[1], m[2], 1, m[0]);
        potrf(Uplo::Lower, m[0]);
      }));
    }
    outcome.correct = outcome.correct && arrays.solved();
  };
  measure(outcome.peers);
  const std::size_t touched =
      problem.operation == Operation::Gemm ? 3 * arrays.bytes_each() : arrays.bytes_each() / 2;
  const std::size_t mebibytes = std::max<std::size_t>(touched / 4 >> 20, 1);
  const Variable cap("STARPU_LIMIT_CUDA_MEM", std::to_string(mebibytes));
  measure(outcome.ours);
  fmt::print(stderr, "  uncapped: {:.4f} s\n  capped at {} MiB: {:.4f} s\n",
             fmt::join(outcome.peers, " "), mebibytes, fmt::join(outcome.ours, " "));
  return outcome;
}

}  // namespace

Outcome benchmark_on_arrays(const Problem& problem, const Rules& rules) {
  if (problem.precision == 'd') return on_arrays<double>(problem, rules);
  return on_arrays<std::complex<double>>(problem, rules);
}

Outcome benchmark_under_cap(const Problem& problem, const Rules& rules) {
  if (problem.precision == 'd') return under_cap<double>(problem, rules);
  return under_cap<std::complex<double>>(problem, rules);
}

}  // namespace anole::cli
