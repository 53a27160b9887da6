# One GPU, shown as several.
if(NOT ANOLE_USE_CUDA OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64
   OR CUDAToolkit_VERSION VERSION_LESS 12.4)
  return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_custom_command(OUTPUT library_calls.inc DEPENDS anole list_calls.sh
                   COMMAND ${here}/list_calls.sh $<TARGET_FILE:anole> library_calls.inc)
add_library(virtual_gpus MODULE runtime.cpp libraries.cpp library_calls.inc)
target_include_directories(virtual_gpus PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(virtual_gpus PRIVATE CUDA::cudart ${CMAKE_DL_LIBS})
set(tool $<TARGET_FILE:virtual_gpus>)

add_executable(virtual_gpus_misuse misuse.cu)
target_compile_options(virtual_gpus_misuse PRIVATE -std=c++20)
target_link_libraries(virtual_gpus_misuse PRIVATE CUDA::cublas CUDA::cudart)
anole_test(gpu.virtual.misuse GPU COMMAND ${here}/misuse.sh ${tool})
anole_test(gpu.virtual.contexts GPU COMMAND ${here}/contexts.sh ${tool})
anole_test(gpu.virtual.traffic GPU COMMAND ${here}/traffic.sh ${tool} 32768)

foreach(shape 1x2 1x4 2x2)
  string(REPLACE x ";" counts ${shape})
  list(GET counts 0 ranks)
  string(REPLACE x * gpus ${shape})
  math(EXPR gpus ${gpus})
  set(launch GPU RANKS ${ranks} COMMAND env LD_PRELOAD=${tool} VIRTUAL_GPUS=${gpus})
  anole_test(gpu.virtual.${shape} ${launch} STARPU_NCPU=0 ${routines})
  anole_test(gpu.virtual.${shape}.mixed ${launch} ${routines})
  anole_test(gpu.virtual.${shape}.int8 ${launch} STARPU_NCPU=0 ${int8} ${doubles})
  anole_test(gpu.virtual.${shape}.chains ${launch} STARPU_NCPU=0 anole_tests --gtest_filter=Chains*)
  anole_test(gpu.virtual.${shape}.large ${launch} anole_tests --gtest_filter=Gpu*)
endforeach()
anole_test(gpu.virtual.schedulers GPU
           COMMAND env LD_PRELOAD=${tool} VIRTUAL_GPUS=2 ${here}/../runtime/schedulers.sh)
