// How much memory this process uses, in MiB.
#pragma once

#include <anole/config.h>
#include <malloc.h>

#include <fstream>
#include <string>

#ifdef ANOLE_USE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace anole::cli {

/// "VmRSS:" for now, "VmHWM:" for the peak.
inline double host_memory(const std::string& field = "VmRSS:") {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

/// What malloc has handed out, which shows leaks that are too small to move the resident size.
inline double heap_memory() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 0x1p20;
}

inline void reset_peak_memory() { std::ofstream("/proc/self/clear_refs") << "5"; }

/// Of all processes on the GPU; 0 without one.
inline double used_gpu_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
#ifdef ANOLE_USE_CUDA
  if (cudaMemGetInfo(&free, &total) != cudaSuccess) return 0;
#endif
  return static_cast<double>(total - free) / 0x1p20;
}

}  // namespace anole::cli
