// The benchmarks of the eigensolvers and the SVD. Values are checked against the peer's, and
// vectors by their action on random ones.
#include "cli/dense/spectra.hpp"

#include <map>

#include "bench/sweep_point.hpp"

namespace anole::cli {
namespace {

template <Scalar T>
class SpectralRuns {
  using enum Operation;

 public:
  SpectralRuns(const Context& context, Operation operation, Sides sides)
      : context_(context),
        operation_(operation),
        sides_(sides),
        svd_(operation >= Gesvd),
        values_(operation == LowestTenth ? sides.cols / 10 : sides.cols),
        count_(operation == Eigenvalues || operation >= SingularValues ? 0 : std::ssize(values_)),
        a_(context, sides.rows, sides.cols),
        b_(context, sides.rows, operation == Hegvd ? sides.cols : 0),
        u_(operation == Eigenvectors || operation == Hegvd
               ? a_
               : Matrix<T>(context, sides.rows, count_)),
        vh_(context, svd_ ? count_ : 0, sides.cols),
        vendor_(vendor_for<T>(context.gpus())),
        their_a_(vendor_->allocate(elements())),
        their_b_(vendor_->allocate(b_.cols() > 0 ? elements() : 1)),
        outputs_(vendor_->allocate(room_for_values(sides.cols) + (svd_ ? 2 * elements() : 0))) {}

  double time_ours() {
    reset(a_, b_);
    return seconds([this] { info_ = run_ours(); });
  }

  double time_theirs(Operation way) {
    const auto [m, n, inner] = sides_;
    vendor_->fill(svd_ ? generator<T>(false, m, 1) : indefinite<T>(n, 1),
                  {their_a_.get(), m, n, m});
    if (b_.cols() > 0) vendor_->generate(true, 2, {their_b_.get(), n, n, n});
    const double time = seconds([&] {
      vendor_->run(way, Uplo::Lower, sides_, their_b_.get(), outputs_.get(), their_a_.get());
    });
    if (way == operation_) vendor_->copy(outputs_.get(), their_values_.data(), n);
    return time;
  }

  bool check() {
    const Index n = sides_.cols;
    const auto* first = reinterpret_cast<const Real<T>*>(their_values_.data());
    const Values<T> expected(first, first + values_.size());
    const double largest = std::max(std::abs(expected.front()), std::abs(expected.back()));
    return info_ == 0 && distance(values_, expected, largest, n) <= spectral_bound / std::sqrt(n) &&
           (count_ == 0 || decomposes());
  }

 private:
  [[nodiscard]] Index elements() const { return Index{sides_.rows} * sides_.cols; }

  void reset(const Matrix<T>& a, const Matrix<T>& b) const {
    if (svd_) {
      plrnt(a, 1);
    } else {
      plghe(0, Uplo::General, a, 1);
    }
    if (b.cols() > 0) plghe(static_cast<Real<T>>(b.rows()), Uplo::General, b, 2);
  }

  Index run_ours() {
    const std::span values(values_);
    if (svd_) return gesvd(a_, values, u_, vh_);
    if (operation_ == LowestTenth) return heevdx(Uplo::Lower, a_, 0, values, u_);
    if (operation_ == Hegvd) return hegvd(Pencil::AxBx, Job::Vectors, Uplo::Lower, a_, b_, values);
    return heevd(count_ > 0 ? Job::Vectors : Job::Values, Uplo::Lower, a_, values);
  }

  // Whether A V x = B U S x, and U and V keep lengths and angles, as B measures them.
  [[nodiscard]] bool decomposes() const {
    const auto times = [&](const Matrix<T>& m, Dense<T> x) {
      Dense<T> y(m.rows(), x.cols);
      const Index tile = context_.tile_size(sides_.rows);
      gemm(1, m, Matrix<T>::wrap(context_, x.tile(), tile), 0,
           Matrix<T>::wrap(context_, y.tile(), tile));
      return y;
    };
    const auto weighed = [&](const Dense<T>& x) { return b_.cols() > 0 ? times(b_, x) : x; };
    const auto orthonormal = [&](const Matrix<T>& q, const Dense<T>& x) {
      const Dense<T> error = times(adjoint(q), weighed(times(q, x))) - x;
      return in_ulps(error, norm(x) * std::sqrt(q.rows())) <= 10;
    };
    const Matrix<T> a(context_, sides_.rows, sides_.cols);
    const Matrix<T> v = svd_ ? adjoint(vh_) : u_;
    reset(a, b_);
    const Dense<T> x = random_matrix<T>(count_, 4, 4);
    const auto scaled =
        Dense<T>::of(x.rows, x.cols, [&](Index i, Index j) { return values_[i] * x(i, j); });
    return agree(times(a, times(v, x)), weighed(times(u_, scaled))) && orthonormal(u_, x) &&
           orthonormal(v, x);
  }

  const Context& context_;
  Operation operation_;
  Sides sides_;
  bool svd_;
  Values<T> values_;
  Index count_;  // of vectors
  Index info_ = 0;
  Matrix<T> a_, b_, u_, vh_;
  std::unique_ptr<Vendor<T>> vendor_;
  std::shared_ptr<T> their_a_, their_b_, outputs_;
  // Of the peer's usual way: in single precision, those of gesvdp can be far off.
  std::vector<T> their_values_ = std::vector<T>(sides_.cols);
};

// The peer's time is the least of its ways. One that takes long and loses by far runs no more.
template <Scalar T>
Outcome take_spectral_turns(const Context& context, const SweepPoint& point,
                            std::vector<Operation> ways, int runs) {
  constexpr int most_runs = 16;
  constexpr double enough = 0.05;  // seconds
  SpectralRuns<T> both(context, point.operation, point.sides);
  Outcome outcome{.tile = context.tile_size(point.sides.rows)};
  const auto time_peer = [&] {
    std::map<Operation, double> times;
    double least = HUGE_VAL;
    for (const Operation way : ways) least = std::min(least, times[way] = both.time_theirs(way));
    std::erase_if(ways, [&](Operation way) { return times[way] > 2 * least + 0.25; });
    return least;
  };
  double timed = 0;
  for (int k = 0; k < runs || (k < most_runs && timed < enough); ++k) {
    outcome.peers.push_back(time_peer());
    outcome.ours.push_back(both.time_ours());
    if (k > 0) timed += outcome.peers.back();
  }
  outcome.correct = both.check();
  return outcome;
}

}  // namespace

Outcome measure_spectrum(const Context& context, const SweepPoint& point, int runs,
                         bool both_svds) {
  using enum Operation;
  std::vector<Operation> ways{point.operation};
  if (both_svds && context.gpus() > 0 && point.operation >= Gesvd)
    ways.insert(ways.begin(), point.operation == Gesvd ? Gesvdp : SingularValuesByPolar);
  if (point.precision == 's') return take_spectral_turns<float>(context, point, ways, runs);
  if (point.precision == 'd') return take_spectral_turns<double>(context, point, ways, runs);
  return take_spectral_turns<std::complex<double>>(context, point, ways, runs);
}

Outcome benchmark_of_spectra(const Problem& problem, const Rules& rules) {
  Context context({rules.threads, problem.gpus});
  configure(context, problem, rules);
  const int n = static_cast<int>(problem.n);
  return measure_spectrum(context, {problem.precision, problem.operation, {n, n}}, rules.runs,
                          problem.operation == Operation::SingularValues);
}

}  // namespace anole::cli
