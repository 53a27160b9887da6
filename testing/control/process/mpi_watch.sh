#!/usr/bin/env bash
# Anole keeps to MPI's thread level, and no failure of MPI passes silently.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"

watch=(on 2 timeout 40 anole_mpi_watch)
for level in plain funneled serialized; do
  expect 0 passed "${watch[@]}" "$level"
done
expect 2 'caught Context: MPI_Comm_dup failed' "${watch[@]}" multiple MPI_Comm_dup
for function in MPI_Allgather MPI_Isend; do
  expect 1 "$function failed: .*ending the job" "${watch[@]}" multiple "$function"
done
