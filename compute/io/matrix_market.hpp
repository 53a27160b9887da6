// Reads a Matrix Market file from front to back, in little memory.
#pragma once

#include <anole/files.hpp>
#include <optional>
#include <vector>

#include "compute/io/file.hpp"

namespace anole::detail {

/// Errors name the line.
class MatrixMarket {
 public:
  struct Entry {
    Index row, col;  ///< Counted from 0.
    std::complex<double> value;
  };

  /// Whether a file that begins so is of this format.
  static bool recognizes(std::string_view start);

  /// Reads the header.
  explicit MatrixMarket(const File& file);
  [[nodiscard]] FileInfo info() const { return info_; }

  /// About `count` further entries, with the mirror images that a symmetry implies; none at the
  /// end. Entries with the same place add up.
  std::vector<Entry> read(std::size_t count);

 private:
  enum class Symmetry { General, Symmetric, Skew, Hermitian };

  std::optional<std::string_view> next_line();
  bool next_words(bool skip_comments = true);
  std::size_t choose(std::size_t word, const char* what,
                     std::initializer_list<std::string_view> among);
  void read_banner();
  void read_sizes();
  Entry read_entry();
  [[nodiscard]] Index integer(std::size_t word, const char* what, Index least, Index most) const;
  [[nodiscard]] double number(std::size_t word) const;
  [[nodiscard]] std::string shown_words() const;
  [[noreturn]] void reject(const std::string& cause) const;

  const File& file_;
  std::string buffer_;
  std::size_t used_ = 0;  // of the buffer
  Index offset_ = 0;      // in the file, of the buffer's end
  Index line_ = 0;
  std::vector<std::string_view> words_;

  FileInfo info_{};
  bool coordinate_ = false, pattern_ = false;
  Symmetry symmetry_ = Symmetry::General;
  Index entries_ = 0, entries_read_ = 0;
  Index row_ = 0, col_ = 0;  // of an array's next entry
  bool above_ = false, below_ = false;
};

}  // namespace anole::detail
