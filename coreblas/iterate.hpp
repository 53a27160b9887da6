// One right-hand side on its way to a solution. The caller does the solves and the products. A core
// runs this alone, and a block of a GPU's threads together.
//
// The two Krylov methods are one recurrence: each new image is made orthogonal to the test vectors
// so far, and then so is the residual. Testing with the directions gives flexible conjugate
// gradients; testing with their images gives flexible GMRES, in the form that is known as GCR.
#pragma once

#include <anole/types.hpp>
#include <array>
#include <cmath>

#include "coreblas/portable.hpp"

namespace anole::refinement {

inline constexpr int most_steps = 30;

enum class Phase {
  Plain,     ///< A step adds the solved residual to x, and computes the residual anew.
  Krylov,    ///< A step adds a direction, and moves to the best x that all directions reach.
  Checking,  ///< The updated residual is small enough; a product without a solve has to confirm it.
  Solved,
  Failed,
};

/// What `wide` or `narrow` holds as a stage starts, and as it ends.
enum class Stage {
  Start,         ///< From b in `wide`, to what is to be solved in `narrow`.
  AfterSolve,    ///< From `narrow`, to what is to be multiplied in `wide`. Checking needs no solve.
  AfterProduct,  ///< From `wide` to `narrow`.
  End,           ///< To x in `wide`.
};

/// All zeros at the start.
struct Progress {
  Phase phase;
  int solves, directions;
  int b_exponent, seed_exponent;
  bool stalled;

  /// The solves after the first.
  [[nodiscard]] constexpr int steps() const { return solves > 0 ? solves - 1 : 0; }
};

struct System {
  double norm;   ///< A's infinity norm.
  int exponent;  ///< The solves are for A / 2^`exponent`, and the products for A.
  bool definite, complex;
};

/// All columns, as arrays of their real parts and imaginary ones in turn. The rows count numbers.
struct Columns {
  Progress* progress;
  Tile<float> narrow;
  Tile<double> wide;
  Tile<double> state;  ///< b, x and r for each column. A and b are scaled to norms near 1.
  /// z and A z for each column. A last row has the weight: their product with the test vector.
  std::array<Tile<double>, most_steps + 1> directions;
};

/// `Threads` has `first` and `stride` for its share of a loop, and `sum` and `max` over all.
template <class Threads>
class Iterate {
 public:
  ANOLE_PORTABLE Iterate(Threads threads, const System& system, const Columns& all, Index column)
      : threads_(threads),
        system_(system),
        all_(all),
        column_(column),
        now_(all.progress[column]),
        narrow_(of(all.narrow, column)),
        wide_(of(all.wide, column)),
        b_(of(all.state, 3 * column)),
        x_(of(all.state, 3 * column + 1)),
        r_(of(all.state, 3 * column + 2)) {}

  ANOLE_PORTABLE Progress run(Stage stage) {
    if (stage == Stage::Start) start();
    if (stage == Stage::AfterSolve) after_solve();
    if (stage == Stage::AfterProduct && now_.phase < Phase::Solved) after_product();
    if (stage == Stage::End) shift(x_, now_.b_exponent - system_.exponent, wide_);
    if (stage == Stage::Start || stage == Stage::AfterProduct) {
      const Vector<double> seed = now_.stalled ? image(now_.directions - 1) : r_;
      now_.seed_exponent = exponent_of(seed);
      shift(seed, -now_.seed_exponent, narrow_);
    }
    return now_;
  }

 private:
  template <class R>
  struct Vector {
    R* data;
    bool complex;

    ANOLE_PORTABLE Parts operator[](Index i) const {
      return complex ? Parts{data[2 * i], data[2 * i + 1]} : Parts{data[i]};
    }
    ANOLE_PORTABLE void set(Index i, Parts x) const {
      data[complex ? 2 * i : i] = static_cast<R>(x.real);
      if (complex) data[2 * i + 1] = static_cast<R>(x.imag);
    }
  };
  template <class R>
  [[nodiscard]] ANOLE_PORTABLE Vector<R> of(Tile<R> tile, Index j) const {
    return {tile.data + j * tile.ld * (system_.complex ? 2 : 1), system_.complex};
  }
  [[nodiscard]] ANOLE_PORTABLE Index n() const { return all_.wide.rows; }
  [[nodiscard]] ANOLE_PORTABLE Vector<double> z(int k) const {
    return of(all_.directions[k], 2 * column_);
  }
  [[nodiscard]] ANOLE_PORTABLE Vector<double> image(int k) const {
    return of(all_.directions[k], 2 * column_ + 1);
  }
  [[nodiscard]] ANOLE_PORTABLE Vector<double> test(int k) const {
    return system_.definite ? z(k) : image(k);
  }

