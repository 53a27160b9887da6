// Joins the routines of the C interface with their recipes.
#include <algorithm>

#include "cli/run_case.hpp"

namespace anole::cli {
namespace {

const Recipe& recipe_of(const EntryPoints& routine) {
  for (const auto family : {blas_recipes, cholesky_recipes, lu_recipes, qr_recipes, spectra_recipes,
                            auxiliary_recipes, derived_recipes}) {
    const auto found = std::ranges::find(family(), routine.description, &Recipe::description);
    if (found != family().end()) return *found;
  }
  throw std::logic_error("cli/routines has no recipe for " + std::string(routine.description));
}

template <Scalar T>
void attempt(const EntryPoints& routine, Point& point) {
  const Recipe& found = recipe_of(routine);
  try {
    RunCase<T> run_case(routine, found.columns, point);
    std::get<void (*)(RunCase<T>&)>(found.bodies)(run_case);
  } catch (const Refused& refused) {
    point.status = refused.status;
  }
}

std::vector<Routine> join() {
  constexpr std::array attempts{attempt<float>, attempt<double>, attempt<std::complex<float>>,
                                attempt<std::complex<double>>};
  std::vector<Routine> all;
  for (const EntryPoints& routine : entry_points()) {
    if (all.empty() || all.back().name != routine.name) {
      all.push_back(
          {routine.name, recipe_of(routine).columns, recipe_of(routine).check_columns, {}});
    }
    const std::size_t k = std::string_view("sdcz").find(routine.precision);
    all.back().by_precision.at(k) = std::bind_front(attempts.at(k), routine);
  }
  return all;
}

}  // namespace

std::span<const Routine> all_routines() {
  static const std::vector<Routine> all = join();
  return all;
}

}  // namespace anole::cli
