#include "compute/core/int8_products.hpp"

#include <algorithm>

#include "compute/core/int8.hpp"

namespace anole::detail {
namespace {

runtime::Operand operand(const MatrixBase& tile, Access access = Read) {
  return Tasks::untyped(tile, 0, 0, access);
}
Index id(const MatrixBase& tile) { return operand(tile).tile.id(); }

// Where a view lies in its stored tile.
std::array<Index, 4> window(const MatrixBase& tile) {
  const auto [row, col, rows, cols] = operand(tile).window;
  return {row, col, rows, cols};
}

// The most that a tile of the left factor can add to a strip's depth.
Index tile_depth(const MatrixBase& a) {
  const Storage& storage = Internals::storage(a);
  return modular::padded(std::min(cols_of(a).tile, a.transposed() ? storage.rows : storage.cols));
}

template <modular::Double T>
Index strip_bytes(Index vectors, Index depth) {
  return modular::Strip<char>{nullptr, modular::padded(vectors), depth}.bytes(modular::planes<T>);
}

constexpr int fewest_strips = 4;  // that let one product be encoded while another runs

}  // namespace

Int8Products::Int8Products(Tasks& tasks, double bytes, Index longest)
    : tasks_(tasks),
      budget_(std::min(0.9 * tasks.machine().working_memory - bytes, std::max(2 * bytes, 0x1p33)) /
              tasks.machine().devices_per_rank),
      longest_(longest) {}

// A task holds its terms and their strips, and must fit on a GPU beside those of the other streams.
template <modular::Double T>
Index Int8Products::most_terms(const MatrixBase& a, const MatrixBase& b) const {
  const Index depth = tile_depth(a);
  const auto strip = static_cast<double>(strip_bytes<T>(std::max(a.rows(), b.cols()), depth));
  const auto tiles = static_cast<double>(operand(a).tile.bytes() + operand(b).tile.bytes());
  const double task_limit = tasks_.machine().gpu_task_limit;
  const double fitting = std::min(
      {budget_ / fewest_strips / strip, 0x1.8p30 / strip, 0.75 * task_limit / (2 * strip + tiles)});
  return static_cast<Index>(
      std::min<double>(fitting, std::min(modular::most_tiles, modular::most_depth / depth)));
}

template <modular::Double T>
Route Int8Products::route(const MatrixBase& a, const MatrixBase& b) const {
  const Engine& engine = tasks_.engine();
  if (!engine.machine().integer_cores && engine.settings.int8_min > 0) return Route::NoGpu;
  if (std::min(a.rows(), b.cols()) < engine.settings.int8_min) return Route::TooSmall;
  return most_terms<T>(a, b) > 0 ? Route::Int8 : Route::NoMemory;
}

void Int8Products::count(Route route, int rank, Index products) const {
  if (rank == tasks_.engine().communicator().rank()) tasks_.engine().products.add(route, products);
}

template <modular::Double T>
bool Int8Products::take(T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta, const Matrix<T>& c,
                        int rank) {
  if (c.conjugated()) {
    return take(conjugate(alpha), conjugate(a), conjugate(b), conjugate(beta), conjugate(c), rank);
  }
  if (c.transposed()) return take(alpha, transpose(b), transpose(a), beta, transpose(c), rank);
  if (const Route way = rank == at_output ? route<T>(a, b) : Route::TooSmall; way != Route::Int8) {
    count(way, rank == at_output ? c.owner(0, 0) : rank, 1);
    return false;
  }

  before(std::array{operand(a), operand(b)});
  const auto held = sums_.find(id(c));
  const bool extends =
      held != sums_.end() && beta == T{1} && held->second.alpha == std::complex<double>(alpha) &&
      window(held->second.c) == window(c) && op(held->second.left[0]) == op(a) &&
      op(held->second.right[0]) == op(b) && tile_depth(held->second.left[0]) == tile_depth(a);
  if (!extends) before(std::array{operand(c, Update)});

  Sum& sum = sums_.try_emplace(id(c), Sum{c, alpha, beta}).first->second;
  sum.left.push_back(a);
  sum.right.push_back(b);
  sum.priority = tasks_.priority_;
  for (const Index input : {id(a), id(b)}) inputs_[input].sums.insert(id(c));
  if (std::ssize(sum.left) >= most_terms<T>(sum.left[0], sum.right[0])) submit(id(c));
  return true;
}

void Int8Products::before(std::span<const runtime::Operand> operands) {
  for (const runtime::Operand& operand : operands) {
    submit(operand.tile.id());
    const auto input = inputs_.find(operand.tile.id());
    if (operand.access == Read || input == inputs_.end()) continue;
    while (!input->second.sums.empty()) submit(*input->second.sums.begin());
    ++input->second.version;
  }
}

void Int8Products::before_flush(runtime::TileRef tile) {
  submit(tile.id());
  const auto input = inputs_.find(tile.id());
  if (input != inputs_.end() && !input->second.sums.empty()) input->second.flushed = tile;
}

void Int8Products::before_other_call() {
  submit_all();
  strips_.clear();  // it may overwrite their tiles
}

void Int8Products::submit_all() {
  while (!sums_.empty()) submit(sums_.begin()->first);
}

void Int8Products::submit(Index output) {
  const auto node = sums_.extract(output);
  if (!node) return;
  const Sum& sum = node.mapped();
  std::vector<Input*> inputs;
  for (const auto* tiles : {&sum.left, &sum.right}) {
    for (const MatrixBase& tile : *tiles)
      inputs.emplace_back(&inputs_[id(tile)])->sums.erase(output);
  }
  const int priority = std::exchange(tasks_.priority_, sum.priority);
  if (Internals::storage(sum.c).element == sizeof(double)) {
    submit<double>(sum);
  } else {
    submit<std::complex<double>>(sum);
  }
  tasks_.priority_ = priority;
  for (Input* input : inputs) {
    if (input->flushed && input->sums.empty())
      tasks_.backend_.flush(*std::exchange(input->flushed, std::nullopt));
  }
}

template <modular::Double T>
void Int8Products::submit(const Sum& sum) {
  const auto narrow = [](std::complex<double> x) { return pick<T>(0, x.real(), 0, x); };
  const auto typed = Internals::typed<T>;
  const T alpha = narrow(sum.alpha);
  const T beta = narrow(sum.beta);
  const Holder place = holder(sum.c, 0, 0);
  const int rank = place.rank;
  const auto terms = std::ssize(sum.left);
  const Index most = most_terms<T>(sum.left[0], sum.right[0]);
  Index depth = 0;
  for (const MatrixBase& a : sum.left) depth += a.cols();

  // The passes over the output cost as much as so many native elements of the inner dimension save.
  if (depth < Index{Complex<T> ? 2 : 5} * tasks_.engine().settings.int8_min) {
    const bool cut_short = terms == most && terms < modular::most_tiles;
    count(cut_short ? Route::NoMemory : Route::TooSmall, rank, terms);
    for (Index k = 0; k < terms; ++k) {
      tile::gemm<T>(tasks_, at_output, alpha, typed(sum.left[k]), typed(sum.right[k]),
                    k == 0 ? beta : 1, typed(sum.c));
    }
    return;
  }

  // Each strip has room for the deepest, so that any can take the place of another.
  const Index deepest = std::min(most * tile_depth(sum.left[0]), modular::padded(longest_));
  const Strip a = strip<T>(sum.left, !sum.left[0].transposed(), deepest, place);
  const Strip b = strip<T>(sum.right, sum.right[0].transposed(), deepest, place);
  std::vector<Tasks::Group> groups{
      {a.bytes, Read}, {b.bytes, Read}, {sum.c, beta == T{0} ? Write : Update}};
  for (Index k = 0; k < terms; ++k) {
    groups.push_back({sum.left[k], Read});
    groups.push_back({sum.right[k], Read});
  }
  tasks_.submit_over(rank,
                     Int8Gemm<T>{a.encoding, b.encoding, op(sum.left[0]), op(sum.right[0]), alpha,
                                 beta, &tasks_.engine().products},
                     flops_per_fma<T> * static_cast<double>(sum.c.rows() * sum.c.cols() * depth),
                     groups);
}

// The strip of the rows, or the columns, of these tiles as they are stored.
template <modular::Double T>
Int8Products::Strip Int8Products::strip(const std::vector<MatrixBase>& tiles, bool rows,
                                        Index deepest, Holder place) {
  std::vector<Index> key{rows ? 1 : 0};
  Index vectors = 0;
  Index depth = 0;
  for (const MatrixBase& tile : tiles) {
    const auto [row, col, height, width] = window(tile);
    key.insert(key.end(), {id(tile), inputs_[id(tile)].version, row, col, height, width});
    vectors = rows ? height : width;
    depth += modular::padded(rows ? width : height);
  }
  std::list<Strip>& strips = strips_[place];
  if (const auto known = std::ranges::find(strips, key, &Strip::key); known != strips.end()) {
    strips.splice(strips.end(), strips, known);
    return strips.back();
  }

  const Strip fresh{key, allocate(strip_bytes<T>(vectors, std::max(depth, deepest)), place),
                    std::make_shared<Encoding>()};
  fresh.encoding->vectors = modular::padded(vectors);
  fresh.encoding->depth = depth;
  std::vector<Tasks::Group> groups{{fresh.bytes, Write}};
  for (const MatrixBase& source : tiles) groups.push_back({source, Read});
  // Not floating-point work, but it takes about as long.
  const double flops = 128 * flops_per_fma<T> * static_cast<double>(vectors * depth);
  tasks_.submit_over(place.rank, Encode<T>{fresh.encoding, rows, !normwise}, flops, groups);
  return strips.emplace_back(fresh);
}

// Past the budget, the oldest strip is overwritten, which also keeps encoding from running ahead.
MatrixBase Int8Products::allocate(Index bytes, Holder place) {
  std::list<Strip>& strips = strips_[place];
  double total = static_cast<double>(bytes);
  for (const Strip& strip : strips) total += static_cast<double>(strip.bytes.rows());
  while (total > budget_ && strips.size() > 1) {
    MatrixBase oldest = strips.front().bytes;
    strips.pop_front();
    if (oldest.rows() >= bytes) return oldest;
    total -= static_cast<double>(oldest.rows());
  }
  return workspace_on<std::int8_t>(tasks_.sequence(), uncut(bytes), uncut(1), only_rank(place.rank),
                                   [place](Index /*i*/, Index /*j*/) { return place.device; });
}

template bool Int8Products::take(double, const Matrix<double>&, const Matrix<double>&, double,
                                 const Matrix<double>&, int);
using Z = std::complex<double>;
template bool Int8Products::take(Z, const Matrix<Z>&, const Matrix<Z>&, Z, const Matrix<Z>&, int);

}  // namespace anole::detail
