#!/usr/bin/env bash
# anole exec: its table, its reasons, and that it stays out of the program's way.
#
#   exec.sh [long]
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
export STARPU_NCUDA=0

expect 0 '^dpotrf +1 +[0-9.]+ +0 +0\.000$' env ANOLE_DROPIN_MIN=1000 anole exec -- dropin_lapack invert
grep -Eq '^all +2 ' "$scratch/output" || fail "the total"
! grep 'nothing was served' "$scratch/output" || fail "two calls were"
expect 0 'nothing was served: on this machine' anole exec -- dropin_lapack invert
grep -Eq '^dpotri +0 +0\.000 +1 ' "$scratch/output" || fail "dpotri was passed on"
expect 0 'nothing was served: all calls were too small' env ANOLE_DROPIN_MIN=5000 anole exec dropin_lapack invert
expect 0 'nothing was served: no call' anole exec -- dropin_lapack query

# Factorizations gain on cores, but only many of them repay the start.
if taskset -c 0,1 true 2>/dev/null && command -v unchanged_lapack >/dev/null; then
  expect 0 'too short to repay the start' taskset -c 0,1 anole exec -- unchanged_lapack potrf 2048 1
  [[ ${1:-} != long ]] || expect 0 '^zpotrf +2 +[0-9.]+ +8 ' taskset -c 0,1 anole exec -- unchanged_lapack potrf 4096 10
fi

# The processes that it starts count too.
expect 0 '^dpotrf +0 +0\.000 +2 ' anole exec -- sh -c 'dropin_lapack invert; dropin_lapack invert'
[[ $(echo in | anole exec -- sh -c 'cat; printf "<%s>" "$@"' sh --help '' 'a b' '[c,d]' -- 2>/dev/null) == $'in\n<--help><><a b><[c,d]><-->' ]] ||
  fail "the arguments or the streams"
expect 7 'nothing was served' anole exec -- sh -c 'exit 7'
expect 127 'cannot run no-such-program' anole exec -- no-such-program
expect 1 'command is required' anole exec
# shellcheck disable=SC2016 # for the inner shell
expect 9 '^relayed$' anole exec -- sh -c 'trap "echo relayed; exit 9" TERM; sleep 0.2; kill $PPID; sleep 1'
# shellcheck disable=SC2016
expect 137 'nothing was served' anole exec -- sh -c 'kill -KILL $$'

if [[ -n ${MPIRUN:-} ]] && command -v unchanged_scalapack >/dev/null; then
  expect 0 '^pzpotrf +2 ' on 2 env ANOLE_DROPIN_MIN=200 anole exec -- unchanged_scalapack potrf 300 2
  (($(grep -c '^routine' "$scratch/output") == 1)) || fail "only rank 0 prints"
fi
! compgen -G "$scratch/anole-*" || fail "a report is left"
