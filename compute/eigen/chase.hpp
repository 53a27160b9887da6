// The tasks of bulge chasing. coreblas/chase.hpp has the terms and the layouts.
#pragma once

#include <vector>

#include "compute/core/codelet.hpp"
#include "compute/qr/panel_steps.hpp"
#include "cudablas/chase.hpp"

namespace anole::detail {

/// Copies a triangle into the band: the Lower one of a square on the diagonal, or the Upper one of
/// the square below that.
template <Scalar T>
struct ToBand {
  static constexpr auto name = "to_band";
  Uplo uplo;

  auto access() const { return std::array{Read, Update}; }
  void cpu(Tile<const T> a, Tile<T> band) const { run(a, band); }
  void cuda(Queue& queue, Tile<const T> a, Tile<T> band) const { run(a, band, queue); }

 private:
  void run(Tile<const T> a, Tile<T> band, auto&... queue) const {
    T* corner = &band(uplo == Uplo::Lower ? 0 : band.rows / 2, 0);
    either::geadd<T>(queue..., Part{uplo}, Reading{}, 1, a, 0,
                     Tile<T>{corner, a.rows, a.cols, band.ld - 1});
  }
};

/// Several sweeps, over one or two tiles of the band. The operands are those, and then the tiles
/// of the reflectors' rows that have the same numbers.
///
/// A step touches 2b rows from its reflector's start, and must follow the next step of the sweep
/// before. So sweep i takes the steps that start (i + 2) b before a place from `begin` up to `end`.
template <Scalar T>
struct Chase {
  static constexpr auto name = "chase";
  Index n, first_sweep;
  Index start;  ///< The band's column at which the tiles start.
  Index begin, end;

  void cpu(runtime::Tiles<T> tiles) const {
    const std::size_t count = tiles.size() / 2;
    const Index height = tiles[0].rows;
    const Index b = height / 2;
    const Index seam = start + tiles[0].cols;
    const auto column = [&](Index j) {
      return j < seam ? &tiles[0](0, j - start) : &tiles[1](0, j - seam);
    };
    std::vector<T> memory((height + 3) * b);
    T* const v = &memory[height * b];
    for (Index i = 0; i < tiles[count].cols; ++i) {
      const auto kept = [&](Index row) -> T& {
        return row < seam ? tiles[count](row - start, i) : tiles[count + 1](row - seam, i);
      };
      const Index sweep = first_sweep + i;
      const Index skipped = std::max<Index>(begin - (i + 1) * b - sweep - 1 + b - 1, 0) / b;
      for (Index c = sweep + 1 + (skipped - 1) * b; c < n && c + (i + 2) * b < end; c += b) {
        const Index size = std::min(b, n - c);
        const Index below = std::min(b, n - c - size);
        if (c <= sweep) {
          coreblas::eliminate_column(below, column(sweep) + 1, v + size);
        } else {
          const bool split = c < seam && c + size > seam;
          for (Index k = 0; k < size; ++k) v[k] = kept(c + k);
          for (Index k = 0; split && k < size; ++k)
            std::copy_n(column(c + k), height, &memory[k * height]);
          coreblas::chase_step<T>({split ? memory.data() : column(c), height, size, height}, below,
                                  v, v + height);
          for (Index k = 0; split && k < size; ++k)
            std::copy_n(&memory[k * height], height, column(c + k));
        }
        for (Index k = size; k < size + below; ++k) kept(c + k) = v[k];
      }
    }
  }
};

/// The same, where one tile holds the whole band.
template <Scalar T>
struct ChaseThrough {
  static constexpr auto name = "chase";
  Index first_sweep;

  void cpu(runtime::Tiles<T> tiles) const {
    Chase<T>{tiles[0].cols, first_sweep, 0, 0, std::numeric_limits<Index>::max()}.cpu(tiles);
  }
  void cuda(Queue& queue, runtime::Tiles<T> tiles) const {
    cudablas::chase(queue, first_sweep, tiles[0], tiles[1]);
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

/// X = X Q^H for the Q of some sweeps. X is a row of tiles, from the first reflector's start on.
template <Scalar T>
struct ApplyDiamonds {
  static constexpr auto name = "apply_diamonds";
  Diamonds shape;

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
    for (Index step = 0, start = 0; step < shape.steps(); ++step, start += shape.band) {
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

}  // namespace anole::detail
