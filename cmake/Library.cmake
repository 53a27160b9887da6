# libanole, from its layers. A layer can include only the layers that it names.

configure_file(include/anole/config.h.in include/anole/config.h)

add_library(anole_headers INTERFACE)
target_include_directories(anole_headers INTERFACE ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_BINARY_DIR}/include)
target_link_libraries(anole_headers INTERFACE fmt::fmt $<$<BOOL:${ANOLE_USE_MPI}>:MPI::MPI_C>)

add_library(anole SHARED)

# anole_reaches(<target> <scope> <folders>): lets the target include from those folders, and from no
# others. Each is reached through a link in an include directory of its own.
function(anole_reaches target scope)
  foreach(folder IN LISTS ARGN)
    set(root ${PROJECT_BINARY_DIR}/layers/${folder})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
    target_include_directories(${target} ${scope} ${root})
  endforeach()
endfunction()

# anole_layer(<target> <folder> SOURCES <patterns> [EXCEPT <file>]
#             [BELOW <layers>] [USES <private libraries>])
function(anole_layer target folder)
  cmake_parse_arguments(layer "" EXCEPT "SOURCES;BELOW;USES" ${ARGN})
  list(TRANSFORM layer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  file(GLOB layer_SOURCES CONFIGURE_DEPENDS ${layer_SOURCES})
  if(layer_EXCEPT)
    list(FILTER layer_SOURCES EXCLUDE REGEX "/${layer_EXCEPT}$")
  endif()
  list(TRANSFORM layer_BELOW PREPEND anole_)

  add_library(anole_${target} OBJECT ${layer_SOURCES})
  anole_reaches(anole_${target} PUBLIC ${folder})
  target_link_libraries(anole_${target} PUBLIC anole_headers ${layer_BELOW} PRIVATE ${layer_USES})
  set_target_properties(anole_${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_sources(anole PRIVATE $<TARGET_OBJECTS:anole_${target}>)
  target_link_libraries(anole PRIVATE ${layer_USES})
endfunction()

anole_layer(coreblas coreblas SOURCES *.cpp USES Threads::Threads ${CMAKE_DL_LIBS})
# The simd pragma alone, with no runtime. Under sanitizers, Clang warns that it cannot follow it.
target_compile_options(anole_coreblas PRIVATE -fopenmp-simd
                       $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
target_include_directories(anole_coreblas SYSTEM PRIVATE ${ANOLE_BLAS_INCLUDE_DIRS})

if(ANOLE_USE_CUDA)
  anole_layer(cudablas cudablas SOURCES *.cpp *.cu EXCEPT no_device.cpp
              BELOW coreblas USES CUDA::cusolver CUDA::cublas CUDA::cudart Threads::Threads)
  # CMake before 3.25.2 does not know that nvcc has C++20.
  target_compile_options(anole_cudablas PUBLIC
                         "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
  # These kernels use instructions that no other card has, not even a later one.
  anole_layer(hopper cudablas SOURCES hopper/*.cu BELOW cudablas USES CUDA::cudart)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.5)
    set_target_properties(anole_hopper PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(anole_hopper PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  endif()
else()
  anole_layer(cudablas cudablas SOURCES no_device.cpp BELOW coreblas)
endif()

if(ANOLE_USE_OPENCL)
  anole_layer(clblas clblas SOURCES *.cpp EXCEPT no_device.cpp
              BELOW coreblas USES PkgConfig::ANOLE_CLBLAST)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS clblas/kernels.cl)
  file(READ clblas/kernels.cl kernels)
  file(CONFIGURE OUTPUT layers/clblas/kernels.inc CONTENT "R\"cl(@kernels@)cl\"\n" @ONLY)
else()
  anole_layer(clblas clblas SOURCES no_device.cpp BELOW coreblas)
endif()

set(optional "")
if(ANOLE_USE_CUDA)
  list(APPEND optional serial/on_queue.cpp)
endif()
if(ANOLE_USE_MPI)
  list(APPEND optional mpi/*.cpp EXCEPT no_communicator.cpp)
endif()
anole_layer(runtime runtime SOURCES *.cpp serial/serial.cpp ${optional}
            BELOW cudablas clblas USES PkgConfig::ANOLE_HWLOC ${CMAKE_DL_LIBS})
target_compile_definitions(anole_runtime PUBLIC $<$<BOOL:${ANOLE_OWN_STARPU}>:ANOLE_PATCHED_STARPU>)
anole_layer(starpu runtime SOURCES starpu/*.cpp
            BELOW runtime USES PkgConfig::ANOLE_STARPU Threads::Threads)

anole_layer(control control SOURCES *.cpp BELOW runtime)
target_link_libraries(anole_control PRIVATE nlohmann_json::nlohmann_json)
anole_layer(compute compute SOURCES core/*.cpp auxiliary/*.cpp blas/*.cpp BELOW control)
anole_layer(solvers compute SOURCES cholesky/*.cpp indefinite/*.cpp lu/*.cpp qr/*.cpp refine/*.cpp
            BELOW compute)
anole_layer(reduced compute SOURCES reduced/*.cpp BELOW compute)
anole_layer(spectra compute SOURCES eigen/*.cpp svd/*.cpp BELOW compute)
anole_layer(io compute SOURCES io/*.cpp BELOW compute)

anole_layer(chameleon api SOURCES chameleon/*.cpp BELOW compute)

# Programs get MPI, CBLAS and LAPACKE along with the library: its headers offer them.
target_include_directories(anole INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include>"
  $<INSTALL_INTERFACE:include>)
target_include_directories(anole SYSTEM INTERFACE ${ANOLE_BLAS_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS})
target_link_libraries(anole PRIVATE fmt::fmt PUBLIC ${ANOLE_BLAS_LIBRARIES} ${MPI_C_LIBRARIES})
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(anole PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
if(ANOLE_USE_BLIS)
  # Only LAPACKE calls the LAPACK that was chosen, and by itself it would load the system's.
  target_link_options(anole PRIVATE LINKER:--no-as-needed)
endif()
set_target_properties(anole PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${exports} LINKER_LANGUAGE CXX EXPORT_NAME chameleon)

# The same library for C++ programs, which need C++20.
add_library(anole_cxx INTERFACE)
target_link_libraries(anole_cxx INTERFACE anole)
target_compile_features(anole_cxx INTERFACE cxx_std_20)
set_target_properties(anole_cxx PROPERTIES EXPORT_NAME anole)

# The same library with its StarPU, for programs that submit tasks of their own.
add_library(anole_with_starpu INTERFACE)
set(ANOLE_STARPU_CORE_LIBRARIES ${ANOLE_STARPU_LINK_LIBRARIES})
list(FILTER ANOLE_STARPU_CORE_LIBRARIES INCLUDE REGEX "/libstarpu[^/]*$")
foreach(library IN LISTS ANOLE_STARPU_CORE_LIBRARIES)
  target_link_libraries(anole_with_starpu INTERFACE $<BUILD_INTERFACE:${library}>)
endforeach()
target_link_libraries(anole_with_starpu INTERFACE anole)
target_include_directories(anole_with_starpu SYSTEM INTERFACE
                           "$<BUILD_INTERFACE:${ANOLE_STARPU_INCLUDE_DIRS}>")
target_include_directories(anole_with_starpu INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/chameleon/private>
  $<INSTALL_INTERFACE:include/chameleon/private>)
set_target_properties(anole_with_starpu PROPERTIES EXPORT_NAME chameleon_starpu)

add_library(anole::anole ALIAS anole_cxx)
add_library(CHAMELEON::chameleon ALIAS anole_with_starpu)
add_library(CHAMELEON::chameleon_starpu ALIAS anole_with_starpu)
