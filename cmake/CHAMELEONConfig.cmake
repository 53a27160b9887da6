# find_package(CHAMELEON): Anole's C interface, as the target CHAMELEON::chameleon.
include(${CMAKE_CURRENT_LIST_DIR}/../anole/anoleConfig.cmake)
if(NOT TARGET CHAMELEON::chameleon)
  add_library(CHAMELEON::chameleon INTERFACE IMPORTED)
  set_target_properties(CHAMELEON::chameleon PROPERTIES INTERFACE_LINK_LIBRARIES anole::chameleon)
endif()
