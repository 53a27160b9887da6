// The matrices of a random chain, each with the values that LAPACK would have left in it.
#pragma once

#include <deque>

#include "testing/dice.hpp"
#include "testing/support.hpp"

namespace anole::testing::chains {

template <Scalar T>
class Pool {
 public:
  static constexpr Index members = 3;

  /// A window of one member, which may be transposed and conjugated.
  struct View : Matrix<T> {
    Dense<T>* model;
    Index member, row, col;

    [[nodiscard]] Dense<T> values() const {
      return Dense<T>::of(this->rows(), this->cols(),
                          [this](Index i, Index j) { return seen(at(i, j)); });
    }
    /// Sets the `uplo` part of the model.
    void expect(const Dense<T>& values, Uplo uplo = Uplo::General) const {
      for (Index j = 0; j < values.cols; ++j) {
        for (Index i = 0; i < values.rows; ++i) {
          if (inside(uplo, i, j)) at(i, j) = seen(values(i, j));
        }
      }
    }

   private:
    [[nodiscard]] T& at(Index i, Index j) const {
      return this->transposed() ? (*model)(row + j, col + i) : (*model)(row + i, col + j);
    }
    [[nodiscard]] T seen(T x) const { return this->conjugated() ? narrow<T>(std::conj(x)) : x; }
  };

  Pool(const Context& context, Sequence& sequence, Dice& dice)
      : order(dice.below(32) == 0 ? 100 + dice.below(200) : 1 + dice.below(18)),
        context_(context),
        sequence_(sequence),
        dice_(dice),
        common_tile_(dice.coin() ? any_tile() : 0) {
    for (Index k = 0; k < members; ++k) {
      const Index rows = order + dice.below(7);
      const Index cols = order + dice.below(7);
      const bool blank = dice.below(8) == 0;
      models_.push_back(blank ? Dense<T>(rows, cols)
                              : random_matrix<T>(rows, cols, dice.below(1000)));
      matrices_.push_back(blank ? fresh(rows, cols) : holding(models_.back()));
    }
  }

  /// No view has a longer side.
  const Index order;

  /// Of any member but `other`.
  View view(Index rows, Index cols, Index other = -1) {
    const Index member = (other + 1 + dice_.below(other < 0 ? members : members - 1)) % members;
    Dense<T>& model = models_[member];
    const bool flipped = dice_.below(3) == 0;
    if (flipped) std::swap(rows, cols);
    const bool aligned = common_tile_ != 0 && dice_.below(4) != 0;
    const auto offset = [&](Index slack) {
      const Index any = dice_.below(slack + 1);
      return aligned ? any / common_tile_ * common_tile_ : any;
    };
    const Index row = offset(model.rows - rows);
    const Index col = offset(model.cols - cols);
    Matrix<T> window = matrices_[member].view(row, col, rows, cols);
    if (flipped) window = transpose(window);
    return {dice_.below(3) == 0 ? conjugate(window) : window, &model, member, row, col};
  }

  /// A new matrix of zeros, with any tiles, distribution and memory.
  Matrix<T> fresh(Index rows, Index cols) {
    const std::vector<Grid> all = grids();
    Layout layout{common_tile_ != 0 ? common_tile_ : any_tile(),
                  common_tile_ != 0 || dice_.coin() ? 0 : any_tile(),
                  all[dice_.below(std::ssize(all))],
                  dice_.any({Memory::PerTile, Memory::PerTile, Memory::Block})};
    const Index kind = dice_.below(8);
    const Index salt = dice_.below(100);
    if (kind == 0) {
      Dense<T>& array = arrays_.emplace_back(rows + 1, cols);
      return Matrix<T>::wrap(context_, array.tile().view(0, 0, rows, cols), layout.tile);
    }
    if (kind < 3) {
      layout.owner = [salt, ranks = context_.size()](Index i, Index j) {
        return static_cast<int>((i * i + 3 * i * j + j + salt) % ranks);
      };
    }
    if (context_.size() == 1) layout.grid = {1, 1};
    return {context_, rows, cols, layout};
  }

  /// The same, once its tasks have run, with these values.
  Matrix<T> holding(const Dense<T>& values) {
    Matrix<T> a = fresh(values.rows, values.cols);
    async::map(sequence_, Uplo::General, a, [values](Tile<T> tile, Index row, Index col) {
      for (Index j = 0; j < tile.cols; ++j) {
        for (Index i = 0; i < tile.rows; ++i) tile(i, j) = values(row + i, col + j);
      }
    });
    return a;
  }

  /// Replaces a member by a copy, and drops the original while its tasks are in flight.
  void relocate() {
    Matrix<T>& member = matrices_[dice_.below(members)];
    const Matrix<T> copy = fresh(member.rows(), member.cols());
    async::lacpy(sequence_, Uplo::General, member, copy);
    member = copy;
  }

  [[nodiscard]] Dense<T> actual(Index member) const { return load(matrices_[member]); }
  [[nodiscard]] const Dense<T>& expected(Index member) const { return models_[member]; }

 private:
  Index any_tile() { return 1 + order / 8 + dice_.below(order / 2 + 2); }

  const Context& context_;
  Sequence& sequence_;
  Dice& dice_;
  Index common_tile_;  // or 0
  std::deque<Dense<T>> arrays_, models_;
  std::vector<Matrix<T>> matrices_;
};

}  // namespace anole::testing::chains
