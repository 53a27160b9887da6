find_package(CLI11 2 REQUIRED)

add_executable(anole_program
  bench.cpp contest.cpp info.cpp main.cpp parameters.cpp run.cpp vendor_cpu.cpp
  routines/blas.cpp routines/cholesky.cpp routines/elementwise.cpp)
set_target_properties(anole_program PROPERTIES OUTPUT_NAME anole)
target_include_directories(anole_program PRIVATE . ..)
target_link_libraries(anole_program PRIVATE anole::anole CLI11::CLI11 fmt::fmt)

if(ANOLE_USE_CUDA)
  target_sources(anole_program PRIVATE vendor_gpu.cpp)
  target_link_libraries(anole_program PRIVATE CUDA::cusolver CUDA::cublas CUDA::cudart)
endif()
