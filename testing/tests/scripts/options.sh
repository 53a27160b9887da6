#!/usr/bin/env bash
# The anole program's options, columns and exit status.
# shellcheck source=testing/tests/scripts/common.sh
source "$(dirname "$0")/common.sh"

expect 0 '^Id;Function;threads;gpus;P;Q;mtxfmt;nb;uplo;n;lda;seedA;tsub;time;gflops;RETURN$' \
  chameleon_ztesting -o POTRF -n 10:30:10 -n 7 -b 4,8 -t 1 -c
[[ $(cut -d';' -f1,2,4,8-10 "$scratch/output" | sed -n '2p;5p;9p' | xargs) == \
  "0;zpotrf;0;4;121;10 3;zpotrf;0;4;121;7 7;zpotrf;0;8;121;7" ]] || fail "the order of the runs"

expect 0 'zgemm .* ConjTrans +Trans .*\(1\.000000e\+00,-2\.000000e\+00\) +\(-3\.0' \
  anole run -o zgemm -n 8 -H --transA chamconjtrans --transB 112 -x '(1,-2)' -y -3
expect 0 'slange .* Frb ' anole run -o slange -n 8 -H --norm ' Frobenius '
expect 0 ';dsyrk;' anole run -o syrk -n 8

expect 1 'potrf +sdcz' anole run -o help
expect 1 "'dgemm' is none" chameleon_stesting -o dgemm
expect 1 "--n: 'ten' is not an integer" anole run -o dgemm -n ten
expect 1 'positive step' anole run -o dgemm -n 1:5:0
expect 1 'neither a list' anole run -o dgemm -n 1:5,7
expect 1 'not one of Upper, Lower, General' anole run -o dpotrf --uplo sideways
expect 1 '--lda 5 is less' anole run -o dpotrf -n 10 -A 5
expect 1 'does not divide' anole run -o dpotrf -P 7
expect 1 'threads' anole run -o dpotrf -t -2
expect 2 '-1\.000000e\+00;FAILED' anole run -o dpotrf -n 8,9 --uplo General -c

expect 0 '^zgemm-cpu,300,[0-9]+,OpenBLAS,.*,SUCCESS$' anole bench --csv -n 300 -l 1 zgemm-cpu
expect 0 'dpotrf-upper-cpu .* SUCCESS' anole bench -n 600 -l 1
expect 0 'zpotrf-upper-host' anole bench --list
expect 1 "no case 'dgetrf'" anole bench dgetrf
expect 0 'runtime: serial' env ANOLE_RUNTIME=serial anole info
