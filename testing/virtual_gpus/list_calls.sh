#!/usr/bin/env bash
# list_calls.sh LIBRARY OUTPUT: the functions of cuBLAS and cuSOLVER that a library calls.
set -euo pipefail
nm --dynamic --undefined-only "$1" |
  sed -En 's/.* (cu(blas|solver)\w+).*/ANOLE_WATCH(\1)/p' >"$2"
