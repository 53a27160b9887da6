find_package(GTest REQUIRED)
link_libraries(anole_test_headers)
set(harness ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${CMAKE_CURRENT_SOURCE_DIR}/support.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp api/*.cpp compute/*.cpp compute/chains/*.cpp
     control/*.cpp runtime/*.cpp)
add_executable(anole_tests ${sources})
target_link_libraries(anole_tests PRIVATE anole_entry_points CHAMELEON::chameleon GTest::gmock
                      nlohmann_json::nlohmann_json)
target_compile_definitions(anole_tests PRIVATE ANOLE_TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                           ANOLE_OWN_STARPU=$<BOOL:${ANOLE_OWN_STARPU}>)
# The sanitizers watch the library. On the tests' own dense arithmetic, they would only cost time.
target_compile_options(anole_tests PRIVATE -O0 -fno-sanitize=all)
if(ANOLE_USE_CUDA)
  target_link_libraries(anole_tests PRIVATE CUDA::cudart CUDA::cublas)
endif()

# Suites whose names start with Gpu, Lifecycle or Chains choose their own workers.
set(routines anole_tests --gtest_filter=-Gpu*:Lifecycle*:Resources*:Chains*:Slow*)
# Ranks that outnumber the cores are slow, so 2, 3 and 4 share out the precisions. The sweeps have all.
set(fewer STARPU_NCUDA=0 ANOLE_TEST_CASES=12)
set(many_tasks *HardSpectra:*SweepsCross*:*GeneralizedProblems:Spectra.Shapes*)
if(ANOLE_SANITIZE)
  # Submitting is the slow part here, and idle workers would take its core.
  anole_test(cpu.np1 RANKS 1 ENVIRONMENT ${fewer} STARPU_NCPU=1 COMMAND ${routines})
else()
  anole_test(cpu.np1 RANKS 1 ENVIRONMENT STARPU_NCUDA=0 ANOLE_TEST_CASES=24 COMMAND ${routines})
endif()
anole_test(cpu.np2 RANKS 2 ENVIRONMENT ${fewer} COMMAND ${routines}:*/1.*:*/3.*)
anole_test(cpu.np3 RANKS 3 ENVIRONMENT ${fewer}
           COMMAND ${routines}:*/0.*:*/2.*:*/3.*:${many_tasks}:EveryRoutine*)
anole_test(cpu.np4 RANKS 4 ENVIRONMENT ${fewer}
           COMMAND ${routines}:*/0.*:*/1.*:*/2.*:*PartsOfHard*:*.RefusesEachBad*:*.ShowsNan*)
anole_test(serial LIGHT ENVIRONMENT ANOLE_RUNTIME=serial ANOLE_TEST_CASES=12
           COMMAND ${routines}:*Overlap*:*CallsBlock*)
anole_test(staged ENVIRONMENT STARPU_NCUDA=0 CHAMELEON_TRANSLATION_MODE=outofplace
           COMMAND ${routines}:*/0.*:*/1.*:*/3.*:${many_tasks})
set(int8 ANOLE_MATH=int8 ANOLE_INT8_MIN=0)
set(doubles anole_tests --gtest_filter=*/1.*:*/3.*-Gpu*:Lifecycle*:Elementwise*:Norms*)
anole_test(int8.np2 RANKS 2 ENVIRONMENT ${fewer} ${int8}
           COMMAND ${doubles}:Vectors*:*/3.*:${many_tasks})
anole_test(sweep.int8 RANKS 2 LABELS long ENVIRONMENT STARPU_NCUDA=0 ${int8} COMMAND ${doubles})
anole_test(gpu.int8 GPU ENVIRONMENT STARPU_NCPU=0 ${int8} COMMAND ${doubles})
set(auto ANOLE_INT8_MIN=0)
set(products anole_tests --gtest_filter=Blas*:Cholesky*:Lu/*:Qr/*)
anole_test(auto RANKS 1 ENVIRONMENT ${fewer} ${auto} COMMAND ${products}-*/1.*:*/3.*)
anole_test(sweep.auto RANKS 2 LABELS long ENVIRONMENT STARPU_NCUDA=0 ${auto} COMMAND ${routines})
anole_test(gpu.auto GPU ENVIRONMENT STARPU_NCPU=0 ${auto} COMMAND ${routines})
anole_test(gpu.accuracy GPU ENVIRONMENT STARPU_NCPU=0 COMMAND anole_tests --gtest_filter=LifecycleInt8*:LifecycleAuto*)
anole_test(gpu.3m GPU ENVIRONMENT STARPU_NCPU=0 ANOLE_MATH=3m COMMAND anole_tests --gtest_filter=*/2.Gemm*:*/3.Gemm*)
foreach(ranks 1 2)
  anole_test(gpu.arrays.np${ranks} GPU RANKS ${ranks} ENVIRONMENT ANOLE_TEST_DEVICE_ARRAYS=1 ANOLE_TEST_CASES=12
             COMMAND ${routines}:*/0.*:*/2.*)
endforeach()
anole_test(plain-mpi-init RANKS 3
           COMMAND anole_tests --plain-mpi-init --gtest_filter=Cholesky/3*:Coherence*:Sequences*-*CallsBlock*)
set(parting Lifecycle*OutOfStep*:LifecycleLeaving*)
anole_test(parting.np3 RANKS 3 COMMAND anole_tests --gtest_filter=${parting})
anole_test(parting.serialized RANKS 2 COMMAND anole_tests --mpi-serialized
           --gtest_filter=${parting}:LifecycleWithGuests.Their*-*.Late*)
anole_test(parting.plain-mpi-init RANKS 2 COMMAND anole_tests --plain-mpi-init
           --gtest_filter=${parting}:LifecycleWithGuests.Their*-*.Late*:*.Early*)
