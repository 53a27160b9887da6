// The tasks of bulge chasing. coreblas/chase.hpp has the terms and the layouts.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "compute/qr/panel_steps.hpp"
#include "coreblas/pieces.hpp"
#include "cudablas/hopper/sweeps.hpp"

namespace anole::detail {

/// Copies a triangle into the band: the Lower one of a square on the diagonal, or the Upper one of
/// the square below that.
template <Scalar T>
struct ToBand {
  static constexpr auto name = "to_band";
  Uplo uplo;
  Index first_row;  ///< Of the band, which gets the first element.

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<T> band) const { run(a, band); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> band) const { run(a, band, queue); }

 private:
  void run(Tile<const T> a, Tile<T> band, auto&... queue) const {
    T* corner = &band(first_row, 0);
    either::geadd<T>(queue..., Part{uplo}, Reading{}, 1, a, 0,
                     Tile<T>{corner, a.rows, a.cols, band.ld - 1});
  }
};

/// Several sweeps, over one or two tiles of the band. Each of those is followed, for each side, by
/// the tile of the reflectors' rows that has the same number.
template <Scalar T>
struct Chase {
  static constexpr auto name = "chase";
  Leg leg;

  void cpu(runtime::Tiles<T> tiles) const {
    const Band band = leg.band;
    const Index b = band.width;
    const Index height = band.height();
    const Index seam = leg.start + tiles[0].cols;
    const int second = 1 + band.sides();
    const auto column = [&](Index j) {
      return j < seam ? &tiles[0](0, j - leg.start) : &tiles[second](0, j - seam);
    };
    std::vector<T> memory((height + 5) * b);
    T* const v = &memory[height * b];
    T* const right = band.hermitian ? nullptr : v + 2 * b;
    for (Index i = 0; i < tiles[1].cols; ++i) {
      const auto kept = [&](int side, Index row) -> T& {
        return row < seam ? tiles[1 + side](row - leg.start, i)
                          : tiles[second + 1 + side](row - seam, i);
      };
      const Index sweep = leg.first_sweep + i;
      for (Index c = leg.first_step(i); leg.takes(i, c); c += b) {
        const Index size = band.length(c);
        const Index below = band.length(c + b);
        if (c <= sweep) {
          coreblas::eliminate_column(below, column(sweep) + band.above() + 1, v + size);
        } else {
          const bool split = c < seam && c + size > seam;
          for (Index k = 0; k < size; ++k) v[k] = kept(0, c + k);
          for (Index k = 0; split && k < size; ++k)
            std::copy_n(column(c + k), height, &memory[k * height]);
          T* const corner = (split ? memory.data() : column(c)) + band.above();
          coreblas::chase_step<T>({corner, size, size, height - 1}, below, v, right, v + 3 * b);
          for (Index k = 0; split && k < size; ++k)
            std::copy_n(&memory[k * height], height, column(c + k));
          for (Index k = 0; right != nullptr && k < size; ++k) kept(1, c + k) = right[k];
        }
        for (Index k = 0; k < below; ++k) kept(0, c + b + k) = v[size + k];
      }
    }
  }

  // The kernel takes two tiles as one copy.
  void cuda(Queue& queue, runtime::Tiles<T> tiles) const {
    const std::size_t kinds = 1 + leg.band.sides();
    std::vector<Tile<T>> joined = tiles.listed();
    const auto run = [&] { cudablas::chase(queue, leg, joined[0], joined[1], joined[kinds - 1]); };
    if (tiles.size() == kinds) return run();
    const Index seam = tiles[0].cols;
    const Index length = seam + tiles[kinds].cols;
    const Index height = tiles[0].rows;
    const Index sweeps = tiles[1].cols;
    auto* memory = static_cast<T*>(queue.staging(length * (height + 2 * sweeps) * sizeof(T)));
    joined[0] = {memory, height, length, height};
    for (std::size_t k = 1; k < kinds; ++k)
      joined[k] = {memory + length * (height + (k - 1) * sweeps), length, sweeps, length};
    const auto for_each_tile = [&](auto visit) {
      for (std::size_t k = 0; k < tiles.size(); ++k) {
        const Index first = k < kinds ? 0 : seam;
        const bool rows = k % kinds != 0;
        visit(tiles[k],
              lines(rows, joined[k % kinds], first, rows ? tiles[k].rows : tiles[k].cols));
      }
    };
    for_each_tile([&](Tile<T> own, Tile<T> part) { either::copy(false, own, part, queue); });
    run();
    for_each_tile([&](Tile<T> own, Tile<T> part) { either::copy(false, part, own, queue); });
  }
};

