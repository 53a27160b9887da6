#!/usr/bin/env bash
# compute_sanitizer.sh [TOOL]...: our CUDA kernels, and not the vendor's, under these tools or all.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
command -v compute-sanitizer >/dev/null || exit 77

# Each tile has an allocation of its own, so that an access past its end shows.
export STARPU_NCPU=0 STARPU_SUBALLOCATOR=0
(($#)) || set -- memcheck racecheck synccheck
for tool; do
  checked=(compute-sanitizer --tool "$tool" --kernel-name kns=anole --error-exitcode 1
    --report-api-errors no)
  # With this option, racecheck hangs in the kernels that form clusters.
  [[ $tool != synccheck ]] || checked+=(--num-cuda-barriers 64)
  on 1 "${checked[@]}" anole_tests --gtest_filter='GpuKernels*'
  on 1 "${checked[@]}" anole_gallery --gtest_filter='EndsOfTheRange/2.*'
  on 2 "${checked[@]}" anole_tests --gtest_filter='GpuKernels*Spectrum'
done
