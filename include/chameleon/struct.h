/* The structures that programs read. Only `name` is theirs to write. */
#ifndef CHAMELEON_STRUCT_H
#define CHAMELEON_STRUCT_H

#include <chameleon/types.h>

BEGIN_C_DECLS

/* A column-major tile of m x n elements of type `flttype`. `rank` is its owner. */
typedef struct chameleon_tile_s {
  void* mat;
  int rank, m, n, ld;
  int8_t format, flttype;
} CHAM_tile_t;

/* The address of the tile's first element. */
static inline void* CHAM_tile_get_ptr(const CHAM_tile_t* tile) { return tile->mat; }

typedef struct chameleon_desc_s CHAM_desc_t;

/* Functions of a tile's row and column, counted in tiles from the start of the view. */
typedef void* (*blkaddr_fct_t)(const CHAM_desc_t* A, int row, int col);
typedef int (*blkldd_fct_t)(const CHAM_desc_t* A, int row);
typedef int (*blkrankof_fct_t)(const CHAM_desc_t* A, int row, int col);
typedef CHAM_tile_t* (*blktile_fct_t)(const CHAM_desc_t* A, int row, int col);

typedef enum { DIM_m, DIM_n } cham_dim_t;
/* The extent of tile number `index` along a side of which `total` elements are in use. */
typedef int (*blkdim_fct_t)(const CHAM_desc_t* A, int index, cham_dim_t dim, int total);

/* A matrix, or a view of one; <chameleon/descriptor.h> makes them. */
struct chameleon_desc_s {
  const char* name;
  blktile_fct_t get_blktile;
  blkaddr_fct_t get_blkaddr;
  blkldd_fct_t get_blkldd;
  blkdim_fct_t get_blkdim;
  blkrankof_fct_t get_rankof;
  blkrankof_fct_t get_rankof_init; /* the function given at creation, */
  void* get_rankof_init_arg;       /* and its argument */

  CHAM_tile_t* tiles;   /* by row + lmt * col; get_blktile fills in those that have no address */
  void* mat;            /* this rank's buffer; NULL if tiles are allocated one by one */
  size_t A21, A12, A22; /* where the bottom edge, right edge and corner start in it */
  cham_storage_t styp;
  cham_flttype_t dtyp;

  int mb, nb, bsiz;     /* the size of a tile */
  int i, j, m, n;       /* the part that routines operate on, */
  int mt, nt;           /* and its tiles */
  int lm, ln, lmt, lnt; /* the stored matrix, and its tiles */
  int p, q, myrank;     /* the grid */
  int llm, lln;         /* this rank's rows and columns, */
  int llm1, lln1;       /* its whole tiles, */
  int llmt, llnt;       /* and all its tiles */

  int id, occurences, use_mat, alloc_mat, register_mat, ooc;
  int64_t mpitag;
  void* schedopt; /* NULL; RUNTIME_data_getaddr gives a tile's handle */
  void* anole;    /* private */
};

/* The status of an asynchronous call. */
typedef struct runtime_request_s {
  int status;
  void* schedopt;
} RUNTIME_request_t;

#define RUNTIME_REQUEST_INITIALIZER \
  { CHAMELEON_SUCCESS, NULL }

/* Only CHAMELEON_Sequence_Create can make one. */
typedef struct runtime_sequence_s {
  int status;                 /* the first failure; complete after CHAMELEON_Sequence_Wait */
  RUNTIME_request_t* request; /* of the call that failed */
  void* schedopt;
  MPI_Comm comm;
} RUNTIME_sequence_t;

END_C_DECLS

#endif
