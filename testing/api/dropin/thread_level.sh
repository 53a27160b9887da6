#!/usr/bin/env bash
# thread_level.sh LIBRARY: libanole_scalapack raises MPI's thread level no further than it must.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"

# This component of Open MPI 4 refuses MPI_THREAD_MULTIPLE.
! is_open_mpi 4 || export OMPI_MCA_osc=pt2pt
expect 0 '^serialized' on 2 env LD_PRELOAD="$1" dropin_thread_level
expect 0 '^multiple$' on 1 env LD_PRELOAD="$1" dropin_thread_level multiple
expect 0 '^multiple$' on 1 env LD_PRELOAD="$1" OMPI_MPI_THREAD_LEVEL=3 dropin_thread_level
