#!/usr/bin/env bash
# hosts.sh CASE [LIBRARY]: runs across hosts, which are network namespaces.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
across=(timeout 300 "$(dirname "$0")/../../tools/on-hosts")
export STARPU_NCUDA=0
"${across[@]}" 1 -- true # or this is skipped

case $1 in
  families) # on four hosts, a panel's tile reaches the last through another
    ANOLE_TEST_CASES=3 "${across[@]}" 1 1 1 1 -- anole_tests \
      --gtest_filter='Blas/3.*:Cholesky/3.*:Lu/3.*:Qr/3.*:Eigen/3.*:Mixed/1.*:Norms/3.*:Vectors/3.*:Coherence.*:Files.Any*:Wrapping.Each*:Chains.Agree*-*Large*:*Hard*'
    ;;
  scalapack)
    export OPENBLAS_NUM_THREADS=1
    expect 0 'illegal value' "${across[@]}" 2 2 -- dropin_grids record "$scratch"
    expect 0 'pzgesv served 32 forwarded 0' "${across[@]}" 2 2 -- env LD_PRELOAD="$2" ANOLE_VERBOSE=1 \
      ANOLE_DROPIN_MIN=0 CHAMELEON_TILE_SIZE=4 dropin_grids compare "$scratch"
    ;;
  unlike) # one host has a core for its three ranks, and the other has all for one
    (($(nproc) >= 2)) || exit 77
    core=$(taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\1/')
    expect 0 'Rank 3: .* CPU workers and 0 GPUs, where rank 0 has 1 ' "${across[@]}" "3::$core" 1 -- anole doctor
    grep -q 'Ranks 0, 1, 2: the cores are shared' "$scratch/output" || fail "$(cat "$scratch/output")"
    for routine in dgesv zposv dgels dsyevd; do
      expect 0 SUCCESS "${across[@]}" "3::$core" 1 -- anole run -o "$routine" -n 450 -P 2 -c -w
    done
    ;;
  slow-link)
    expect 0 'The link from host. to host. has' "${across[@]}" 1 1 1:40mbit 1 -- anole doctor
    grep -q SUCCESS "$scratch/output" || fail "$(cat "$scratch/output")"
    grep -q -- '--bandwidth 0.00[1-5].* --tcp ' "$scratch/output" || fail "$(cat "$scratch/output")"
    ;;
  traffic) # each rank sends what the plan says, by Open MPI's own count
    for options in '-o dgemm -P 1' '-o dpotrf -P 6 --uplo Lower' '-o dgetrf -P 1'; do
      read -ra run <<<"$options -n 730 -b 60"
      planned=$(planned_bytes 6 --per-host 1 "${run[@]}")
      real=$(sent_bytes 6 "${across[@]}" 1 1 1 1 1 1 -- anole run -w -t 1 "${run[@]}")
      [[ $planned == "$real" ]] || fail "$options: planned '$planned', but sent '$real'"
    done
    ;;
esac
