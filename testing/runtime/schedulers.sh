#!/usr/bin/env bash
# Every policy that STARPU_SCHED accepts, on one rank and on two. Of the two tile sizes, a GPU keeps
# the larger to itself, and shares the smaller with the cores.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

expect 1 'STARPU_SCHED=none is not one of: .*dmdas' env STARPU_SCHED=none anole info
sed '/one of: /!d; s/.*one of: //; s/, /\n/g' "$scratch/output" >"$scratch/policies"
(($(wc -l <"$scratch/policies") > 30)) || fail "too few policies"

try() {
  local solve=(anole run -o dposv -n 700 -r 40 -b "64,300" -c -w -t 2)
  export STARPU_SCHED=$1
  timeout 60 "${solve[@]}" >/dev/null || { echo "FAILED: $1 on one rank" && return 1; }
  [[ -z ${MPIRUN:-} ]] || timeout 60 "$MPIRUN" -np 2 --bind-to none "${solve[@]}" >/dev/null </dev/null ||
    { echo "FAILED: $1 on two ranks" && return 1; }
}
export -f try
in_parallel "$((($(nproc) + 2) / 3 + 1))" try <"$scratch/policies"
