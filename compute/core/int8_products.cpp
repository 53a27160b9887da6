#include "compute/core/int8_products.hpp"

#include <algorithm>

#include "compute/core/int8.hpp"
#include "compute/core/int8_policy.hpp"
#include "compute/core/rank_k.hpp"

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

template <Scalar T>
Index strip_bytes(Index vectors, Index depth) {
  return modular::Strip<char>{nullptr, modular::padded(vectors), depth}.bytes(
      modular::most_planes<T>);
}

constexpr int fewest_strips = 4;  // that let one product be encoded while another runs

}  // namespace

double Int8Products::budget() const {
  if (!budget_) budget_ = int8_policy::budget(tasks_, bytes_);
  return *budget_;
}

// A task holds its terms and their strips, and must fit on a GPU beside those of the other streams.
template <Scalar T>
Index Int8Products::most_terms(const MatrixBase& a, const MatrixBase& b) const {
  const Index depth = tile_depth(a);
  const auto strip = static_cast<double>(strip_bytes<T>(std::max(a.rows(), b.cols()), depth));
  const auto tiles = static_cast<double>(operand(a).tile.bytes() + operand(b).tile.bytes());
  const double task_limit = tasks_.machine().gpu_task_limit;
  const double fitting = std::min({budget() / fewest_strips / strip, 0x1.8p30 / strip,
                                   0.75 * task_limit / (2 * strip + tiles)});
  const Index longest = int8_policy::longest_run<T>(tasks_, normwise, depth);
  return static_cast<Index>(
      std::min<double>(fitting, std::min(modular::most_tiles, longest / depth)));
}

template <Scalar T>
Route Int8Products::route(const MatrixBase& a, const MatrixBase& b) const {
  const Engine& engine = tasks_.engine();
  if (!int8_policy::suits_gpus<T>(engine.machine()) && !int8_policy::unlimited(engine))
    return Route::NoGpu;
  const bool thin = tasks_.math == Math::Auto && (2 * a.cols() < engine.settings.int8_min ||
                                                  side_ < int8_policy::shortest_side<T>(engine));
  if (thin || std::min(a.rows(), b.cols()) < engine.settings.int8_min) return Route::TooSmall;
  return most_terms<T>(a, b) > 0 ? Route::Int8 : Route::NoMemory;
}

template <Scalar T>
modular::Spread Int8Products::spread_of_rows(Matrix<T> a) {
  Internals::merge(a);
  modular::Spread spread{.level = modular::Spread::unusable};
  const Probe<T> codelet{&spread, !a.transposed(), bound()};
  const std::array operands{operand(a)};
  tasks_.backend_.run_direct(
      {&runtime::kernel_of<Probe<T>>, &codelet, operands, 0, 0, 0, &tasks_.origin_});
  return spread;
}

// Most operands that fail do so in their first few vectors.
template <Scalar T>
bool Int8Products::would_take(const Matrix<T>& a, const Matrix<T>& b) {
  constexpr Index few = 64;
  if (route<T>(a(0, 0), b(0, 0)) != Route::Int8) return false;
  const Index depth = a.col_start(std::min(a.nt(), most_terms<T>(a(0, 0), b(0, 0))));
  if (depth < int8_policy::shortest_run<T>(tasks_.engine())) return false;
  const auto passes = [&](Index most) {
    const auto of = [&](const Matrix<T>& x) {
      return spread_of_rows(x.view(0, 0, std::min(x.rows(), most), depth));
    };
    const modular::Spread left = of(a);
    return left.level != modular::Spread::unusable &&
           modular::Criterion<T>(bound(), depth).admits(left, of(transpose(b)));
  };
  return passes(few) && passes(std::max(a.rows(), b.cols()));
}

modular::Bound Int8Products::bound() const {
  using enum modular::Bound;
  if (tasks_.math == Math::Auto) return normwise ? Normwise : Componentwise;
  return normwise ? None : Even;
}

void Int8Products::count(Route route, int rank, Index products) const {
  if (rank == tasks_.engine().communicator().rank()) tasks_.engine().products.add(route, products);
}

template <Scalar T>
bool Int8Products::take(T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta, const Matrix<T>& c,
                        int rank, Uplo uplo, Symmetry kind) {
  if (tasks_.math == Math::Int8 && sizeof(Real<T>) == sizeof(float)) return false;
  if (c.conjugated()) {
    return take(conjugate(alpha), conjugate(a), conjugate(b), conjugate(beta), conjugate(c), rank,
                uplo, kind);
  }
  if (c.transposed())
    return take(alpha, transpose(b), transpose(a), beta, transpose(c), rank, flip(uplo), kind);
  if (const Route way = rank == at_output ? route<T>(a, b) : Route::TooSmall; way != Route::Int8) {
    count(way, rank == at_output ? c.owner(0, 0) : rank, 1);
    return false;
  }

  before(std::array{operand(a), operand(b)});
  const auto held = sums_.find(id(c));
  const bool extends =
      held != sums_.end() && beta == T{1} && held->second.alpha == std::complex<double>(alpha) &&
      held->second.uplo == uplo && held->second.kind == kind &&
      window(held->second.c) == window(c) && op(held->second.left[0]) == op(a) &&
      op(held->second.right[0]) == op(b) && tile_depth(held->second.left[0]) == tile_depth(a);
  if (!extends) before(std::array{operand(c, Update)});

  Sum& sum = sums_.try_emplace(id(c), Sum{c, alpha, beta, uplo, kind, &Int8Products::submit_sum<T>})
                 .first->second;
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
  (this->*sum.submit)(sum);
  tasks_.priority_ = priority;
  for (Input* input : inputs) {
    if (input->flushed && input->sums.empty())
      tasks_.backend_.flush(*std::exchange(input->flushed, std::nullopt));
  }
}

