# Building and starting, on hosts that are not like this one. Preloaded libraries play their parts.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(packaging ${PROJECT_SOURCE_DIR}/testing/packaging)
add_compile_definitions(_GNU_SOURCE)
link_libraries(${CMAKE_DL_LIBS})

anole_test(build.starpu-source LIGHT COMMAND ${packaging}/starpu_source.sh ${PROJECT_SOURCE_DIR})
anole_test(build.subproject LIGHT LABELS packaging
           COMMAND ${packaging}/subproject.sh ${PROJECT_SOURCE_DIR} ${ANOLE_STARPU_LIBDIR})

add_library(no_locks MODULE no_locks.c)
anole_test(start.locks COMMAND ${here}/locks.sh $<TARGET_FILE:no_locks>)

if(ANOLE_USE_CUDA)
  add_library(mock_gpus MODULE mock_gpus.c)
  add_library(starpu_unpatched MODULE starpu_unpatched.c)
  foreach(library mock_gpus starpu_unpatched)
    target_include_directories(${library} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endforeach()
  target_link_options(starpu_unpatched PRIVATE LINKER:-z,relro,-z,now)  # as distributions link
  anole_test(start.mock-gpus COMMAND ${here}/mock_gpus.sh $<TARGET_FILE:mock_gpus>
                                     $<TARGET_FILE:starpu_unpatched>)
endif()
