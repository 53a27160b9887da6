// The benchmarks of the BLAS and Cholesky on tile matrices.
#include "bench/benchmark.hpp"

#include <optional>

namespace anole::cli {
namespace {

// Results are compared through their action on this many random vectors.
constexpr int probes = 4;

using enum Operation;

// The part of the output that the routine sets.
Uplo result_part(const Problem& problem) {
  const bool triangular =
      problem.operation == Her2k || problem.operation == Potrf || problem.operation == Poinv;
  return triangular ? problem.uplo : Uplo::General;
}

// Whether the routine's A is Hermitian or triangular.
bool structured(const Problem& problem) {
  return problem.operation != Gemm && problem.operation != Her2k;
}

// The operands are C, then A and B as far as the routine has them.
template <Scalar T>
class Ours {
 public:
  Ours(const Context& context, const Problem& problem) : context_(context), problem_(problem) {
    const Memory memory = problem.place == Problem::Gpu ? Memory::PerTile : Memory::Block;
    const int count = problem.operation >= Potrf ? 1 : problem.operation >= Trmm ? 2 : 3;
    for (int k = 0; k < count; ++k) {
      const Index n = problem.n;
      if (problem.place == Problem::Device) {
        T* const array = arrays_.emplace_back(vendor_for<T>(problem.gpus)->allocate(n * n)).get();
        operands_.push_back(Matrix<T>::wrap(context, {array, n, n, n}));
      } else {
        operands_.emplace_back(context, n, n, Layout{.memory = memory});
      }
      if (k > 0) fill(k, k == 1 && structured(problem) ? problem.uplo : Uplo::General);
    }
  }

  void reset() const { fill(0, result_part(problem_)); }

  void run() const {
    const Uplo uplo = problem_.uplo;
    const auto& m = operands_;  // a failed factorization shows in the check
    switch (problem_.operation) {
      case Gemm:
      case Gemm3m: gemm(1, m[1], m[2], 1, m[0]); break;
      case Hemm: hemm(Side::Left, uplo, 1, m[1], m[2], 1, m[0]); break;
      case Her2k: her2k(uplo, 1, m[1], m[2], 1, m[0]); break;
      case Trmm: trmm(Side::Left, uplo, Diag::NonUnit, 1, m[1], m[0]); break;
      case Trsm: trsm(Side::Left, uplo, Diag::NonUnit, 1, m[1], m[0]); break;
      case Potrf: potrf(uplo, m[0]); break;
      case Poinv: poinv(uplo, m[0]); break;
      default: throw std::logic_error("this routine is for benchmark_of_solvers");
    }
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index tile = context_.tile_size(problem_.n);
    const Uplo part = result_part(problem_);
    Dense<T> y = part == Uplo::General ? Dense<T>(x.rows, x.cols) : x;
    const auto result = Matrix<T>::wrap(context_, y.tile(), tile);
    if (part == Uplo::General) {
      gemm(1, operands_[0], Matrix<T>::wrap(context_, x.tile(), tile), 1, result);
    } else {
      trmm(Side::Left, part, Diag::NonUnit, 1, operands_[0], result);
    }
    return y;
  }

 private:
  // A general matrix, or a triangle of a positive definite one.
  void fill(int k, Uplo part) const {
    if (part == Uplo::General && !(problem_.uneven && k > 0)) return plrnt(operands_[k], k + 1);
    plghe(static_cast<double>(problem_.n), part, operands_[k], k + 1);
  }

  const Context& context_;
  Problem problem_;
  std::vector<std::shared_ptr<T>> arrays_;
  std::vector<Matrix<T>> operands_;
};

template <Scalar T>
class Peer {
 public:
  explicit Peer(const Problem& problem)
      : problem_(problem), n_(static_cast<int>(problem.n)), vendor_(vendor_for<T>(problem.gpus)) {
    output_ = vendor_->allocate(problem.n * problem.n);
    if (problem.operation < Potrf) a_ = input(structured(problem) || problem.uneven, 2);
    if (problem.operation < Trsm) b_ = input(problem.uneven, problem.operation == Trmm ? 1 : 3);
  }

  void reset() const {
    vendor_->generate(result_part(problem_) != Uplo::General, 1, {output_.get(), n_, n_, n_});
  }

  void run(Operation operation) const {
    vendor_->run(operation, problem_.uplo, {n_, n_}, a_.get(), b_.get(), output_.get());
  }

  [[nodiscard]] Dense<T> probe(Dense<T> x) const {
    const Index count = problem_.n * probes;
    const Uplo part = result_part(problem_);
    const std::array both{vendor_->allocate(count), vendor_->allocate(count)};
    vendor_->copy(x.values.data(), both[0].get(), count);
    if (part == Uplo::General) x = Dense<T>(x.rows, x.cols);
    vendor_->copy(x.values.data(), both[1].get(), count);
    vendor_->run(part == Uplo::General ? Gemm : Trmm, part, {n_, probes}, output_.get(),
                 both[0].get(), both[1].get());
    vendor_->copy(both[1].get(), x.values.data(), count);
    return x;
  }

 private:
  std::shared_ptr<T> input(bool definite, std::uint64_t seed) {
    std::shared_ptr<T> a = vendor_->allocate(problem_.n * problem_.n);
    vendor_->generate(definite, seed, {a.get(), n_, n_, n_});
    return a;
  }

  Problem problem_;
  int n_;
  std::unique_ptr<Vendor<T>> vendor_;
  std::shared_ptr<T> a_, b_, output_;
};

template <Scalar T>
Outcome on_tiles(const Problem& problem, const Rules& rules) {
  Context context({rules.threads, problem.gpus});
  Outcome outcome{.tile = configure(context, problem, rules)};
  const auto time = [](Times& times, const auto& contender, auto... arguments) {
    contender.reset();
    times.push_back(seconds([&] { contender.run(arguments...); }));
  };
  const Ours<T> ours(context, problem);
  std::optional<Peer<T>> peer;
  if (!rules.ours_first) peer.emplace(problem);
  const bool with_3m = Complex<T> && problem.operation == Gemm && problem.math == Math::Int8;
  for (int k = 0; k < rules.runs; ++k) {
    if (peer && with_3m) time(outcome.peers_3m, *peer, Gemm3m);
    if (peer) time(outcome.peers, *peer, problem.operation);
    time(outcome.ours, ours);
  }

  context.set_math(Math::Native);
  const Dense<T> x = random_matrix<T>(problem.n, probes, 4);
  const Dense<T> y = ours.probe(x);
  if (!peer) time(outcome.peers, peer.emplace(problem), problem.operation);
  outcome.correct = agree(y, peer->probe(x));
  return outcome;
}

}  // namespace

Outcome benchmark_on_tiles(const Problem& problem, const Rules& rules) {
  if (problem.precision == 's') return on_tiles<float>(problem, rules);
  if (problem.precision == 'd') return on_tiles<double>(problem, rules);
  return on_tiles<std::complex<double>>(problem, rules);
}

}  // namespace anole::cli
