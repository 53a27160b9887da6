// Seeded cases for the routines. Every rank draws the same numbers.
#pragma once

#include <malloc.h>

#include <any>

#include "testing/arrays.hpp"
#include "testing/dice.hpp"

namespace anole::testing {

/// A view of a view, with known values, inside a larger matrix of NaN.
template <Scalar T>
struct Sample {
  Matrix<T> parent;
  Index row, col;
  Matrix<T> matrix;

  /// Also checks that the parent is still NaN around the view.
  [[nodiscard]] Dense<T> values() const {
    Dense<T> all = load(parent);
    const bool flipped = matrix.transposed();
    Dense<T> seen = all.view(row, col, flipped ? matrix.cols() : matrix.rows(),
                             flipped ? matrix.rows() : matrix.cols());
    for (Index j = 0; j < seen.cols; ++j) {
      for (Index i = 0; i < seen.rows; ++i) all(row + i, col + j) = nan<T>;
    }
    EXPECT_TRUE(matches(all, Dense<T>(all.rows, all.cols, nan<T>))) << "written outside the view";
    if (flipped) seen = transpose(seen);
    return matrix.conjugated() ? conjugate(seen) : seen;
  }
};

/// In a regular case, all operands have one tile size and one grid. In an irregular one, each has
/// its own tiles, offset, distribution and memory, which may be the program's; or else all have the
/// default layout, and so make direct calls. In both, any may be transposed or conjugated.
class Case : public Dice {
 public:
  struct Regular {
    Index n, tile;
    Grid grid;
  };

  Case(std::uint64_t seed, std::optional<Regular> regular, bool default_layout = false)
      : Dice(seed), regular_(regular), default_layout_(default_layout) {}

  Index size() { return regular_ && below(3) != 0 ? regular_->n : below(regular_ ? 7 : 20); }
  Uplo triangle() { return any({Uplo::Lower, Uplo::Upper}); }
  Uplo part() { return any({Uplo::Lower, Uplo::Upper, Uplo::General}); }
  template <Scalar T>
  T scalar() {
    return narrow<T>(any<Z>({0, 1, -1, {0.7, -0.4}, {-1.3, 0.9}, {0.2, 2}}));
  }
  template <Scalar T>
  Dense<T> dense(Index rows, Index cols) {
    return random_matrix<T>(rows, cols, bits());
  }

  /// `plain` is for the routines that take no transposed or conjugated view.
  template <Scalar T>
  Sample<T> place(Dense<T> values, bool plain = false) {
    const bool flipped = !plain && below(2) == 0;
    const bool conjugated = !plain && below(2) == 0;
    if (flipped) values = transpose(values);
    if (conjugated) values = conjugate(values);

    const Index row = regular_ ? 0 : below(6);
    const Index col = regular_ ? 0 : below(6);
    const Index margin = below(3);
    const auto all =
        Dense<T>::of(row + values.rows + margin, col + values.cols + margin, [&](Index i, Index j) {
          const bool in = i >= row && i - row < values.rows && j >= col && j - col < values.cols;
          return in ? values(i - row, j - col) : nan<T>;
        });
    const Matrix<T> parent = holding(all);
    const Matrix<T> outer = parent.view(row / 2, col / 2, all.rows - row / 2, all.cols - col / 2);
    Matrix<T> view = outer.view(row - row / 2, col - col / 2, values.rows, values.cols);
    if (flipped) view = transpose(view);
    return {parent, row, col, conjugated ? conjugate(view) : view};
  }

 private:
  template <Scalar T>
  Matrix<T> holding(const Dense<T>& values) {
    if (!regular_ && (below(4) == 0 || OwnArray<T>::on_device())) return in_own_blocks(values);
    const Matrix<T> a(context(), values.rows, values.cols, layout());
    store(values, a);
    return a;
  }

  // Up to four arrays on any ranks, which are cut without regard to the tiles.
  template <Scalar T>
  Matrix<T> in_own_blocks(const Dense<T>& values) {
    const bool whole = default_layout_ || below(3) == 0;
    const auto cuts = [&](Index size) {
      return std::array{Index{0}, whole ? 0 : below(size + 1), size};
    };
    const auto rows = cuts(values.rows);
    std::vector<Submatrix<T>> blocks;
    for (int i = 0; i < 2; ++i) {
      const auto cols = cuts(values.cols);
      for (int j = 0; j < 2; ++j) {
        if (below(world_size()) != world_rank()) continue;
        const OwnArray<T> array(
            values.view(rows[i], cols[j], rows[i + 1] - rows[i], cols[j + 1] - cols[j]));
        blocks.push_back({array.tile(), rows[i], cols[j]});
        arrays_.emplace_back(array);
      }
    }
    return Matrix<T>::wrap_blocks(context(), values.rows, values.cols, blocks,
                                  {.tile = default_layout_ ? 0 : 2 + below(7)});
  }

  Layout layout() {
    if (default_layout_) return {};
    const Memory memory = any({Memory::PerTile, Memory::Block});
    if (regular_) return {.tile = regular_->tile, .grid = regular_->grid, .memory = memory};
    const std::vector<Grid> all = grids();
    Layout layout{2 + below(7), any<Index>({0, 0, 3, 5}), all[below(std::ssize(all))], memory};
    if (below(4) == 0) {
      layout.owner = [salt = below(100)](Index i, Index j) {
        return static_cast<int>((i * i + 3 * i * j + j + salt) % world_size());
      };
    }
    return layout;
  }

  std::optional<Regular> regular_;
  bool default_layout_;
  std::vector<std::any> arrays_;
};

/// Runs `test` on sizes that leave ranks without a tile, over every grid, and then on irregular
/// cases: as many as ANOLE_TEST_CASES says.
inline void for_each_case(const std::function<void(Case&)>& test) {
  const ::testing::TestInfo& info = *::testing::UnitTest::GetInstance()->current_test_info();
  std::uint64_t seed =
      std::hash<std::string>{}(std::string(info.test_suite_name()) + info.name()) % 1000000;
  const auto run = [&](std::optional<Case::Regular> regular, bool default_layout = false) {
    SCOPED_TRACE(fmt::format("seed {}", ++seed));
    Case one(seed, regular, default_layout);
    test(one);
  };
  context().set_tile_size(6);  // for the copies that get the default
  // malloc fills its blocks with the low byte's complement, so a fresh workspace is NaN.
  mallopt(M_PERTURB, 0x100);
  for (const Grid grid : grids()) {
    for (const Index n : {0, 1, 2, 5}) {
      for (const Index tile : {1, 4}) run({{n, tile, grid}});
    }
  }
  const Index irregular = number_in("ANOLE_TEST_CASES", 40);
  for (int k = 0; k < irregular; ++k) run({});
  context().set_tile_size(0);
  for (int k = 0; k < irregular && world_size() == 1; ++k) run({}, true);
  mallopt(M_PERTURB, 0);
}

/// The precisions share out the cases, since only the kernels differ between them.
template <Scalar T>
void for_share_of_cases(const std::function<void(Case&)>& test) {
  int count = 0;
  for_each_case([&](Case& c) {
    ++count;
    if ((count + count / 8) % 4 == for_precision<T>(0, 1, 2, 3)) test(c);
  });
}

}  // namespace anole::testing
