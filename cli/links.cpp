#include "cli/links.hpp"

#include <anole/mpi.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <numeric>

#include "bench/measure.hpp"
#include "cli/world.hpp"

#ifdef ANOLE_USE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace anole::cli {

#ifdef ANOLE_USE_MPI

namespace {

template <class T>
std::vector<T> from_all(const T& mine) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::vector<T> all(size);
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, MPI_COMM_WORLD);
  return all;
}

// The k-th rank of each host sends to the k-th of the next, if there is one.
struct Ring {
  std::vector<std::vector<int>> hosts;  // their ranks
  std::size_t here;                     // this rank's host
  int to, from;
};

Ring ring_of_hosts(int first_rank_of_host) {
  std::map<int, std::vector<int>> by_first_rank;
  for (int rank = 0; const int first : from_all(first_rank_of_host)) {
    by_first_rank[first].push_back(rank++);
  }
  std::vector<std::vector<int>> hosts;
  hosts.reserve(by_first_rank.size());
  for (const auto& [first, ranks] : by_first_rank) hosts.push_back(ranks);
  const auto count = std::ssize(hosts);
  const auto here = std::distance(by_first_rank.begin(), by_first_rank.find(first_rank_of_host));
  const auto place = std::ranges::find(hosts[here], world_rank()) - hosts[here].begin();
  const auto partner = [&](const std::vector<int>& host) {
    return place < std::ssize(host) ? host[place] : MPI_PROC_NULL;
  };
  return {hosts, static_cast<std::size_t>(here), partner(hosts[(here + 1) % count]),
          partner(hosts[(here + count - 1) % count])};
}

// Seconds until a rank has received some bytes, and an empty message that was sent after them.
struct Arrival {
  double bytes = 0, probe = 0;
};

// Sends the bytes to one rank, and the probe `delay` seconds later. Receives both from another.
Arrival shift(int to, int from, int bytes, double delay) {
  const std::vector<char> out(bytes);
  std::vector<char> in(bytes);
  std::array<MPI_Request, 3> requests{};
  MPI_Irecv(in.data(), bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  MPI_Isend(out.data(), bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD, &requests[1]);
  for (int done = 0; done == 0 && MPI_Wtime() < start + delay;) {
    MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
  }
  MPI_Isend(nullptr, 0, MPI_BYTE, to, 1, MPI_COMM_WORLD, &requests[2]);
  MPI_Recv(nullptr, 0, MPI_BYTE, from, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  Arrival arrival{.probe = MPI_Wtime() - start};
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  arrival.bytes = MPI_Wtime() - start;
  MPI_Waitall(2, &requests[1], MPI_STATUSES_IGNORE);
  return arrival;
}

// Half of a usual round trip to the rank before this one.
double latency(int to, int from) {
  constexpr int rounds = 20;
  const auto pass = [](int to, int from) {
    MPI_Sendrecv(nullptr, 0, MPI_BYTE, to, 0, nullptr, 0, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  };
  Times times(rounds + 1);
  for (double& time : times) time = seconds([&] { pass(from, to), pass(to, from); }) / 2;
  return median(times);
}

}  // namespace

std::vector<std::string> gather(const std::string& mine) {
  const std::vector<int> lengths = from_all(static_cast<int>(mine.size()));
  std::vector<int> starts(lengths.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
  std::string joined(starts.back() + lengths.back(), '\0');
  MPI_Allgatherv(mine.data(), lengths[world_rank()], MPI_CHAR, joined.data(), lengths.data(),
                 starts.data(), MPI_CHAR, MPI_COMM_WORLD);
  std::vector<std::string> all(lengths.size());
  for (std::size_t k = 0; k < all.size(); ++k) all[k] = joined.substr(starts[k], lengths[k]);
  return all;
}

std::vector<Link> measure_links(int first_rank_of_host) {
  const auto [hosts, here, to, from] = ring_of_hosts(first_rank_of_host);
  if (hosts.size() == 1) return {};
  const std::vector<double> latencies = from_all(latency(to, from));
  std::vector<Link> links(hosts.size());
  // Every second host sends at a time, or the two directions of one pair would disturb each other.
  for (const std::size_t turn : {0, 1}) {
    const int target = here % 2 == turn ? to : MPI_PROC_NULL;
    const int source = (here + hosts.size() - 1) % hosts.size() % 2 == turn ? from : MPI_PROC_NULL;
    constexpr int most_bytes = 1 << 27;
    constexpr double long_enough = 0.3;  // seconds
    int bytes = 1 << 15;
    std::vector<Arrival> arrivals;
    for (double longest = 0; bytes < most_bytes && longest < long_enough;) {
      bytes *= 2;
      arrivals = from_all(shift(target, source, bytes, longest / 5));
      longest = std::ranges::max(arrivals, {}, &Arrival::bytes).bytes;
    }
    for (std::size_t k = turn; k < hosts.size(); k += 2) {
      const std::vector<int>& next = hosts[(k + 1) % hosts.size()];
      const std::size_t pairs = std::min(hosts[k].size(), next.size());
      double time = 0;
      for (std::size_t pair = 0; pair < pairs; ++pair)
        time = std::max(time, arrivals[next[pair]].bytes);
      const Arrival first = arrivals[next[0]];
      links[k] = {hosts[k][0], next[0], static_cast<double>(pairs) * bytes / time,
                  latencies[next[0]], first.probe > first.bytes / 2};
    }
  }
  return links;
}

bool sends_gpu_memory(int first_rank_of_host, [[maybe_unused]] int gpu) {
  constexpr int count = 1 << 20;
  std::vector<int> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  std::shared_ptr<void> source(expected.data(), [](void* /*not ours*/) {});
#ifdef ANOLE_USE_CUDA
  void* memory = nullptr;
  if (gpu >= 0 && cudaSetDevice(gpu) == cudaSuccess &&
      cudaMalloc(&memory, count * sizeof(int)) == cudaSuccess) {
    source.reset(memory, cudaFree);
    cudaMemcpy(memory, expected.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
  }
#endif
  const auto [hosts, here, to, from] = ring_of_hosts(first_rank_of_host);
  std::vector<int> arrived(count);
  MPI_Sendrecv(source.get(), count, MPI_INT, to, 0, arrived.data(), count, MPI_INT, from, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return std::ranges::min(from_all(from == MPI_PROC_NULL || arrived == expected ? 1 : 0)) == 1;
}

#else

std::vector<std::string> gather(const std::string& mine) { return {mine}; }
std::vector<Link> measure_links(int /*first_rank_of_host*/) { return {}; }
bool sends_gpu_memory(int /*first_rank_of_host*/, int /*gpu*/) { return false; }

#endif

}  // namespace anole::cli
