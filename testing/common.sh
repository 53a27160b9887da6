# shellcheck shell=bash
# Sourced by the test scripts.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TMPDIR=$scratch

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# on RANKS COMMAND...: does nothing for several ranks in a build without MPI.
on() {
  local ranks=$1
  shift
  if [[ -n ${MPIRUN:-} ]]; then
    timeout "${ANOLE_TEST_SECONDS:-300}" "$MPIRUN" -np "$ranks" "$@" </dev/null
  elif ((ranks == 1)); then
    timeout "${ANOLE_TEST_SECONDS:-300}" "$@"
  fi
}

# in_parallel COUNT COMMAND...: the command once for each line of the input, with that line's words.
# Each has a folder of its own, since Open MPI's processes race to make and remove a common one.
# They are many and short, so they start without OpenBLAS's spinning and hwloc's plugins.
in_parallel() {
  # shellcheck disable=SC2016 # for the inner shell
  OPENBLAS_THREAD_TIMEOUT=4 HWLOC_PLUGINS_PATH=/dev/null \
    xargs -P "$1" -L 1 bash -c 'TMPDIR=$(mktemp -d -p "$0") "$@"' "$scratch" "${@:2}"
}

# expect STATUS PATTERN COMMAND...: the command ends so, and prints a line that matches.
expect() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  "$@" >"$scratch/output" 2>&1 || status=$?
  if ((status != wanted)) || ! grep -Eq -- "$pattern" "$scratch/output"; then
    cat "$scratch/output" >&2
    fail "'$*' ended with $status; expected $wanted and /$pattern/"
  fi
}

# Whether the launcher is that of Open MPI, in a major version that matches the pattern.
is_open_mpi() {
  [[ -n ${MPIRUN:-} && $("$MPIRUN" --version 2>&1) =~ \((Open\ MPI|OpenRTE)\)\ $1 ]]
}

# planned_bytes RANKS OPTIONS...: what each rank sends by the plan, on one line.
planned_bytes() {
  anole plan -N "$1" --grids none --per-rank "${@:2}" |
    awk -F';' 'NR == 1 { for (k = 1; k <= NF; ++k) if ($k == "sent") sent = k } NR > 2 { print $sent }' | xargs
}

# sent_bytes RANKS COMMAND...: the same for a job, by Open MPI's own count.
sent_bytes() {
  rm -f "$scratch"/sent.*
  OMPI_MCA_pml=ob1,monitoring OMPI_MCA_pml_monitoring_enable=2 OMPI_MCA_pml_monitoring_enable_output=3 \
    OMPI_MCA_pml_monitoring_filename=$scratch/sent "${@:2}" >/dev/null
  cat "$scratch"/sent.* | awk -v ranks="$1" '$1 == "E" { sent[$2] += $4 }
    END { for (r = 0; r < ranks; ++r) printf "%d\n", sent[r] }' | xargs
}
