// How far a long call has come, by the flops of this rank.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/recorder.hpp"

namespace anole::detail {

/// Reports on a period, from a call's start to the end of the next wait. It has a thread of its
/// own, since the program's may be held up anywhere in submission.
class Progress {
 public:
  /// Takes the place of the bar, unless it is null.
  static inline std::atomic<void (*)(int done, int total)> callback = nullptr;

  explicit Progress(const runtime::Recorder& recorder);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// About this many more flops will be submitted to this rank.
  void expect(double flops);
  void begin_call();
  void end_call();
  void begin_wait();
  void end_wait();

 private:
  struct Period {
    double start;
    std::uint64_t before;  // the recorder's count at the start
    double expected = 0;
    double fraction = 0;
    double last_line = 0;
    bool shown = false;
  };

  Period& period();
  [[nodiscard]] double since_start(std::uint64_t count) const;
  void tick();
  void show(const std::string& text, bool last);

  const runtime::Recorder& recorder_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Period> period_;
  int open_calls_ = 0;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace anole::detail
