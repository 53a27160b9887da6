#!/usr/bin/env bash
# compute_sanitizer.sh [TOOL]...: our CUDA kernels, and not the vendor's, under these tools or all.
# shellcheck source=testing/tests/scripts/common.sh
source "$(dirname "$0")/common.sh"
command -v compute-sanitizer >/dev/null || exit 77

# Each tile has an allocation of its own, so that an access past its end shows.
export STARPU_NCPU=0 STARPU_SUBALLOCATOR=0
(($#)) || set -- memcheck racecheck synccheck
for tool; do
  checked=(compute-sanitizer --tool "$tool" --kernel-name kns=anole --error-exitcode 1
    --report-api-errors no anole_tests)
  on 1 "${checked[@]}" --gtest_filter='GpuKernels*'
  on 2 "${checked[@]}" --gtest_filter='GpuKernels*Spectrum'
done
