# The interfaces for programs that were written for LAPACK or ScaLAPACK, or in Fortran.

# What serves their calls is part of libanole.
set(served dropin/problem.cpp dropin/service.cpp dropin/workspaces.cpp
           fortran/communicator.cpp lapack/serve.cpp)
if(ANOLE_USE_MPI)
  list(APPEND served scalapack/distributed.cpp scalapack/exchange.cpp scalapack/serve.cpp)
endif()
anole_layer(dropin api SOURCES ${served} BELOW compute)

# anole_drop_in(<name> <sources>): libanole_<name>, which links nothing of ours, and loads libanole
# from its own folder when it needs it.
function(anole_drop_in name)
  set(target anole_${name})
  add_library(${target} SHARED api/dropin/libraries.cpp api/dropin/policy.cpp api/dropin/symbol.cpp
                               api/dropin/tally.cpp ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/layers/api include
                                               ${PROJECT_BINARY_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE ANOLE_LIBRARY="$<TARGET_SONAME_FILE_NAME:anole>")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  set(exports ${PROJECT_SOURCE_DIR}/cmake/drop-in.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined
                                        LINKER:-z,nodelete)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_NAME ${name}
    CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports} BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
  add_dependencies(${target} anole)
  add_library(anole::${name} ALIAS ${target})
  install(TARGETS ${target} EXPORT anole LIBRARY DESTINATION lib)
  configure_file(cmake/drop-in.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION lib/pkgconfig)
endfunction()

anole_drop_in(lapack api/lapack/cblas.cpp api/lapack/symbols.cpp)
if(ANOLE_USE_MPI)
  anole_drop_in(scalapack api/scalapack/symbols.cpp api/scalapack/mpi_init.cpp)
endif()

# <chameleon_lapack.h> replaces no symbol of the system, so it is part of libanole too.
target_sources(anole_chameleon PRIVATE api/lapack/chameleon_lapack.cpp)
target_include_directories(anole_chameleon SYSTEM PRIVATE ${ANOLE_BLAS_INCLUDE_DIRS})
add_library(CHAMELEON::chameleon_lapack ALIAS anole_with_starpu)
anole_install_link(libchameleon_lapack.so libanole.so lib)
install(FILES ${PROJECT_BINARY_DIR}/chameleon.pc DESTINATION lib/pkgconfig
        RENAME chameleon_lapack.pc)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_subdirectory(api/fortran)
endif()

if(ANOLE_TESTS)
  add_subdirectory(testing/api/dropin)
endif()
