cmake_minimum_required(VERSION 3.22)
project(anole VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Dense linear algebra by tiles, on cores, GPUs and MPI ranks")

set(ANOLE_MPI AUTO CACHE STRING "Use MPI: ON, OFF or AUTO")
set(ANOLE_CUDA AUTO CACHE STRING "Use CUDA: ON, OFF or AUTO")
option(ANOLE_BUILD_STARPU "Build the patched StarPU; OFF uses an installed one" ON)
set(ANOLE_STARPU_TARBALL "$ENV{ANOLE_STARPU_TARBALL}" CACHE FILEPATH
    "StarPU's source, in place of a download")
option(ANOLE_PROGRAM "Build the anole program" ${PROJECT_IS_TOP_LEVEL})
option(ANOLE_TESTS "Build the tests and the examples" OFF)
option(ANOLE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(ANOLE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  # The build type is the parent project's to choose. Without one, only our folders are optimized.
  add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")
endif()
# A target's files share most of their templates, so they are compiled together.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic>")
if(ANOLE_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>
                      $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()

if(ANOLE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

include(cmake/Dependencies.cmake)
include(cmake/StarPU.cmake)
include(cmake/Library.cmake)

if(ANOLE_PROGRAM OR ANOLE_TESTS)
  add_subdirectory(cli)
endif()
if(ANOLE_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
  add_subdirectory(examples)
  add_subdirectory(testing)
  add_subdirectory(bench/versus)
endif()

include(cmake/Install.cmake)
include(cmake/Magma.cmake)
include(cmake/DropIn.cmake)
