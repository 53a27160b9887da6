// The timeline of all ranks' tasks, in Chrome's trace event format.
#pragma once

#include <fstream>
#include <string>

#include "runtime/recorder.hpp"

namespace anole::detail {

/// Every rank makes the same calls. Only rank 0 touches the file, and so only it throws.
class Trace {
 public:
  /// Agrees on the time zero.
  Trace(const runtime::Communicator& communicator, std::string path);

  /// Creates the file, so that a bad path shows before the work is done.
  void open();
  void write(const runtime::Recorder& recorder);

 private:
  void check() const;

  const runtime::Communicator& communicator_;
  std::string path_;
  std::ofstream file_;
  double zero_;
};

/// A user's name as one line of valid UTF-8, in quotes unless it is plain.
std::string printable(const std::string& name);

}  // namespace anole::detail