  // A thread always has the same elements, so it need not wait for the others' writes.
  template <class Visit>
  ANOLE_PORTABLE void each(Visit visit) const {
    for (Index i = threads_.first(); i < n(); i += threads_.stride()) visit(i);
  }
  [[nodiscard]] ANOLE_PORTABLE Parts dot(Vector<double> x, Vector<double> y) const {
    Parts sum;
    each([&](Index i) { sum = sum + x[i].conjugate() * y[i]; });
    return {threads_.sum(sum.real), threads_.sum(sum.imag)};
  }
  ANOLE_PORTABLE void axpy(Parts alpha, Vector<double> x, Vector<double> y) const {
    each([&](Index i) { y.set(i, y[i] + alpha * x[i]); });
  }
  // LAPACK's measure: the largest |real| + |imaginary|. Inf if there is a NaN.
  [[nodiscard]] ANOLE_PORTABLE double largest(Vector<double> x) const {
    double most = 0;
    each([&](Index i) {
      const double size = fabs(x[i].real) + fabs(x[i].imag);
      most = size <= most ? most : size <= HUGE_VAL ? size : HUGE_VAL;
    });
    return threads_.max(most);
  }
  [[nodiscard]] ANOLE_PORTABLE int exponent_of(Vector<double> x) const {
    const double size = largest(x);
    return size > 0 ? ilogb(fmin(size, 0x1p1023)) : 0;
  }
  // to = 2^exponent from, in two halves, since that power may itself be out of range.
  template <class From, class To>
  ANOLE_PORTABLE void shift(Vector<From> from, int exponent, Vector<To> to) const {
    const double first = ldexp(1.0, exponent / 2);
    const double second = ldexp(1.0, exponent - exponent / 2);
    each([&](Index i) { to.set(i, second * (first * from[i])); });
  }
  ANOLE_PORTABLE static Parts quotient(Parts x, Parts y) {
    const Parts reduced = (1 / y.real) * y;  // a weight is nearly real
    return (1 / (y.real * reduced.square())) * (x * reduced.conjugate());
  }

  ANOLE_PORTABLE void start() {
    now_.b_exponent = exponent_of(wide_);
    shift(wide_, -now_.b_exponent, b_);
    each([&](Index i) { x_.set(i, {}), r_.set(i, b_[i]); });
  }

  ANOLE_PORTABLE void after_solve() {
    if (now_.phase == Phase::Plain) {
      const double scale = ldexp(1.0, now_.seed_exponent);
      each([&](Index i) { x_.set(i, x_[i] + scale * narrow_[i]); });
    }
    if (now_.phase == Phase::Krylov) shift(narrow_, 0, z(now_.directions++));
    if (now_.phase <= Phase::Krylov) ++now_.solves;
    shift(now_.phase == Phase::Krylov ? z(now_.directions - 1) : x_, -system_.exponent / 2, wide_);
  }

  ANOLE_PORTABLE void after_product() {
    shift(wide_, -system_.exponent / 2, wide_);
    now_.phase == Phase::Krylov ? extend() : judge();
    if (now_.phase <= Phase::Krylov && now_.steps() == most_steps) now_.phase = Phase::Failed;
  }

  // Any huge x near the null space of a singular A meets LAPACK's rule, and a Krylov method would
  // find one. So the residual must also be small next to b.
  [[nodiscard]] ANOLE_PORTABLE double tolerance() const {
    const double norm = ldexp(system_.norm, -system_.exponent);
    return fmin(sqrt(static_cast<double>(n())) * 0x1p-53 * norm * largest(x_), 0x1p-16);
  }

  ANOLE_PORTABLE void judge() {
    // Plain steps go on while each divides the residual by this. They need no check at the end.
    constexpr double plain_gain = 100;
    const double before = largest(r_);
    each([&](Index i) { r_.set(i, b_[i] - wide_[i]); });
    const double after = largest(r_);
    now_.directions = 0;
    if (after == HUGE_VAL) {
      now_.phase = Phase::Failed;
    } else if (after <= tolerance()) {
      now_.phase = Phase::Solved;
    } else if (now_.phase == Phase::Checking || after * plain_gain > before) {
      now_.phase = Phase::Krylov;
    }
  }

  ANOLE_PORTABLE void extend() {
    const int last = now_.directions - 1;
    shift(wide_, 0, image(last));
    for (int k = 0; k < last; ++k) {
      const Parts overlap = quotient(dot(test(k), image(last)), z(k)[n()]);
      axpy(-1 * overlap, z(k), z(last));
      axpy(-1 * overlap, image(k), image(last));
    }
    // The weight's imaginary part is only rounding, but without it the projections would be
    // inexact.
    const Parts weight = dot(test(last), image(last));
    // This also catches an A that only the rounding to single precision made positive definite.
    if (!(weight.real > 0 && weight.real + fabs(weight.imag) < HUGE_VAL)) {
      now_.phase = Phase::Failed;
      return;
    }
    if (threads_.first() == 0) z(last).set(n(), weight);
    const Parts length = quotient(dot(test(last), r_), weight);
    axpy(length, z(last), x_);
    axpy(-1 * length, image(last), r_);

    // A residual that hardly moved would give the same direction again; the image gives a new one.
    now_.stalled = !system_.definite && length.square() * weight.real < dot(r_, r_).real / 4;
    if (largest(r_) <= tolerance() / 2) {
      now_.phase = Phase::Checking;
      now_.stalled = false;
    }
  }

  Threads threads_;
  const System& system_;
  const Columns& all_;
  Index column_;
  Progress now_;
  Vector<float> narrow_;
  Vector<double> wide_, b_, x_, r_;
};

}  // namespace anole::refinement
