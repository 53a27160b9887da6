// A QR panel. A short one is one task. A tall one is cut into domains, which are factored at the
// same time, and whose triangles are factored in turn up a tree. The tree's Q is then turned into
// a single block reflector, so that nothing outside this file knows of the tree.
#include "compute/blas/trmm.hpp"
#include "compute/blas/trsm.hpp"
#include "compute/core/blocks.hpp"
#include "compute/qr/geqrt.hpp"
#include "compute/qr/householder.hpp"
#include "compute/qr/policy.hpp"

namespace anole::detail {
namespace {

using qr_policy::divided_up;

// Only the first tile of a domain is sure to hold a square, so the last of the panel may have to
// join another rank's domain.
std::vector<Domain> cut(const qr_policy::Tree& shaping, const MatrixBase& panel) {
  const Index last = panel.mt() - 1;
  const bool stub = panel.rows() - panel.row_start(last) < panel.cols();
  const Index count = stub ? last : last + 1;
  const bool whole = count <= shaping.whole;
  std::vector<Domain> all = domains(
      count, [&](Index i) { return holder(panel, whole ? 0 : i, 0); },
      [&](Index tiles) { return shaping.parts(tiles); });
  if (stub) {
    const auto own =
        std::ranges::find(all.rbegin(), all.rend(), panel.owner(last, 0), &Domain::rank);
    (own == all.rend() ? all.back() : *own).rows.push_back(last);
  }
  return all;
}

// A factored stack of blocks on one rank: a domain, or a copy of each child's R.
template <Scalar T>
struct Node {
  std::vector<Matrix<T>> blocks;
  Matrix<T> t;
  std::vector<Node> children{};
  Index first_tile = 0;  // of the panel, among those under it

