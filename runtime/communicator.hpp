// The few collective operations that are not tasks.
#pragma once

#include <anole/types.hpp>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/channel.hpp"

namespace anole::runtime {

/// A private duplicate of an MPI communicator; one rank in a build without MPI. Each collective
/// operation is a step of its channel, so it throws if the ranks differ.
class Communicator {
 public:
  /// `comm` points to an MPI_Comm, or is null for MPI_COMM_WORLD. If MPI has not been started,
  /// this object starts it, and ends it on destruction: or at exit, if that comes from an
  /// exception or the channel is broken.
  explicit Communicator(const void* comm);
  /// As `comm`, it gives one rank, which never calls MPI and has no `native` handle.
  static constexpr char without_mpi = 0;
  /// As `comm`, it gives MPI_COMM_WORLD and keeps MPI running until exit; one rank if MPI has
  /// ended.
  static constexpr char world_if_any = 0;
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// Points to the MPI_Comm.
  [[nodiscard]] const void* native() const;
  [[nodiscard]] Channel& channel() const;

  enum class Threads { One, InTurn, Concurrent };
  /// Which threads the MPI library lets call it.
  [[nodiscard]] Threads threads() const;

  /// If this process has started MPI, it ends it only when it exits.
  void keep_mpi_until_exit() const;

  /// Has `function` called if the program ends MPI while this object lives.
  void before_mpi_ends(std::function<void()> function);

  /// Until this object ends, threads that poll for messages give way to those with work to do.
  void poll_politely() const;

  [[nodiscard]] bool any(bool mine, const char* step = "takes a vote") const {
    return channel().meet(step, mine);
  }
  enum class Combine { Sum, Max };
  /// Replaces each value by its sum over the ranks, or by the largest, among which is no NaN.
  void combine(std::span<double> values, Combine how) const;
  void sum(std::span<double> values) const { combine(values, Combine::Sum); }
  /// Gives every rank the bytes of rank 0. Their sizes are the same on all.
  void broadcast(Tile<char> bytes) const;

  enum class Among { All, Host };
  struct Gathered {
    std::vector<std::string> bytes;
    std::size_t mine;
  };
  [[nodiscard]] Gathered gather_bytes(const std::string& mine, Among among = Among::All) const;

  /// Every rank's value.
  template <class T>
  requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::vector<T> gather(const T& mine) const {
    const Gathered all = gather_bytes({reinterpret_cast<const char*>(&mine), sizeof(T)});
    std::vector<T> values(size_);
    for (int r = 0; r < size_; ++r) std::memcpy(&values[r], all.bytes[r].data(), sizeof(T));
    return values;
  }

  /// The back end counts the tiles that it sends, as it submits them.
  void count_sent(std::int64_t bytes) const { bytes_sent_ += bytes; }
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }

 private:
  struct State;
  std::unique_ptr<State> state_;
  int rank_ = 0, size_ = 1;
  mutable std::int64_t bytes_sent_ = 0;
};

}  // namespace anole::runtime
