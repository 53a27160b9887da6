#!/usr/bin/env bash
# An application, as Debian builds it, gives the same answers with every call served as without.
#
#   run.sh r|octave|gpaw|espresso|cp2k
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../../common.sh"
here=$(realpath "$(dirname "$0")") ranks=1 result='^result'
case $1 in
  r) job=(Rscript "$here/job.R") served=(dgemm dsyrk dpotrf dpotri dtrsm dgesv dsyevr dgesdd dgeqp3) ;;
  octave) job=(octave-cli -q "$here/job.m") served=(dgemm dpotrf dtrtrs dsyev dsygv dgesvd dgelsd dgetri) ;;
  gpaw) job=(gpaw python "$here/water.py") served=(dgemm dsyrk dpotrf dsygvd) ;;
  espresso) job=(pw.x -in "$here/silicon.in") result='^!' served=(zgemm zhegvx) ;;
  cp2k) job=(cp2k.psmp -i "$here/water.inp") ranks=2 result='ENERGY\| Total' served=(pdpotrf pdsyevd pdtrsm) ;;
  *) fail "there is no application $1" ;;
esac
command -v "${job[0]}" >/dev/null || { echo "${job[0]} is not installed" && exit 77; }
cd "$scratch"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
answers() { on "$ranks" "$@" "${job[@]}" | grep -E "$result" | grep -Eo -- '-?[0-9]+\.[0-9e+-]+'; }

answers >stock
answers env ANOLE_DROPIN_MIN=0 anole exec -- >ours 2>table || fail "$(cat table)"
cat table
paste stock ours | awk '{ print } NF != 2 || ($1 - $2) ^ 2 > 1e-16 * $1 ^ 2 { bad = 1 } END { exit bad || !NR }' ||
  fail "the answers differ"
for routine in "${served[@]}"; do grep -Eq "^$routine +[1-9]" table || fail "$routine was not served"; done
awk '$1 == "all" { exit $4 > ($2 + $4) / 10 }' table || fail "over a tenth of the calls were passed on"
