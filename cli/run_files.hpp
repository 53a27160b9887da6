// The operands of `anole run` that come from the user's files, or go to them.
#pragma once

#include <fmt/format.h>

#include <anole/chameleon.hpp>
#include <anole/error.hpp>
#include <anole/files.hpp>

#include "cli/run_case.hpp"

namespace anole::cli {

// The library has thrown on every rank, so all of them can end MPI in order.
auto as_option(std::string_view option, char name, auto action) {
  try {
    return action();
  } catch (const Error& error) {
    throw std::invalid_argument(fmt::format("--{}{}: {}", option, name, error.what()));
  }
}

inline const routines::Parameter* find_operand(const routines::Description& description,
                                               char name) {
  for (const routines::Parameter& p : description.parameters) {
    if (p.is_operand() && p.name[0] == name) return &p;
  }
  return nullptr;
}

// Sizes that all differ show which of them an operand's sides are.
template <Scalar T>
void RunCase<T>::take_sizes_from_files(const std::vector<std::string_view>& columns) {
  routines::Values probe = v;
  std::tie(probe.m, probe.n, probe.k, probe.nrhs) = std::tuple(101, 103, 107, 109);
  const routines::Description description = routine_.describe(probe);
  const auto take = [&](Index side, Index size) {
    for (const routines::Parameter& p : description.parameters) {
      if (p.kind != routines::Kind::Size || probe.*p.value != side) continue;
      if (std::ranges::count(columns, p.name) != 0) setting(parameter(p.name).name, size);
    }
  };
  const auto refuse = [this](std::string_view option, char name, std::string_view why) {
    throw std::invalid_argument(fmt::format("--{}{}: {} {}", option, name, routine_.name, why));
  };
  const RunOptions& options = point_.options;
  for (const char name : {'A', 'B', 'C'}) {
    const routines::Parameter* p = find_operand(description, name);
    const std::string& path = options.loads.at(name - 'A');
    if (p == nullptr && !options.saves.at(name - 'A').empty())
      refuse("save", name, "has no such operand");
    if (path.empty()) continue;
    if (p == nullptr || p->read == routines::Part::Nothing)
      refuse("load", name, "has no such input");
    const FileInfo info =
        as_option("load", name, [&] { return inspect(chameleon_context(), path); });
    if (info.complex && !Complex<T>)
      refuse("load", name, "needs the precision c or z for a complex file");
    if (std::max(info.rows, info.cols) > INT_MAX)
      refuse("load", name, "takes sizes up to 2^31 - 1");
    take(p->rows, info.rows);
    take(p->cols, info.cols);
    has_vector_file_ |= info.vector;
  }
  const auto lists =
      std::ranges::count(description.parameters, routines::Kind::List, &routines::Parameter::kind);
  if (!options.saves.back().empty() && lists != 1) refuse("save", 'W', "has no such values");
}

template <Scalar T>
bool RunCase<T>::load_file(char name) {
  const std::string& path = point_.options.loads.at(name - 'A');
  if (path.empty()) return false;
  Operand<T>& x = blank(name);
  const Matrix<T> whole = from_descriptor<T>(x);
  const Index rows = name == 'B' && rows_of_b ? rows_of_b->first : whole.rows();
  as_option("load", name, [&] { anole::load(path, whole.view(0, 0, rows, whole.cols())); });
  x.loaded = checked() ? gather(x) : Dense<T>();
  return true;
}

template <Scalar T>
void RunCase<T>::save_files() {
  const auto& paths = point_.options.saves;
  const routines::Description description = routine_.describe(v);
  for (const char name : {'A', 'B', 'C'}) {
    if (paths.at(name - 'A').empty()) continue;
    const routines::Parameter& p = *find_operand(description, name);
    Operand<T>& x = operand(name);
    as_option("save", name, [&] {
      const Matrix<T> whole =
          x.desc ? from_descriptor<T>(x)
                 : Matrix<T>::wrap(chameleon_context(),
                                   {x.after.values.data(), p.rows, p.cols, x.after.ld()});
      const Index rows = name == 'B' && rows_of_b ? rows_of_b->second : whole.rows();
      anole::save(paths.at(name - 'A'), whole.view(0, 0, rows, whole.cols()),
                  {.vector = has_vector_file_ && whole.cols() == 1});
    });
  }
  if (paths.back().empty()) return;
  const Index count = std::ssize(lists[0]);
  as_option("save", 'W', [&] {
    anole::save(paths.back(),
                Matrix<Real<T>>::wrap(chameleon_context(), {lists[0].data(), count, 1, count}),
                {.vector = true});
  });
}

}  // namespace anole::cli
