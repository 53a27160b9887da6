# The routines on users' queues, and libanole_magma over them. Both need CUDA.
if(NOT ANOLE_USE_CUDA)
  return()
endif()

anole_layer(queue api SOURCES queue/*.cpp BELOW compute)

# It sees only what libanole exports.
add_library(anole_magma SHARED api/magma/control.cpp)
target_include_directories(anole_magma PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/anole_magma>
  $<INSTALL_INTERFACE:include/anole_magma>)
set(parts anole_magma)
file(GLOB routines CONFIGURE_DEPENDS api/magma/routines/*.cpp)
foreach(precision s d c z)
  add_library(anole_magma_${precision} OBJECT ${routines})
  target_compile_definitions(anole_magma_${precision} PRIVATE ANOLE_PRECISION=${precision})
  target_sources(anole_magma PRIVATE $<TARGET_OBJECTS:anole_magma_${precision}>)
  list(APPEND parts anole_magma_${precision})
endforeach()
foreach(part IN LISTS parts)
  target_include_directories(${part} PRIVATE ${PROJECT_BINARY_DIR}/layers/api include/anole_magma)
  target_link_libraries(${part} PRIVATE anole fmt::fmt CUDA::cudart CUDA::cusparse)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()
file(CONFIGURE OUTPUT magma.map CONTENT "{ global: magma*; local: *; };\n")
target_link_options(anole_magma PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/magma.map
                    LINKER:--no-undefined)

# Programs get CUDA's headers and libraries along with it, as they do from MAGMA.
set(libraries ${CUDA_cusparse_LIBRARY} ${CUDA_cublas_LIBRARY} ${CUDA_CUDART})
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE options)
target_compile_options(anole_magma INTERFACE ${options})
target_link_libraries(anole_magma INTERFACE ${libraries})
set_target_properties(anole_magma PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN;${site}" EXPORT_NAME magma)
add_library(anole::magma ALIAS anole_magma)
install(TARGETS anole_magma EXPORT anole LIBRARY DESTINATION lib)
anole_pkg_config(anole_magma ${PROJECT_VERSION} INCLUDES "\${includedir}/anole_magma"
                 SYSTEM ${CUDAToolkit_INCLUDE_DIRS}
                 LIBRARIES "\${libdir}/libanole_magma.so" ${libraries})

if(ANOLE_TESTS)
  add_subdirectory(testing/api/magma)
endif()
