/* In front of any StarPU, this resets a GPU at the start, as an unpatched one does. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>

int starpu_init(void* configuration) {
  int (*next)(void*);
  *(void**)&next = dlsym(RTLD_NEXT, "starpu_init");
  cudaDeviceReset();
  return next(configuration);
}
