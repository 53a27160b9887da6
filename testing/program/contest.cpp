#include "contest.hpp"

#include <chameleon/flops.h>

#include <chrono>
#include <optional>

#include "dense.hpp"

namespace anole::testing {
namespace {

// Results are compared through their action on this many random vectors.
constexpr int probes = 4;

double seconds(auto action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

using enum Operation;

// The part of the output that the routine sets.
Uplo result_part(const Problem& problem) {
  const bool triangular =
      problem.operation == Her2k || problem.operation == Potrf || problem.operation == Poinv;
  return triangular ? problem.uplo : Uplo::General;
}

// The operands are C, then A and B as far as the routine has them.
template <Scalar T>
class Ours {
 public:
  Ours(const Context& context, const Problem& problem) : context_(context), problem_(problem) {
    const Memory memory = problem.place == Problem::Gpu ? Memory::PerTile : Memory::Block;
    const int count = problem.operation >= Potrf ? 1 : problem.operation >= Trmm ? 2 : 3;
    for (int k = 0; k < count; ++k) {
      operands.emplace_back(context, problem.n, problem.n, Layout{.memory = memory});
      const bool structured = k == 1 && problem.operation != Gemm && problem.operation != Her2k;
      if (k > 0) fill(k, structured ? problem.uplo : Uplo::General);
    }
  }

  void reset() const { fill(0, result_part(problem_)); }

  void run() const {
    const Uplo uplo = problem_.uplo;
    const auto& m = operands;  // a failed factorization shows in the check
    switch (problem_.operation) {
      case Gemm: gemm(1, m[1], m[2], 1, m[0]); break;
      case Hemm: hemm(Side::Left, uplo, 1, m[1], m[2], 1, m[0]); break;
      case Her2k: her2k(uplo, 1, m[1], m[2], 1, m[0]); break;
      case Trmm: trmm(Side::Left, uplo, Diag::NonUnit, 1, m[1], m[0]); break;
      case Trsm: trsm(Side::Left, uplo, Diag::NonUnit, 1, m[1], m[0]); break;
      case Potrf: potrf(uplo, m[0]); break;
      case Poinv: poinv(uplo, m[0]); break;
    }
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index tile = context_.tile_size(problem_.n);
    const Uplo part = result_part(problem_);
    Dense<T> y = part == Uplo::General ? Dense<T>(x.rows, x.cols) : x;
    const auto result = Matrix<T>::wrap(context_, y.tile(), tile);
    if (part == Uplo::General) {
      gemm(1, operands[0], Matrix<T>::wrap(context_, x.tile(), tile), 1, result);
    } else {
      trmm(Side::Left, part, Diag::NonUnit, 1, operands[0], result);
    }
    return y;
  }

  std::vector<Matrix<T>> operands;

 private:
  // A general matrix, or a triangle of a positive definite one.
  void fill(int k, Uplo part) const {
    if (part == Uplo::General) return plrnt(operands[k], k + 1);
    plghe(static_cast<double>(problem_.n), part, operands[k], k + 1);
  }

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
    const auto input = [this](std::size_t k) { return inputs_[k % inputs_.size()].get(); };
    vendor_->run(problem_.operation, problem_.uplo, n_, n_, input(1), input(2), output_.get());
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index count = problem_.n * probes;
    const Uplo part = result_part(problem_);
    const std::array both{vendor_->allocate(count), vendor_->allocate(count)};
    vendor_->copy(x.values.data(), both[0].get(), count);
    if (part == Uplo::General) x = Dense<T>(x.rows, x.cols);
    vendor_->copy(x.values.data(), both[1].get(), count);
    vendor_->run(part == Uplo::General ? Gemm : Trmm, part, n_, probes, output_.get(),
                 both[0].get(), both[1].get());
    vendor_->copy(both[1].get(), x.values.data(), count);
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
  const double product =
      precision == 'z' ? flops_zgemm(order, order, order) : flops_dgemm(order, order, order);
  if (operation == Potrf) return precision == 'z' ? flops_zpotrf(order) : flops_dpotrf(order);
  return operation >= Trmm ? product / 2 : product;
}

Outcome contest(const Context& context, const Problem& problem, int runs, Order order) {
  if (problem.precision == 'd') return contest_in<double>(context, problem, runs, order);
  return contest_in<std::complex<double>>(context, problem, runs, order);
}

}  // namespace anole::testing
