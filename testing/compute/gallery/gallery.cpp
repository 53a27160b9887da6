// Runs each routine on each matrix of the gallery, at each scale, with 1, 3 and 10 or more tiles a
// side, and with the default layout. It must report what reference LAPACK reports, and be nearly as
// accurate.
//
// ANOLE_TEST_CASES takes a sample of so many matrices for each routine and precision, which
// ANOLE_TEST_SEED chooses, after skipping ANOLE_TEST_SKIP of them. ANOLE_TEST_ORDER is the length
// of their shorter side, and ANOLE_TEST_TILE is the one tile size to run. With ANOLE_INT8_MIN=0,
// single tiles are left out, and a case that has int8 products is checked again without them. Its
// errors must be within twice the native ones, in the geometric mean.
#include "testing/compute/gallery/routines.hpp"

namespace anole::testing {
namespace {

constexpr double allowed_factor = 30;

template <Scalar T>
struct Operands {
  Dense<T> a, b, u, v;
  Values<T> values;
  std::vector<int> ipiv{};

  explicit Operands(const Problem<Wide<T>>& p) : a(scaled<T>(p.a, p.exponent)) {
    const auto [k, longer] = std::minmax(a.rows, a.cols);
    const Dense<T> given = scaled<T>(p.b, p.exponent);
    b = Dense<T>::of(longer, given.cols,
                     [&](Index i, Index j) { return i < given.rows ? given(i, j) : T{0}; });
    u = Dense<T>(a.rows, k);
    v = Dense<T>(k, a.cols);
    values.resize(2 * k);
  }

  [[nodiscard]] Results<Wide<T>> results(Index info) const {
    using W = Wide<T>;
    return {info,         scaled<W>(a), scaled<W>(b),
            scaled<W>(u), scaled<W>(v), {values.begin(), values.end()},
            ipiv};
  }
};

template <Scalar T>
Results<Wide<T>> by_lapack(const Routine<T>& routine, const Problem<Wide<T>>& p) {
  Operands<T> o(p);
  const int k = o.u.cols;
  std::vector<T> tau(k);
  o.ipiv.resize(k);
  OnArrays<T> arrays{.uplo = p.uplo == Uplo::Lower ? 'L' : 'U',
                     .m = o.a.ld(),
                     .n = static_cast<int>(o.a.cols),
                     .k = k,
                     .nrhs = static_cast<int>(o.b.cols),
                     .ldb = o.b.ld(),
                     .a = o.a.values.data(),
                     .b = o.b.values.data(),
                     .u = o.u.values.data(),
                     .v = o.v.values.data(),
                     .tau = tau.data(),
                     .values = o.values.data(),
                     .ipiv = o.ipiv.data()};
  return o.results(routine.lapacks(arrays));
}

// Rank 0 gets the results. An Error becomes a negative info.
template <Scalar T>
Results<Wide<T>> by_anole(const Routine<T>& routine, const Problem<Wide<T>>& p, Index tile) {
  Operands<T> o(p);
  Sequence copies(context());
  std::vector<std::pair<Matrix<T>, Matrix<T>>> spread;
  const auto on_grid = [&](Dense<T>& x) {
    const auto array = Matrix<T>::wrap(context(), x.tile(), tile);
    if (world_size() == 1 && tile != 0) return array;
    const Matrix<T> tiles(context(), x.rows, x.cols, {.tile = tile, .grid = full_grid()});
    if (&x == &o.a || &x == &o.b) async::lacpy(copies, Uplo::General, array, tiles);
    return spread.emplace_back(tiles, array).first;
  };
  OnTiles<T> x{p.uplo, on_grid(o.a), on_grid(o.b), on_grid(o.u), on_grid(o.v), o.values};
  if (tile == 0) copies.wait();  // only then can a call be direct
  Index info = 0;
  try {
    info = routine.ours(x);
  } catch (const Error& error) {
    info = static_cast<Index>(error.code());
  }
  for (const auto& [tiles, array] : spread) async::lacpy(copies, Uplo::General, tiles, array);
  copies.wait();
  o.values = x.values;
  o.ipiv = x.pivots.to_lapack();
  return o.results(info);
}

// A run that has failed has no errors.
struct Measured {
  Index info;
  Errors errors;

  template <Scalar W>
  Measured(auto measure, const Problem<W>& p, const Results<W>& results)
      : info(results.info), errors(info == 0 ? measure(p, results) : Errors{}) {}
};

// LAPACK's errors, which bound ours. There are none if it has overflowed.
template <Scalar W>
std::optional<Errors> bounds_from(auto measure, const Problem<W>& p, const Results<W>& theirs) {
  const Errors errors = Measured(measure, p, theirs).errors;
  const bool finite =
      theirs.info == 0
          ? std::ranges::all_of(errors, [](auto& e) { return std::isfinite(e.second); })
          : std::isfinite(norm(theirs.a, 'M'));
  return theirs.info >= 0 && finite ? std::optional(errors) : std::nullopt;
}

// Of errors with products in int8, over those without.
struct Excess {
  double logarithms = 0;
  int count = 0;

