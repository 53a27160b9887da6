#!/usr/bin/env bash
# anole info and anole tune, on an OpenCL device.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"

export ANOLE_TUNING_DIR=$scratch/tuning
expect 0 '^OpenCL: dgemm with 128 x 128 .*: [0-9.]*[1-9][0-9.]* Gflop/s' anole tune --seconds 1
file=$(echo "$ANOLE_TUNING_DIR"/*)
grep -q '"xgemm"' "$file" || fail "the folder has $file"
expect 0 "^tuning: $file" anole info
grep -q '^  0: .*, in use' "$scratch/output" || fail "the device is not listed"
expect 0 SUCCESS anole run -o dgemm -n 1300 -m 1300 -k 1300 -b 1300 -t 0 -c -w
