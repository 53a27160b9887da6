// One warp of each block has the copy engine fill a ring of stages in shared memory, and two groups
// of four warps multiply from it. A block has 128 columns and 256 rows of a patch. The two blocks
// of a cluster need the same rows, so each fetches half of them for both.
#include "cudablas/hopper/residues.hpp"

#include <cuda.h>

#include "cudablas/cluster.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define ANOLE_WGMMA_ASM(...) asm volatile(__VA_ARGS__)
#else
#define ANOLE_WGMMA_ASM(...) __trap()
#endif

namespace anole::cudablas::hopper {
namespace {

using modular::Factor;

constexpr int pair = 2, groups = 2, group_size = 4 * warp, stages = 4;
constexpr int side = patch / pair;  // of a box of bytes, which the copy engine swizzles
constexpr int box = side * side;
constexpr int depth_of_instruction = 32, alignment = 1024;

struct Stage {
  std::int8_t columns[box], rows[pair][box];
};

struct Barrier {
  std::uint64_t state;

  __device__ void start([[maybe_unused]] int arrivals) {
    ANOLE_WGMMA_ASM("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                    : "memory");
  }
  __device__ void arrive_in([[maybe_unused]] int block) {
    ANOLE_WGMMA_ASM(R"({
      .reg .b32 remote;
      mapa.shared::cluster.u32 remote, %0, %1;
      mbarrier.arrive.shared::cluster.b64 _, [remote];
    })" ::"r"(shared_address(this)),
                    "r"(block)
                    : "memory");
  }
};

struct Ring {
  Stage data[stages];
  Barrier full[stages], empty[stages];
};

struct Work {
  CUtensorMap rows, columns;
  Planes planes;
  int planes_per_block, steps, first;
  int conjugate_rows, conjugate_columns;
  Part part;
  Tile<std::int8_t> residues;
};

// This block's patch and planes.
struct Share {
  int rank, row, col, first_plane, end_plane;

  __device__ explicit Share(const Work& work)
      : rank(blockIdx.x % pair),
        row(blockIdx.x / pair * patch),
        col(blockIdx.y * patch),
        first_plane(blockIdx.z * work.planes_per_block),
        end_plane(std::min(first_plane + work.planes_per_block, work.planes.count)) {}
};

__device__ void fetch(const Work& work, const Share& my, Ring& ring) {
  unsigned count = 0;
  for (int plane = my.first_plane; plane < my.end_plane; ++plane) {
    for (int k = 0; k < work.steps * side; k += side, ++count) {
      [[maybe_unused]] Stage& stage = ring.data[count % stages];
      const unsigned full = shared_address(&ring.full[count % stages]);
      await_phase(shared_address(&ring.empty[count % stages]), (count / stages + 1) % 2);
      expect_bytes(full, sizeof(Stage));
      ANOLE_WGMMA_ASM(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(stage.columns)),
          "l"(&work.columns), "r"(k), "r"(work.first + my.col + my.rank * side),
          "r"(plane ^ work.conjugate_columns), "r"(full)
          : "memory");
      ANOLE_WGMMA_ASM(
          "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
          ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(
              shared_address(stage.rows[my.rank])),
          "l"(&work.rows), "r"(k), "r"(my.row + my.rank * side), "r"(plane ^ work.conjugate_rows),
          "r"(full), "h"(static_cast<std::uint16_t>(0b11))
          : "memory");
    }
  }
}

// Of vectors of 128 swizzled bytes, in groups of eight.
__device__ std::uint64_t descriptor(const std::int8_t* vectors) {
  return std::uint64_t{1} << 62 | std::uint64_t{8 * side / 16} << 32 | 1 << 16 |
         (shared_address(vectors) & 0x3ffff) >> 4;
}

// Lane 4 g + t of a warp has its columns g and g + 8, and the rows 2 t and 2 t + 1 of every eight.
using Sums = int[patch / 8][2][2];

#define ANOLE_SUMS_1(n) "+r"(d[n][0][0]), "+r"(d[n][0][1]), "+r"(d[n][1][0]), "+r"(d[n][1][1])
#define ANOLE_SUMS_4(n) \
  ANOLE_SUMS_1(n), ANOLE_SUMS_1((n) + 1), ANOLE_SUMS_1((n) + 2), ANOLE_SUMS_1((n) + 3)
#define ANOLE_SUMS_16(n) \
  ANOLE_SUMS_4(n), ANOLE_SUMS_4((n) + 4), ANOLE_SUMS_4((n) + 8), ANOLE_SUMS_4((n) + 12)

__device__ void multiply([[maybe_unused]] Sums& d, [[maybe_unused]] std::uint64_t columns,
                         [[maybe_unused]] std::uint64_t rows, [[maybe_unused]] int adds) {
  ANOLE_WGMMA_ASM(
      "{ .reg .pred adds; setp.ne.b32 adds, %130, 0; "
      "wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, "
      "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, "
      "%38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, "
      "%56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, "
      "%74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, "
      "%92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, "
      "%108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, "
      "%123, %124, %125, %126, %127}, "
      "%128, %129, adds; }"
      : ANOLE_SUMS_16(0), ANOLE_SUMS_16(16)
      : "l"(columns), "l"(rows), "r"(adds)
      : "memory");
}