  [[nodiscard]] int rank() const { return t.owner(0, 0); }
  [[nodiscard]] Matrix<T> top() const { return blocks[0].view(0, 0, t.cols(), t.cols()); }
  [[nodiscard]] Matrix<T> new_square() const { return new_block<T>(rank(), t.rows(), t.cols(), t); }
};

template <Scalar T>
Node<T> factor_stack(Tasks& tasks, std::vector<Matrix<T>> blocks) {
  const Matrix<T> first = blocks[0];
  Node<T> node{std::move(blocks),
               new_block<T>(first.owner(0, 0), first.cols(), first.cols(), first)};
  tile::geqrt(tasks, node.blocks, node.t);
  return node;
}

// Factors the children's triangles, on the first one's rank.
template <Scalar T>
Node<T> join(Tasks& tasks, std::vector<Node<T>> children) {
  std::vector<Matrix<T>> triangles;
  for (const Node<T>& child : children) {
    triangles.push_back(children[0].new_square());
    tile::add(tasks, Uplo::Upper, child.top(), 0, triangles.back());
  }
  Node<T> node = factor_stack(tasks, std::move(triangles));
  node.first_tile = children[0].first_tile;
  node.children = std::move(children);
  return node;
}

template <Scalar T>
Node<T> factor_tree(Tasks& tasks, std::span<Node<T>> leaves, Index arity) {
  const Index n = std::ssize(leaves);
  if (n == 1) return std::move(leaves[0]);
  Index share = 1;  // the most leaves under a child
  while (share * arity < n) share *= arity;
  std::vector<Node<T>> children;
  for (Index k = 0, p = divided_up(n, share); k < p; ++k) {
    const Index first = k * n / p;
    children.push_back(factor_tree(tasks, leaves.subspan(first, (k + 1) * n / p - first), arity));
  }
  // Heavy rows above light ones must stay above them, or the light ones lose their digits.
  std::ranges::sort(children, {}, &Node<T>::first_tile);
  return join(tasks, std::move(children));
}

// Sets `blocks`, which hold the first blocks of the node's V, to those of Q [X; 0] = [X; 0] + V M.
// X is upper triangular. So are M and, in an inner node, each block of the result.
template <Scalar T>
void expand(Tasks& tasks, const Node<T>& node, const Matrix<T>& x,
            const std::vector<Matrix<T>>& blocks) {
  const Matrix<T> m = copy_to_block(tasks, node.rank(), x, x);
  tile::trmm(tasks, Side::Left, Uplo::Upper, Diag::Unit, 1, adjoint(node.top()), m);
  tile::trmm(tasks, Side::Left, Uplo::Upper, Diag::NonUnit, -1, node.t, m);
  const Matrix<T> top = blocks[0].view(0, 0, x.rows(), x.cols());
  tile::set_identity(tasks, {Uplo::Upper}, top);
  for (const Matrix<T>& block : blocks) {
    tile::trmm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, m, block);
  }
  tile::add(tasks, Uplo::Upper, x, 1, top);
}

// Calls `visit(leaf, X)` from left to right. A leaf's rows of the tree's Q are its own Q [X; 0].
template <Scalar T>
void descend(Tasks& tasks, const Node<T>& node, const Matrix<T>& x, auto& visit) {
  if (node.children.empty()) return visit(node, x);
  expand(tasks, node, x, node.blocks);
  for (std::size_t k = 0; k < node.children.size(); ++k) {
    const Node<T>& child = node.children[k];
    const Matrix<T>& block = node.blocks[k];
    descend(tasks, child,
            child.rank() == node.rank() ? block : copy_to_block(tasks, child.rank(), block, x),
            visit);
  }
}

// Leaves the panel's V and R in the leaves' blocks, and returns its T.
template <Scalar T>
Matrix<T> flatten(Tasks& tasks, const Node<T>& root) {
  const Matrix<T> r = copy_to_block(tasks, root.rank(), root.top(), root.t);
  const Matrix<T> u = root.new_square();
  Matrix<T> t = root.new_square();
  bool first = true;
  auto visit = [&](const Node<T>& leaf, const Matrix<T>& x) {
    if (first) {
      tile::add(tasks, Uplo::General, leaf.top(), 0, u);
      expand(tasks, leaf, x, {u});
      tile::reconstruct(tasks, u, r, t);
    }
    tile::trsm(tasks, Side::Right, Uplo::Upper, Diag::NonUnit, 1, u, x, PivotRange::Moderate);
    expand(tasks, leaf, x, leaf.blocks);
    if (std::exchange(first, false)) tile::add(tasks, Uplo::General, r, 0, leaf.top());
  };
  const Matrix<T> identity = root.new_square();
  tile::set_identity(tasks, {}, identity);
  descend(tasks, root, identity, visit);
  return t;
}

// Copies of other ranks' tiles, each with the tile that it must go back to.
template <Scalar T>
using Borrowed = std::vector<std::pair<Matrix<T>, Matrix<T>>>;

template <Scalar T>
Node<T> factor_domains(Tasks& tasks, const qr_policy::Tree& shaping, const Matrix<T>& panel,
                       Borrowed<T>& borrowed) {
  std::vector<Node<T>> leaves;
  for (const auto& [rank, rows] : cut(shaping, panel)) {
    std::vector<Matrix<T>> blocks;
    for (const Index i : rows) {
      const bool own = panel.owner(i, 0) == rank;
      blocks.push_back(own ? panel(i, 0) : copy_to_block(tasks, rank, panel(i, 0), panel));
      if (!own) borrowed.emplace_back(blocks.back(), panel(i, 0));
    }
    leaves.push_back(factor_stack(tasks, std::move(blocks)));
    leaves.back().first_tile = rows[0];
  }
  return factor_tree<T>(tasks, leaves, shaping.arity);
}

}  // namespace

template <Scalar T>
Matrix<T> factor_panel(Tasks& tasks, const Matrix<T>& panel, Index heavy) {
  const qr_policy::Tree shaping(tasks.engine(), panel);
  Borrowed<T> borrowed;
  std::vector<Node<T>> parts;
  const Index split = panel.mt() > shaping.whole ? heavy : 0;
  for (const auto& [first, last] : {std::pair<Index, Index>(0, split), {split, panel.rows()}}) {
    if (first == last) continue;
    const Matrix<T> part = panel.view(first, 0, last - first, panel.cols());
    parts.push_back(factor_domains(tasks, shaping, part, borrowed));
  }
  const Node<T> root = parts.size() == 1 ? std::move(parts[0]) : join(tasks, std::move(parts));
  Matrix<T> t = root.children.empty() ? root.t : flatten(tasks, root);
  for (const auto& [copy, tile] : borrowed) tile::add(tasks, Uplo::General, copy, 0, tile);
  return t;
}

ANOLE_INSTANTIATE(factor_panel);

}  // namespace anole::detail
