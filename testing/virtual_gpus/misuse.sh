#!/usr/bin/env bash
# misuse.sh VIRTUAL_GPUS: the tool catches each way of using another device's things.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
ulimit -c 0

misuse=(env LD_PRELOAD="$1" VIRTUAL_GPUS=2 VIRTUAL_GPUS_REPORT=1 virtual_gpus_misuse)
expect 0 'peaks 24 24; contexts 0 1$' "${misuse[@]}" nothing
for what in memory stream handle kernel-memory kernel-stream; do
  expect 134 'on GPU 0 uses .*, which belongs to GPU 1' "${misuse[@]}" "$what"
done
