// Tiles over the program's memory.
#pragma once

#include "control/storage.hpp"

namespace anole::detail {

/// As Matrix::wrap_blocks. For row-major blocks, the storage is that of the transpose.
std::shared_ptr<Storage> wrap_storage(const std::shared_ptr<Engine>& engine, Index rows, Index cols,
                                      Index element, std::vector<Submatrix<void>> blocks,
                                      const Wrapping& wrapping);

}  // namespace anole::detail
