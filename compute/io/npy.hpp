// The elements of a .npy file. Each rank's tasks read or write its own tiles.
#pragma once

#include "compute/io/npy_header.hpp"

namespace anole::detail {

/// A has the header's size. Collective; `file` is this rank's. They block.
template <Scalar T>
void read_npy(const std::shared_ptr<const File>& file, const NpyHeader& header, const Matrix<T>& a);
template <Scalar T>
void write_npy(const std::shared_ptr<const File>& file, const NpyHeader& header,
               const Matrix<T>& a);

}  // namespace anole::detail
