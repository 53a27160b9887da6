// Matrices in files: NumPy's .npy format, and for reading also Matrix Market's. A file is known by
// its content, not by its name. Rank 0's path counts, and for .npy all ranks must reach that file.
//
// These routines block. They throw Filesystem if a file cannot be read or written, and IllegalValue
// if it is truncated, malformed or of another format. <anole/anole.hpp> says what else holds.
#pragma once

#include <anole/sequence.hpp>
#include <string>

namespace anole {

/// What a file holds. A vector is a column, and a scalar is 1 x 1.
struct FileInfo {
  Index rows, cols;
  bool complex;
  bool single;  ///< Its elements are floating-point numbers of single precision.
  bool vector;  ///< It has one dimension.
};

/// Reads a file's header alone.
ANOLE_API FileInfo inspect(const Context& context, const std::string& path);

/// A new matrix with a file's values, rounded to T. A complex file needs a complex T. The file is
/// checked before the matrix is made.
template <Scalar T>
ANOLE_API Matrix<T> load(const Context& context, const std::string& path,
                         const Layout& layout = {});

/// The same, into a matrix of the file's size; a vector also fits a row. After a bad file, A is as
/// it was.
///
/// Writes A (m x n).
template <Scalar T>
ANOLE_API void load(const std::string& path, const Matrix<T>& a);

struct SaveOptions {
  Order order = Order::ColumnMajor;
  bool vector = false;  ///< Gives a column or a row one dimension.
};

/// Writes a .npy file in A's precision. It replaces an old one in one step, when all its bytes are
/// on the disk; after a failure, the old one is as it was.
///
/// Reads A (m x n).
template <Scalar T>
ANOLE_API void save(const std::string& path, const Matrix<T>& a, SaveOptions options = {});

}  // namespace anole
