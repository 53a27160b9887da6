#!/usr/bin/env bash
# contexts.sh VIRTUAL_GPUS: a rank opens no GPU but those that it is dealt, or that are named.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

solve=(env LD_PRELOAD="$1" VIRTUAL_GPUS=4 VIRTUAL_GPUS_REPORT=1 anole run -o dposv -n 1500 -b 256 -c -w)
expect 0 SUCCESS "${solve[@]}" # which may time the buses
expect 0 'contexts 1 3$' env STARPU_WORKERS_CUDAID=1,3 "${solve[@]}"
[[ -n ${MPIRUN:-} ]] || exit 0
for format in 0 1; do
  expect 0 'contexts 2 3$' on 2 "${solve[@]}" -F "$format"
  grep -q SUCCESS "$scratch/output" || fail "$(cat "$scratch/output")"
done