template <Scalar T>
void Int8Products::submit_sum(const Sum& sum) {
  const auto narrow = [](std::complex<double> x) {
    return static_cast<T>(pick<T>(x.real(), x.real(), x, x));
  };
  const auto typed = Internals::typed<T>;
  const T alpha = narrow(sum.alpha);
  const T beta = narrow(sum.beta);
  const Holder place = holder(sum.c, 0, 0);
  const int rank = place.rank;
  const auto terms = std::ssize(sum.left);
  const Index most = most_terms<T>(sum.left[0], sum.right[0]);
  Index depth = 0;
  for (const MatrixBase& a : sum.left) depth += a.cols();

  if (depth < int8_policy::shortest_run<T>(tasks_.engine())) {
    const bool cut_short = terms == most && terms < modular::most_tiles;
    count(cut_short ? Route::NoMemory : Route::TooSmall, rank, terms);
    for (Index k = 0; k < terms; ++k) {
      const Matrix<T> a = typed(sum.left[k]);
      const T factor = k == 0 ? beta : 1;
      if (sum.uplo == Uplo::General) {
        tile::gemm<T>(tasks_, at_output, alpha, a, typed(sum.right[k]), factor, typed(sum.c));
      } else {
        tile::rank_k<T>(tasks_, sum.kind, sum.uplo, alpha, a, factor, typed(sum.c));
      }
    }
    return;
  }

  const Strip a = strip<T>(sum.left, !sum.left[0].transposed(), place);
  const Strip b = strip<T>(sum.right, sum.right[0].transposed(), place);
  const bool whole = sum.uplo == Uplo::General;
  std::vector<Tasks::Group> groups{
      {a.bytes, Read}, {b.bytes, Read}, {sum.c, whole && beta == T{0} ? Write : Update}};
  for (Index k = 0; k < terms; ++k) {
    groups.push_back({sum.left[k], Read});
    groups.push_back({sum.right[k], Read});
  }
  const Int8Gemm<T> codelet{a.encoding,
                            b.encoding,
                            {bound(), depth},
                            op(sum.left[0]),
                            op(sum.right[0]),
                            alpha,
                            beta,
                            sum.uplo,
                            sum.kind == Symmetry::Hermitian,
                            &tasks_.engine().products};
  const double flops = flops_per_fma<T> * static_cast<double>(sum.c.rows() * sum.c.cols() * depth);
  tasks_.submit_over(rank, codelet, whole ? flops : flops / 2, groups);
}

// The strip of the rows, or the columns, of these tiles as they are stored.
template <Scalar T>
Int8Products::Strip Int8Products::strip(const std::vector<MatrixBase>& tiles, bool rows,
                                        Holder place) {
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

  // There are few sizes, so that a strip can mostly take the place of another.
  const auto room = depth / std::ssize(tiles) * static_cast<Index>(std::bit_ceil(tiles.size()));
  const Strip fresh{key, allocate(strip_bytes<T>(vectors, std::max(depth, room)), place),
                    std::make_shared<Encoding>(Encoding{modular::padded(vectors), depth})};
  std::vector<Tasks::Group> groups{{fresh.bytes, Write}};
  for (const MatrixBase& source : tiles) groups.push_back({source, Read});
  // Not floating-point work, but it takes about as long.
  const double flops = 128 * flops_per_fma<T> * static_cast<double>(vectors * depth);
  tasks_.submit_over(place.rank, Encode<T>{fresh.encoding, rows, bound()}, flops, groups);
  return strips.emplace_back(fresh);
}

// Past the budget, the oldest strip is overwritten, which also keeps encoding from running ahead.
MatrixBase Int8Products::allocate(Index bytes, Holder place) {
  std::list<Strip>& strips = strips_[place];
  double total = static_cast<double>(bytes);
  for (const Strip& strip : strips) total += static_cast<double>(strip.bytes.rows());
  while (total > budget() && strips.size() > 1) {
    MatrixBase oldest = strips.front().bytes;
    strips.pop_front();
    if (oldest.rows() >= bytes) return oldest;
    total -= static_cast<double>(oldest.rows());
  }
  return workspace_on<std::int8_t>(tasks_.sequence(), uncut(bytes), uncut(1), only_rank(place.rank),
                                   [place](Index /*i*/, Index /*j*/) { return place.device; });
}

#define ANOLE_INSTANTIATE_PRODUCTS(T)                                                          \
  template bool Int8Products::would_take(const Matrix<T>&, const Matrix<T>&);                  \
  template bool Int8Products::take(T, const Matrix<T>&, const Matrix<T>&, T, const Matrix<T>&, \
                                   int, Uplo, Symmetry)
ANOLE_INSTANTIATE_PRODUCTS(float);
ANOLE_INSTANTIATE_PRODUCTS(double);
ANOLE_INSTANTIATE_PRODUCTS(std::complex<float>);
ANOLE_INSTANTIATE_PRODUCTS(std::complex<double>);

}  // namespace anole::detail
