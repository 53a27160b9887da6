#!/usr/bin/env bash
# A matrix past a cgroup's limit is refused. The groups are mock files, in a mount namespace of
# this script's own.
if [[ ${1:-} != inside ]]; then
  unshare --map-root-user --mount mount --bind /dev/null /proc/self/cgroup 2>/dev/null || exit 77
  exec unshare --map-root-user --mount "$0" inside
fi
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

export OMPI_MCA_odls_base_sigkill_timeout=0 # or a failed job lingers
groups=$scratch/groups
mkdir -p "$groups"/{job/step,own0,own1,memory}
for limit in {job,own0,own1}/memory.max memory/memory.limit_in_bytes; do
  echo $((32 << 20)) >"$groups/$limit"
done
echo max >"$groups/job/step/memory.max"
mount --bind "$groups" /sys/fs/cgroup

# fill RANKS LINE OPTIONS...: each rank sees that line in /proc/self/cgroup, with its rank for @.
fill() {
  # shellcheck disable=SC2016 # for the inner shell
  on "$1" bash -c 'echo "${1/@/${OMPI_COMM_WORLD_RANK:-0}}" >"$0/$$"
    mount --bind "$0/$$" "/proc/$$/cgroup" && exec anole run -o dlaset --uplo General -g 0 -w "${@:2}"' \
    "$scratch" "${@:2}"
}

# n = 2400 takes 44 MiB.
expect 0 ';dlaset;' fill 1 0::/job/step -n 1900
expect 1 'room for 32.0 MiB' fill 1 0::/job/step -n 2400 --mtxfmt 1
expect 1 'out of memory' fill 1 $'5:cpu:/\n4:memory:/not/mounted\n0::/' -n 2400 --mtxfmt 0
[[ -n ${MPIRUN:-} ]] || exit 0
expect 1 'room for 32.0 MiB' fill 2 0::/job/step -n 2400 --mtxfmt 1
expect 0 ';dlaset;' fill 2 0::/own@ -n 2400 --mtxfmt 1
