# The judge is reference LAPACK over the reference BLAS. Both are linked in, and hidden, so Anole
# still calls its own BLAS.
set(debian /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
find_library(ANOLE_REFERENCE_LAPACKE liblapacke.a)
find_library(ANOLE_REFERENCE_LAPACK liblapack.a PATHS ${debian}/lapack NO_DEFAULT_PATH)
find_library(ANOLE_REFERENCE_BLAS libblas.a PATHS ${debian}/blas NO_DEFAULT_PATH)
if(NOT (ANOLE_REFERENCE_LAPACKE AND ANOLE_REFERENCE_LAPACK AND ANOLE_REFERENCE_BLAS))
  message(STATUS "Anole: no gallery, without ANOLE_REFERENCE_LAPACKE, _LAPACK and _BLAS")
  return()
endif()

add_executable(anole_gallery ${harness} gallery.cpp hard_cases.cpp)
target_link_libraries(anole_gallery PRIVATE ${ANOLE_REFERENCE_LAPACKE} ${ANOLE_REFERENCE_LAPACK}
                      ${ANOLE_REFERENCE_BLAS} gfortran anole::anole GTest::gmock fmt::fmt)
target_link_options(anole_gallery PRIVATE LINKER:--exclude-libs,ALL)
target_compile_options(anole_gallery PRIVATE -O1 -fno-sanitize=all)

set(sample STARPU_NCUDA=0 ANOLE_TEST_CASES=2)
anole_test(gallery.np1 RANKS 1 ENVIRONMENT ${sample} COMMAND anole_gallery)
anole_test(gallery.np4 RANKS 4 ENVIRONMENT ${sample} ANOLE_TEST_SEED=1
           COMMAND anole_gallery --gtest_filter=Gallery/d.*:HardCases.*:*/2.*-*Large*:*.polar:*.larft)
# Without a runtime, a sample takes a fraction of the time. Small domains make deep trees.
anole_test(gallery.serial LIGHT ENVIRONMENT ANOLE_RUNTIME=serial ANOLE_TEST_CASES=12 ANOLE_TEST_SEED=2
                                            CHAMELEON_HOUSEHOLDER_MODE=tree CHAMELEON_HOUSEHOLDER_SIZE=5
           COMMAND anole_gallery --gtest_filter=Gallery*)
anole_test(sweep.gallery.tournament RANKS 4 LABELS long
           ENVIRONMENT ANOLE_PIVOTING=tournament STARPU_NCUDA=0
           COMMAND anole_gallery --gtest_filter=Gallery/d.getrf:Gallery/d.gesv)
anole_test(gpu.gallery GPU ENVIRONMENT STARPU_NCPU=0 ANOLE_TEST_CASES=4 COMMAND anole_gallery)
anole_test(gallery.auto LIGHT ENVIRONMENT ANOLE_RUNTIME=serial ANOLE_TEST_CASES=3 ANOLE_TEST_TILE=15 ${auto}
           COMMAND anole_gallery --gtest_filter=Gallery/s.*)

# Extrapolated from some routines, a sweep in int8 takes over an hour on an H100.
set(on_gpu GPU TIMEOUT 14400 ENVIRONMENT STARPU_NCPU=0)
foreach(precision s d c z)
  set(whole LABELS long COMMAND anole_gallery --gtest_filter=Gallery/${precision}.*)
  anole_test(sweep.gallery.${precision}.np1 RANKS 1 ENVIRONMENT STARPU_NCUDA=0 ${whole})
  anole_test(sweep.gallery.${precision}.np4 RANKS 4 ENVIRONMENT STARPU_NCUDA=0 ${whole})
  anole_test(gpu.sweep.gallery.${precision} ${on_gpu} ${whole})
  anole_test(gpu.sweep.gallery.${precision}.auto ${on_gpu} ${auto} ${whole})
endforeach()
# Tiles so large that the libraries' blocked kernels run.
set(large ANOLE_TEST_ORDER=300 ANOLE_TEST_CASES=6 LABELS long COMMAND anole_gallery --gtest_filter=Gallery*)
anole_test(sweep.gallery.large ENVIRONMENT STARPU_NCUDA=0 ${large})
anole_test(gpu.sweep.gallery.large GPU ENVIRONMENT STARPU_NCPU=0 ${large})
