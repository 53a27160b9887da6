# These tests stand in for functions of other libraries, so they are a program of their own.
add_executable(anole_worker_tests ${harness} faults.cpp groups.cpp)
target_link_libraries(anole_worker_tests PRIVATE anole::anole GTest::gmock fmt::fmt ${CMAKE_DL_LIBS})
target_compile_options(anole_worker_tests PRIVATE -O0)
target_compile_definitions(anole_worker_tests PRIVATE ANOLE_OWN_STARPU=$<BOOL:${ANOLE_OWN_STARPU}>)
if(ANOLE_USE_CUDA)
  target_sources(anole_worker_tests PRIVATE start.cpp)
  target_link_libraries(anole_worker_tests PRIVATE CUDA::cudart CUDA::cublas)
endif()

foreach(ranks 1 2)
  set(faults RANKS ${ranks} COMMAND anole_worker_tests --gtest_filter=)
  anole_test(faults.np${ranks} ${faults}Faults*)
  anole_test(gpu.faults.np${ranks} GPU ${faults}GpuFaults*)
  anole_test(gpu.start.np${ranks} GPU ${faults}GpuStart*)
endforeach()

set(large anole_tests --gtest_filter=*Large*-Gpu*)
anole_test(groups COMMAND anole_worker_tests --gtest_filter=Groups*)
anole_test(groups.levels LIGHT COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/groups.sh)
anole_test(groups.large LABELS long
           ENVIRONMENT STARPU_NCUDA=0 STARPU_NCPU=3 CHAMELEON_PARALLEL_WORKER_LEVEL=Machine
           COMMAND ${large})

if(NOT ANOLE_USE_OPENCL)
  return()
endif()
target_sources(anole_worker_tests PRIVATE opencl.cpp)
target_link_libraries(anole_worker_tests PRIVATE PkgConfig::ANOLE_CLBLAST)

add_executable(versus_workers ${PROJECT_SOURCE_DIR}/bench/versus/versus_workers.cpp)
target_link_libraries(versus_workers PRIVATE anole::anole fmt::fmt PkgConfig::ANOLE_CLBLAST)
target_compile_options(versus_workers PRIVATE -O1)
anole_test(versus.groups LIGHT COMMAND versus_workers groups 500 200 2)

set(suite anole_worker_tests --gtest_filter=Opencl*)
set(kernels anole_tests --gtest_filter=Blas*:Cholesky*:Elementwise*:Generator*:Lu*:Qr*:Coherence*)
# The variables that hide CUDA's GPU are set only after the search for one.
set(card GPU COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_card.sh)
anole_test(gpu.opencl ${card} ${suite})
anole_test(gpu.opencl.kernels ${card} env STARPU_NCUDA=0 STARPU_NCPU=0 ${kernels})

find_file(ANOLE_POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors)
if(NOT ANOLE_POCL_ICD)
  message(STATUS "Anole: without PoCL, no test runs on two OpenCL devices")
  return()
endif()
set(pocl OCL_ICD_VENDORS=${ANOLE_POCL_ICD} "POCL_DEVICES=pthread pthread" STARPU_NCUDA=0
         POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache STARPU_OPENCL_ON_CPUS=1 STARPU_NOPENCL=2
         POCL_WORK_GROUP_SPECIALIZATION=0)
# Each further precision takes PoCL a quarter of a minute to compile.
anole_test(opencl.np1 LIGHT ENVIRONMENT ${pocl} COMMAND ${suite}-*Singles)
set(four ${pocl} "POCL_DEVICES=pthread pthread pthread pthread" STARPU_NOPENCL=4)
anole_test(opencl.owners ENVIRONMENT ${four} COMMAND anole_worker_tests --gtest_filter=FourDevices*)
anole_test(opencl.owners.routines ENVIRONMENT ${four} STARPU_NCPU=0 ANOLE_TEST_CASES=12
           COMMAND anole_tests --gtest_filter=Coherence*:Blas/1.*:Cholesky/1.*:Lu/1.*-*Large*)
anole_test(opencl.own-waits RANKS 2 ENVIRONMENT ${pocl}
           COMMAND anole_tests --gtest_filter=GpuOwnWaits*)
anole_test(opencl.singles LABELS long ENVIRONMENT ${pocl} COMMAND ${suite}Singles)
anole_test(opencl.np2 RANKS 2 ENVIRONMENT ${pocl}
           COMMAND anole_worker_tests --gtest_filter=Opencl.Every*:Opencl.Tiles*:Opencl.AMissing*)
foreach(ranks 1 2)
  anole_test(opencl.kernels.np${ranks} RANKS ${ranks} LABELS long
             ENVIRONMENT ${pocl} STARPU_NCPU=0 ANOLE_TEST_CASES=12 COMMAND ${kernels})
endforeach()
anole_test(opencl.tune LABELS long ENVIRONMENT ${pocl} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tune.sh)
anole_test(versus.opencl LABELS long ENVIRONMENT ${pocl} STARPU_NOPENCL=1
           COMMAND versus_workers opencl 500 200)
