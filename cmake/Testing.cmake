# anole_test(<name> [RANKS n] [TIMEOUT seconds] [GPU] [LIGHT] [LABELS ...] [ENVIRONMENT ...] COMMAND ...)
#
# A GPU test reports as skipped on a machine without one. A test of more ranks than the build allows
# is left out. Scripts find the programs on the PATH, and the launcher in MPIRUN. Only LIGHT tests
# run beside each other.

set(ANOLE_MPIRUN "")
if(ANOLE_USE_MPI)
  set(ANOLE_MPIRUN ${MPIEXEC_EXECUTABLE})
  execute_process(COMMAND ${ANOLE_MPIRUN} --version OUTPUT_VARIABLE ANOLE_MPI_VERSION ERROR_QUIET)
endif()

# What every test program may include.
add_library(anole_test_headers INTERFACE)
anole_reaches(anole_test_headers INTERFACE testing cli bench api coreblas)

# Open MPI 4 and 5, and MPICH: allow containers and small machines, stay on this host, and start
# quickly.
# PoCL, which hwloc may load, would hide every integer division by zero.
# MKL: grant more threads than there are cores, and let them sleep at once.
set(ANOLE_TEST_ENVIRONMENT
  MPIRUN=${ANOLE_MPIRUN} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1
  OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_mtl=^ofi,psm,psm2 OMPI_MCA_osc=^ucx
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_if_include=lo
  HYDRA_IFACE=lo UCX_TLS=self,sm FI_TCP_IFACE=lo FI_SOCKETS_IFACE=lo
  MKL_DYNAMIC=FALSE KMP_BLOCKTIME=0
  STARPU_HOME=${PROJECT_BINARY_DIR}/starpu-home ANOLE_TUNING_DIR=/dev/null POCL_SIGFPE_HANDLER=0)

function(anole_test name)
  cmake_parse_arguments(test "GPU;LIGHT" "RANKS;TIMEOUT" "LABELS;ENVIRONMENT;COMMAND" ${ARGN})
  if(test_RANKS GREATER 1 AND NOT ANOLE_USE_MPI OR test_GPU AND NOT ANOLE_USE_CUDA)
    return()
  endif()
  if(test_RANKS AND ANOLE_USE_MPI)
    list(PREPEND test_COMMAND ${ANOLE_MPIRUN} -np ${test_RANKS})
  endif()
  if(test_RANKS GREATER 1)
    list(APPEND test_LABELS mpi)
  endif()
  if(test_GPU)
    list(PREPEND test_COMMAND ${PROJECT_SOURCE_DIR}/testing/with_gpu.sh)
    list(APPEND test_LABELS gpu)
  endif()
  set(seconds 600)
  if(test_TIMEOUT)
    set(seconds ${test_TIMEOUT})
  elseif(long IN_LIST test_LABELS)
    set(seconds 3600)
  endif()
  add_test(NAME ${name} COMMAND env ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT ${seconds} SKIP_RETURN_CODE 77 LABELS "${test_LABELS}"
    ENVIRONMENT "${ANOLE_TEST_ENVIRONMENT};${test_ENVIRONMENT}"
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(NOT test_LIGHT)
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endfunction()
