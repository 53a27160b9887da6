// The context that the drop-in libraries start, in a program that knows nothing of it.
#pragma once

#include <anole/context.hpp>
#include <mutex>

#include "control/host_block.hpp"
#include "control/platform.hpp"

namespace anole::detail {

struct DropInContext {
  /// Never destroyed: a program may call the BLAS until its very end.
  static DropInContext& get() {
    static DropInContext& shared = *new DropInContext;
    return shared;
  }

  /// Needs no other rank.
  void leave() {
    block.reset();
    context.reset();
    workers = {};
  }

  std::mutex mutex;  ///< Held for a whole call.
  LastingWorkers workers;
  std::unique_ptr<Context> context;
  std::unique_ptr<HostBlock> block;  ///< For copies of matrices, kept from call to call.
};

}  // namespace anole::detail
