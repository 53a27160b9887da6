// A kernel whose blocks form one cluster, and write to each other's shared memory. A step of a
// panel then takes under a microsecond, where one through global memory takes several.
#pragma once

#include <bit>
#include <cstdint>

#include "cudablas/features.hpp"
#include "cudablas/launch.cuh"

namespace anole::cudablas {

inline constexpr int most_in_cluster = 16, most_warps = 16;

/// A cluster of blocks of `warp` x `warps` threads.
struct Cluster {
  unsigned size, warps;

  /// The most warps on the current device.
  static Index capacity() { return features().cluster * most_warps; }

  /// For at least so many warps. A step is shortest if each scheduler has a single one.
  static Cluster of(Index all_warps) {
    constexpr Index schedulers = 4;
    const unsigned size =
        std::min<unsigned>(std::bit_ceil(blocks(all_warps, schedulers)), features().cluster);
    return {std::max(size, 2U), blocks(all_warps, size)};  // a lone block may not send messages
  }
};

/// A grid whose blocks form clusters of `size` along its first side, with `bytes` of dynamic
/// shared memory: those of this launch, and the most of any.
template <class... Parameters>
void launch_clusters(Queue& queue, dim3 grid, dim3 block, unsigned size, std::pair<int, int> bytes,
                     void (*kernel)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  const auto* function = reinterpret_cast<const void*>(kernel);
  check(cudaFuncSetAttribute(function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  if (bytes.second > 0) allow_shared_memory(function, bytes.second);
  cudaLaunchAttribute shape{};
  shape.id = cudaLaunchAttributeClusterDimension;
  shape.val.clusterDim = {size, 1, 1};
  const cudaLaunchConfig_t config{grid,           block,  static_cast<std::size_t>(bytes.first),
                                  queue.stream(), &shape, 1};
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernelExC(&config, function, addresses));
}

/// A single cluster. `WarpBytes` of dynamic shared memory go with each warp.
template <int WarpBytes = 0, class... Parameters>
void launch(Queue& queue, Cluster cluster, void (*kernel)(Parameters...),
            std::type_identity_t<Parameters>... arguments) {
  launch_clusters(queue, cluster.size, {warp, cluster.warps}, cluster.size,
                  {cluster.warps * WarpBytes, most_warps * WarpBytes}, kernel, arguments...);
}

/// All threads of the cluster meet, and see each other's writes.
__device__ inline void sync_cluster() {
  __syncwarp();
  ANOLE_HOPPER_ASM("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

/// Arrives at a barrier in shared memory, whose phase then also waits for so many bytes.
__device__ inline void expect_bytes([[maybe_unused]] unsigned barrier,
                                    [[maybe_unused]] unsigned bytes) {
  ANOLE_HOPPER_ASM("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                   : "memory");
}

__device__ inline void await_phase([[maybe_unused]] unsigned barrier,
                                   [[maybe_unused]] unsigned parity) {
  ANOLE_HOPPER_ASM(R"({
    .reg .pred done;
    again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;
    @!done bra again;
  })" ::"r"(barrier),
                   "r"(parity)
                   : "memory");
}

/// Gives every block the message of every block, round after round. It lies in shared memory, and
/// all threads make all calls.
template <class Message>
class AllGather {
 public:
  __device__ void start() {
    if (threadIdx.x == 0 && threadIdx.y == 0) {
      ANOLE_HOPPER_ASM(
          "mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%0 + 8], 1;" ::"r"(
              shared_address(arrivals_))
          : "memory");
    }
    sync_cluster();
  }

  /// `mine` lies in shared memory, and must stay as it is until the next round's call. The result,
  /// by block, stays until then too. The block's threads meet between any two calls.
  __device__ const Message* operator()(int round, const Message& mine) {
    constexpr unsigned words = sizeof(Message) / sizeof(uint4);
    Message* const inbox = inboxes_[round % 2];
    const unsigned arrivals = shared_address(&arrivals_[round % 2]);
    const unsigned me = threadIdx.y * warp + threadIdx.x;
    if (me == 0) expect_bytes(arrivals, gridDim.x * sizeof(Message));
    for (unsigned k = me; k < gridDim.x * words; k += blockDim.y * warp) {
      send(k / words, shared_address(inbox + blockIdx.x) + k % words * sizeof(uint4),
           reinterpret_cast<const uint4*>(&mine)[k % words], arrivals);
    }
    await_phase(arrivals, round / 2 % 2);
    return inbox;
  }

 private:
  static_assert(alignof(Message) == sizeof(uint4));

  __device__ static void send([[maybe_unused]] unsigned block, [[maybe_unused]] unsigned place,
                              [[maybe_unused]] uint4 word, [[maybe_unused]] unsigned arrivals) {
    ANOLE_HOPPER_ASM(R"({
      .reg .b32 place, arrivals;
      mapa.shared::cluster.u32 place, %1, %0;
      mapa.shared::cluster.u32 arrivals, %2, %0;
      st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32
          [place], {%3, %4, %5, %6}, [arrivals];
    })" ::"r"(block),
                     "r"(place), "r"(arrivals), "r"(word.x), "r"(word.y), "r"(word.z), "r"(word.w)
                     : "memory");
  }

  // A block can be one round ahead of another, but not two.
  Message inboxes_[2][most_in_cluster];
  std::uint64_t arrivals_[2];
};

}  // namespace anole::cudablas
