#!/usr/bin/env bash
# Runs a command on the first GPU that OpenCL offers; without one, tells CTest that the test is skipped.
set -euo pipefail
found=$(anole info)
[[ $found == *$'\n  0: '* ]] || exit 77
STARPU_NOPENCL=1 exec "$@"
