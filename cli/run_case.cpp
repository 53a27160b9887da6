#include "cli/run_case.hpp"

#include <chameleon/timer.h>
#include <fmt/format.h>

#include "cli/run_files.hpp"
#include "cli/sweep.hpp"

namespace anole::cli {

using routines::Argument;
using routines::Kind;
using routines::Level;

template <Scalar T>
RunCase<T>::RunCase(const EntryPoints& routine, std::string_view columns, Point& point)
    : routine_(routine), point_(point), nb_given_(point.settings.contains("nb")) {
  v.uplo = ChamUpper;
  v.norm = ChamMaxNorm;
  const std::vector<std::string_view> shown = words(columns);
  const auto read_settings = [&](bool choices) {
    for (const routines::Parameter& p : routine.describe(v).parameters) {
      if (p.value == nullptr || std::ranges::count(shown, p.name) == 0) continue;
      if ((p.kind == Kind::Choice) != choices) continue;
      Index& value = v.*p.value;
      if (choices && !p.allows(value)) value = p.choices[0].value;
      if (p.value == &routines::Values::k && p.most != INT_MAX) value = std::min(v.m, v.n);
      value = setting(p.name, value);
    }
  };
  read_settings(true);
  take_sizes_from_files(shown);
  v.m = v.k = v.n = setting("n", 1000);
  v.nrhs = 1;
  read_settings(false);
}

template <Scalar T>
RunCase<T>::~RunCase() {
  if (pivots_ != nullptr) CHAMELEON_Ipiv_Destroy(&pivots_);
  if (reflectors_ != nullptr) CHAMELEON_Dealloc_Workspace(&reflectors_);
}

template <Scalar T>
Index RunCase<T>::setting(std::string_view name, Index otherwise) {
  const long long value = otherwise;
  return std::get<0>(point_.settings.try_emplace(name, value).first->second);
}

template <Scalar T>
T RunCase<T>::scalar(std::string_view name, std::complex<double> otherwise) {
  return narrow<T>(std::get<1>(point_.settings.try_emplace(name, otherwise).first->second));
}

template <Scalar T>
unsigned long long RunCase<T>::seed(char name) {
  return setting(parameter(std::string("seed") + name).name, Index{1000003} * name);
}

template <Scalar T>
Operand<T>& RunCase<T>::blank(char name) {
  const routines::Parameter shape = *find_operand(routine_.describe(v), name);
  const auto rows = static_cast<int>(shape.rows);
  const auto cols = static_cast<int>(shape.cols);
  const std::string_view ld = parameter(lower_case(std::string("ld") + name)).name;
  const auto lm = static_cast<int>(setting(ld, std::max(rows, 1)));
  if (lm < rows) {
    throw std::invalid_argument(
        fmt::format("--{} {} is less than {}'s {} rows", ld, lm, name, rows));
  }
  const auto order = static_cast<int>(std::max({v.n, setting("m", 0), setting("k", 0)}));
  const auto nb = static_cast<int>(setting("nb", CHAMELEON_Tile_Size(order)));
  if (nb_given_) must(CHAMELEON_Set(CHAMELEON_TILE_SIZE, nb));
  const std::array<void*, 3> formats{CHAMELEON_MAT_ALLOC_GLOBAL, CHAMELEON_MAT_ALLOC_TILE,
                                     CHAMELEON_MAT_OOC};
  constexpr auto type =
      for_precision<T>(ChamRealFloat, ChamRealDouble, ChamComplexFloat, ChamComplexDouble);
  CHAM_desc_t* desc = nullptr;
  must(CHAMELEON_Desc_Create_User(&desc, formats.at(point_.options.format), type, nb, nb, 0, lm,
                                  cols, 0, 0, rows, cols, point_.p, point_.q, nullptr, nullptr,
                                  point_.table != nullptr ? chameleon_getrankof_custom : nullptr,
                                  point_.table));
  operand(name).desc.reset(desc, [](CHAM_desc_t* d) { CHAMELEON_Desc_Destroy(&d); });
  return operand(name);
}

template <Scalar T>
bool RunCase<T>::prescribe_spectrum(char name, cham_sym_t kind) {
  if (name != 'A' || !(point_.settings.contains("mode") || point_.settings.contains("cond")))
    return false;
  must(TWINS(CHAMELEON_, latms_Tile, latms_Tile)(ChamDistUniform, seed(name), kind, nullptr,
                                                 static_cast<int>(setting("mode", 4)),
                                                 std::real(scalar("cond", 1000)), 1, blank(name)));
  a.loaded = checked() ? gather(a) : Dense<T>();
  return true;
}

template <Scalar T>
Operand<T>& RunCase<T>::random(char name) {
  if (load_file(name) || prescribe_spectrum(name, ChamNonsymPosv)) return operand(name);
  must(TWINS(CHAMELEON_, plrnt_Tile, plrnt_Tile)(blank(name), seed(name)));
  return operand(name);
}

template <Scalar T>
Operand<T>& RunCase<T>::random_hermitian(char name, double bump, cham_uplo_t uplo) {
  if (load_file(name) || prescribe_spectrum(name, bump > 0 ? ChamHermPoev : ChamHermGeev))
    return operand(name);
  must(TWINS(CHAMELEON_, plgsy_Tile, plghe_Tile)(static_cast<Real<T>>(bump), uplo, blank(name),
                                                 seed(name)));
  return operand(name);
}

template <Scalar T>
CHAM_ipiv_t* RunCase<T>::pivots(Index count) {
  if (pivots_ != nullptr) return pivots_;
  ipiv.resize(count);
  must(CHAMELEON_Ipiv_Create_Sized(&pivots_, static_cast<int>(count), ipiv.data()));
  return pivots_;
}

template <Scalar T>
CHAM_desc_t* RunCase<T>::reflectors() {
  if (reflectors_ != nullptr) return reflectors_;
  must(TWINS(CHAMELEON_Alloc_Workspace_, gels, gels)(a.desc->m, a.desc->n, &reflectors_, point_.p,
                                                     point_.q));
  return reflectors_;
}

template <Scalar T>
void RunCase<T>::verdict(double error, double bound, std::vector<double> figures) {
  point_.passed = point_.passed && error <= bound;
  point_.figures = std::move(figures);
}

template <Scalar T>
Dense<T> RunCase<T>::gather(CHAM_desc_t* desc) {
  Dense<T> values = CHAMELEON_Comm_rank() == 0 ? Dense<T>(desc->m, desc->n) : Dense<T>();
  must(CHAMELEON_Desc2Lap(ChamUpperLower, desc, values.values.data(), std::max(desc->m, 1)));
  return values;
}

template <Scalar T>
void RunCase<T>::add_arguments(const routines::Parameter& p, Level level) {
  const auto add = [this](auto... each) { (arguments_.push_back(Argument::of(each)), ...); };
  const bool first_rank = CHAMELEON_Comm_rank() == 0;
  Operand<T>& x = operand(p.name[0]);
  switch (p.kind) {
    case Kind::Choice:
    case Kind::Integer:
    case Kind::Size: return add(v.*p.value);
    case Kind::Alpha: return add(p.name == std::string("alpha") ? alpha() : scalar(p.name, v.n));
    case Kind::Beta: return add(beta());
    case Kind::Magnitude: return add(magnitude);
    case Kind::Seed: return add(seed(p.name == std::string("seedB") ? 'B' : 'A'));
    case Kind::Matrix:
    case Kind::Vector:
      if (!x.desc) random(p.name[0]);
      if (checked()) x.before = gather(x);
      if (level != Level::Lapack) return add(x.desc.get());
      x.array.resize(first_rank ? Index{x.desc->lm} * x.desc->n : 0);
      must(CHAMELEON_Desc2Lap(ChamUpperLower, x, x.array.data(), x.desc->lm));
      return p.kind == Kind::Vector ? add(x.array.data()) : add(x.array.data(), x.desc->lm);
    case Kind::Array:
      if (first_rank) x.after = Dense<T>(p.rows, p.cols);
      return add(x.after.values.data(), std::max<Index>(p.rows, 1));
    case Kind::List: return add(lists.emplace_back(std::max<Index>(p.rows, 0)).data());
    case Kind::Pivots:
      pivots(p.rows);
      return level == Level::Lapack ? add(ipiv.data()) : add(pivots_);
    case Kind::Reflectors: return add(reflectors());
    case Kind::Result:
    case Kind::Returned: return add(&narrow_result_);
    case Kind::WideResult: return add(&result);
    case Kind::Iterations: return add(&iterations);
    case Kind::Steps: return add(static_cast<gepdf_info_t*>(nullptr));
    case Kind::File: return add(file);
    case Kind::Text: return add("A");
    case Kind::Given:
    case Kind::Ignored:
    case Kind::Workspace: return add(this);  // not NULL, with which the call would block
  }
}

template <Scalar T>
bool RunCase<T>::run() {
  const RunOptions& options = point_.options;
  const bool async = (options.async || options.split) && routine_.at(Level::Async).arity() > 0;
  const Level level = options.api == 1 ? Level::Lapack : async ? Level::Async : Level::Tile;
  const routines::Description description = routine_.describe(v);
  for (const routines::Parameter& p : description.parameters) {
    if (p.arguments(level) > 0) add_arguments(p, level);
  }
  point_.flops = description.flops;
  must(call(level, description.blocks));
  if (planned()) {
    point_.loads = point_.plan->loads();
    point_.prediction = point_.plan->prediction();
  }
  const bool saves = options.saves_any() && !planned();
  for (Operand<T>* x : {&a, &b, &c}) {
    if (!x->desc || level != Level::Lapack || !(saves || checked())) continue;
    must(CHAMELEON_Lap2Desc(ChamUpperLower, x->array.data(), x->desc->lm, *x));
  }
  if (saves) save_files();
  if (!checked()) return false;

  if (result == 0) result = narrow_result_;
  if (pivots_ != nullptr && level != Level::Lapack && iterations >= 0) {
    must(CHAMELEON_Ipiv_Gather(pivots_, ipiv.data(), 0));
  }
  for (Operand<T>* x : {&a, &b, &c}) {
    if (x->desc) x->after = gather(*x);
  }
  return CHAMELEON_Comm_rank() == 0;
}

template <Scalar T>
int RunCase<T>::call(Level level, bool blocks) {
  const bool split = point_.options.split;
  RUNTIME_sequence_t* sequence = nullptr;
  RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
  observe(CHAMELEON_Enable);
  CHAMELEON_Distributed_start();
  if (planned()) point_.plan->restart();
  const double start = CHAMELEON_timer();
  int status = 0;
  if (level == Level::Async) {
    must(CHAMELEON_Sequence_Create(&sequence));
    arguments_.insert(arguments_.end(), {Argument::of(sequence), Argument::of(&request)});
    if (split) CHAMELEON_Pause();
    routine_.at(level)(arguments_);
    point_.submission = CHAMELEON_timer() - start;
    if (split) CHAMELEON_Resume();
    status = CHAMELEON_Sequence_Wait(sequence);
    CHAMELEON_Sequence_Destroy(sequence);
  } else {
    const double returned = routine_.at(level)(arguments_);
    const bool is_norm = routine_.describe(v).parameters.back().kind == Kind::Returned;
    if (is_norm) result = returned;
    if (!is_norm || returned < 0) status = static_cast<int>(returned);
  }
  CHAMELEON_Distributed_stop();
  point_.time = CHAMELEON_timer() - start - (split && !blocks ? point_.submission : 0);
  observe(CHAMELEON_Disable);
  return status;
}

template <Scalar T>
void RunCase<T>::observe(int (*toggle)(int)) const {
  if (planned()) return;
  if (point_.options.trace) must(toggle(CHAMELEON_GENERATE_TRACE));
  if (point_.options.profile) must(toggle(CHAMELEON_GENERATE_STATS));
}

template class RunCase<float>;
template class RunCase<double>;
template class RunCase<std::complex<float>>;
template class RunCase<std::complex<double>>;

}  // namespace anole::cli
