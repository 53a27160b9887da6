#!/usr/bin/env bash
# fuzz.sh LIBFUZZER_OPTIONS...: fuzzes each parser in turn, starting from its samples.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

export ASAN_OPTIONS=detect_leaks=0 # of MPI's; tools/sanitize looks for ours
targets=$(anole_fuzz)
for target in $targets; do
  mkdir "$scratch/$target"
  # The longest list of values takes 48 MB.
  ANOLE_FUZZ_TARGET=$target anole_fuzz -timeout=20 -malloc_limit_mb=64 -verbosity=0 -print_funcs=0 \
    -dict="$(dirname "$0")/words.dict" "$@" "$scratch/$target" || fail "$target"
done
