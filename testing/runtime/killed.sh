#!/usr/bin/env bash
# A rank that is killed in the middle of a routine ends the job, and leaves no process behind.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
[[ -n ${MPIRUN:-} ]] || exit 77

# shellcheck disable=SC2016 # for the inner shell
timeout 60 "$MPIRUN" -np 2 bash -c 'echo $$ >>"$0"; exec "$@"' "$scratch/ranks" \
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
state=$(cut -d' ' -f3 "/proc/${ranks[0]}/stat" 2>/dev/null || true)
[[ $state != [RS] ]] || fail "the other rank still runs"
