#!/usr/bin/env bash
# anole tune, and the runs after it.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

expect 1 'seconds' anole tune --seconds 0
expect 1 'cannot write /dev/null/.*Not a directory' env ANOLE_TUNING_DIR=/dev/null/x anole tune

unset ANOLE_TUNING_DIR
export XDG_CACHE_HOME=$scratch
expect 0 "^stored in $scratch/anole/" anole tune --seconds 1 -t 2
file=$(echo "$scratch"/anole/*)
[[ -f $file && $file == *.json ]] || fail "the folder has $file"
expect 0 "^tuning: $file" anole info
grep WARNING "$scratch/output" | grep -v 'WARNING: the binding leaves' &&
  fail "a run does not accept what tune has stored"

sed -Ei 's/"tile": [0-9]+/"tile": 130/; s/"streams": [0-9]+/"streams": 3/' "$file"
expect 0 ';dpotrf;2;0;1;1;0;130;.*SUCCESS' anole run -o dpotrf -n 700 -t 2 -g 0 -c
expect 0 "^anole: tuning: $file" env ANOLE_VERBOSE=1 anole run -o dpotrf -n 10
expect 0 ': 64 at n = 4096' env CHAMELEON_TILE_SIZE=64 anole info
expect 0 '^tuning: none' env ANOLE_TUNING_DIR=/dev/null anole info
if grep -q '"gpu"' "$file"; then
  expect 0 ' 3 streams' anole info
  expect 0 ' 5 streams' env STARPU_NWORKER_PER_CUDA=5 anole info
fi

# The stored rates decide whether rank 0's arrays are worth spreading.
if [[ -n ${MPIRUN:-} ]]; then
  for case in '0.01 copied to' '9000 in place on'; do
    sed -Ei "s/\"gflops\": [0-9.]+/\"gflops\": ${case%% *}/" "$file"
    ANOLE_VERBOSE=1 expect 0 "${case#* }" on 2 anole run -o dpotrf -n 300 --api 1 -t 1 -g 0 -w
  done
  expect 1 'tune runs on one rank' on 2 anole tune
fi
