#!/usr/bin/env bash
# The anole program's options, columns and exit status.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

expect 0 '^Id;Function;threads;gpus;P;Q;mtxfmt;nb;uplo;n;lda;seedA;tsub;time;gflops;RETURN$' \
  chameleon_ztesting -o POTRF -n 10:30:10 -n 7 -b 4,8 -t 1 -c
[[ $(cut -d';' -f1,2,4,8-10 "$scratch/output" | sed -n '2p;5p;9p' | xargs) == \
  "0;zpotrf;0;4;121;10 3;zpotrf;0;4;121;7 7;zpotrf;0;8;121;7" ]] || fail "the order of the runs"

expect 0 'zgemm .* ConjTrans +Trans .*\(1\.000000e\+00,-2\.000000e\+00\) +\(-3\.0' \
  anole run -o zgemm -n 8 -H --transA chamconjtrans --transB 112 -x '(1,-2)' -y -3
expect 0 'slange .* Frb ' anole run -o slange -n 8 -H --norm ' Frobenius '
expect 0 ';dsyrk;' anole run -o syrk -n 8

expect 1 'potrf +sdcz' anole run -o help
expect 1 'op must name one of these' anole run -n 8
expect 1 "'dgemm' is none" chameleon_stesting -o dgemm
expect 1 "--n: 'ten' is not an integer" anole run -o dgemm -n ten
expect 1 "--n: '1,000' may be one number or a list" anole run -o dgemm -n 1,000
expect 0 '^warning: --n 1,100 is read as two values' anole run -o dgemm -n 1,100
expect 1 "--alpha: '0,05' may be one number or a list" anole run -o dgemm -n 8 -x 0,05
expect 1 "--niter: '1,000' is not an integer" anole run -o dgemm -l 1,000
expect 1 "'0x10' is not an integer" anole plan -o potrf -N 0x10
expect 0 '^19;dpotrf;.*;121;20;20;' anole run -o dpotrf -n '010, 020' -l 010 -t 1
expect 0 '^zgemm-cpu,100,' anole bench --csv -n 0100 -l 1 zgemm-cpu
expect 1 'positive step' anole run -o dgemm -n 1:5:0
expect 1 'neither a list' anole run -o dgemm -n 1:5,7
expect 1 'neither a list' anole run -o dgemm -n '(1:5)'
expect 1 'not one of Upper, Lower, General' anole run -o dpotrf --uplo sideways
expect 1 '--lda 5 is less' anole run -o dpotrf -n 10 -A 5
expect 1 'does not divide' anole run -o dpotrf -P 7
expect 1 'threads' anole run -o dpotrf -t -2
expect 2 '-1\.000000e\+00;FAILED' anole run -o dpotrf -n 8,9 --uplo General -c

expect 0 '^zgemm-cpu,300,[0-9]+,(OpenBLAS|MKL|BLIS),.*,SUCCESS$' anole bench --csv -n 300 -l 1 zgemm-cpu
expect 0 'dpotrf-upper-cpu .* SUCCESS' anole bench -n 600 -l 1
expect 0 '^dpotrf-malloc-cpu,300,.*,SUCCESS$' anole bench --csv -n 300 -l 1 dpotrf-malloc-cpu
expect 0 '^zgetrs,rhs-16,256,.*,SUCCESS$' anole bench --sweep --csv -g 0 -n 256 -l 1
expect 0 '^worst ratio: dpotrf square at n = 512, [0-9.]+$' anole bench --sweep -g 0 --from 512 -n 512 dpotrf
expect 1 "the sweep has no 'cgemm'" anole bench --sweep cgemm
expect 1 'no order from 0 to 100' anole bench --sweep -g 0 -n 100
expect 0 'zpotrf-upper-host' anole bench --list
expect 1 "no case 'dgetrf'" anole bench dgetrf
expect 0 'runtime: serial' env ANOLE_RUNTIME=serial anole info

