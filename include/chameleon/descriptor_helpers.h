/* Ready-made callbacks for CHAMELEON_Desc_Create_User. */
#ifndef CHAMELEON_DESCRIPTOR_HELPERS_H
#define CHAMELEON_DESCRIPTOR_HELPERS_H

#include <chameleon/struct.h>

BEGIN_C_DECLS

/* The default layout. Each tile is contiguous and column-major, without padding. The rank's whole
 * tiles come first, by columns, then its bottom edge, its right edge and its corner. */
ANOLE_API void* chameleon_getaddr_ccrb(const CHAM_desc_t* A, int row, int col);
ANOLE_API int chameleon_getblkldd_ccrb(const CHAM_desc_t* A, int row);

/* One column-major array of llm x lln: LAPACK's on one rank, ScaLAPACK's local array on a grid. */
ANOLE_API void* chameleon_getaddr_cm(const CHAM_desc_t* A, int row, int col);
ANOLE_API int chameleon_getblkldd_cm(const CHAM_desc_t* A, int row);

/* Null, for tiles that are allocated on demand. */
ANOLE_API void* chameleon_getaddr_null(const CHAM_desc_t* A, int row, int col);
/* The default address of tile (row, 0). */
ANOLE_API void* chameleon_getaddr_diag(const CHAM_desc_t* A, int row, int col);

/* The default distribution: rank (row mod p) * q + (col mod q). */
ANOLE_API int chameleon_getrankof_2d(const CHAM_desc_t* A, int row, int col);
/* The default rank of tile (row, row). */
ANOLE_API int chameleon_getrankof_2d_diag(const CHAM_desc_t* A, int row, int col);

/* A table of ranks that repeats: tile (row, col) lives on rank
 * blocks_dist[row % dist_m + dist_m * (col % dist_n)]. */
typedef struct custom_dist_s {
  int* blocks_dist;
  int dist_m, dist_n;
  const char* dist_file; /* where it was read from, or NULL */
} custom_dist_t;

/* The distribution of the table that is given as `get_rankof_arg`; -1 without one. The table must
 * live until the last descriptor has been created or copied with it. */
ANOLE_API int chameleon_getrankof_custom(const CHAM_desc_t* A, int row, int col);
/* Reads a table from rank 0's file, which holds its numbers of rows and columns, then its ranks
 * row by row. Collective: every rank gets the table, or the same error, which names the line. */
ANOLE_API int chameleon_getrankof_custom_init(custom_dist_t** dist, const char* file);
/* Makes the table of the symmetric block-cyclic distribution, under which Cholesky sends less than
 * on any grid. `ranks` is r (r - 1) / 2, or r r / 2 for an even r, and at most 32768. */
ANOLE_API int chameleon_getrankof_symmetric_init(custom_dist_t** dist, int ranks);
/* Frees a table that one of those two has made, and sets *dist to NULL. */
ANOLE_API int chameleon_getrankof_custom_destroy(custom_dist_t** dist);

/* 1 if this rank's column of the grid holds tile column `col`, else 0. */
ANOLE_API int chameleon_involved_in_panelk_2dbc(const CHAM_desc_t* A, int col);

/* The grid's rows (0) or columns (1). */
static inline int chameleon_desc_datadist_get_iparam(const CHAM_desc_t* A, int which) {
  return which == 0 ? A->p : A->q;
}

END_C_DECLS

#endif
