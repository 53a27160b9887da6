# Comparisons whose peers the installed program should not depend on.
link_libraries(anole_test_headers)

add_executable(versus_starpu versus_starpu.cpp)
target_link_libraries(versus_starpu PRIVATE anole::anole fmt::fmt PkgConfig::ANOLE_STARPU)
anole_test(versus.starpu COMMAND versus_starpu 64 8)

add_executable(versus_openblas versus_openblas.cpp)
target_link_libraries(versus_openblas PRIVATE anole::anole fmt::fmt)
anole_test(versus.openblas COMMAND versus_openblas 384)

add_executable(versus_read versus_read.cpp)
target_link_libraries(versus_read PRIVATE anole::anole fmt::fmt)
anole_test(versus.read RANKS 2 COMMAND versus_read ${CMAKE_CURRENT_BINARY_DIR}/read.npy 700)

find_library(ANOLE_SCALAPACK NAMES scalapack-openmpi scalapack)
if(ANOLE_USE_MPI AND ANOLE_SCALAPACK)
  add_executable(versus_scalapack versus_scalapack.cpp)
  target_link_libraries(versus_scalapack PRIVATE anole::anole fmt::fmt ${ANOLE_SCALAPACK})
  if(ANOLE_USE_CUDA)
    target_link_libraries(versus_scalapack PRIVATE CUDA::cudart)
  endif()
  pkg_check_modules(ANOLE_ELPA QUIET IMPORTED_TARGET elpa)
  if(ANOLE_ELPA_FOUND)
    target_link_libraries(versus_scalapack PRIVATE PkgConfig::ANOLE_ELPA)
    target_compile_definitions(versus_scalapack PRIVATE ANOLE_ELPA)
    set(elpa elpa)
  endif()
  foreach(routine potrf getrf geqrf syevd ${elpa})
    anole_test(versus.scalapack.${routine} RANKS 4 COMMAND versus_scalapack 500 2 ${routine})
  endforeach()
endif()

# anole_unchanged(<library> <a routine to test> <libraries>): a program for versus_preload.sh. OpenMP
# only shortens the making and checking of its matrices.
find_package(OpenMP QUIET COMPONENTS C)
function(anole_unchanged library routine)
  add_executable(unchanged_${library} unchanged.c)
  string(TOUPPER ${library} macro)
  target_compile_definitions(unchanged_${library} PRIVATE ${macro})
  target_compile_options(unchanged_${library} PRIVATE -Wno-unknown-pragmas)
  target_link_libraries(unchanged_${library} PRIVATE ${ARGN} m $<$<C_COMPILER_ID:Clang>:atomic>
                        $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
  anole_test(versus.preload.${library} ENVIRONMENT ANOLE_DROPIN_MIN=300 CHAMELEON_TILE_SIZE=192
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/versus_preload.sh ${PROJECT_BINARY_DIR} ${routine} 500 2 2)
endfunction()
anole_unchanged(lapack zpotrf ${ANOLE_LAPACK_LIBRARIES})
if(ANOLE_USE_MPI AND ANOLE_SCALAPACK)
  anole_unchanged(scalapack pzgemm ${ANOLE_SCALAPACK} MPI::MPI_C)
endif()
