find_package(CLI11 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp routines/*.cpp ../bench/*.cpp ../bench/peers/cpu.cpp)
list(FILTER sources EXCLUDE REGEX entry_points.cpp$)

# The tests call every routine through this table too.
add_library(anole_entry_points OBJECT entry_points.cpp)
anole_reaches(anole_entry_points PUBLIC cli api)
target_link_libraries(anole_entry_points PUBLIC anole::anole fmt::fmt)
target_compile_options(anole_entry_points PRIVATE -O0)

add_executable(anole_program ${sources})
set_target_properties(anole_program PROPERTIES OUTPUT_NAME anole)
anole_reaches(anole_program PRIVATE cli bench api coreblas)
target_compile_definitions(anole_program PRIVATE ANOLE_SOVERSION=${PROJECT_VERSION_MAJOR})
target_include_directories(anole_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(anole_program PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
target_link_libraries(anole_program PRIVATE anole_entry_points CLI11::CLI11 fmt::fmt
                      nlohmann_json::nlohmann_json)

set(reference ${PROJECT_SOURCE_DIR}/docs/reference.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${reference})
file(READ ${reference} figures)
file(CONFIGURE OUTPUT reference.inc CONTENT "R\"csv(@figures@)csv\"\n" @ONLY)

if(ANOLE_USE_CUDA)
  file(GLOB peers CONFIGURE_DEPENDS ../bench/peers/*_gpu.c*)
  target_sources(anole_program PRIVATE ${peers})
  target_compile_options(anole_program PRIVATE
                         "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr>")
  target_link_libraries(anole_program PRIVATE CUDA::cusolver CUDA::cublas CUDA::cudart)
endif()
