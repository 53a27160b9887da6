// Regular files, whose errors name them. Any number of threads may read or write one at once.
#pragma once

#include <anole/types.hpp>
#include <span>
#include <string>

#include "runtime/report.hpp"

namespace anole::detail {

class File {
 public:
  enum class Mode { Read, Write, Create };
  /// Errors show `name`.
  File(const std::string& path, Mode mode, std::string name);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// When it was opened.
  [[nodiscard]] Index size() const { return size_; }

  void read(Index offset, std::span<char> bytes) const;
  /// As many of them as the file has.
  [[nodiscard]] std::string read_up_to(Index offset, Index count) const;
  /// Says that these bytes will be read soon.
  void prefetch(Index offset, Index count) const;

  void write(Index offset, std::span<const char> bytes) const;
  /// Sets the disk space aside, where the file system can.
  void resize(Index size) const;
  /// Waits until what was written is on the disk.
  void sync() const;

  /// Throws for content that cannot be used.
  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<Arguments...> cause, Arguments&&... arguments) const {
    fail(Code::IllegalValue, "{}: {}", name_,
         fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

 private:
  void check(bool succeeded) const;

  std::string name_;
  Mode mode_;
  int descriptor_;
  Index size_ = 0;
};

/// A file beside `path`, which takes its place in one step, or else goes away.
class Replacement {
 public:
  /// It starts with `header`, and has room for `size` bytes in all.
  Replacement(const std::string& path, std::string_view header, Index size);
  ~Replacement();
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  [[nodiscard]] const std::string& temporary() const { return temporary_; }
  /// Its writers have synced.
  void commit();

 private:
  std::string name_, target_, temporary_;
};

/// A piece of a file, for a message: in quotes, cut short, and with escapes for all but ASCII.
std::string excerpt(std::string_view text);

}  // namespace anole::detail
