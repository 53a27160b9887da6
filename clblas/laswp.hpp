// Row interchanges on an OpenCL device. coreblas/exchange.hpp says what they are.
#pragma once

#include <vector>

#include "clblas/queue.hpp"

namespace anole::clblas {

/// As anole::Rows. Without a buffer, they are not at hand.
struct Rows {
  Walk walk{};
  Index first = 0;
  bool packed = false;
};

/// As anole::Exchange.
struct Exchange {
  Block<const int> moves;  ///< Two columns: the origins and the destinations.
  Index cols;
  Rows block, buffer;
  std::vector<Rows> tiles;
  Index shift, height;
};

template <Scalar T>
void laswp(Queue& queue, const Exchange& exchange);

}  // namespace anole::clblas
