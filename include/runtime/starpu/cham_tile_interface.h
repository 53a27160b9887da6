/* Tiles, as the body of a program's own StarPU task sees them. */
#ifndef CHAMELEON_CHAM_TILE_INTERFACE_H
#define CHAMELEON_CHAM_TILE_INTERFACE_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* The tile in `buffers[k]` of the running task, valid until its body returns; NULL for anything
 * else. StarPU's STARPU_MATRIX_GET_ macros work on the buffer too. */
ANOLE_API CHAM_tile_t* cti_interface_get(void* buffer);

END_C_DECLS

#endif
