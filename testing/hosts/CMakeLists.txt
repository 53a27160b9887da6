# Several hosts, as network namespaces. tools/on-hosts starts them through Open MPI 4.
if(NOT ANOLE_MPI_VERSION MATCHES "(Open MPI|OpenRTE)\\) 4")
  return()
endif()
set(hosts ${CMAKE_CURRENT_SOURCE_DIR}/hosts.sh)
foreach(case families unlike slow-link traffic)
  anole_test(hosts.${case} COMMAND ${hosts} ${case})
endforeach()
find_library(ANOLE_SCALAPACK NAMES scalapack-openmpi scalapack)
if(ANOLE_SCALAPACK)
  anole_test(hosts.scalapack COMMAND ${hosts} scalapack $<TARGET_FILE:anole_scalapack>)
endif()
anole_test(hosts.killed COMMAND ${PROJECT_SOURCE_DIR}/testing/runtime/killed.sh
                                ${PROJECT_SOURCE_DIR}/tools/on-hosts 1 1 1 --)
anole_test(hosts.slurm LABELS long COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slurm.sh)
anole_test(versus.plan LABELS long
           COMMAND ${PROJECT_SOURCE_DIR}/bench/versus/versus_plan.sh ${PROJECT_BINARY_DIR} 1000 2:1gbit)
