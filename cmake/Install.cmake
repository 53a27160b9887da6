# A relocatable prefix, its package files, and what CPack makes of it.
include(CMakePackageConfigHelpers)

# A StarPU built here travels in lib/anole, out of the way of any other.
set(CMAKE_INSTALL_REMOVE_ENVIRONMENT_RPATH ON)
set(rpath "$ORIGIN/anole")
if(ANOLE_OWN_STARPU)
  install(DIRECTORY ${ANOLE_OWN_STARPU}/lib/ DESTINATION lib/anole
          FILES_MATCHING PATTERN "libstarpu*.so*" PATTERN pkgconfig EXCLUDE PATTERN modules EXCLUDE)
  install(DIRECTORY ${ANOLE_OWN_STARPU}/include/starpu/1.4/ DESTINATION lib/anole/include
          FILES_MATCHING PATTERN "*.h")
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
  list(FILTER folders INCLUDE REGEX "^[^-]")  # neither names nor options
  list(REMOVE_ITEM folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

get_target_property(fmt_library fmt::fmt LOCATION)
anole_library_folders(site ${ANOLE_BLAS_LIBRARIES} ${MPI_C_LIBRARIES} ${CUDA_cublas_LIBRARY}
                      ${CUDA_CUDART} ${ANOLE_HWLOC_LINK_LIBRARIES} ${fmt_library}
                      ${ANOLE_CLBLAST_LINK_LIBRARIES})
set_target_properties(anole PROPERTIES INSTALL_RPATH "${rpath};${site}")

# What a program's own StarPU tasks need. The site's folders are passed as options, because CMake
# refuses a target whose include folder is missing, as CUDA's may be where only its libraries are.
set(starpu_includes ${ANOLE_STARPU_INCLUDE_DIRS})
set(starpu_libraries ${ANOLE_STARPU_CORE_LIBRARIES})
list(REMOVE_ITEM starpu_includes ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
if(ANOLE_OWN_STARPU)
  list(REMOVE_ITEM starpu_includes ${ANOLE_OWN_STARPU}/include/starpu/1.4)
  list(TRANSFORM starpu_libraries REPLACE "^.*/" "$<INSTALL_PREFIX>/lib/anole/")
  target_include_directories(anole_with_starpu INTERFACE $<INSTALL_INTERFACE:lib/anole/include>)
endif()
foreach(folder IN LISTS starpu_includes)
  target_compile_options(anole_with_starpu INTERFACE $<INSTALL_INTERFACE:-isystem${folder}>)
endforeach()
foreach(library IN LISTS starpu_libraries)
  target_link_libraries(anole_with_starpu INTERFACE $<INSTALL_INTERFACE:${library}>)
endforeach()

install(TARGETS anole anole_cxx anole_with_starpu EXPORT anole LIBRARY DESTINATION lib)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include PATTERN "*.in" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/anole)
install(FILES README.md CHANGELOG.md CITATION.cff DESTINATION share/doc/anole)

# anole_install_notices(<folder> <options of install>): what the software that we carry asks for.
function(anole_install_notices folder)
  install(DIRECTORY notices DESTINATION ${folder} ${ARGN})
  install(DIRECTORY patches DESTINATION ${folder}/notices/starpu ${ARGN})
  install(PROGRAMS tools/build-starpu tools/starpu-source DESTINATION ${folder}/notices/starpu/tools
          ${ARGN})
endfunction()
anole_install_notices(share/doc/anole)
if(ANOLE_PYTHON)
  anole_install_notices(anole COMPONENT python EXCLUDE_FROM_ALL)
endif()

function(anole_install_link name target folder)
  file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/${folder}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/${name} DESTINATION ${folder})
endfunction()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib ${PROJECT_BINARY_DIR}/bin)
foreach(name chameleon chameleon_starpu)
  anole_install_link(lib${name}.so libanole.so lib)
endforeach()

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

# anole_pkg_config(<name> <version> INCLUDES <folders> [SYSTEM <folders>] LIBRARIES <files>)
function(anole_pkg_config pc_name pc_version)
  cmake_parse_arguments(pc "" "" "INCLUDES;SYSTEM;LIBRARIES" ${ARGN})
  list(TRANSFORM pc_INCLUDES PREPEND -I)
  list(TRANSFORM pc_SYSTEM PREPEND -isystem)
  string(JOIN " " pc_cflags ${pc_INCLUDES} ${pc_SYSTEM})
  anole_library_folders(folders ${pc_LIBRARIES})
  list(TRANSFORM folders REPLACE "(.+)" "-L\\1 -Wl,-rpath,\\1")
  list(TRANSFORM pc_LIBRARIES REPLACE "^.*/lib([^/]+)\\.(so|a)[.0-9]*$" "\\1")
  list(TRANSFORM pc_LIBRARIES PREPEND -l REGEX "^[^-]")
  string(JOIN " " pc_libs ${folders} ${pc_LIBRARIES})
  configure_file(cmake/package.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION lib/pkgconfig)
endfunction()

set(includes ${ANOLE_BLAS_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS})
set(libraries ${ANOLE_BLAS_LIBRARIES} ${MPI_C_LIBRARIES})
anole_pkg_config(anole ${PROJECT_VERSION} INCLUDES ${includes} LIBRARIES ${libraries})
if(ANOLE_OWN_STARPU)
  list(PREPEND starpu_includes "\${libdir}/anole/include")
  list(TRANSFORM starpu_libraries REPLACE "^.*/" "\${libdir}/anole/")
endif()
foreach(name chameleon chameleon_starpu)
  anole_pkg_config(${name} 1.3.0 INCLUDES "\${includedir}/chameleon/private" ${includes}
                   SYSTEM ${starpu_includes} LIBRARIES ${starpu_libraries} ${libraries})
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)

  # For `cpack -G DEB`, on a build over Debian's own packages. dpkg finds the shared libraries that it
  # depends on; these have the headers that Anole's include.
  set(headers libhwloc-dev liblapacke-dev libopenblas-dev)
  if(ANOLE_USE_MPI)
    list(APPEND headers libopenmpi-dev)
  endif()
  if(ANOLE_USE_OPENCL)
    list(APPEND headers ocl-icd-opencl-dev)
  endif()
  list(JOIN headers ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Anole project")
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Libraries, headers and the anole program, with a patched StarPU.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  include(CPack)
endif()
