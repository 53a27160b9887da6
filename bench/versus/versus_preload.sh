#!/usr/bin/env bash
# One unchanged program, with and without a drop-in library, which has to serve the large calls.
#
#   versus_preload.sh BUILD pzgemm|pzpotrf|grids|zgemm|zpotrf|small [ORDER [RANKS [PEER'S RANKS]]]
#
# ScaLAPACK has a rank on each core, and the preload has 4 ranks. A slow peer runs once.
set -euo pipefail
build=$(realpath "$1") routine=$2 order=${3:-16384} ranks=${4:-4} peer_ranks=${5:-$(nproc)}
library=lapack rounds=1 runs=4 peer_runs=1 ours=(env) peer=(env)
wanted="^$routine served 4 forwarded 0"
case $routine in
  grids)
    order=${3:-256} peer_ranks=$ranks runs=21 peer_runs=21 wanted='^pzpotrf served 42 forwarded 0'
    export ANOLE_DROPIN_MIN=0
    ;;&
  pzgemm | pzpotrf | grids)
    library=scalapack
    mpirun=("${MPIRUN:-mpirun}" --bind-to none -np)
    ours=("${mpirun[@]}" "$ranks" env OMP_NUM_THREADS=$((($(nproc) + ranks - 1) / ranks)))
    peer=("${mpirun[@]}" "$peer_ranks" env OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1)
    ;;
  zgemm | zpotrf) export ANOLE_DROPIN_MIN=${ANOLE_DROPIN_MIN:-0} ;;
  small) order=${3:-8} rounds=9 runs=3 peer_runs=3 wanted=SUCCESS ;;
  *) sed -n 4p "$0" >&2 && exit 2 ;;
esac
[[ $routine == small ]] || ours+=(ANOLE_VERBOSE=1)
program=("$build/bin/unchanged_$library" "${routine#*z}" "$order")

ours+=(LD_PRELOAD="$build/lib/libanole_$library.so")
with='' without=''
for ((round = 0; round < rounds; ++round)); do
  if ! with+=$("${ours[@]}" "${program[@]}" "$runs" 2>&1)$'\n' ||
    ! grep -q "$wanted" <<<"$with"; then
    echo "$with" && exit 1
  fi
  without+=$("${peer[@]}" "${program[@]}" "$peer_runs")$'\n' || { echo "$without" && exit 1; }
done

seconds() { grep -E '^[0-9]+\.[0-9]+$' <<<"$1"; }
median() { sort -g | awk '{ t[NR] = $1 } END { print t[int((NR + 1) / 2)] }'; }
# Small calls take so little time that any other work on the machine shows. Their best run counts.
[[ $routine != small ]] || median() { sort -g | sed -n 1p; }
awk -v name="$routine n = $order" -v peer="$(seconds "$without" | median)" \
  -v first="$(seconds "$with" | head -n 1)" -v later="$(seconds "$with" | tail -n +2 | median)" \
  'BEGIN { printf "%s: without %.4f s; with %.4f s, ratio %.2f; first run %.4f s, %.2f\n",
           name, peer, later, peer / later, first, peer / first }'
