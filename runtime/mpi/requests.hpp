// The sends and receives that MPI has been given, and how they end after a failure.
#pragma once

#include <anole/error.hpp>
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/message.hpp"
#include "runtime/mpi/library.hpp"

namespace anole::runtime {

/// For one thread at a time. It must not be destroyed after `stop`.
///
/// MPI can cancel a receive, but not a send. So a rank that stops cancels its receives, and then
/// sends every rank a notice. A send to a rank whose notice has come will never be read.
class Requests {
 public:
  /// The tags of messages start after this one.
  static constexpr int notice_tag = 0;

  struct Notice {
    Code code;
    Index agreed;  ///< The steps on which the first rank to stop had seen all agree.
    std::array<char, 1400> cause;
  };

  Requests(MPI_Comm comm, int rank, int size);
  ~Requests();
  Requests(const Requests&) = delete;
  Requests& operator=(const Requests&) = delete;

  /// Makes room for so many messages, so that the next two allocate nothing.
  void reserve(std::size_t messages);
  void start(std::unique_ptr<Message> message);
  /// Destroys the messages that have ended, and counts them.
  int test();
  [[nodiscard]] bool empty() const { return messages_.empty(); }

  /// Another rank's, if one has come.
  std::optional<Notice> take_notice();
  /// Gives up on all messages. None may start afterwards, and `test` must still end them.
  void stop(const Error& error, Index agreed);

 private:
  void listen();
  void wind_down();

  MPI_Comm comm_;
  int rank_;
  std::vector<std::unique_ptr<Message>> messages_;
  std::vector<MPI_Request> requests_;  // of each
  std::vector<int> indices_;           // for MPI_Testsome
  MPI_Request listening_ = MPI_REQUEST_NULL;
  Notice incoming_{};
  std::optional<Notice> own_;
  bool own_sent_ = false;
  std::vector<bool> stopped_;  // by rank
};

}  // namespace anole::runtime
