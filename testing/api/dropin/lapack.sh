#!/usr/bin/env bash
# lapack.sh LIBRARY CASE: small LAPACK programs under the preload.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
preloaded=(timeout 300 env LD_PRELOAD="$1" ANOLE_VERBOSE=1)

case $2 in
  messages)
    export ANOLE_DROPIN_MIN=10
    expect 0 '^dgesv served 1 forwarded 0$' "${preloaded[@]}" ANOLE_VERBOSE=Yes dropin_lapack solve
    expect 0 '^anole: no call of dropin_lapack has reached' "${preloaded[@]}" dropin_lapack
    [[ -z $("${preloaded[@]}" ANOLE_VERBOSE=off dropin_lapack solve 2>&1) ]] || fail "not silent"
    ;;
  queries)
    expect 0 '^dgesv served 0 forwarded 1$' "${preloaded[@]}" dropin_lapack query solve
    ! grep evd "$scratch/output" || fail "a query counts as a call"
    ;;
  wide-integers)
    export ANOLE_DROPIN_MIN=0 CHAMELEON_TILE_SIZE=192
    expect 0 '^dgesv served 1 forwarded 0$' "${preloaded[@]}" dropin_lapack64 solve invert query
    grep -q '^dpotri served 1 ' "$scratch/output" || fail "dpotri was not served"
    ;;
  inverse)
    # On a few cores, the default is a single tile.
    for tile in '' 192; do
      expect 0 '^dpotri served 1 ' "${preloaded[@]}" ANOLE_DROPIN_MIN=1000 CHAMELEON_TILE_SIZE=$tile \
        dropin_lapack invert
    done
    ;;
  rank)
    dropin_lapack rank
    for tile in '' 2; do
      expect 0 '^dgelsd served 4 ' "${preloaded[@]}" ANOLE_DROPIN_MIN=0 CHAMELEON_TILE_SIZE=$tile \
        dropin_lapack rank
    done
    ;;
  helpers)
    # Their own calls of LAPACK must be forwarded, or they would wait for the call that they are in.
    export ANOLE_DROPIN_MIN=0 STARPU_NCUDA=0 STARPU_NCPU=2 OPENBLAS_NUM_THREADS=2
    expect 0 '^dpotrf served 1 ' "${preloaded[@]}" dropin_lapack invert
    ;;
  own-cblas)
    export ANOLE_DROPIN_MIN=0
    expect 0 '^dpotri served 1 ' "${preloaded[@]}" dropin_own_cblas invert
    expect 0 '^dgesv served 1 ' "${preloaded[@]}" CHAMELEON_TILE_SIZE=8 dropin_own_cblas solve
    ;;
  work-length) expect 0 '^ssyevd served 1 ' "${preloaded[@]}" ANOLE_DROPIN_MIN=1000 dropin_lapack eigenvalues ;;
  failures)
    export ANOLE_DROPIN_MIN=10 CHAMELEON_TILE_SIZE=8 STARPU_NCUDA=0
    ulimit -c 0
    expect 0 'dgemm is forwarded: .*the kernel has failed' "${preloaded[@]}" dropin_failure 0
    expect 134 '^anole: dgemm failed.*the kernel has failed' "${preloaded[@]}" dropin_failure 1
    ;;
  *) fail "there is no case $2" ;;
esac
