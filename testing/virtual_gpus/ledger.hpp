// Which virtual GPU each piece of memory, stream and handle belongs to, and what has been copied.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

/// In a function that stands in for a library's: the library's own.
#define ANOLE_NEXT(function)                                                  \
  [] {                                                                        \
    static auto* const next =                                                 \
        reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function)); \
    return next;                                                              \
  }()

namespace anole::virtual_gpus {

inline int count() {
  static const char* const text = std::getenv("VIRTUAL_GPUS");
  return text == nullptr ? 2 : std::max(static_cast<int>(std::strtol(text, nullptr, 10)), 1);
}

inline thread_local int current = 0;

class Ledger {
 public:
  static constexpr int host = -1;

  /// Never destroyed: CUDA is called until the very end.
  static Ledger& get() {
    static Ledger& ledger = *new Ledger;
    return ledger;
  }

  /// Gives memory to the current device. A stream, an event or a handle has 0 bytes.
  void enter(const void* address, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    objects_[number(address)] = {bytes, current};
    Device& device = devices_[current];
    device.peak = std::max(device.peak, device.held += bytes);
    device.opened = true;
  }

  void remove(const void* address) {
    const std::lock_guard lock(mutex_);
    if (const auto gone = objects_.extract(number(address))) {
      devices_[gone.mapped().device].held -= gone.mapped().bytes;
    }
  }

  /// For a call that makes a real GPU open a context.
  void open() {
    const std::lock_guard lock(mutex_);
    devices_[current].opened = true;
  }

  [[nodiscard]] int owner(const void* address) const {
    const std::lock_guard lock(mutex_);
    auto next = objects_.upper_bound(number(address));
    if (next-- == objects_.begin()) return host;
    const auto [bytes, device] = next->second;
    return number(address) - next->first < std::max<std::size_t>(bytes, 1) ? device : host;
  }

  [[nodiscard]] std::size_t held() const {
    const std::lock_guard lock(mutex_);
    return devices_[current].held;
  }

  /// Ends the program if the address belongs to another device.
  void require_on(int device, const void* address, const char* function) const {
    const int found = owner(address);
    if (found == host || found == device) return;
    std::fprintf(stderr, "virtual GPUs: %s on GPU %d uses %p, which belongs to GPU %d\n", function,
                 device, address, found);
    std::abort();
  }

  void count_copy(const void* to, const void* from, std::size_t bytes) {
    const int source = owner(from);
    const int target = owner(to);
    const std::lock_guard lock(mutex_);
    if (source != target) (source == host ? in_ : target == host ? out_ : between_) += bytes;
  }

  void report() const {
    std::fprintf(stderr, "virtual GPUs: bytes between %zu in %zu out %zu; peaks", between_, in_,
                 out_);
    for (const Device& device : devices_) std::fprintf(stderr, " %zu", device.peak);
    std::fputs("; contexts", stderr);
    for (std::size_t k = 0; k < devices_.size(); ++k) {
      if (devices_[k].opened) std::fprintf(stderr, " %zu", k);
    }
    std::fputc('\n', stderr);
  }

 private:
  struct Object {
    std::size_t bytes;
    int device;
  };
  struct Device {
    std::size_t held = 0, peak = 0;
    bool opened = false;
  };
  static std::uintptr_t number(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address);
  }

  mutable std::mutex mutex_;
  std::map<std::uintptr_t, Object> objects_;
  std::vector<Device> devices_ = std::vector<Device>(count());
  std::size_t between_ = 0, in_ = 0, out_ = 0;
};

}  // namespace anole::virtual_gpus
