# No library exports these parsers, so they are compiled again, with the standard library's checks.
add_executable(anole_fuzz fuzz.cpp library.cpp program.cpp ../program/input.cpp
               ../program/parameters.cpp ../program/reference.cpp ../program/sweep.cpp
               ${PROJECT_SOURCE_DIR}/control/tuning_format.cpp)
target_include_directories(anole_fuzz PRIVATE ../program ${PROJECT_SOURCE_DIR}
                           ${PROJECT_BINARY_DIR}/testing/program)
target_compile_definitions(anole_fuzz PRIVATE _GLIBCXX_ASSERTIONS)
target_compile_options(anole_fuzz PRIVATE -O0)
find_package(GTest REQUIRED)
target_link_libraries(anole_fuzz PRIVATE anole::anole GTest::gmock fmt::fmt
                      nlohmann_json::nlohmann_json)

anole_test(fuzz LIGHT COMMAND anole_fuzz)
anole_test(fuzz.long LIGHT LABELS long ENVIRONMENT ANOLE_TEST_CASES=100000 COMMAND anole_fuzz)
