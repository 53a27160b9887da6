# find_package(CHAMELEON): Anole's C interface and its StarPU, as the target CHAMELEON::chameleon.
# CHAMELEON::chameleon_starpu and CHAMELEON::chameleon_lapack are the same.
include(${CMAKE_CURRENT_LIST_DIR}/../anole/anoleConfig.cmake)
foreach(name chameleon chameleon_starpu chameleon_lapack)
  if(NOT TARGET CHAMELEON::${name})
    add_library(CHAMELEON::${name} INTERFACE IMPORTED)
    set_target_properties(CHAMELEON::${name} PROPERTIES
                          INTERFACE_LINK_LIBRARIES anole::chameleon_starpu)
  endif()
endforeach()
