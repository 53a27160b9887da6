#include "control/process.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdlib>

namespace anole::detail {
namespace {

std::atomic<const ExitHook*> living_hook = nullptr;

// How many forks lie between the first process and this one. Every call asks several times, and
// getpid would take a third of a small one.
int generation() {
  static int forks = 0;
  [[maybe_unused]] static const int counts = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

}  // namespace

ProcessId::ProcessId() : id_(generation()) {}
bool ProcessId::forked() const { return id_ != generation(); }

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
