#!/usr/bin/env bash
# mock_gpus.sh MOCK_GPUS STARPU_UNPATCHED: the first start on a host, which times the GPUs' links.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
unset XDG_CACHE_HOME
export CUDA_VISIBLE_DEVICES=-1 # what the mock leaves to CUDA then fails
solve=(anole run -o dposv -n 50 -b 16 -c)

# first_start RANKS PRELOADS FREE_MIB OPTIONS...
first_start() {
  expect 0 SUCCESS on "$1" env STARPU_HOME="$(mktemp -d)" LD_PRELOAD="$2" MOCK_FREE_MIB="$3" \
    "${solve[@]}" "${@:4}"
  grep -q '^mock: ' "$scratch/output" || fail "no GPU was looked at"
  ! grep '^mock: ' "$scratch/output" | grep -v ' 0 resets; the device is 0$' ||
    fail "the program's GPU memory is lost, or its device has changed"
}
warns_once() {
  [[ $(grep WARNING "$scratch/output") == *"MiB free"*/0000:00:00,*/0000:01:00 ]] || fail "$(cat "$scratch/output")"
  (($(grep -c WARNING "$scratch/output") == 1)) || fail "$(cat "$scratch/output")"
}

first_start 1 "$1" 16000 -g 0
first_start 1 "$1 $2" 16000 -g 0

first_start 1 "$1" 800
warns_once
[[ -z ${MPIRUN:-} ]] || {
  first_start 2 "$1" 800 --forcegpu
  warns_once
  # Each GPU has room for one rank, but two share it.
  first_start 4 "$1" 1500
  warns_once
}
# The cores stand in for a card that has no code in this build.
first_start 1 "$1" 16000
grep -q 'WARNING.* no code .*/0000:00:00,.*/0000:01:00$' "$scratch/output" || fail "$(cat "$scratch/output")"
STARPU_WORKERS_CUDAID=1 first_start 1 "$1" 800
grep -q 'MiB free.*tasks: [^,]*/0000:01:00$' "$scratch/output" || fail "$(cat "$scratch/output")"
expect 1 'STARPU_WORKERS_CUDAID names GPU 2, but this process sees 2' \
  env LD_PRELOAD="$1" MOCK_FREE_MIB=800 STARPU_WORKERS_CUDAID=0,2 "${solve[@]}"

# With 1500 MiB, a GPU is too full if it is thought to be shared.
not_shared() { ! grep 'MiB free' "$scratch/output" || fail "$1"; }
[[ -z ${MPIRUN:-} ]] || {
  MOCK_MIG=1 first_start 2 "$1" 1500
  not_shared "the parts of a card count as one GPU"
}
SLURM_GTIDS=0,1,2,3 first_start 1 "$1" 1500
warns_once
SLURM_GTIDS=0,1,2,3 SLURM_GPUS_PER_TASK=2 first_start 1 "$1" 1500
not_shared "a task's own GPUs count as shared"

# The patched StarPU does not even need room to time them.
! ldd "$(type -P anole)" | grep -q /anole/starpu- || first_start 1 "$1" 16
