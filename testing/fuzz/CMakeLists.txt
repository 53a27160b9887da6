# No library exports these parsers, so they are compiled again, with the standard library's checks.
set(parsers cli/input.cpp cli/parameters.cpp cli/sweep.cpp bench/reference.cpp
            control/tuning_format.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(anole_fuzz fuzz.cpp library.cpp program.cpp ${parsers})
target_include_directories(anole_fuzz PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/cli)
target_compile_definitions(anole_fuzz PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(anole_fuzz PRIVATE -O0)
find_package(GTest REQUIRED)
target_link_libraries(anole_fuzz PRIVATE anole::anole GTest::gmock fmt::fmt
                      nlohmann_json::nlohmann_json)

anole_test(fuzz LIGHT COMMAND anole_fuzz)
anole_test(fuzz.long LIGHT LABELS long ENVIRONMENT ANOLE_TEST_CASES=100000 COMMAND anole_fuzz)
