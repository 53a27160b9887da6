#include "bench/sweep_point.hpp"

namespace anole::cli {
namespace {

// A matrix that Anole and the vendor each hold.
template <Scalar T>
struct Twin {
  Twin(const Context& context, Vendor<T>& vendor, int rows, int cols, bool definite, int seed)
      : vendor(vendor),
        ours(context, rows, cols),
        theirs(vendor.allocate(std::max(Index{rows} * cols, Index{1}))),
        definite(definite),
        seed(seed) {}

  void reset_ours() const {
    definite ? plghe(static_cast<Real<T>>(ours.rows()), Uplo::General, ours, seed)
             : plrnt(ours, seed);
  }
  void reset_theirs() const {
    if (ours.cols() == 0) return;
    vendor.generate(definite, seed, {theirs.get(), ours.rows(), ours.cols(), ours.rows()});
  }

  Vendor<T>& vendor;
  Matrix<T> ours;
  std::shared_ptr<T> theirs;
  bool definite;
  int seed;
};

template <Scalar T>
class PointRuns {
  using enum Operation;

 public:
  PointRuns(const Context& context, const SweepPoint& point)
      : context_(context),
        operation_(point.operation),
        sides_(point.sides),
        vendor_(vendor_for<T>(context.gpus())),
        a_(context, *vendor_, sides_.rows, is(Potrf, Getrf, Geqrf) ? 0 : sides_.inner,
           is(Trsm, Potrs), 2),
        b_(context, *vendor_, sides_.inner, is(Gemm) ? sides_.cols : 0, false, 3),
        c_(context, *vendor_, sides_.rows, sides_.cols, is(Potrf), 1) {
    for (const Twin<T>* input : {&a_, &b_}) {
      input->reset_ours();
      input->reset_theirs();
    }
    if (is(Potrs)) potrf(Uplo::Lower, a_.ours);
    if (is(Getrs)) getrf(a_.ours, pivots_);
    if (is(Potrs, Getrs)) {
      vendor_->run(is(Potrs) ? Potrf : Getrf, Uplo::Lower, {sides_.rows, sides_.rows}, nullptr,
                   nullptr, a_.theirs.get());
    }
  }

  double time_ours() {
    c_.reset_ours();
    return seconds([this] { run_ours(a_.ours, c_.ours); });
  }

  double time_theirs() {
    c_.reset_theirs();
    return seconds([this] {
      vendor_->run(operation_, Uplo::Lower, sides_, a_.theirs.get(), b_.theirs.get(),
                   c_.theirs.get());
    });
  }

  // Once, at the end. With pivots or reflectors, a right result need not be near the peer's.
  bool check() {
    if (is(Getrf)) {
      const Matrix<T> x = random(sides_.rows, 1);
      getrs(Trans::No, c_.ours, pivots_, x);
      return solves(c_, x, random(sides_.rows, 1));
    }
    if (is(Getrs)) return solves(a_, c_.ours, random(sides_.rows, sides_.cols));
    return is(Geqrf) ? reproduces_input() : agrees_with_peer();
  }

 private:
  [[nodiscard]] bool is(auto... operations) const { return ((operation_ == operations) || ...); }

  // A failure shows in the check.
  void run_ours(const Matrix<T>& a, const Matrix<T>& c) {
    switch (operation_) {
      case Gemm: gemm(1, a, b_.ours, 1, c); break;
      case Syrk: syrk(Uplo::Lower, 1, a, 1, c); break;
      case Trsm: trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, a, c); break;
      case Potrf: potrf(Uplo::Lower, c); break;
      case Potrs: potrs(Uplo::Lower, a, c); break;
      case Getrf: getrf(c, pivots_); break;
      case Getrs: getrs(Trans::No, a, pivots_, c); break;
      default: geqrf(c, reflectors_);
    }
  }

  // With C's seed.
  [[nodiscard]] Matrix<T> random(Index rows, Index cols) const {
    const Matrix<T> x(context_, rows, cols);
    plrnt(x, 1);
    return x;
  }

  static bool solves(const Twin<T>& a, const Matrix<T>& x, const Matrix<T>& b) {
    a.reset_ours();
    gemm(-1, a.ours, x, 1, b);
    const double scale = lange(Norm::Inf, a.ours) * lange(Norm::Max, x) * epsilon<T>;
    return lange(Norm::Max, b) <= 10 * std::sqrt(x.rows()) * scale;
  }

  // Q R x against A x.
  bool reproduces_input() {
    const Index n = sides_.cols;
    const Matrix<T> x = random(n, 1);
    const Matrix<T> y(context_, sides_.rows, 1);
    lacpy(Uplo::General, x, y.view(0, 0, n, 1));
    trmm(Side::Left, Uplo::Upper, Diag::NonUnit, 1, c_.ours.view(0, 0, n, n), y.view(0, 0, n, 1));
    unmqr(Side::Left, Apply::Q, c_.ours, reflectors_, y);
    const double length = lange(Norm::Frobenius, y);
    c_.reset_ours();
    gemm(-1, c_.ours, x, 1, y);
    return lange(Norm::Frobenius, y) <= 10 * std::sqrt(y.rows()) * epsilon<T> * length;
  }

  // By their action on a random vector. Both keep the triangle that they do not write.
  bool agrees_with_peer() {
    const auto [rows, cols, inner] = sides_;
    const Twin<T> x(context_, *vendor_, cols, 1, false, 4);
    const Twin<T> y(context_, *vendor_, rows, 1, false, 5);
    Dense<T> ours(rows, 1);
    Dense<T> theirs(rows, 1);
    x.reset_ours();
    x.reset_theirs();
    gemm(1, c_.ours, x.ours, 0, y.ours);
    lacpy(Uplo::General, y.ours, Matrix<T>::wrap(context_, ours.tile()));
    vendor_->copy(theirs.values.data(), y.theirs.get(), rows);
    vendor_->run(Gemm, Uplo::General, {rows, 1, cols}, c_.theirs.get(), x.theirs.get(),
                 y.theirs.get());
    vendor_->copy(y.theirs.get(), theirs.values.data(), rows);
    return in_ulps(ours - theirs, norm(theirs) * std::sqrt(std::max(rows, inner))) <= 10;
  }

  const Context& context_;
  Operation operation_;
  Sides sides_;
  std::unique_ptr<Vendor<T>> vendor_;
  Twin<T> a_, b_, c_;  // as the vendor names them
  Pivots pivots_;
  Reflectors<T> reflectors_;
};

template <Scalar T>
Outcome take_turns(const Context& context, const SweepPoint& point, int runs) {
  constexpr int most_runs = 24;
  constexpr double enough = 5e-3;  // seconds
  PointRuns<T> both(context, point);
  Outcome outcome;
  double timed = 0;
  for (int k = 0; k < runs || (k < most_runs && timed < enough); ++k) {
    outcome.ours.push_back(both.time_ours());  // first, so that the peer loads no kernel for it
    outcome.peers.push_back(both.time_theirs());
    if (k > 0) timed += outcome.peers.back();
  }
  outcome.correct = both.check();
  return outcome;
}

}  // namespace

Outcome measure(const Context& context, const SweepPoint& point, int runs) {
  if (point.operation >= Operation::Eigenvalues)
    return measure_spectrum(context, point, runs, true);
  if (point.precision == 's') return take_turns<float>(context, point, runs);
  if (point.precision == 'd') return take_turns<double>(context, point, runs);
  return take_turns<std::complex<double>>(context, point, runs);
}

}  // namespace anole::cli
