#include "control/process.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace anole::detail {
namespace {

std::atomic<const ExitHook*> living_hook = nullptr;

}  // namespace

ProcessId::ProcessId() : id_(getpid()) {}
bool ProcessId::forked() const { return id_ != getpid(); }

ExitHook::ExitHook(std::function<void()> function) : function_(std::move(function)) {
  living_hook = this;
  // Once for each hook, since a later context may have started more libraries.
  std::atexit([] {
    const ExitHook* hook = living_hook;
    if (hook != nullptr && !inherited()) std::function(hook->function_)();  // which may end it
  });
}

ExitHook::~ExitHook() { living_hook = nullptr; }

bool ExitHook::inherited() {
  const ExitHook* hook = living_hook;
  return hook != nullptr && hook->process_.forked();
}

}  // namespace anole::detail
