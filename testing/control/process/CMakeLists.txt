# Each of these ends its process in its own way, so a script runs them one by one.
add_executable(anole_endings endings.cpp)
target_link_libraries(anole_endings PRIVATE anole::anole ${CMAKE_DL_LIBS})
target_compile_options(anole_endings PRIVATE -O0)
anole_test(endings LABELS mpi ENVIRONMENT STARPU_NCUDA=0 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/endings.sh)
anole_test(gpu.endings GPU COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/endings.sh)

if(NOT ANOLE_USE_MPI)
  return()
endif()
add_executable(anole_mpi_watch mpi_watch.cpp)
target_link_libraries(anole_mpi_watch PRIVATE anole::anole)
target_compile_options(anole_mpi_watch PRIVATE -O0)
anole_test(mpi-calls LABELS mpi ENVIRONMENT STARPU_NCUDA=0 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi_watch.sh)
