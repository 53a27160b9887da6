#define CHAMELEON_COMPLEX_CPP
#include "cli/entry_points.hpp"

#include <chameleon.h>

#include "api/routines/all.hpp"

#define ANOLE_LEVEL(level, function, ...) function,
#define ANOLE_ENTRY_POINTS(letter, T, name, Routine, levels) \
  {#letter[0],                                               \
   #name,                                                    \
   #Routine,                                                 \
   routines::Routine::describe,                              \
   {ANOLE_AT_##levels(ANOLE_LEVEL, CHAMELEON_##letter##name)}},
#define ANOLE_EACH_PRECISION(Routine, precisions, levels, real_name, complex_name) \
  ANOLE_IN_##precisions(ANOLE_ENTRY_POINTS, real_name, complex_name, Routine, levels)

std::span<const anole::cli::EntryPoints> anole::cli::entry_points() {
  static const EntryPoints all[]{ANOLE_ROUTINES(ANOLE_EACH_PRECISION)};
  return all;
}
