// Diamonds of 8 sweeps waste only an eighth of their products on zeros. A warp keeps a window of
// 128 columns of a few rows in its registers, applies the 8 diamonds that 64 sweeps have there, and
// slides on by a step. So X passes through memory once for every 64 sweeps. All precisions compute
// in double, in which the tensor cores are as fast as the other units are in single.
#include "cudablas/hopper/sweeps.hpp"

#include "coreblas/scalar.hpp"
#include "cudablas/cluster.cuh"

namespace anole::cudablas::hopper {
namespace {

constexpr int band = widest_band, side = 8, per_step = band / side, height = band + side;

template <class N>
using Wide = std::conditional_t<std::floating_point<N>, double, Pair<double>>;

template <class To, class From>
__device__ To as(From x) {
  return compose<To>(parts(x).real, parts(x).imag);
}

// X += (X V) Z, where Z = -Y^H. Both are stored by columns. A complex one is two of these planes.
struct Diamond {
  double v[side][height], z[height][side];
};
template <class N>
constexpr int planes = std::floating_point<N> ? 1 : 2;

// A block takes a step. Its diamonds are stored in the order of their use, the last sweeps' first.
template <class N>
__global__ void __launch_bounds__(height* per_step)
    form_small_diamonds(Tile<const N> reflectors, Diamond* all) {
  using W = Wide<N>;
  __shared__ W gram[per_step][side][side + 1];  // with tau on the diagonal
  const int g = threadIdx.y;
  const int i = threadIdx.x;
  auto& v = dynamic_shared<W[side][height + 1]>()[g];
  Diamond* const diamond = all + ((blockIdx.x + 1) * per_step - 1 - g) * planes<N>;
  const Index row = Index{blockIdx.x} * band + g * side + i;
  W y[side];
#pragma unroll
  for (int j = 0; j < side; ++j) {
    const int sweep = g * side + j;
    const bool inside = j <= i && i < j + band && row < reflectors.rows && sweep < reflectors.cols;
    const W x = inside ? as<W>(reflectors(row, sweep)) : W{};
    if (i == j) gram[g][j][j] = x;
    v[j][i] = y[j] = i == j ? compose<W>(1) : x;
  }
  __syncthreads();
  if (const int k = i % side, j = i / side; k < j && j < side) {
    W sums[2]{};
#pragma unroll 8
    for (int r = 0; r < height; ++r) sums[r % 2] = sums[r % 2] + conjugated(v[k][r]) * v[j][r];
    gram[g][j][k] = sums[0] + sums[1];
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < side; ++j) {
#pragma unroll
    for (int k = 0; k < j; ++k) y[j] = y[j] - y[k] * gram[g][j][k];
    y[j] = y[j] * gram[g][j][j];
    for (int p = 0; p < planes<N>; ++p) {
      diamond[p].v[j][i] = p == 0 ? parts(v[j][i]).real : parts(v[j][i]).imag;
      diamond[p].z[i][j] = p == 0 ? -parts(y[j]).real : parts(y[j]).imag;
    }
  }
}

// A lane's part of 16 x 8 real numbers: two neighbouring columns of a top row and of a bottom row.
// A complex row has its real parts at the top and its imaginary ones at the bottom.
struct Fragment {
  double top[2], bottom[2];
};

// C += A B. The order of the sum is free, so A can be laid out as C is, if a lane's part of B is
// two neighbouring rows of one column.
__device__ void add_product([[maybe_unused]] Fragment& c, [[maybe_unused]] const Fragment& a,
                            const double* column) {
  [[maybe_unused]] const double2 b = *reinterpret_cast<const double2*>(column);
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+d"(c.top[0]), "+d"(c.top[1]), "+d"(c.bottom[0]), "+d"(c.bottom[1])
      : "d"(a.top[0]), "d"(a.bottom[0]), "d"(a.top[1]), "d"(a.bottom[1]), "d"(b.x), "d"(b.y));
#endif
}

__device__ Fragment times_i(const Fragment& x) {
  return {{-x.bottom[0], -x.bottom[1]}, {x.top[0], x.top[1]}};
}

template <int Planes>
__device__ void reflect(const Diamond* diamond, Fragment* x) {
  const int across = threadIdx.x % warp / 4;
  const int along = threadIdx.x % 4 * 2;
  Fragment sums[2]{};
#pragma unroll
  for (int k = 0; k < height / side; ++k) {
    for (int p = 0; p < Planes; ++p)
      add_product(sums[(k * Planes + p) % 2], x[k], &diamond[p].v[across][k * side + along]);
  }
  Fragment w = Planes == 2 ? times_i(sums[1]) : sums[1];
  for (int e = 0; e < 2; ++e) w.top[e] += sums[0].top[e], w.bottom[e] += sums[0].bottom[e];
#pragma unroll
  for (int p = 0; p < Planes; ++p, w = times_i(w)) {
#pragma unroll
    for (int k = 0; k < height / side; ++k)
      add_product(x[k], w, &diamond[p].z[k * side + across][along]);
  }
}

template <class N>
struct Row {
  static constexpr int per_warp = 2 * side / planes<N>;