anole_test(lifecycle.np1 RANKS 1 COMMAND anole_tests --gtest_filter=Lifecycle*)
# The arithmetic of int8 does not depend on the ranks, so two of them take one precision of each mode.
anole_test(lifecycle.np2 RANKS 2 COMMAND anole_tests
           --gtest_filter=Lifecycle*-*Int8/0.*:*Int8/2.*:*Int8/3.*:*Int8/4.*:LifecycleAuto*)
foreach(ranks 1 2)
  anole_test(resources.np${ranks} RANKS ${ranks} COMMAND anole_tests --gtest_filter=Resources*)
  anole_test(gpu.alone.np${ranks} GPU RANKS ${ranks} ENVIRONMENT STARPU_NCPU=0 COMMAND ${routines})
  anole_test(gpu.mixed.np${ranks} GPU RANKS ${ranks} COMMAND ${routines})
  anole_test(gpu.large.np${ranks} GPU RANKS ${ranks} COMMAND anole_tests --gtest_filter=Gpu*)
endforeach()

foreach(ranks 1 2 3 4)
  anole_test(chains.np${ranks} RANKS ${ranks} COMMAND anole_tests --gtest_filter=Chains*)
  anole_test(sweep.chains.np${ranks} RANKS ${ranks} LABELS long
             ENVIRONMENT ANOLE_TEST_SEED=${ranks}00000 ANOLE_TEST_CASES=5000
             COMMAND anole_tests --gtest_filter=Chains.Agree*)
endforeach()
anole_test(gpu.chains GPU RANKS 2 ENVIRONMENT STARPU_NCPU=0 COMMAND anole_tests --gtest_filter=Chains*)
anole_test(tcp RANKS 4 ENVIRONMENT OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo
                                   ANOLE_TEST_SEED=0 ANOLE_TEST_CASES=20
           COMMAND anole_tests --gtest_filter=Chains.Agree*:Coherence*:Cholesky/3.*Large*)
anole_test(grid.2x3 RANKS 6 COMMAND anole_tests --gtest_filter=LuCases.Reversing*)
anole_test(lifecycle.np4 RANKS 4 COMMAND anole_tests --gtest_filter=Lifecycle.SubComm*)
anole_test(slow RANKS 2 LABELS long COMMAND anole_tests --gtest_filter=Slow*)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
anole_test(program.levels LABELS mpi COMMAND ${here}/cli/levels.sh)
anole_test(program.options LIGHT LABELS mpi COMMAND ${here}/cli/options.sh)
anole_test(program.files LABELS mpi COMMAND ${here}/cli/files.py)
anole_test(example.gaussian_process LABELS mpi COMMAND ${here}/cli/gaussian_process.py 05_gaussian_process)
anole_test(gpu.gaussian_process GPU COMMAND ${here}/cli/gaussian_process.py 05_gaussian_process_cuda)
anole_test(program.tuning COMMAND ${here}/cli/tuning.sh)
anole_test(program.binding LABELS mpi COMMAND ${here}/runtime/binding.sh)
anole_test(program.cgroups LIGHT COMMAND ${here}/runtime/cgroups.sh)
anole_test(oldest-kernels LIGHT ENVIRONMENT STARPU_NCUDA=0 OPENBLAS_CORETYPE=Prescott
           COMMAND anole_tests --gtest_filter=ArrayEnds*)
anole_test(valgrind LABELS long ENVIRONMENT STARPU_NCUDA=0 STARPU_NCPU=1
           COMMAND ${here}/compute/valgrind.sh ${PROJECT_SOURCE_DIR})
anole_test(gpu.sanitizer GPU COMMAND ${here}/runtime/compute_sanitizer.sh memcheck synccheck)
anole_test(gpu.sanitizer.races GPU LABELS long ENVIRONMENT ANOLE_TEST_SECONDS=3000
           COMMAND ${here}/runtime/compute_sanitizer.sh racecheck)
anole_test(killed LABELS mpi COMMAND ${here}/runtime/killed.sh)
anole_test(schedulers ENVIRONMENT STARPU_NCUDA=0 COMMAND ${here}/runtime/schedulers.sh)
anole_test(gpu.schedulers GPU COMMAND ${here}/runtime/schedulers.sh)
anole_test(install LIGHT LABELS packaging
           COMMAND ${here}/packaging/install.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
anole_test(fetch-content LABELS packaging long
           COMMAND ${here}/packaging/fetch_content.sh ${PROJECT_SOURCE_DIR})
foreach(package debian conda)
  anole_test(package.${package} LABELS packaging long
             COMMAND ${here}/packaging/${package}.sh ${PROJECT_SOURCE_DIR})
endforeach()
foreach(blas mkl blis)
  anole_test(clang.${blas} LABELS packaging long
             COMMAND ${here}/packaging/other_blas.sh ${PROJECT_SOURCE_DIR} ${blas})
endforeach()
anole_test(separate-units LABELS packaging long
           COMMAND ${here}/packaging/separate_units.sh ${PROJECT_SOURCE_DIR} ${ANOLE_STARPU_PREFIX})
anole_test(sweep.levels LABELS long COMMAND ${here}/cli/levels.sh all)
foreach(ranks 1 2 3 4)
  anole_test(sweep.np${ranks} RANKS ${ranks} LABELS long ENVIRONMENT ANOLE_TEST_CASES=500
             COMMAND anole_tests --gtest_filter=-Gpu*:Resources*:Chains*:Slow*)
endforeach()

if(ANOLE_PYTHON)
  add_subdirectory(python)
  add_subdirectory(docs)
endif()
add_subdirectory(control/process)
foreach(folder compute/gallery runtime/workers runtime/start hosts virtual_gpus fuzz)
  add_subdirectory(${folder})
endforeach()
