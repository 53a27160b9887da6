#!/usr/bin/env bash
# valgrind.sh SOURCE: the BLAS and LAPACK stay within the arrays that Anole hands them.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
"$1/tools/install-packages" valgrind

cat >"$scratch/suppressions" <<'END'
{
  The dynamic loader compares strings a word at a time
  Memcheck:Addr8
  fun:strncmp
  fun:is_dst
}
END
# A row's next element is a column away, so the gaps between blocks are wide.
for kernels in Prescott Haswell; do
  OPENBLAS_CORETYPE=$kernels valgrind --quiet --error-exitcode=1 --suppressions="$scratch/suppressions" \
    --redzone-size=4096 --undef-value-errors=no anole_tests --gtest_filter='ArrayEnds*'
done
