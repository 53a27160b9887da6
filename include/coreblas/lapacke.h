/* The LAPACKE that Anole uses. Linking with Anole links it too. */
#include <chameleon/types.h>

#ifdef __cplusplus
extern "C++" {
#endif
#include <lapacke.h>
#ifdef __cplusplus
}
#endif
