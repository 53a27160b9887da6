# A user's project. It takes Anole from a git URL if it is given one, or else from an install.
cmake_minimum_required(VERSION 3.22)
project(consumer C CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(anole GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(anole)
else()
  find_package(CHAMELEON 1.3 REQUIRED)
  find_package(anole REQUIRED)
endif()

add_executable(in_c ${EXAMPLES}/02_distributed.c)
target_link_libraries(in_c CHAMELEON::chameleon)
add_executable(in_cxx ${EXAMPLES}/04_solve.cpp)
target_link_libraries(in_cxx anole::anole)
