# Everything but the BLAS and StarPU. Sets ANOLE_USE_MPI, ANOLE_USE_CUDA and ANOLE_USE_OPENCL.

set(ANOLE_OPENCL AUTO CACHE STRING "Use OpenCL, with CLBlast: ON, OFF or AUTO")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
pkg_check_modules(ANOLE_HWLOC REQUIRED IMPORTED_TARGET hwloc>=2)

set(ANOLE_USE_MPI OFF)
if(ANOLE_MPI)
  find_package(MPI COMPONENTS C)
  set(ANOLE_USE_MPI ${MPI_C_FOUND})
  if(NOT ANOLE_USE_MPI AND NOT ANOLE_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "ANOLE_MPI is ON, but no MPI was found")
  endif()
endif()

set(ANOLE_USE_CUDA OFF)
if(ANOLE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(default_cards OFF)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      set(default_cards ON)
      # Other cards compile our few kernels from the PTX when they first run.
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80 90-real)
    endif()
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)
    if(default_cards AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
      list(PREPEND CMAKE_CUDA_ARCHITECTURES 70-real)  # Volta
    endif()
    if(default_cards AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)  # Blackwell
    endif()
    find_package(CUDAToolkit 12 REQUIRED)
    set(ANOLE_USE_CUDA ON)
  elseif(NOT ANOLE_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ANOLE_CUDA is ON, but nvcc was not found")
  endif()
endif()

set(ANOLE_USE_OPENCL OFF)
if(ANOLE_OPENCL)
  find_package(OpenCL 1.2 QUIET)
  pkg_check_modules(ANOLE_CLBLAST QUIET IMPORTED_TARGET clblast>=1.5)
  if(OpenCL_FOUND AND ANOLE_CLBLAST_FOUND)
    set(ANOLE_USE_OPENCL ON)
    set_property(TARGET PkgConfig::ANOLE_CLBLAST APPEND PROPERTY
                 INTERFACE_COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=120)
    set_property(TARGET PkgConfig::ANOLE_CLBLAST APPEND PROPERTY
                 INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
  elseif(NOT ANOLE_OPENCL STREQUAL "AUTO")
    message(FATAL_ERROR "ANOLE_OPENCL is ON, but OpenCL 1.2 or CLBlast 1.5 was not found")
  endif()
endif()
