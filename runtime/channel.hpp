// What passes between the ranks while tasks run: their steps, their tiles, and word of a failure.
#pragma once

#include <anole/error.hpp>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/message.hpp"

namespace anole::runtime {

/// A step is something that all ranks must do together, in words, such as "waits". The ranks
/// compare their steps one after the other in the background. A message is held back until all
/// have agreed on the step that it belongs to, so ranks that differ never exchange a tile.
///
/// Once steps differ or a rank has left, the channel is broken on all ranks, for good. Messages
/// then end without being delivered, so that nothing waits for them.
///
/// This base class serves a single rank.
class Channel {
 public:
  Channel() = default;
  virtual ~Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  /// Adds a step, without waiting. Throws if the channel is broken.
  virtual void announce(const std::string& /*step*/) { throw_if_broken(); }
  /// Adds a step, and waits until all ranks have agreed on it. Returns whether any has set `flag`.
  virtual bool meet(const std::string& /*step*/, bool flag) { return flag; }
  /// Waits until the steps so far are compared. False if that takes longer than `patience`.
  virtual bool await_steps(std::chrono::seconds /*patience*/) { return true; }

  /// Gives a message its place in the stream. Both of its ranks do so at the same point.
  virtual void enlist(Message& /*message*/) {}
  /// Takes an enlisted message, once its bytes are in place. Any thread may call it.
  virtual void post(std::unique_ptr<Message> /*message*/) {}
  /// Waits until all messages have ended and all steps are compared. No thread of the channel calls
  /// MPI from then until the next `progress_in_background` or `enlist`.
  virtual void flush() {}

  /// Starts a thread on these cores, if MPI's thread level allows one.
  virtual void start_thread(const std::vector<int>& /*cores*/) {}
  /// If not, messages move only while the calling thread is in a function of this class.
  [[nodiscard]] virtual bool has_thread() const { return true; }
  /// Takes that thread's place for a moment. It may wait long for a core that a worker has.
  virtual void help() {}
  /// Has the thread compare the steps so far.
  virtual void progress_in_background() {}
  /// Without a thread, moves messages until `done()` holds or none is left.
  virtual void progress_until(const std::function<bool()>& /*done*/) {}
  /// Says that another thread calls MPI too, and how to wait until that one is quiet.
  virtual void share_mpi(std::function<void()> /*wait_for_other*/) {}
  /// Runs `calls` while the channel's thread stays out of MPI.
  virtual void use_mpi(const std::function<void()>& calls) { calls(); }

  /// Breaks the channel, without waiting. The other ranks get this error.
  virtual void leave(const Error& error) {
    set_broken(error);
    reported_ = true;
  }
  [[nodiscard]] bool broken() const { return broken_; }
  void throw_if_broken();
  /// Whether the program knows that it is broken.
  [[nodiscard]] bool reported() const { return reported_; }

 protected:
  /// Only the first error counts. Returns whether this one was.
  bool set_broken(const Error& error);

 private:
  std::once_flag first_error_;
  std::optional<Error> error_;
  std::atomic<bool> broken_ = false, reported_ = false;
};

/// Collective, over a duplicate of the MPI_Comm that `comm` points to.
std::unique_ptr<Channel> make_mpi_channel(const void* comm);

/// The first line in which two ranks' texts differ, as "rank 0 <line>, but rank 2 <line>".
std::string describe_difference(int rank, const std::string& lines, int other_rank,
                                const std::string& other_lines);

}  // namespace anole::runtime
