// BLAS and LAPACK on one tile, by a team. Each member calls the BLAS on one thread: OpenBLAS has a
// single pool of threads, which several teams could neither share nor keep on their own cores.
#pragma once

#include <cmath>

#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/householder.hpp"
#include "coreblas/pieces.hpp"
#include "coreblas/team.hpp"

namespace anole::coreblas::together {

struct Range {
  Index first, count;
};

/// From one fraction of `size` to another, cut where it suits the BLAS's vectors.
inline Range between(double from, double to, Index size) {
  const auto cut = [size](double fraction) {
    const Index near = std::llround(fraction * static_cast<double>(size) / 8) * 8;
    return fraction >= 1 ? size : std::min(near, size);
  };
  return {cut(from), cut(to) - cut(from)};
}
inline Range portion(int part, int parts, Index size) {
  return between(1.0 * part / parts, (part + 1.0) / parts, size);
}

/// Calls `kernel` on the parts of `b`, and of `more` like it, that a matrix on `side` acts on
/// apart.
void by_strips(Team& team, Side side, auto kernel, auto b, auto... more) {
  const bool rows = side == Side::Right;
  team.run([&](int member) {
    const auto [first, count] = portion(member, team.size(), rows ? b.rows : b.cols);
    if (count > 0) kernel(lines(rows, b, first, count), lines(rows, more, first, count)...);
  });
}

template <Scalar T>
void gemm(Team& team, Op opa, Op opb, T alpha, Tile<const T> a, Tile<const T> b, T beta,
          Tile<T> c) {
  // The grid of blocks whose members read the least.
  const auto reading = [&](int p) { return c.rows * (team.size() / p) + c.cols * p; };
  int p = 1;
  for (int other = 2; other <= team.size(); ++other) {
    if (team.size() % other == 0 && reading(other) < reading(p)) p = other;
  }
  team.run([&](int member) {
    const auto [row, height] = portion(member % p, p, c.rows);
    const auto [col, width] = portion(member / p, team.size() / p, c.cols);
    if (height == 0 || width == 0) return;
    coreblas::gemm(opa, opb, alpha, lines(opa == Op::NoTrans, a, row, height),
                   lines(opb != Op::NoTrans, b, col, width), beta, c.view(row, col, height, width));
  });
}

template <Scalar T>
void rank_k(Team& team, bool hermitian, Uplo uplo, Op op, T alpha, Tile<const T> a, T beta,
            Tile<T> c) {
  if (hermitian) alpha = std::real(alpha), beta = std::real(beta);
  const bool lower = uplo == Uplo::Lower;
  team.run([&](int member) {
    // Each has a band of the triangle, and all bands have the same area.
    const auto edge = [&](int k) { return std::sqrt(1.0 * k / team.size()); };
    const auto [first, count] = between(edge(member), edge(member + 1), c.rows);
    if (count == 0) return;
    const auto [done, square, rectangle] =
        halves(uplo, c.view(0, 0, first + count, first + count), first);
    const auto before = lines(op == Op::NoTrans, a, 0, first);
    const auto mine = lines(op == Op::NoTrans, a, first, count);
    coreblas::rank_k(hermitian, uplo, op, alpha, mine, beta, square);
    if (first == 0) return;
    coreblas::gemm(op, mirror_op<T>(hermitian, op), alpha, lower ? mine : before,
                   lower ? before : mine, beta, rectangle);
  });
}

/// Left-looking by tiles, which the members draw column by column. Each waits for just the tiles
/// that it needs. Rows and columns are named as in a lower triangle.
template <Scalar T>
Index potrf(Team& team, Uplo uplo, Tile<T> a) {
  const bool lower = uplo == Uplo::Lower;
  const Op op = lower ? Op::NoTrans : adjoint_op<T>;
  // Smaller tiles shorten the chain along the diagonal, and larger ones speed up the products.
  const Index side = std::clamp<Index>(a.rows / (team.size() + 4) / 16 * 16, 32, 384);
  const Index count = (a.rows + side - 1) / side;
  const auto tiles = [&](Index i, Index first, Index end) {
    const auto cut = [&](bool rows, Tile<T> x, Index from, Index to) {
      return lines(rows, x, from * side, std::min(to * side, a.rows) - from * side);
    };
    return cut(!lower, cut(lower, a, i, i + 1), first, end);
  };
  std::vector<std::atomic<Index>> finished(count);  // tiles of each row
  std::atomic<Index> drawn = 0;
  std::atomic<Index> info = 0;
  const auto await = [&](Index i, Index end) {
    while (finished[i] < end) std::this_thread::yield();
    return info == 0;
  };
  const auto make = [&](Index i, Index j) {
    const Tile<T> own = tiles(i, j, j + 1);
    // The later columns come in ever fewer at once, so little is left to do when the last is ready.
    for (Index k = 0, end = 0; k < j; k = end) {
      end = j - (j - k) / 3 - (j - k == 2 ? 1 : 0);
      if (!await(i, end) || !await(j, end)) return;
      const Tile<const T> left = tiles(i, k, end).as_const();
      const Tile<const T> top = tiles(j, k, end).as_const();
      if (i == j) coreblas::rank_k<T>(true, uplo, op, -1, top, 1, own);
      if (i == j) continue;
      coreblas::gemm<T>(op, mirror_op<T>(true, op), -1, lower ? left : top, lower ? top : left, 1,
                        own);
    }
    if (i == j) {
      if (const Index failed = coreblas::potrf(uplo, own)) info = j * side + failed;
    } else if (await(j, j + 1)) {
      trsm<T>(lower ? Side::Right : Side::Left, uplo, adjoint_op<T>, Diag::NonUnit, 1,
              tiles(j, j, j + 1).as_const(), own);
    }
  };
  team.run([&](int /*member*/) {
    for (Index i = 0; (i = drawn++) < count * (count + 1) / 2;) {
      Index j = 0;
      while (i >= count) i -= count - ++j;
      make(i, j);
      await(i, j);  // a failure must not let a row's tiles overtake each other
      finished[i] = j + 1;
    }
  });
  return info;
}

/// By halves, whose products find the team by themselves (Elmroth and Gustavson). Without a team,
/// it is LAPACK's.
template <Scalar T>
void geqrt(Tile<T> a, Tile<T> t) {
  const Index m = a.rows;
  const Index n = a.cols;
  if (n <= 8 || Team::worth(0.25 * m * n * n) == nullptr) return coreblas::geqrt(a, t);
  const Index left = n / 2;
  const Index right = n - left;
  const auto [t1, t2, w] = halves(Uplo::Upper, t, left);
  const auto part = [&](Index row, Index col, Index height, Index width) {
    return a.view(row, col, height, width).as_const();
  };
  const auto triangle = [](Side side, Uplo uplo, Op op, T alpha, Tile<const T> by, Tile<T> b) {
    trmm<T>(side, uplo, op, uplo == Uplo::Lower ? Diag::Unit : Diag::NonUnit, alpha, by, b);
  };
  constexpr Op plain = Op::NoTrans;
  constexpr Op adjoint = adjoint_op<T>;
  const Tile<const T> v1_top = part(0, 0, left, left);
  const Tile<const T> v1_rest = part(left, 0, m - left, left);
  const Tile<T> top = a.view(0, left, left, right);
  const Tile<T> rest = a.view(left, left, m - left, right);
  geqrt(a.view(0, 0, m, left), t1);

  // The right half loses V1 W, where W = T1^H V1^H A2.
  geadd<T>({}, {}, 1, top.as_const(), 0, w);
  triangle(Side::Left, Uplo::Lower, adjoint, 1, v1_top, w);
  coreblas::gemm<T>(adjoint, plain, 1, v1_rest, rest.as_const(), 1, w);
  triangle(Side::Left, Uplo::Upper, adjoint, 1, t1.as_const(), w);
  coreblas::gemm<T>(plain, plain, -1, v1_rest, w.as_const(), 1, rest);
  triangle(Side::Left, Uplo::Lower, plain, 1, v1_top, w);
  geadd<T>({}, {}, -1, w.as_const(), 1, top);
  geqrt(rest, t2);

  // T's corner is -T1 V1^H V2 T2.
  geadd<T>({}, {true, true}, 1, part(left, 0, right, left), 0, w);
  triangle(Side::Right, Uplo::Lower, plain, 1, part(left, left, right, right), w);
  coreblas::gemm<T>(adjoint, plain, 1, part(n, 0, m - n, left), part(n, left, m - n, right), 1, w);
  triangle(Side::Left, Uplo::Upper, plain, -1, t1.as_const(), w);
  triangle(Side::Right, Uplo::Upper, plain, 1, t2.as_const(), w);
  laset<T>({}, 0, 0, t.view(left, 0, right, left));
}

}  // namespace anole::coreblas::together
