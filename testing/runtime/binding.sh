#!/usr/bin/env bash
# Ranks share out the cores that they were given, however they were launched.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

# The cores of all ranks, one to a line.
cores() {
  "$@" anole info -g 0 2>"$scratch/warnings" | sed -n 's/.*; cores \([0-9,]*\).*/\1/p' | tr , '\n' | sort -n
}

all=$(cores env)
count=$(wc -l <<<"$all")
((count >= 2)) || exit 77
last=$(tail -n 1 <<<"$all")

[[ $(cores taskset -c "$last") == "$last" ]] || fail "taskset is ignored"
warnings=$(grep -c 'cores unused' "$scratch/warnings" || true)
((warnings == (count > 2 ? 1 : 0))) || fail "$warnings warnings with 1 of $count cores"
expect 0 ': 1 CPU workers' taskset -c "$last" anole info -t 2 -g 0

[[ -n ${MPIRUN:-} ]] || exit 0
for launch in "1" "2" "2 --bind-to none"; do
  # shellcheck disable=SC2086 # several words
  [[ $(cores on $launch) == "$all" ]] || fail "mpirun -np $launch does not use each core once"
done
(($(cores on 1 --bind-to core | wc -l) == 1)) || fail "an explicit binding is ignored"
[[ $(cores on 1 taskset -c "$last") == "$last" ]] || fail "taskset under mpirun is ignored"
