/* The numerical routines. Each comes in the precisions s, d, c and z, and at three levels:
 *
 *   CHAMELEON_zpotrf             takes rank 0's column-major arrays. The other ranks' arrays are
 *                                ignored, but all ranks call it with the same sizes. Returns -k if
 *                                the k-th argument is bad.
 *   CHAMELEON_zpotrf_Tile        takes descriptors, which may differ in tile size, offset and grid.
 *   CHAMELEON_zpotrf_Tile_Async  returns once the tasks are submitted. CHAMELEON_Sequence_Wait
 *                                reports numerical failures. With a NULL `ws`, and where a header
 *                                says that it blocks, it waits for all tasks first; a numerical
 *                                failure is then in sequence->status.
 *
 * A positive result is LAPACK's info, the same on every rank. After a bad argument, outputs are
 * untouched. An output with beta = 0 is not read, nor are the inputs with alpha = 0. An input may
 * overlap the output, as arrays or as views of one descriptor; two outputs must not overlap. */
#ifndef CHAMELEON_ROUTINES_H
#define CHAMELEON_ROUTINES_H

#include <chameleon/blas.h>
#include <chameleon/cholesky.h>
#include <chameleon/derived.h>
#include <chameleon/eigen.h>
#include <chameleon/elementwise.h>
#include <chameleon/indefinite.h>
#include <chameleon/lu.h>
#include <chameleon/mixed.h>
#include <chameleon/norms.h>
#include <chameleon/qr.h>
#include <chameleon/vectors.h>

#endif
