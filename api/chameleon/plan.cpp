// The C interface over a plan's context.
#include <anole/plan.hpp>

#include "api/chameleon/entry.hpp"

namespace anole {

void Plan::start_c_interface() {
  using detail::Internals;
  // Before a second Context exists: its end would close the engine.
  if (CHAMELEON_Initialized() != 0) fail(Code::Reinitialized, "already initialized");
  c_api::start_with(Internals::context(Internals::engine(*context_)));
}

}  // namespace anole
