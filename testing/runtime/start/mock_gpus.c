/* Two GPUs, each with MOCK_FREE_MIB of free memory. They can be timed, but run no kernel. With
 * MOCK_MIG, they are parts of one card. At exit, this prints what has happened to them. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local int current;
static int resets, selections;

static size_t free_bytes(void) { return strtoul(getenv("MOCK_FREE_MIB"), NULL, 10) << 20; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device) {
  *properties = (struct cudaDeviceProp){
      .name = "Mock", .totalGlobalMem = (size_t)16 << 30, .pciBusID = device};
  properties->uuid.bytes[0] = (char)device;
  if (getenv("MOCK_MIG") != NULL) properties->pciBusID = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr which, int device) {
  (void)which, (void)device;
  *value = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current = device;
  ++selections;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = free_bytes();
  *total = (size_t)16 << 30;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  *memory = &resets; /* no call uses it */
  return bytes <= free_bytes() ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaDeviceReset(void) {
  ++resets;
  return cudaSuccess;
}

__attribute__((destructor)) static void report(void) {
  if (selections > 0) fprintf(stderr, "mock: %d resets; the device is %d\n", resets, current);
}
