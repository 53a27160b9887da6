// A codelet that copies a tile of any type.
#pragma once

#include <cstring>

#include "runtime/codelet.hpp"

namespace anole::runtime {

struct CopyBytes {
  static constexpr auto name = "copy";
  Index element;

  void cpu(Tile<void> from, Tile<void> to) const {
    for (Index j = 0; j < to.cols; ++j) {
      std::memcpy(static_cast<char*>(to.data) + j * to.ld * element,
                  static_cast<char*>(from.data) + j * from.ld * element, to.rows * element);
    }
  }
#ifdef ANOLE_USE_CUDA
  void cuda(Queue& queue, Tile<void> from, Tile<void> to) const {
    cudablas::transfer(queue, from, to, element);
  }
#endif
};

}  // namespace anole::runtime