# With -S, tasks wait for the end of the submission, unless the routine always blocks.
expect 0 dgemm anole run -o dgemm -n 800 -b 400 -t 1 -g 0 -S
tail -n 1 "$scratch/output" | awk -F';' '{ exit !($(NF - 2) < $(NF - 1)) }' || fail "gemm has blocked"
expect 0 dgeqrf anole run -o dgeqrf -n 400 -t 1 -g 0 -S
tail -n 1 "$scratch/output" | awk -F';' '{ exit !($(NF - 2) <= $(NF - 1)) }' || fail "geqrf's time"

# Reference figures.
figures=$scratch/figures.csv
anole bench --csv -n 200 -l 1 zgemm-cpu | sed -E 's/^/here,/; s/,[0-9.]+,SUCCESS/,0.001,SUCCESS/' >"$figures"
printf 'dream,zgemm-cpu,100,96,OpenBLAS,1,0.001,5,1000,SUCCESS\r\n\r\n' >>"$figures"
expect 0 '^zgemm-cpu +200 .* SUCCESS .* 0\.001 here$' anole bench -l 1 --compare "$figures"
expect 1 '^zgemm-cpu,100,.*,SLOW,5,1000\.000,dream$' anole bench --csv -l 1 --compare "$figures" --machine dream
expect 1 'no figure for dpotrf-lower-cpu' anole bench dpotrf-lower-cpu --compare "$figures"
expect 1 'built-in reference has no figures of dream' anole bench --compare --machine dream
sed 's/^dream,zgemm-cpu/dream,zgemm_cpu/' "$figures" >"$scratch/mistyped.csv"
expect 0 "unknown case 'zgemm_cpu'" anole bench --list --compare "$scratch/mistyped.csv"
sed '1s/gflops,ratio/ratio,gflops/' "$figures" >"$scratch/swapped.csv"
expect 1 'swapped.csv:1: the header must be machine,' anole bench --list --compare "$scratch/swapped.csv"
printf 'a,b,1,1,c,1,1,1,1,%s\n' "$(printf '\377%.0s' {1..70})" >"$scratch/binary.csv"
expect 1 "cell, '(.xFF){40}\.{3}', is not" anole bench --list --compare "$scratch/binary.csv"
echo 'here,zgemm-cpu,100,96,OpenBLAS,1,1,5,nan,SUCCESS' >>"$figures"
expect 1 "figures.csv:5: 'nan' is not a number" anole bench --compare "$figures"

# Input files.
input=$scratch/input
printf '\xef\xbb\xbf# A sweep\r\n\r\nOP\t=\tpotrf\r\n N = 10:20:10 # two\r\nUplo=lower\r\ncheck = 1\r\nshoe = 9\r\nthreads = 1' >"$input"
expect 0 "input:7: warning: there is no option 'shoe'" chameleon_ztesting -o gemm -n 7 -t 2 -f "$input"
[[ $(grep zpotrf "$scratch/output" | cut -d';' -f3,9,10,16 | xargs) == \
  "1;122;7;SUCCESS 1;122;10;SUCCESS 1;122;20;SUCCESS" ]] || fail "the runs of an input file"

refuses_line() {
  printf 'op = potrf\n\n%s\n' "$1" >"$input"
  expect 1 "input:3: $2" anole run -f "$input"
}
refuses_line 'n = ten' "--n: 'ten' is not an integer"
refuses_line 'n = 1,000' "--n: '1,000' may be one number or a list"
refuses_line 'n 10' ".* is not of the form 'name = values'"
refuses_line $'n = 1\xc2\xa0000' "--n: '1.xC2.xA0000' is not"
refuses_line 'n =' "'n' has no value"
refuses_line 'niter = 0' '--niter'
refuses_line 'op = help' "--op 'help' is none"
refuses_line "file = $input" 'an input file cannot name another'
expect 1 'cannot read .*absent: No such file' anole run -f "$scratch/absent"