template <Scalar T>
struct FormDiamonds {
  static constexpr auto name = "form_diamonds";
  Diamonds shape;

  auto access() const { return std::array{Read, Write}; }
  double flops(Shape /*reflectors*/, Shape all) const {
    return flops_per_fma<T> * all.rows * all.cols * static_cast<double>(shape.sweeps);
  }
  void cpu(Tile<const T> reflectors, Tile<T> all) const {
    coreblas::form_diamonds(shape, reflectors, all);
  }
  void cuda(Queue& queue, Tile<const T> reflectors, Tile<T> all) const {
    cudablas::form_diamonds(queue, shape, reflectors, all);
  }
};

/// X = X Q^H for the Q of some sweeps. X is a row of tiles.
template <Scalar T>
struct ApplyDiamonds {
  static constexpr auto name = "apply_diamonds";
  Diamonds shape;
  Index skipped = 0;  ///< Columns of X before the first reflector's start.

  void cpu(Tile<const T> all, runtime::Tiles<T> x) const {
    run(std::make_unique_for_overwrite<T[]>(x[0].rows * shape.sweeps).get(), all, x);
  }
  void cuda(Queue& queue, Tile<const T> all, runtime::Tiles<T> x) const {
    run(static_cast<T*>(queue.staging(x[0].rows * shape.sweeps * sizeof(T))), all, x, queue);
  }

 private:
  void run(T* memory, Tile<const T> all, runtime::Tiles<T> x, auto&... queue) const {
    const Tile<T> w{memory, x[0].rows, shape.sweeps, x[0].rows};
    std::size_t first = 0;  // the tile in which the diamond starts, and the column
    for (Index step = 0, start = skipped; step < shape.steps(); ++step, start += shape.band) {
      while (start >= x[first].cols) start -= x[first++].cols;
      const auto for_each_piece = [&](Tile<const T> factor, auto visit) {
        std::size_t k = first;
        for (Index done = 0, col = start; done < factor.rows; col = 0, ++k) {
          const Index cols = std::min(x[k].cols - col, factor.rows - done);
          visit(x[k].view(0, col, w.rows, cols), factor.view(done, 0, cols, w.cols), done == 0);
          done += cols;
        }
      };
      for_each_piece(shape.v(all, step), [&](Tile<T> piece, Tile<const T> v, bool fresh) {
        either::gemm<T>(queue..., Op::NoTrans, Op::NoTrans, 1, piece.as_const(), v, fresh ? 0 : 1,
                        w);
      });
      for_each_piece(shape.y(all, step), [&](Tile<T> piece, Tile<const T> y, bool /*fresh*/) {
        either::gemm<T>(queue..., Op::NoTrans, adjoint_op<T>, -1, w.as_const(), y, 1, piece);
      });
    }
  }
};

/// Both of those for any number of sweeps through the widest band, in one task.
template <Scalar T>
struct ApplySweeps {
  static constexpr auto name = "apply_sweeps";

  void cpu(Tile<const T> reflectors, runtime::Tiles<T> x) const {
    constexpr Index b = cudablas::widest_band;
    std::vector<T> memory(2 * b * 2 * (reflectors.rows + b));
    for (Index first = (reflectors.cols - 1) / b * b; first >= 0; first -= b) {
      const Diamonds shape{b, std::min(b, reflectors.cols - first), reflectors.rows - first};
      const Tile<T> all{memory.data(), shape.height(), 2 * shape.sweeps * shape.steps(), 2 * b};
      FormDiamonds<T>{shape}.cpu(reflectors.view(first, first, shape.rows, shape.sweeps), all);
      ApplyDiamonds<T>{shape, first}.cpu(all.as_const(), x);
    }
  }
  void cuda(Queue& queue, Tile<const T> reflectors, runtime::Tiles<T> x) const {
    cudablas::hopper::apply_sweeps<T>(queue, reflectors, x.listed());
  }
};

}  // namespace anole::detail
