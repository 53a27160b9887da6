// The header of a .npy file: a magic string, a version, a length, and a Python dictionary.
#pragma once

#include <anole/files.hpp>

#include "compute/io/file.hpp"

namespace anole::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  Index rows = 1, cols = 1;
  int dimensions = 2;
  bool row_major = false;
  char kind = 'f';       ///< NumPy's letter: b, i, u, f or c.
  int element = 0;       ///< Bytes.
  bool swapped = false;  ///< Its byte order is not this machine's.
  Index start = 0;       ///< Of the elements.

  /// Of a file that begins with the magic string. Throws unless it has all its elements.
  static NpyHeader read(const File& file);
  /// The bytes before the elements, for the fields above `swapped`.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] FileInfo info() const {
    const bool single = (kind == 'f' && element == 4) || (kind == 'c' && element == 8);
    return {rows, cols, kind == 'c', single, dimensions == 1};
  }
  bool operator==(const NpyHeader&) const = default;
};

}  // namespace anole::detail
