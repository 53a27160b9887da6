#!/usr/bin/env bash
# guest.sh BLAS: libanole_lapack as a guest, and its variables.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
export ANOLE_VERBOSE=1 ANOLE_DROPIN_MIN=10 CHAMELEON_TILE_SIZE=8 OPENBLAS_NUM_THREADS=1
last_core=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)

expect 0 '^dgemm served 24 forwarded 3$' timeout 60 dropin_guest
expect 0 '^dgemm served 24 forwarded 3$' timeout 60 taskset -c "$last_core" dropin_guest "$1"
# These make it forward all calls, which the program notices only when it wants Anole itself.
expect 1 'ANOLE_DROPIN_MIN=ten is not an integer' env ANOLE_DROPIN_MIN=ten dropin_guest "$1"
grep -q 'FAILED: Anole is not loaded' "$scratch/output" || fail "a bad minimum"
expect 1 'forwarded: CHAMELEON_TILE_SIZE=0 is not' env CHAMELEON_TILE_SIZE=0 dropin_guest
grep -q 'FAILED: CHAMELEON_Init' "$scratch/output" || fail "a bad tile size"
