// BLAS and LAPACK on one tile, by a team. Each member calls the BLAS on one thread: OpenBLAS has a
// single pool of threads, which several teams could neither share nor keep on their own cores.
#pragma once

#include <cmath>

#include "coreblas/blas.hpp"
#include "coreblas/elementwise.hpp"
#include "coreblas/householder.hpp"
#include "coreblas/lookahead.hpp"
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

/// By blocks of columns of the lower triangle, or of rows of the upper one.
template <Scalar T>
Index potrf(Team& team, Uplo uplo, Tile<T> a) {
  const bool lower = uplo == Uplo::Lower;
  const Op op = lower ? Op::NoTrans : adjoint_op<T>;
  const Index width =
      block_width(a.rows, team.size(), 8);  // half the work of LU, in the same chain
  const Index count = (a.rows + width - 1) / width;
  // Block k from block j's place down: a square, and the rest.
  const auto cut = [&](Index k, Index j) {
    const Tile<T> block = lines(!lower, a, k * width, std::min(width, a.rows - k * width));
    const Index end = std::min((j + 1) * width, a.rows);
    return std::pair(lines(lower, block, j * width, end - j * width),
                     lines(lower, block, end, a.rows - end));
  };
  std::atomic<Index> info = 0;
  const auto factor = [&](Index k) {
    const auto [square, rest] = cut(k, k);
    if (info != 0) return;
    if (const Index failed = coreblas::potrf(uplo, square)) info = k * width + failed;
    if (info != 0 || k + 1 == count) return;
    trsm<T>(lower ? Side::Right : Side::Left, uplo, adjoint_op<T>, Diag::NonUnit, 1,
            square.as_const(), rest);
  };
  factor_with_lookahead(team, count, count, factor, [&](Index k, Index j) {
    const auto [top, below] = cut(k, j);
    const auto [square, rest] = cut(j, j);
    if (info != 0) return;
    coreblas::rank_k<T>(true, uplo, op, -1, top.as_const(), 1, square);
    if (j + 1 == count) return;
    coreblas::gemm<T>(op, mirror_op<T>(true, op), -1, (lower ? below : top).as_const(),
                      (lower ? top : below).as_const(), 1, rest);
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
