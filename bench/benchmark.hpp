// Anole against a peer, on the same data, in one process.
#pragma once

#include <anole/anole.hpp>

#include "bench/measure.hpp"
#include "bench/peers/peer.hpp"

namespace anole::cli {

struct Problem {
  /// Where Anole's data starts and ends.
  enum Place {
    Gpu,     ///< In tiles on the GPU. The peer's is there too.
    Device,  ///< In wrapped arrays on the GPU. The peer's is there too.
    Host,    ///< In tiles on the host, pinned if there is a GPU. The peer's is then on the GPU.
    Malloc,  ///< In arrays from malloc, as the peer's does.
    Capped,  ///< In pinned arrays, of which the GPU may hold a quarter. The peer has no such cap.
    Queue,   ///< In arrays on the GPU, through a queue. The peer's is there too.
    Beside,  ///< The same, but the peer is OpenBLAS, on the host.
  };

  /// Anole's matrix for Geqrf. The peer's is always random.
  enum Columns {
    Random,
    Singular,        ///< Each column of tiles has a column twice.
    Paired,          ///< Every column comes twice in a row.
    IllConditioned,  ///< The singular values fall evenly, to 1e-15 of the largest.
  };

  char precision;  ///< d or z; for the BLAS and Cholesky on tiles, also s.
  Operation operation;
  Index n;
  Place place;
  Uplo uplo = Uplo::Lower;
  std::optional<Math> math{};  ///< In place of the context's.
  int gpus = 1;
  Index most_cols = 0;  ///< Unless 0, the matrix is tall, and n counts its rows.
  Columns columns = Random;
  bool tiled = false;   ///< For Geqrf: the matrix is given a tile size, so no call on it is direct.
  bool uneven = false;  ///< For Gemm: the diagonals of A and B dominate, so `auto` refuses them.
  double range = 0;     ///< Unless 0, Potrf is of a covariance with this range, in reduced tiles.

  [[nodiscard]] Index cols() const { return most_cols == 0 ? n : std::min(n, most_cols); }
  [[nodiscard]] double flops() const;
  auto operator<=>(const Problem&) const = default;
};

struct Rules {
  int runs;     ///< Of each contender, the warm-up included.
  int threads;  ///< CPU workers, or -1.
  Index tile;   ///< 0 for the default.
  /// Contenders alternate, to meet the same clocks and temperature. With this, the peer runs once
  /// at the end, for the check, so that it loads no kernel for us.
  bool ours_first = false;
};

struct Outcome {
  Index tile = 0;
  Times ours{}, peers{};
  Times peers_3m{};  ///< Of cuBLAS's zgemm3m, beside an int8 zgemm.
  bool correct = false;
};

/// Starts its own contexts.
Outcome benchmark(const Problem& problem, const Rules& rules);

/// Sets the tile size and the math mode that were asked for. Returns the problem's tile size.
Index configure(Context& context, const Problem& problem, const Rules& rules);

// The kinds among which `benchmark` chooses.
Outcome benchmark_on_tiles(const Problem& problem, const Rules& rules);
Outcome benchmark_of_solvers(const Problem& problem, const Rules& rules);
Outcome benchmark_on_arrays(const Problem& problem, const Rules& rules);
Outcome benchmark_under_cap(const Problem& problem, const Rules& rules);
Outcome benchmark_of_hemv_or_hetrd(const Problem& problem, const Rules& rules);
Outcome benchmark_of_covariance(const Problem& problem, const Rules& rules);
Outcome benchmark_of_spectra(const Problem& problem, const Rules& rules);

/// A run of hemv is this many products, as one is too short to time.
inline constexpr int hemv_products = 20;

}  // namespace anole::cli
