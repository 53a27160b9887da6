find_package(GTest REQUIRED)
link_libraries(anole_test_headers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(magma_tests ${sources})
target_link_libraries(magma_tests PRIVATE anole::magma anole::anole GTest::gmock GTest::gtest_main
                                          fmt::fmt Threads::Threads)
target_compile_options(magma_tests PRIVATE -O0)

anole_test(magma.no-gpu LIGHT ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
           COMMAND magma_tests --gtest_filter=NoGpu*)
anole_test(gpu.magma GPU COMMAND magma_tests --gtest_filter=-NoGpu*)

add_executable(example_queues ${PROJECT_SOURCE_DIR}/examples/queues.c)
target_link_libraries(example_queues PRIVATE anole::magma m)
anole_test(gpu.example.queues GPU COMMAND example_queues)
