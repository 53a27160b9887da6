#!/usr/bin/env bash
# Programs that throw, exit or fork end with their own status, and do not hang.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"

ending=(timeout 40 anole_endings)
for program in exit exit exit exit-in-callback c-returns fork plan-twice plan-after-context \
  restart without-mpi; do
  expect 0 started "${ending[@]}" "$program"
done
expect 7 'caught no input' "${ending[@]}" throw-and-abort
[[ -n ${MPIRUN:-} ]] || exit 0

for program in throw throw-in-flight; do
  expect 1 'caught potrf: rank 0 has ended its context' on 2 "${ending[@]}" "$program"
  grep -q 'caught no input' "$scratch/output" || fail "$program: the handler has not run"
done
if is_open_mpi .; then
  expect 7 'caught no input' on 2 "${ending[@]}" throw-and-abort
  expect 1 'caught no input' on 2 "${ending[@]}" throw-alone
else
  # MPICH's launcher may lose what a rank prints before it aborts, and may report the signal with
  # which it has ended another.
  status=0
  on 2 "${ending[@]}" throw-and-abort >"$scratch/output" 2>&1 || status=$?
  ((status == 7)) || fail "throw-and-abort ended with $status, not with its handler's 7"
  status=0
  on 2 "${ending[@]}" throw-alone >"$scratch/output" 2>&1 || status=$?
  [[ $status == [19] && $(<"$scratch/output") == *'caught no input'* ]] ||
    fail "throw-alone ended with $status: $(<"$scratch/output")"
fi
expect 0 'rank 0 has exited' on 2 "${ending[@]}" first-rank-exits
for program in exit c-returns fork plan-twice restart; do
  expect 0 started on 2 "${ending[@]}" "$program"
done
