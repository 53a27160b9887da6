#!/usr/bin/env bash
# killed.sh [LAUNCHER...]: a rank that is killed in the middle of a routine ends the job, and leaves
# no process behind.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
[[ -n ${MPIRUN:-} ]] || exit 77
(($#)) || set -- "$MPIRUN" -np 2
"$@" true # or this is skipped

# shellcheck disable=SC2016 # for the inner shell
timeout 60 "$@" bash -c 'echo $$ >>"$0"; exec "$@"' "$scratch/ranks" \
  anole run -o dpotrf -n 500 -b 50 -l 1000000 >"$scratch/output" 2>&1 </dev/null &
job=$!
until grep -qs ';dpotrf;' "$scratch/output"; do
  kill -0 "$job" || fail "the job did not start"
  sleep 0.1
done
mapfile -t ranks <"$scratch/ranks"
kill -KILL "${ranks[1]}"
status=0
wait "$job" || status=$?
((status != 0 && status != 124)) || fail "the job ended with $status"
for rank in "${ranks[@]}"; do
  # The launcher does not wait for the ranks of other hosts.
  for _ in {1..100}; do
    [[ $(cut -d' ' -f3 "/proc/$rank/stat" 2>/dev/null) == [RS] ]] || continue 2
    sleep 0.1
  done
  fail "a rank still runs"
done