  struct Columns {
    N* data;
    int ld;
  };
  Columns tiles[most_tiles_in_a_row + 1];
  int rows, cols;
  int first_cols, tile_cols;
};

// One for each tensor core. Two blocks share a multiprocessor, and fill each other's pauses.
constexpr int sliding_warps = 4;

// A lane's elements in the `band` columns from `first` on, which lie in one tile or in two.
template <class N>
class Stretch {
 public:
  using R = decltype(parts(N{}).real);

  __device__ Stretch(const Row<N>& x, int row, int first) {
    const int along = threadIdx.x % 4 * 2;
    const bool inside = 0 <= first && first < x.cols;
    const int past = first - x.first_cols;
    const int k = !inside || past < 0 ? 0 : 1 + past / x.tile_cols;
    const int skipped = k == 0 ? first : past % x.tile_cols;
    seam_ = (k == 0 ? x.first_cols : x.tile_cols) - skipped - along;
    for (int t = 0; t < 2; ++t) {
      end_[t] = inside && row + t * (2 - planes<N>)*side < x.rows ? x.cols - first - along : 0;
      ld_[t] = x.tiles[k + t].ld;
      origin_[t] = x.tiles[k + t].data + row + Index{t == 0 ? skipped + along : -seam_} * ld_[t];
    }
  }

  // Starts to bring them to shared memory, with zeros for those outside X.
  __device__ void fetch() const {
    for_each([](bool inside, const R* place, int k, int e) {
      ANOLE_HOPPER_ASM(
          "cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(shared_address(&fetched(k, e))),
          "l"(place), "n"(sizeof(R)), "r"(inside ? unsigned{sizeof(R)} : 0));
    });
  }
  __device__ static void take_fetched(Fragment* x) {
    ANOLE_HOPPER_ASM("cp.async.wait_all;" ::: "memory");
#pragma unroll
    for (int k = 0; k < per_step; ++k)
      x[k] = {{fetched(k, 0), fetched(k, 1)}, {fetched(k, 2), fetched(k, 3)}};
    asm volatile("" ::: "memory");  // the next fetch must not start before these loads
  }

  __device__ void store(const Fragment* x) const {
    for_each([&](bool inside, R* place, int k, int e) {
      if (inside) *place = static_cast<R>(e < 2 ? x[k].top[e % 2] : x[k].bottom[e % 2]);
    });
  }

 private:
  __device__ static R& fetched(int k, int e) {
    static __shared__ R all[per_step][4][sliding_warps * warp];
    return all[k][e][threadIdx.x];
  }

  __device__ void for_each(auto visit) const {
#pragma unroll
    for (int c = 0; c < 2 * per_step; ++c) {
      const int j = c / 2 * side + c % 2;
      R* const top = reinterpret_cast<R*>((j < seam_ ? origin_[0] : origin_[1]) +
                                          Index{j} * (j < seam_ ? ld_[0] : ld_[1]));
      visit(j < end_[0], top, c / 2, c % 2);
      visit(j < end_[1], top + (planes<N> == 2 ? 1 : side), c / 2, 2 + c % 2);
    }
  }

  N* origin_[2];
  int ld_[2], seam_;
  int end_[2];  // of the top, and of the bottom
};

// The copy engine brings the diamonds to a ring in shared memory, a few at a time.
class Ring {
 public:
  static constexpr int stages = 2, per_stage = 4;
  using Stage = Diamond[per_stage];

