#include "control/turns.hpp"

#include <algorithm>
#include <anole/sequence.hpp>

#include "control/process.hpp"
#include "runtime/backend.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

thread_local Caller* outermost = nullptr;

}  // namespace

Caller::Caller(const char* function, bool names_errors)
    : names_call_(function != nullptr && current_call.name.empty()) {
  if (outermost == nullptr) outermost = this;
  if (!names_call_) return;
  const std::string_view name = function;  // a template's may end in its arguments
  current_call = {name.substr(0, name.find('<')), names_errors};
}

Caller::~Caller() {
  if (outermost == this) outermost = nullptr;
  if (names_call_) current_call = {};
}

bool Turns::take() {
  const Caller at_least;
  std::vector<std::shared_ptr<void>>& held = outermost->turns_;
  if (std::ranges::any_of(held, [this](const auto& turn) { return turn.get() == this; })) {
    return false;
  }
  const bool contended = callers_++ > 0;
  mutex_.lock();
  held.push_back(std::shared_ptr<void>(this, [self = shared_from_this()](void* /*this*/) {
    --self->callers_;
    self->mutex_.unlock();
  }));
  return contended;
}

bool Callback::running() { return depth > 0 || runtime::on_starpu_worker(); }

void require_outside_calls() {
  if (ExitHook::inherited()) refuse_child();
  if (Callback::running()) {
    fail(Code::NotSupported, "a callback or a task cannot call a routine, or make or end a matrix");
  }
}

void refuse_child() {
  fail(Code::NotSupported, "this process was forked from the one that has the context's workers");
}

}  // namespace anole::detail
