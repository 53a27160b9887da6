// Host memory for a rank's tiles.
#pragma once

#include <cstddef>
#include <optional>

namespace anole::detail {

class Engine;

/// Zeros, pinned if the rank has a GPU.
class HostBlock {
 public:
  /// Throws, on this rank alone, if there is not that much memory.
  HostBlock(const Engine& engine, std::size_t bytes);
  ~HostBlock();
  HostBlock(const HostBlock&) = delete;
  HostBlock& operator=(const HostBlock&) = delete;

  /// Not null, even without any byte.
  [[nodiscard]] char* data() const { return static_cast<char*>(memory_); }
  [[nodiscard]] std::size_t size() const { return bytes_; }

 private:
  std::size_t bytes_;
  void* memory_;
  std::optional<int> pinned_for_;  // the GPU
};

}  // namespace anole::detail
