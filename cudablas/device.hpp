// The GPUs of this host. In a build without CUDA, there are none.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace anole::cudablas {

struct Device {
  int index;         ///< CUDA's number for it in this process.
  std::string uuid;  ///< The same in every process. MIG instances differ in this alone.
  std::string bus;   ///< The PCI address.
  std::string name;
  int multiprocessors;
  bool integer_cores;     ///< Tensor cores that multiply 8-bit integers fast.
  bool wgmma;             ///< As in Features.
  double memory;          ///< Bytes.
  double flops;           ///< Per second, in double precision: an estimate from the data sheet.
  double bandwidth;       ///< Bytes per second, likewise.
  double single_speedup;  ///< Over `flops`, on a card with few double-precision units; else 1.
  int numa_node;          ///< Of the host, that it is attached to; -1 if that is not known.
};

/// Empty if there is no GPU or no driver.
std::vector<Device> devices();

/// Bytes that no process has taken, on the calling thread's device.
double free_memory();
/// The same on `device`, once this process has a context there; 0 if it cannot have one.
double free_memory(int device);

/// Whether this build has code for the device.
bool has_kernels(int device);

/// CUDA's number for the calling thread's device. Asking makes no context there.
int current_device();

/// Runs an action with `device` current, on a thread of its own if the caller has another.
void run_on(int device, const std::function<void()>& action);

/// Gives the thread its current device back, if another library has changed it meanwhile.
class KeepDevice {
 public:
  KeepDevice() : callers_(current_device()) {}
  ~KeepDevice() {
    if (current_device() != callers_) select(callers_);
  }
  KeepDevice(const KeepDevice&) = delete;
  KeepDevice& operator=(const KeepDevice&) = delete;

 private:
  static void select(int device);
  int callers_;
};

/// Page-locks host memory, so that copies run at the link's speed. False if the driver refuses.
bool pin(int device, void* memory, std::size_t bytes);
void unpin(int device, void* memory);
bool is_pinned(int device, const void* memory);
/// CUDA's number for the GPU that has this memory, or -1 for host memory.
int gpu_of(int device, const void* memory);
/// New page-locked memory, or null. Like the last four, these use no GPU but `device`.
void* allocate_pinned(int device, std::size_t bytes);
void free_pinned(int device, void* memory);

}  // namespace anole::cudablas
