#!/usr/bin/env bash
# How the cores of an imaginary host form groups.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"

export HWLOC_SYNTHETIC='package:2 l3:2 core:2 pu:1' STARPU_HOME=$scratch XDG_CACHE_HOME=$scratch
grouped() {
  expect 0 "^anole: rank 0 has the groups ${1//[\{\}]/.}\$" \
    env CHAMELEON_PARALLEL_WORKER_SHOW=1 "$2" anole info -g 0 "${@:3}"
}
grouped '{0,1,2,3} {4,5,6,7}' CHAMELEON_PARALLEL_WORKER_LEVEL=socket
grouped '{0,1} {2,3} {4} {5}' CHAMELEON_PARALLEL_WORKER_LEVEL=Package:2 -t 6
grouped '{0,1} {2,3} {4,5} {6,7}' CHAMELEON_PARALLEL_KERNEL=1
expect 0 ': 8 CPU workers' env CHAMELEON_PARALLEL_WORKER_LEVEL=L3 CHAMELEON_PARALLEL_KERNEL=0 \
  anole info -g 0
