# libFuzzer comes with clang, so this program has a command of its own, whatever the project's
# compiler. No library exports the parsers, so they are compiled again, for coverage.
find_program(ANOLE_CLANG clang++)
if(NOT ANOLE_CLANG OR ANOLE_SANITIZE)
  return()
endif()

set(sources cli/input.cpp cli/parameters.cpp cli/sweep.cpp bench/reference.cpp
            control/tuning_format.cpp compute/io/file.cpp compute/io/matrix_market.cpp
            compute/io/npy_header.cpp testing/fuzz/files.cpp testing/fuzz/library.cpp
            testing/fuzz/program.cpp)
list(TRANSFORM sources PREPEND --include=${PROJECT_SOURCE_DIR}/)
set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/anole_fuzz)
add_custom_command(OUTPUT ${program} DEPENDS anole DEPFILE fuzz.d COMMAND_EXPAND_LISTS
  COMMAND ${ANOLE_CLANG} -std=c++20 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
          -D_GLIBCXX_ASSERTIONS -MD -MF fuzz.d -I${PROJECT_SOURCE_DIR} -I${PROJECT_BINARY_DIR}/cli
          "-I$<JOIN:$<TARGET_PROPERTY:anole,INTERFACE_INCLUDE_DIRECTORIES>,;-I>" ${sources}
          ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.cpp -o ${program} $<TARGET_FILE:anole>
          -Wl,-rpath,$<TARGET_FILE_DIR:anole> $<TARGET_FILE:GTest::gmock> $<TARGET_FILE:GTest::gtest>
          $<TARGET_FILE:fmt::fmt> ${MPI_C_LIBRARIES})
add_custom_target(fuzzer ALL DEPENDS ${program})

set(script ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh)
anole_test(fuzz LIGHT COMMAND ${script} -seed=1 -runs=2000)
anole_test(fuzz.long LIGHT LABELS long COMMAND ${script} -max_total_time=120)
