# A relocatable prefix, its package files, and the CPack archive.
include(CMakePackageConfigHelpers)

# A StarPU built here travels in lib/anole, out of the way of any other.
set(CMAKE_INSTALL_REMOVE_ENVIRONMENT_RPATH ON)
set(rpath "$ORIGIN/anole")
if(ANOLE_OWN_STARPU)
  install(DIRECTORY ${ANOLE_OWN_STARPU}/lib/ DESTINATION lib/anole
          FILES_MATCHING PATTERN "libstarpu*.so*" PATTERN pkgconfig EXCLUDE PATTERN modules EXCLUDE)
  install(FILES ${ANOLE_OWN_STARPU}/COPYING.LGPL DESTINATION share/doc/anole
          RENAME StarPU-COPYING.LGPL)
else()
  list(APPEND rpath ${ANOLE_STARPU_LIBRARY_DIRS})
endif()

# The folders of these libraries that the loader does not search by itself.
function(anole_library_folders result)
  set(folders "")
  foreach(library IN LISTS ARGN)
    cmake_path(GET library PARENT_PATH folder)
    list(APPEND folders ${folder})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(REMOVE_ITEM folders "" ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

get_target_property(fmt_library fmt::fmt LOCATION)
anole_library_folders(site ${ANOLE_BLAS_LIBRARIES} ${MPI_C_LIBRARIES} ${CUDA_cublas_LIBRARY}
                      ${CUDA_CUDART} ${ANOLE_HWLOC_LINK_LIBRARIES} ${fmt_library})
set_target_properties(anole PROPERTIES INSTALL_RPATH "${rpath};${site}")
install(TARGETS anole anole_cxx EXPORT anole LIBRARY DESTINATION lib)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include PATTERN "*.in" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/anole)
install(FILES README.md DESTINATION share/doc/anole)

function(anole_install_link name target folder)
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${folder}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/${name} DESTINATION ${folder})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/bin)
anole_install_link(libchameleon.so libanole.so lib)

if(TARGET anole_program)
  set_target_properties(anole_program PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${site}")
  install(TARGETS anole_program RUNTIME DESTINATION bin)
  foreach(precision s d c z)
    anole_install_link(chameleon_${precision}testing anole bin)
  endforeach()
endif()

install(EXPORT anole NAMESPACE anole:: FILE anoleConfig.cmake DESTINATION lib/cmake/anole)
write_basic_package_version_file(anoleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/anoleConfigVersion.cmake DESTINATION lib/cmake/anole)
write_basic_package_version_file(CHAMELEONConfigVersion.cmake VERSION 1.3.0
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/CHAMELEONConfig.cmake ${PROJECT_BINARY_DIR}/CHAMELEONConfigVersion.cmake
        DESTINATION lib/cmake/chameleon)

set(includes ${ANOLE_BLAS_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS})
list(TRANSFORM includes PREPEND -I)
list(JOIN includes " " pc_cflags)
set(libraries ${ANOLE_BLAS_LIBRARIES} ${MPI_C_LIBRARIES})
anole_library_folders(folders ${libraries})
list(TRANSFORM folders REPLACE "(.+)" "-L\\1 -Wl,-rpath,\\1")
list(TRANSFORM libraries REPLACE "^.*/lib([^/]+)\\.(so|a)[.0-9]*$" "\\1")
list(TRANSFORM libraries PREPEND -l)
string(JOIN " " pc_libs ${folders} ${libraries})
set(pc_names chameleon anole)
set(pc_versions 1.3.0 ${PROJECT_VERSION})
foreach(pc IN ZIP_LISTS pc_names pc_versions)
  configure_file(cmake/package.pc.in ${pc_0}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_0}.pc DESTINATION lib/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
