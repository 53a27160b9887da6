#include "control/settings.hpp"

#include <array>

#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::detail {

Settings Settings::from_environment() {
  using environment::choice;
  using environment::flag;
  using environment::integer;
  warn.enabled = flag("CHAMELEON_WARNINGS").value_or(true);
  remark.enabled = flag("ANOLE_VERBOSE").value_or(false);
  gemm_algorithm();

  Settings settings;
  settings.serial = choice("ANOLE_RUNTIME", {"starpu", "serial"}) == 1;
  settings.check = flag("ANOLE_CHECK").value_or(false);
  settings.reproducible = flag("ANOLE_REPRODUCIBLE").value_or(false);
  settings.tile_size = integer("CHAMELEON_TILE_SIZE", 1).value_or(0);
  settings.lookahead = integer("CHAMELEON_LOOKAHEAD", 1).value_or(settings.lookahead);
  settings.math = static_cast<Math>(choice("ANOLE_MATH", {"native", "3m", "int8", "auto"})
                                        .value_or(static_cast<int>(settings.math)));
  settings.int8_min = integer("ANOLE_INT8_MIN", 0).value_or(settings.int8_min);
  settings.tournament = choice("ANOLE_PIVOTING", {"partial", "tournament"}) == 1;
  settings.generic = flag("CHAMELEON_GENERIC").value_or(false);
  settings.trace_file = environment::text("ANOLE_TRACE").value_or("");
  constexpr int most_traced = 20'000'000;  // they travel in one message
  settings.trace_limit =
      integer("ANOLE_TRACE_LIMIT", 1, most_traced).value_or(settings.trace_limit);
  settings.statistics = flag("CHAMELEON_GENERATE_STATS").value_or(false);
  settings.progress = flag("CHAMELEON_PROGRESS").value_or(false);
  settings.show_groups = flag("CHAMELEON_PARALLEL_WORKER_SHOW").value_or(false);
  settings.inner_block = integer("CHAMELEON_INNER_BLOCK_SIZE", 1).value_or(settings.inner_block);
  settings.householder_size =
      integer("CHAMELEON_HOUSEHOLDER_SIZE", 1).value_or(settings.householder_size);
  // In these two lists, the default's spellings come first in each pair.
  const auto second = [](std::optional<std::size_t> position) {
    return position.value_or(0) % 2 == 1;
  };
  settings.in_place =
      !second(choice("CHAMELEON_TRANSLATION_MODE", {"in", "out", "inplace", "outofplace",
                                                    "chaminplace", "chamoutofplace", "1", "2"}));
  settings.tree_householder =
      second(choice("CHAMELEON_HOUSEHOLDER_MODE",
                    {"flat", "tree", "chamflathouseholder", "chamtreehouseholder", "1", "2"}));
  return settings;
}

std::string Settings::shared() const {
  return fmt::format(
      "has the tile size {}\nhas the math mode {}\nhas the generic option {}\n"
      "has the translation mode {}\nhas the Householder size {}\nhas CHAMELEON_GEMM_ALGO={}\n",
      tile_size, static_cast<int>(math), generic, in_place ? "in place" : "out of place",
      tree_householder ? householder_size : 0,
      environment::word("CHAMELEON_GEMM_ALGO").value_or(""));
}

GemmAlgorithm gemm_algorithm() {
  using enum GemmAlgorithm;
  constexpr std::array meanings{Auto, KeepC, KeepA, KeepB, KeepC};
  return meanings.at(environment::choice("CHAMELEON_GEMM_ALGO",
                                         {"auto", "generic", "summa_a", "summa_b", "summa_c"})
                         .value_or(0));
}

std::string shared_variables() {
  std::string lines;
  for (const char* name :
       {"CHAMELEON_TILE_SIZE", "CHAMELEON_GEMM_ALGO", "CHAMELEON_GENERIC",
        "CHAMELEON_TRANSLATION_MODE", "STARPU_MPI_CACHE", "ANOLE_MATH", "ANOLE_INT8_MIN",
        "CHAMELEON_HOUSEHOLDER_MODE", "CHAMELEON_HOUSEHOLDER_SIZE", "ANOLE_CHECK",
        "ANOLE_REPRODUCIBLE", "ANOLE_PIVOTING"}) {
    lines += fmt::format("has {}={}\n", name, environment::word(name).value_or(""));
  }
  return lines;
}

}  // namespace anole::detail
