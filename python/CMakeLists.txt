# The package `anole`. The build folder's python/ has one that can be imported, with links to the
# sources. The component `python` installs what a wheel has beside those.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/anole)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/anole anole/*.py anole/py.typed)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/anole/${module} ${package}/${module} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
anole_reaches(_core PRIVATE python)
target_link_libraries(_core PRIVATE anole::anole)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package}
                      INSTALL_RPATH "$ORIGIN/lib" INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF COMPILE_OPTIONS -w)
nanobind_add_stub(anole_python_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
                  DEPENDS _core)

set(for_wheels COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core LIBRARY DESTINATION anole ${for_wheels})
install(FILES ${package}/_core.pyi DESTINATION anole ${for_wheels})
# A wheel has no links, so each library is a file with the name that the loader looks for.
set(ours $<TARGET_SONAME_FILE_NAME:anole>)
install(FILES $<TARGET_FILE:anole> DESTINATION anole/lib RENAME ${ours} ${for_wheels})
if(ANOLE_OWN_STARPU)
  foreach(library IN LISTS ANOLE_STARPU_CORE_LIBRARIES)
    file(REAL_PATH ${library} file)
    string(REGEX REPLACE "^.*/(.*\\.so\\.[0-9]+).*" "\\1" name ${file})
    install(FILES ${file} DESTINATION anole/lib RENAME ${name} ${for_wheels})
  endforeach()
  if(SKBUILD)
    set_property(TARGET anole PROPERTY BUILD_RPATH $ORIGIN)
  endif()
endif()
