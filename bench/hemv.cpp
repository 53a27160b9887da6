// The benchmarks of hemv, on tiles and on a queue, and of the hetrd that is built on it.
#include "bench/benchmark.hpp"

namespace anole::cli {
namespace {

// The same random Hermitian matrix, and vectors, in a vendor's memory.
template <Scalar T>
struct HemvOperands {
  HemvOperands(int gpus, Index order) : n(static_cast<int>(order)), vendor(vendor_for<T>(gpus)) {
    reset();
    vendor->generate(false, 2, {x.get(), n, hemv_products, n});
  }
  void reset() const { vendor->fill(indefinite<T>(n, 1), {a.get(), n, n, n}); }
  void run(Operation operation) const {
    vendor->run(operation, Uplo::Lower, {n, hemv_products}, a.get(), x.get(), y.get());
  }
  [[nodiscard]] Dense<T> fetch(const std::shared_ptr<T>& array, Index cols = hemv_products) const {
    Dense<T> values(n, cols);
    vendor->copy(array.get(), values.values.data(), n * cols);
    return values;
  }

  int n;
  std::unique_ptr<Vendor<T>> vendor;
  std::shared_ptr<T> a = vendor->allocate(Index{n} * n);
  std::shared_ptr<T> x = vendor->allocate(Index{n} * hemv_products);
  std::shared_ptr<T> y = vendor->allocate(Index{n} * hemv_products);
};

// The peer enqueues all products and waits once. Each of ours is a blocking call.
template <Scalar T>
Outcome hemv_on_tiles(const Problem& problem, const Rules& rules) {
  Context context({rules.threads, problem.gpus});
  const Index n = problem.n;
  Outcome outcome{.tile = configure(context, problem, rules)};
  const HemvOperands<T> peer(problem.gpus, n);
  const Matrix<T> a(context, n, n);
  const Matrix<T> x(context, n, hemv_products, {outcome.tile, 1});
  const Matrix<T> y(context, n, hemv_products, {outcome.tile, 1});
  plghe(0, Uplo::Lower, a, 1);
  plrnt(x, 2);
  for (int k = 0; k < rules.runs; ++k) {
    outcome.peers.push_back(seconds([&] { peer.run(problem.operation); }));
    outcome.ours.push_back(seconds([&] {
      for (Index j = 0; j < hemv_products; ++j)
        hemv(Uplo::Lower, 1, a, x.view(0, j, n, 1), 0, y.view(0, j, n, 1));
    }));
  }
  Dense<T> result(n, hemv_products);
  lacpy(Uplo::General, y, Matrix<T>::wrap(context, result.tile()));
  outcome.correct = agree(result, peer.fetch(peer.y));
  return outcome;
}

#ifdef ANOLE_USE_CUDA

template <Scalar T>
Outcome hemv_on_queue(const Problem& problem, const Rules& rules) {
  const Index n = problem.n;
  const HemvOperands<T> ours(1, n);
  const HemvOperands<T> peer(problem.place == Problem::Beside ? 0 : 1, n);
  Queue queue(0);
  Outcome outcome;
  for (int k = 0; k < rules.runs; ++k) {
    outcome.peers.push_back(seconds([&] { peer.run(problem.operation); }));
    outcome.ours.push_back(seconds([&] {
      for (Index j = 0; j < hemv_products; ++j) {
        gpu::hemv<T>(queue, Uplo::Lower, 1, {ours.a.get(), n, n, n}, {ours.x.get() + j * n, n}, 0,
                     {ours.y.get() + j * n, n});
      }
      queue.sync();
    }));
  }
  outcome.correct = agree(ours.fetch(ours.y), peer.fetch(peer.y));
  return outcome;
}

// Q T Q^H x, with LAPACK's product by Q, against A x.
template <Scalar T>
Outcome hetrd_on_queue(const Problem& problem, const Rules& rules) {
  const Index n = problem.n;
  const HemvOperands<T> both(1, n);
  both.run(Operation::Hemv);
  const Dense<T> expected = both.fetch(both.y, 1);
  Dense<T> x = both.fetch(both.x, 1);
  auto* diagonals = reinterpret_cast<double*>(both.x.get());
  Queue queue(0);
  Outcome outcome;
  for (int k = 0; k < rules.runs; ++k) {
    both.reset();
    outcome.peers.push_back(seconds([&] {
      both.vendor->run(Operation::Hetrd, Uplo::Lower, {both.n, both.n}, nullptr, both.x.get(),
                       both.a.get());
    }));
    both.reset();
    outcome.ours.push_back(seconds([&] {
      gpu::hetrd<T>(queue, Uplo::Lower, {both.a.get(), n, n, n}, diagonals, diagonals + n,
                    both.y.get());
      queue.sync();
    }));
  }
  // A Dense would first be zeroed by one thread, which takes longer than the reduction.
  const std::shared_ptr<T> on_host = threaded_openblas<T>()->allocate(n * n);
  both.vendor->copy(both.a.get(), on_host.get(), n * n);
  const Tile<T> a{on_host.get(), n, n, n};
  const Dense<T> tau = both.fetch(both.y, 1);
  const auto multiply = [&](char trans, Dense<T> v) {
    T work{};
    for_precision<T>(0, LAPACKE_dormtr_work, 0, LAPACKE_zunmtr_work)(
        LAPACK_COL_MAJOR, 'L', 'L', trans, n, 1, a.data, n, tau.values.data(), v.values.data(), n,
        &work, 1);
    return v;
  };
  x = multiply(Complex<T> ? 'C' : 'T', x);
  const auto product = Dense<T>::of(n, 1, [&](Index i, Index /*j*/) {
    return (i > 0 ? a(i, i - 1) * x(i - 1, 0) : 0) + a(i, i) * x(i, 0) +
           (i + 1 < n ? a(i + 1, i) * x(i + 1, 0) : 0);
  });
  outcome.correct = agree(multiply('N', product), expected);
  return outcome;
}

#endif

template <Scalar T>
Outcome hemv_or_hetrd(const Problem& problem, const Rules& rules) {
#ifdef ANOLE_USE_CUDA
  if (problem.operation == Operation::Hetrd) return hetrd_on_queue<T>(problem, rules);
  if (problem.place >= Problem::Queue) return hemv_on_queue<T>(problem, rules);
#endif
  return hemv_on_tiles<T>(problem, rules);
}

}  // namespace

Outcome benchmark_of_hemv_or_hetrd(const Problem& problem, const Rules& rules) {
  if (problem.precision == 'd') return hemv_or_hetrd<double>(problem, rules);
  return hemv_or_hetrd<std::complex<double>>(problem, rules);
}

}  // namespace anole::cli
