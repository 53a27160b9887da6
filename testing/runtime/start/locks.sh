#!/usr/bin/env bash
# locks.sh NO_LOCKS: the lock that lets one process start at a time.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
unset XDG_CACHE_HOME
export STARPU_HOME=$scratch/no-locks
solve=(timeout 60 anole run -o dposv -n 50 -b 16 -t 1 -g 0 -c)

expect 0 SUCCESS env LD_PRELOAD="$1" "${solve[@]}"
compgen -G "$scratch/anole-*/.starpu/sampling/bus/*.config" >/dev/null ||
  fail "the timings are not kept for the next start"
# The home may hold timings from a host that mounts it with locks.
expect 0 SUCCESS "${solve[@]}"
rm -r "$scratch"/anole-*
expect 0 SUCCESS env LD_PRELOAD="$1" "${solve[@]}"

[[ -n ${MPIRUN:-} ]] || exit 0
rm -r "$scratch"/anole-*
expect 0 SUCCESS on 2 env LD_PRELOAD="$1" "${solve[@]}"
# With this variable, StarPU's start has a barrier.
expect 0 SUCCESS on 2 env STARPU_DISPLAY_BINDINGS=1 "${solve[@]}"