  template <Scalar T>
  void add(const Measured& ours, const Measured& native) {
    if (ours.info != 0 || native.info != 0) return;
    for (const auto& [name, error] : ours.errors) {
      const double ratio =
          std::max(error, epsilon<T>) / std::max(native.errors.at(name), epsilon<T>);
      if (std::isnormal(ratio)) logarithms += std::log(ratio), ++count;
    }
  }
  [[nodiscard]] double mean() const { return std::exp(logarithms / std::max(count, 1)); }
};

// Returns the number of errors that could be compared.
template <Scalar T>
int check(const Routine<T>& routine, const Problem<Wide<T>>& p, const Measured& ours,
          const Results<Wide<T>>& theirs, const Errors& bounds) {
  if (ours.info != theirs.info) {
    EXPECT_TRUE(routine.may_fail() && p.numerically_singular())
        << "info is " << ours.info << ", but LAPACK's is " << theirs.info;
  }
  if (ours.info != 0 || theirs.info != 0) return 0;
  // Where LAPACK's solution is noise, it is by chance that it has stayed in range.
  const bool noise = std::string_view(routine.name).starts_with("mixed")
                         ? p.numerically_singular() || !std::isfinite(norm(theirs.a, 'M'))
                         : bounds.contains(forward_error) && bounds.at(forward_error) > 0.1;
  int compared = 0;
  for (const auto& [name, error] : ours.errors) {
    if (noise && !std::isfinite(error)) continue;
    ++compared;
    if (error <= allowed_factor * std::max(bounds.at(name), epsilon<T>)) continue;
    ADD_FAILURE() << fmt::format("{} is {:.1e}, but LAPACK's is {:.1e}", name, error,
                                 bounds.at(name));
  }
  return compared;
}

// Checks one problem in each tile size. Returns the number of errors compared, on rank 0, without
// those of the native reruns.
template <Scalar T>
int compare(const Routine<T>& routine, const Problem<Wide<T>>& p, const std::vector<Index>& tiles,
            Excess& excess) {
  const bool judge = world_rank() == 0;
  const auto theirs = judge ? by_lapack(routine, p) : Results<Wide<T>>{};
  const auto bounds = judge ? bounds_from(routine.measure, p, theirs) : std::nullopt;
  int compared = 0;
  for (const Index tile : tiles) {
    SCOPED_TRACE(fmt::format("tile {}", tile));
    const Index before = context().int8_counts().int8;
    const auto results = by_anole(routine, p, tile);
    const bool rerun = world_size() == 1 && context().int8_counts().int8 > before;
    if (!bounds && !rerun) continue;
    const Measured ours(routine.measure, p, results);
    if (bounds) compared += check(routine, p, ours, theirs, *bounds);
    if (!rerun) continue;

    SCOPED_TRACE("without int8");
    const Math math = context().math();
    context().set_math(Math::Native);
    const Measured native(routine.measure, p, by_anole(routine, p, tile));
    context().set_math(math);
    if (bounds) check(routine, p, native, theirs, *bounds);
    excess.add<T>(ours, native);
  }
  return compared;
}

template <Scalar T>
struct Gallery : ::testing::Test {
  explicit Gallery(Routine<T> routine) : routine(std::move(routine)) {}

  void TestBody() override {
    const std::vector<Family<Wide<T>>> all = families<Wide<T>>(epsilon<T>);
    const Index order = number_in("ANOLE_TEST_ORDER", 43);
    const Index scales = std::ssize(scale_names);
    const Index shapes = std::ssize(routine.shapes);
    std::vector<Index> cases(all.size() * scales * shapes);
    std::iota(cases.begin(), cases.end(), 0);
    const std::uint64_t seed =
        number_in("ANOLE_TEST_SEED", 0) + sizeof(T) + std::hash<std::string>{}(routine.name);
    std::ranges::shuffle(cases, std::mt19937_64(seed));
    const Index skipped = std::min<Index>(number_in("ANOLE_TEST_SKIP", 0), std::ssize(cases));
    cases.erase(cases.begin(), cases.begin() + skipped);
    const Index wanted = number_in("ANOLE_TEST_CASES", std::ssize(cases));

    // A sample goes on until it has compared something.
    bool compared = false;
    Excess excess;
    for (Index done = 0; done < std::ssize(cases) && (done < wanted || !compared); ++done) {
      const Index k = cases[done];
      const auto& family = all[k / scales / shapes];
      const auto p = pose<T>(family, routine.form, routine.shapes[k / scales % shapes],
                             static_cast<Scale>(k % scales), order, seed + k);
      SCOPED_TRACE(fmt::format("{}, {} x {}, {}, {} scale", family.name, p.a.rows, p.a.cols,
                               p.uplo == Uplo::Lower ? "lower" : "upper", scale_names[k % scales]));
      std::vector<Index> tiles{0, std::max(p.a.rows, p.a.cols), (order + 2) / 3, order / 10};
      const int left_out = number_in("ANOLE_INT8_MIN", 1) == 0 ? 2 : world_size() > 1 ? 1 : 0;
      tiles.erase(tiles.begin(), tiles.begin() + left_out);
      if (const Index only = number_in("ANOLE_TEST_TILE", -1); only >= 0) tiles = {only};
      compared = compare(routine, p, tiles, excess) > 0 || compared;
      combine(&compared, sizeof compared);
    }
    EXPECT_TRUE(compared);
    EXPECT_LE(excess.mean(), 2);
    if (excess.count > 0)
      fmt::print("{} errors in int8 are {:.2f} times native's\n", excess.count, excess.mean());
  }

  Routine<T> routine;
};

template <Scalar T>
bool register_tests() {
  for (const Routine<T>& routine : routines<T>()) {
    ::testing::RegisterTest(for_precision<T>("Gallery/s", "Gallery/d", "Gallery/c", "Gallery/z"),
                            routine.name, nullptr, nullptr, __FILE__, __LINE__,
                            [=] { return new Gallery<T>(routine); });
  }
  return true;
}

template <class... T>
bool register_all(::testing::Types<T...> /*precisions*/) {
  return (register_tests<T>() && ...);
}
const bool registered = register_all(Precisions{});

}  // namespace
}  // namespace anole::testing
