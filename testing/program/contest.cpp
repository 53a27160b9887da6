#include "contest.hpp"

#include <chameleon/flops.h>

#include <chrono>
#include <optional>

#include "dense.hpp"
#include "vendor.hpp"

namespace anole::testing {
namespace {

// Results are compared through their action on this many random vectors.
constexpr int probes = 4;

double seconds(auto action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The operands are C, A and B of C += A B, or the one of potrf.
template <Scalar T>
class Ours {
 public:
  Ours(const Context& context, const Problem& problem) : context_(context), problem_(problem) {
    const Memory memory = problem.place == Problem::Gpu ? Memory::PerTile : Memory::Block;
    for (int k = 0; k < (product() ? 3 : 1); ++k) {
      operands.emplace_back(context, problem.n, problem.n, Layout{.memory = memory});
      if (k > 0) plrnt(operands[k], k);
    }
  }

  void reset() const {
    product() ? plrnt(operands[0], 3)
              : plghe(static_cast<double>(problem_.n), problem_.uplo, operands[0], 3);
  }

  void run() const {
    if (product()) return gemm(1, operands[1], operands[2], 1, operands[0]);
    if (potrf(problem_.uplo, operands[0]) != 0) throw std::runtime_error("potrf failed");
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index tile = context_.tile_size(problem_.n);
    Dense<T> y = x;
    const auto result = Matrix<T>::wrap(context_, y.tile(), tile);
    if (product()) {
      gemm(1, operands[0], Matrix<T>::wrap(context_, x.tile(), tile), 1, result);
    } else {
      trsm(Side::Left, problem_.uplo, Diag::NonUnit, 1, operands[0], result);
    }
    return y;
  }

  std::vector<Matrix<T>> operands;

 private:
  [[nodiscard]] bool product() const { return problem_.routine == Problem::Zgemm; }

  const Context& context_;
  Problem problem_;
};

template <Scalar T>
class Peer {
 public:
  Peer(const Context& context, const Problem& problem, const Ours<T>& ours)
      : problem_(problem), n_(static_cast<int>(problem.n)) {
#ifdef ANOLE_USE_CUDA
    if (problem.place != Problem::CpuOnly) vendor_ = cuda_libraries<T>();
#endif
    if (!vendor_) vendor_ = threaded_openblas<T>();
    ours.reset();
    for (const Matrix<T>& operand : ours.operands) inputs_.push_back(import(context, operand));
    output_ = vendor_->allocate(problem.n * problem.n);
  }

  void reset() const { vendor_->copy(inputs_[0].get(), output_.get(), problem_.n * problem_.n); }

  void run() const {
    if (inputs_.size() == 1) return vendor_->potrf(problem_.uplo, n_, output_.get());
    vendor_->gemm(n_, n_, inputs_[1].get(), inputs_[2].get(), output_.get());
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index count = problem_.n * probes;
    const std::array both{vendor_->allocate(count), vendor_->allocate(count)};
    for (const auto& vectors : both) vendor_->copy(x.values.data(), vectors.get(), count);
    if (inputs_.size() == 1) {
      vendor_->trsm(problem_.uplo, n_, probes, output_.get(), both[0].get());
    } else {
      vendor_->gemm(n_, probes, output_.get(), both[1].get(), both[0].get());
    }
    vendor_->copy(both[0].get(), x.values.data(), count);
    return x;
  }

 private:
  // A few columns at a time, through a pinned block of one tile.
  std::shared_ptr<T> import(const Context& context, const Matrix<T>& a) {
    constexpr Index width = 512;
    const Index n = problem_.n;
    std::shared_ptr<T> copy = vendor_->allocate(n * n);
    const Matrix<T> block(context, n, width,
                          {.tile = n, .tile_cols = width, .memory = Memory::Block});
    for (Index col = 0; col < n; col += width) {
      const Matrix<T> panel = block.view(0, 0, n, std::min(width, n - col));
      lacpy(Uplo::General, a.view(0, col, n, panel.cols()), panel);
      map(Uplo::General, panel, [&](Tile<T> tile, Index /*row*/, Index /*col*/) {
        vendor_->copy(tile.data, copy.get() + col * n, n * tile.cols);
      });
    }
    return copy;
  }

  Problem problem_;
  int n_;
  std::unique_ptr<Vendor<T>> vendor_;
  std::vector<std::shared_ptr<T>> inputs_;
  std::shared_ptr<T> output_;
};

template <Scalar T>
Outcome contest_in(const Context& context, const Problem& problem, int runs, Order order) {
  Outcome outcome;
  const auto time = [](const auto& contender, std::vector<double>& times) {
    contender.reset();
    times.push_back(seconds([&] { contender.run(); }));
  };
  const Ours<T> ours(context, problem);
  std::optional<Peer<T>> peer;
  if (order == Order::Alternate) peer.emplace(context, problem, ours);
  for (int k = 0; k < runs; ++k) {
    if (peer) time(*peer, outcome.peers);
    time(ours, outcome.ours);
  }

  const Dense<T> x = random_matrix<T>(problem.n, probes, 4);
  const Dense<T> y = ours.probe(x);
  if (!peer) time(peer.emplace(context, problem, ours), outcome.peers);
  const Dense<T> expected = peer->probe(x);
  outcome.agree = in_ulps(y - expected, norm(expected) * std::sqrt(problem.n)) <= 10;
  return outcome;
}

}  // namespace

double Problem::flops() const {
  const auto order = static_cast<double>(n);
  if (routine == Zgemm) return flops_zgemm(order, order, order);
  return routine == Dpotrf ? flops_dpotrf(order) : flops_zpotrf(order);
}

Outcome contest(const Context& context, const Problem& problem, int runs, Order order) {
  if (problem.routine == Problem::Dpotrf) return contest_in<double>(context, problem, runs, order);
  return contest_in<std::complex<double>>(context, problem, runs, order);
}

}  // namespace anole::testing