__device__ void store(const Work& work, const Share& my, int plane, const Sums& d) {
  const modular::Reducer reduce = work.planes.reducers[plane];
  const int lane = threadIdx.x % warp;
  const Index col = my.col + my.rank * side + threadIdx.x / warp * 16 + lane / 4;
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    auto* const out = reinterpret_cast<uint4*>(
        &work.residues(my.row, plane * work.residues.cols + col + 8 * half));
    const auto word = [&](int n) {
      return reduce.word(d[n][half][0], d[n][half][1], d[n + 1][half][0], d[n + 1][half][1]);
    };
#pragma unroll
    for (int n = 0; n < patch / 8; n += 8) {
      out[n / 2 + lane % 4] = {word(n), word(n + 2), word(n + 4), word(n + 6)};
    }
  }
}

__device__ void consume(const Work& work, const Share& my, Ring& ring) {
  const int group = threadIdx.x / group_size;
  const int member = threadIdx.x % group_size;
  const auto release = [&](unsigned count) {
    if (member < pair) ring.empty[count % stages].arrive_in(member);
  };
  Sums d = {};
  unsigned count = 0;
  for (int plane = my.first_plane; plane < my.end_plane; ++plane) {
    for (int step = 0; step < work.steps; ++step, ++count) {
      const Stage& stage = ring.data[count % stages];
      await_phase(shared_address(&ring.full[count % stages]), count / stages % 2);
      ANOLE_WGMMA_ASM("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (int k = 0; k < side; k += depth_of_instruction) {
        multiply(d, descriptor(stage.columns + group * (box / groups) + k),
                 descriptor(stage.rows[0] + k), step + k);
      }
      ANOLE_WGMMA_ASM("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::
                          : "memory");
      if (step > 0) release(count - 1);
    }
    ANOLE_WGMMA_ASM("wgmma.wait_group.sync.aligned 0;"
                    : ANOLE_SUMS_16(0), ANOLE_SUMS_16(16)::"memory");
    release(count - 1);
    store(work, my, plane, d);
  }
}

__global__ void __launch_bounds__(groups* group_size + warp, 1)
    multiply_patches(const __grid_constant__ Work work) {
  const Share my(work);
  if (!work.part.holds(my.row + patch - 1, my.col) && !work.part.holds(my.row, my.col + patch - 1))
    return;
  char* const memory = dynamic_shared<char>();
  Ring& ring = *reinterpret_cast<Ring*>(memory + (0 - shared_address(memory)) % alignment);
  if (threadIdx.x < stages) {
    ring.full[threadIdx.x].start(1);
    ring.empty[threadIdx.x].start(pair * groups);
    ANOLE_WGMMA_ASM("fence.proxy.async;" ::: "memory");
  }
  sync_cluster();
  if (threadIdx.x < groups * group_size) {
    consume(work, my, ring);
  } else if (threadIdx.x % warp == 0) {
    fetch(work, my, ring);
  }
  sync_cluster();  // the other block may still signal to this one
}

// What lies outside a strip reads as zero.
CUtensorMap map_of(Factor factor, int planes) {
  static const auto describe = [] {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                           cudaEnableDefault));
#endif
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }();
  const auto [memory, vectors, depth] = factor.strip;
  const auto wide = [](Index x) { return static_cast<cuuint64_t>(x); };
  const cuuint64_t sizes[] = {wide(depth), wide(vectors), wide(planes)};
  const cuuint64_t strides[] = {wide(depth), wide(depth * vectors)};
  const cuuint32_t sides[] = {side, side, 1};
  const cuuint32_t steps[] = {1, 1, 1};
  CUtensorMap map{};
  check(static_cast<cudaError_t>(describe(
      &map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 3, const_cast<std::int8_t*>(factor.strip.plane(0)),
      sizes, strides, sides, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)));
  return map;
}

}  // namespace

void multiply_residues(Queue& queue, const Planes& planes, Factor a, Factor b, Index first,
                       Part part, Tile<std::int8_t> residues) {
  // A block that runs longer hides its start better, but keeps the kernels of a panel waiting.
  constexpr Index depth_per_block = 16384;
  const int per_block = static_cast<int>(blocks(depth_per_block, a.strip.depth));
  constexpr int bytes = sizeof(Ring) + alignment;
  const dim3 grid(residues.rows / side, residues.cols / patch, blocks(planes.count, per_block));
  launch_clusters(queue, grid, groups * group_size + warp, pair, {bytes, bytes}, multiply_patches,
                  {map_of(a, planes.count), map_of(b, planes.count), planes, per_block,
                   static_cast<int>(blocks(a.strip.depth, side)), static_cast<int>(first),
                   a.plane_for(0), b.plane_for(0), part, residues});
}

}  // namespace anole::cudablas::hopper
