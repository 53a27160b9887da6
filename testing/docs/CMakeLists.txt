anole_test(docs.site LIGHT COMMAND ${PROJECT_SOURCE_DIR}/tools/docs)

# The tutorial installs build/, and runs on two ranks.
if(ANOLE_USE_MPI AND CMAKE_Fortran_COMPILER AND PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build)
  anole_test(docs.snippets LABELS mpi ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
             COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
endif()
