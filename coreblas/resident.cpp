#include "coreblas/resident.hpp"

#include <array>
#include <cmath>
#include <memory>
#include <tuple>

#include "coreblas/blas.hpp"
#include "coreblas/chase.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/library.hpp"
#include "coreblas/scalar.hpp"
#include "coreblas/team.hpp"

namespace anole::coreblas {
namespace {

template <Scalar T>
class Rounds {
 public:
  Rounds(bool hermitian, Tile<T> a, std::array<T*, 2> tau, int members)
      : hermitian_(hermitian), a_(a), tau_(tau), members_(members) {}

  void operator()(int me) {
    const Tile<T> mine{memory_.get() + me * slots_ * ld_, n_, slots_, ld_};
    const auto column = [&](int side, Index j) {
      return &mine(0, vectors + j / members_ * sides_ + side);
    };
    std::fill_n(mine.data, vectors * ld_, 0);
    for (Index j = me; j < n_; j += members_) {
      for (Index i = 0; i < n_; ++i) {
        column(0, j)[i] = hermitian_ && i < j ? conjugate(a_(j, i)) : a_(i, j);
        if (!hermitian_) column(1, j)[i] = conjugate(a_(j, i));
      }
      if (hermitian_) column(0, j)[j] = std::real(a_(j, j));
    }

    // The newest reflector; the update v y^H of the round before; and that of the one before that.
    T *x = &mine(0, 0), *v = &mine(0, 1), *y = &mine(0, 2), *old_v = &mine(0, 3),
      *old_y = &mine(0, 4);
    T tau = 0;
    for (Index round = 0, row = 0, col = 0; col < n_; ++round) {
      const int side = static_cast<int>(round % sides_);
      const Index rows = n_ - row;
      Letter* const sums = letters(round, me);
      for (Index top = row; top < n_; top += strip) {
        const Index count = std::min(strip, n_ - top);
        for (Index j = col + (me - col % members_ + members_) % members_; j < n_; j += members_) {
          T* const c = column(side, j) + top;
          axpy<T>(count, -conjugate(hermitian_ ? y[j] : old_y[j]), (hermitian_ ? v : old_v) + top,
                  c);
          axpy<T>(count, -conjugate(v[j]), y + top, c);
          const T product = tau * dot<T>(count, c, x + top);
          Letter& letter = sums[j / members_];
          letter =
              top == row ? Letter{product, c[0]} : Letter{letter.product + product, letter.head};
        }
      }
      meet(round);

      std::tie(old_v, v, x) = std::tuple(v, x, old_v);
      std::swap(old_y, y);
      for (int member = 0; member < members_; ++member) {
        const Letter* letter = letters(round, member);
        for (Index k = (col + members_ - 1 - member) / members_, j = 0;
             (j = k * members_ + member) < n_; ++k)
          x[j] = conjugate(letter[k].head) - (y[j] = letter[k].product);
      }
      if (hermitian_) {  // the update is v w^H + w v^H, and w takes the place of y
        const T alpha = Real<T>{-0.5} * tau * dot<T>(rows, y + row, v + row);
        axpy<T>(rows, alpha, v + row, y + row);
        axpy<T>(rows, -alpha - conjugate(y[row]), v + row, x + row);
        if (me == 0) a_(row, row) = x[row];
        if (rows == 1) return;
      }
      std::tie(row, col) = std::pair(hermitian_ ? row + 1 : col, row + 1);
      tau = make_reflector(me == 0, (side + 1) % sides_, row, col - 1, x, &mine(0, 5));
    }
  }

 private:
  struct Letter {
    T product, head;
  };
  static constexpr Index vectors = 6;
  // So many rows of three vectors and a column stay in the nearest cache.
  static constexpr Index strip = 4096 / sizeof(T);

  // Those of two rounds lie apart, as no member gets further ahead of another.
  Letter* letters(Index round, int member) {
    return &letters_[(round % 2 * members_ + member) * (most_ + 8)];
  }

  void meet(Index round) {
    ++arrivals_;
    while (arrivals_ < (round + 1) * members_) std::this_thread::yield();
  }

  // Turns x, from `row` down, into the reflector for column `col` of one side, and returns its tau.
  T make_reflector(bool keep, int side, Index row, Index col, T* x, T* work) const {
    std::copy(x + row, x + n_, work);
    eliminate_column(n_ - row, work, x + row);
    const T tau = std::exchange(x[row], work[0]);
    for (Index i = row; keep && i < n_; ++i)
      (side == 0 ? a_(i, col) : a_(col, i)) = side == 0 ? x[i] : conjugate(x[i]);
    if (keep) tau_[side][col] = tau;
    x[row] = 1;
    return tau;
  }

  const bool hermitian_;
  const Tile<T> a_;
  const std::array<T*, 2> tau_;
  const int members_;
  const int sides_ = hermitian_ ? 1 : 2;
  const Index n_ = a_.rows;
  const Index ld_ = (n_ + 15) / 16 * 16;
  const Index most_ = (n_ + members_ - 1) / members_;  // columns of a member
  const Index slots_ = vectors + sides_ * most_;
  const std::unique_ptr<T[]> memory_ = std::make_unique_for_overwrite<T[]>(members_ * slots_ * ld_);
  std::vector<Letter> letters_ = std::vector<Letter>(2 * members_ * (most_ + 8));
  alignas(64) std::atomic<Index> arrivals_ = 0;
};

// hetrd reads only a triangle, and the threads of the BLAS may help. gebrd's bidiagonal matrix is
// upper, so it gets A^H. Both get copies, since OpenBLAS reads past the matrix and past tau.
template <Scalar T>
void by_lapack(bool hermitian, Tile<T> a, T* tau_left, T* tau_right) {
  const Index n = a.rows, ld = n | 8;
  std::vector<T> work(128 * n);
  std::vector<Real<T>> d(n), e(n);
  const auto memory = std::make_unique_for_overwrite<T[]>(ld * (n + 1));
  const Tile<T> copy{memory.get(), n, n, ld};
  const Reading reading{!hermitian, !hermitian};
  geadd<T>({}, reading, 1, a.as_const(), 0, copy);
  if (hermitian) {
    std::vector<T> tau(n + 8);
    pick<T>(LAPACKE_ssytrd_work, LAPACKE_dsytrd_work, LAPACKE_chetrd_work, LAPACKE_zhetrd_work)(
        LAPACK_COL_MAJOR, 'L', n, copy.data, ld, d.data(), e.data(), tau.data(), work.data(),
        work.size());
    std::copy_n(tau.begin(), n - 1, tau_left);
  } else {
    pick<T>(LAPACKE_sgebrd_work, LAPACKE_dgebrd_work, LAPACKE_cgebrd_work, LAPACKE_zgebrd_work)(
        LAPACK_COL_MAJOR, n, n, copy.data, ld, d.data(), e.data(), tau_right, tau_left, work.data(),
        work.size());
  }
  geadd<T>({}, reading, 1, copy.as_const(), 0, a);
}

}  // namespace

template <Scalar T>
void reduce_resident(bool hermitian, Tile<T> a, T* tau_left, T* tau_right) {
  Team* const team = Team::worth(std::pow(a.rows, 3) / 4);
  if (team == nullptr) return by_lapack(hermitian, a, tau_left, tau_right);
  Rounds<T> rounds(hermitian, a, {tau_left, tau_right}, team->size());
  team->run(std::ref(rounds));
}
ANOLE_INSTANTIATE(reduce_resident);

}  // namespace anole::coreblas
