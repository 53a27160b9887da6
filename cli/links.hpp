// Measurements of what MPI can do between the ranks of MPI_COMM_WORLD. All are collective.
#pragma once

#include <string>
#include <vector>

namespace anole::cli {

/// Every rank's text.
std::vector<std::string> gather(const std::string& mine);

struct Link {
  int from, to;      ///< The first ranks of two hosts.
  double bandwidth;  ///< Bytes per second, with all ranks of the first host sending.
  double latency;    ///< Seconds.
  bool tcp;          ///< A short message waits behind a long one.
};

/// From each host to the next. Empty on a single host.
std::vector<Link> measure_links(int first_rank_of_host);

/// Whether each rank that has a `gpu`, and not -1, can send its memory to the next host intact.
bool sends_gpu_memory(int first_rank_of_host, int gpu);

}  // namespace anole::cli
