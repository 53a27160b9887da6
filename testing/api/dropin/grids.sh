#!/usr/bin/env bash
# grids.sh LIBRARY: libanole_scalapack gives the stock library's results on every kind of grid.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
export OPENBLAS_NUM_THREADS=1

expect 0 'illegal value' on 4 dropin_grids record "$scratch"
# Copies travel in messages, and then straight from one process's memory to another's.
for copies in none emulated; do
  expect 0 'illegal value' on 4 env LD_PRELOAD="$1" ANOLE_VERBOSE=1 ANOLE_DROPIN_MIN=0 \
    CHAMELEON_TILE_SIZE=4 OMPI_MCA_btl_vader_single_copy_mechanism=$copies \
    dropin_grids compare "$scratch"
  # Rank 0 is on 8 of the grids.
  for line in pz{hemm,symm,herk,syrk,her2k,trmm,trsm,potrs,trtri,trtrs,getrf,getrs,getri,geqrf,ungqr,unmqr}' served 16 forwarded 0' \
    'pzpotrf served 24 forwarded 1' 'pzpotri served 17 forwarded 0' 'pzposv served 32 forwarded 1' \
    pz{gemm,gesv}' served 32 forwarded 0' pz{heevd,heev,hegst,hengst,gesvd}' served 8 forwarded 0' \
    'pzgesv works in place' 'pzgesv works on copies'; do
    grep -q "$line" "$scratch/output" || fail "no '$line' in $(grep served "$scratch/output")"
  done
  # Only for a grid that is larger than a rank's earlier ones.
  (($(grep -c 'tuning:' "$scratch/output") > 4 && $(grep -c 'workers start' "$scratch/output") == 1)) ||
    fail "the workers have started anew"
done