# Distributions.
table=$scratch/table
printf '2 3\n0 1 2\n3 3 1\n' >"$table"
expect 1 "table:2: a rank must be an integer from 0 to 0, not '1'" anole run -o potrf --custom "$table"
expect 1 'give only one' anole run -o potrf --custom "$table" --symmetric
expect 1 'nearest are for 28 and 32' anole plan -o potrf -N 30 --symmetric

# Plans.
expect 1 'give --ranks' anole plan -o potrf
expect 1 'not for 2000000' anole plan -o potrf -N 2000000
expect 1 'does not divide the 6' anole plan -o potrf -N 6 -P 4
expect 1 'not --api 1' anole plan -o potrf -N 6 --api 1
expect 1 'a link cannot carry 0 bytes' anole plan -o potrf -N 6 --bandwidth 0
expect 1 'cannot do nan flops' anole plan -o potrf -N 6 --gflops nan
expect 1 'no rank 6 among 6' anole plan -o potrf -N 6 --rank 6
expect 0 ';fanout;tsub$' anole plan -o potrf -N 6 --rank 5
on_gpus=(-g 1 --per-host 1 --bandwidth 5)
expect 0 ';suggested;4x4;.*;network$' anole plan -o gemm -N 16 -n 16000 -b 1000 "${on_gpus[@]}"
expect 0 ';suggested;4x4;1000;' anole plan -o gemm -N 16 -n 100000 -b 1000 "${on_gpus[@]}" # found on larger tiles
expect 0 ';suggested;16x1;' anole plan -o gemm -N 16 -m 160000 -n 1000 -k 1000 -b 1000 -t 2
expect 0 ';suggested;symmetric;' anole plan -o potrf -N 28 -n 56000 -b 500 --uplo Lower --grids all "${on_gpus[@]}"
awk -F';' '$3 == "other" && $4 == "symmetric" { symmetric = $14 }
  $4 ~ /x/ && (!grid || $14 < grid) { grid = $14 }
  END { exit !(symmetric > 0 && grid / symmetric >= 1.4) }' "$scratch/output" ||
  fail "the symmetric distribution saves less than a factor of 1.4"

# sends_as_planned RANKS OPTIONS...: each rank sends what the plan says, by Open MPI's own count.
sends_as_planned() {
  local ranks=$1 planned real
  shift
  planned=$(planned_bytes "$ranks" "$@")
  real=$(sent_bytes "$ranks" on "$ranks" anole run -w -t 1 -g 0 "$@")
  [[ $planned == "$real" && $real == *000* ]] || fail "$*: planned '$planned', but sent '$real'"
}
[[ -z ${MPIRUN:-} ]] || expect 0 'SUCCESS' on 4 anole run -o zposv -n 70 -r 9 -b 8 -t 1 -c --custom "$table"
if is_open_mpi '[0-9]'; then
  sends_as_planned 4 -o dpotrf -n 730 -b 100 -P 2
  sends_as_planned 4 -o zpotrf -n 730 -b 100 --uplo Lower --custom "$table"
  sends_as_planned 3 -o dpotrf -n 730 -b 100 --symmetric
  sends_as_planned 4 -o dposv -n 730 -r 130 -b 100
  for algorithm in summa_a summa_b summa_c; do
    CHAMELEON_GEMM_ALGO=$algorithm sends_as_planned 4 -o dgemm -m 530 -n 410 -k 620 -b 100 -P 2
  done
fi

expect 0 'potrf' anole run -o dpotrf -n 64 -b 16 --timeline "$scratch/run.svg" --profile
grep -q '>trsm' "$scratch/run.svg" || fail "the timeline lacks a kernel"
grep -q generate "$scratch/run.svg" "$scratch/output" && fail "more than the timed call is shown"
[[ ! -e $scratch/run.svg.json.tmp ]] || fail "the temporary trace is left"
expect 1 'no-such-folder' anole run -o dpotrf -n 64 --timeline "$scratch/no-such-folder/run.svg"