  __device__ Ring(const Diamond* all, int count) : all_(all), count_(count / per_stage) {
    for (int k = 0; threadIdx.x == 0 && k < stages; ++k)
      ANOLE_HOPPER_ASM("mbarrier.init.shared.b64 [%0], 1;" ::"r"(barrier(k)) : "memory");
    ANOLE_HOPPER_ASM("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    for (int k = 0; k + 1 < stages; ++k) request(k);
  }

  // All threads call it, and are then done with the stage before.
  __device__ const Diamond* next() {
    // A barrier alone would let the copy engine overtake loads from that stage that are under way.
    ANOLE_HOPPER_ASM("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    request(turn_ + stages - 1);
    await_phase(barrier(turn_), turn_ / stages % 2);
    return dynamic_shared<Stage>()[turn_++ % stages];
  }

 private:
  __device__ static unsigned barrier(int turn) {
    __shared__ std::uint64_t barriers[stages];
    return shared_address(&barriers[turn % stages]);
  }
  __device__ void request(int turn) const {
    if (threadIdx.x != 0 || turn >= count_) return;
    expect_bytes(barrier(turn), sizeof(Stage));
    ANOLE_HOPPER_ASM(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(dynamic_shared<Stage>() + turn % stages)),
        "l"(all_ + Index{turn} * per_stage), "n"(sizeof(Stage)), "r"(barrier(turn))
        : "memory");
  }

  const Diamond* all_;
  int count_, turn_ = 0;
};

template <class N>
__global__ void __launch_bounds__(sliding_warps* warp)
    slide(const __grid_constant__ Row<N> x, int first, const Diamond* all, int steps) {
  Ring ring(all, steps * per_step * planes<N>);
  const int row =
      (blockIdx.x * blockDim.x + threadIdx.x) / warp * Row<N>::per_warp + threadIdx.x % warp / 4;
  Fragment window[2 * per_step];
  Stretch<N>(x, row, first).fetch();
  Stretch<N>::take_fetched(window + per_step);
  Stretch<N>(x, row, first + band).fetch();
#pragma unroll 1
  for (int step = 0; step < steps; ++step, first += band) {
#pragma unroll
    for (int k = 0; k < per_step; ++k) window[k] = window[per_step + k];
    Stretch<N>::take_fetched(window + per_step);
    const Diamond* stage = nullptr;
#pragma unroll
    for (int d = 0; d < per_step; ++d) {
      const int place = d * planes<N> % Ring::per_stage;
      if (place == 0) stage = ring.next();
      if (d == 1) Stretch<N>(x, row, first + 2 * band).fetch();
      reflect<planes<N>>(stage + place, window + per_step - 1 - d);
    }
    Stretch<N>(x, row, first).store(window);
  }
  ANOLE_HOPPER_ASM("cp.async.wait_all;" ::: "memory");
}

}  // namespace

template <Scalar T>
void apply_sweeps(Queue& queue, Tile<const T> reflectors, std::span<const Tile<T>> x) {
  using N = Number<T>;
  using W = Wide<N>;
  const auto narrow = [](Index size) { return static_cast<int>(size); };
  Row<N> row{.rows = narrow(x[0].rows),
             .cols = narrow(reflectors.rows),
             .first_cols = narrow(x[0].cols),
             .tile_cols = x.size() > 2 ? narrow(x[1].cols) : narrow(reflectors.rows + band)};
  for (std::size_t k = 0; k < x.size(); ++k) row.tiles[k] = {on_device(x[k].data), narrow(x[k].ld)};
  auto* const all = static_cast<Diamond*>(
      queue.staging(blocks(row.cols, band) * per_step * planes<N> * sizeof(Diamond)));
  for (Index first = (reflectors.cols - 1) / band * band; first >= 0; first -= band) {
    const Tile<const T> sweeps =
        reflectors.view(first, first, reflectors.rows - first, reflectors.cols - first);
    const unsigned steps = blocks(sweeps.rows, band);
    launch<sizeof(W[per_step][side][height + 1])>(queue, steps, {height, per_step},
                                                  form_small_diamonds<N>, on_device(sweeps), all);
    launch<Ring::stages * sizeof(Ring::Stage)>(
        queue, blocks(row.rows, sliding_warps * Row<N>::per_warp), sliding_warps * warp, slide<N>,
        row, narrow(first), all, steps);
  }
}
ANOLE_INSTANTIATE(apply_sweeps);

}  // namespace anole::cudablas::hopper
