// What a routine's entry in `anole run` is written with: parameters, operands, the timed call at
// any level of the C interface, and the verdict.
#pragma once

#include "cli/dense/dense.hpp"  // first: it makes the C interface use std::complex

#include <chameleon.h>
#include <chameleon/flops.h>
#include <chameleon/timer.h>
#include <fmt/core.h>

#include <deque>
#include <functional>
#include <memory>

#include "cli/point.hpp"

/// The three levels of a routine whose real and complex names differ, or do not.
#define ROUTINES(real, complex)                                                            \
  Levels(TWINS(CHAMELEON_, real, complex), TWINS(CHAMELEON_, real##_Tile, complex##_Tile), \
         TWINS(CHAMELEON_, real##_Tile_Async, complex##_Tile_Async))
#define ROUTINE(name) ROUTINES(name, name)
#define FLOPS(name) TWINS(flops_, name, name)

/// Routine::by_precision, for a function template of a RunCase.
#define COMPLEX_ONLY(body) \
  { nullptr, nullptr, attempt<std::complex<float>, body>, attempt<std::complex<double>, body> }
#define ALL_PRECISIONS(body)                                                         \
  {                                                                                  \
    attempt<float, body>, attempt<double, body>, attempt<std::complex<float>, body>, \
        attempt<std::complex<double>, body>                                          \
  }

namespace anole::cli {

/// The library has printed the cause, and has failed on every rank.
struct Refused {
  int status;
};
inline void must(int status) {
  if (status != CHAMELEON_SUCCESS) throw Refused{status};
}

/// Bounds on errors, in units of the rounding error.
constexpr double blas_bound = 10, solver_bound = 60;

template <Scalar T>
struct Operand {
  std::shared_ptr<CHAM_desc_t> desc;
  /// On rank 0: the array for the LAPACK layout, and the values around the call, for the check.
  std::vector<T> array{};
  Dense<T> before{}, after{};
};

/// Arguments that only the LAPACK layout takes, and one that only the asynchronous level takes.
template <std::size_t N>
struct Sizes {
  std::array<int, N> sizes;
};
auto sizes(auto... each) { return Sizes<sizeof...(each)>{{each...}}; }
struct Workspace {};
/// A value that the blocking levels return, and that the asynchronous one stores.
template <class R>
struct Result {
  R* value;
};

template <class Lapack, class Tile, class Async>
struct Levels {
  Levels(Lapack lapack, Tile tile, Async async) : lapack(lapack), tile(tile), async(async) {}
  Lapack lapack;
  Tile tile;
  Async async;
};

/// The levels of a routine whose last argument, before any sequence, is the address of its result.
auto storing_in(auto* result, const auto& levels) {
  const auto blocking = [=](auto level) {
    return [=](auto... arguments) { return level(arguments..., result); };
  };
  return Levels(blocking(levels.lapack), blocking(levels.tile), levels.async);
}

inline Uplo part(cham_uplo_t uplo) { return static_cast<Uplo>(uplo); }

template <Scalar T>
class RunCase {
 public:
  explicit RunCase(Point& point) : point_(point), nb_given_(point.settings.contains("nb")) {}

  int size(std::string_view name, int otherwise) {
    return static_cast<int>(integer(name, otherwise));
  }
  int n() { return size("n", 1000); }
  template <class Enum>
  Enum choice(std::string_view name, Enum otherwise) {
    return static_cast<Enum>(integer(name, otherwise));
  }
  cham_trans_t trans(std::string_view name = "trans") { return choice(name, ChamNoTrans); }
  cham_uplo_t uplo() { return choice("uplo", ChamUpper); }
  T scalar(std::string_view name, std::complex<double> otherwise) {
    return narrow<T>(std::get<1>(point_.settings.try_emplace(name, otherwise).first->second));
  }
  T alpha() { return scalar("alpha", {0.37, -0.41}); }
  T beta() { return scalar("beta", {-0.29, 0.23}); }
  /// Of operand 'A', 'B' or 'C'.
  unsigned long long seed(char name) {
    return integer(parameter(std::string("seed") + name).name, 1000003LL * name);
  }

  /// Operand 'A', 'B' or 'C', as yet without values.
  Operand<T>& matrix(char name, int rows, int cols) {
    const std::string_view ld = parameter(lower_case(std::string("ld") + name)).name;
    const int lm = size(ld, std::max(rows, 1));
    if (lm < rows) {
      throw std::invalid_argument(
          fmt::format("--{} {} is less than {}'s {} rows", ld, lm, name, rows));
    }
    const int nb = size("nb", CHAMELEON_Tile_Size(std::max({n(), size("m", 0), size("k", 0)})));
    if (nb_given_) must(CHAMELEON_Set(CHAMELEON_TILE_SIZE, nb));
    CHAM_desc_t* desc = nullptr;
    const std::array<void*, 3> formats{CHAMELEON_MAT_ALLOC_GLOBAL, CHAMELEON_MAT_ALLOC_TILE,
                                       CHAMELEON_MAT_OOC};
    constexpr auto type =
        for_precision<T>(ChamRealFloat, ChamRealDouble, ChamComplexFloat, ChamComplexDouble);
    must(CHAMELEON_Desc_Create_User(&desc, formats.at(point_.options.format), type, nb, nb, 0, lm,
                                    cols, 0, 0, rows, cols, point_.p, point_.q, nullptr, nullptr,
                                    point_.table != nullptr ? chameleon_getrankof_custom : nullptr,
                                    point_.table));
    return operands_.emplace_back(
        Operand<T>{{desc, [](CHAM_desc_t* d) { CHAMELEON_Desc_Destroy(&d); }}});
  }

  /// A random operand, of which op(X) is rows x cols.
  Operand<T>& random(char name, int rows, int cols, cham_trans_t trans = ChamNoTrans) {
    Operand<T>& x = trans == ChamNoTrans ? matrix(name, rows, cols) : matrix(name, cols, rows);
    must(TWINS(CHAMELEON_, plrnt_Tile, plrnt_Tile)(x.desc.get(), seed(name)));
    return x;
  }

  /// A random Hermitian operand, of which only the `uplo` part is set.
  Operand<T>& random_hermitian(char name, cham_uplo_t uplo, int order, Real<T> bump) {
    Operand<T>& x = matrix(name, order, order);
    must(TWINS(CHAMELEON_, plgsy_Tile, plghe_Tile)(bump, uplo, x.desc.get(), seed(name)));
    return x;
  }

  /// Times the routine at the level that the options ask for. Throws unless it succeeds.
  void time(double flops, const auto& levels, auto&&... arguments) {
    point_.flops = flops;
    time_call([&](RUNTIME_sequence_t* sequence, RUNTIME_request_t* request) {
      if (sequence != nullptr) return call<2>(levels.async, arguments..., sequence, request, End{});
      const auto result = point_.options.api == 1 ? call<0>(levels.lapack, arguments..., End{})
                                                  : call<1>(levels.tile, arguments..., End{});
      return status_of(result, arguments...);
    });
  }

  /// Whether the result is to be checked; the same on every rank.
  [[nodiscard]] bool checked() const { return point_.options.check; }
  /// Whether the call is only counted.
  [[nodiscard]] bool planned() const { return point_.plan != nullptr; }
  /// Whether this rank is to check the result.
  [[nodiscard]] bool checking() const { return point_.options.check && CHAMELEON_Comm_rank() == 0; }

  void verdict(double error, double bound, std::vector<double> figures = {}) {
    point_.passed = point_.passed && error <= bound;
    point_.figures = std::move(figures);
  }

  /// The values of an operand, on rank 0; collective.
  static Dense<T> gather(const Operand<T>& x) {
    Dense<T> values = CHAMELEON_Comm_rank() == 0 ? Dense<T>(x.desc->m, x.desc->n) : Dense<T>();
    must(CHAMELEON_Desc2Lap(ChamUpperLower, x.desc.get(), values.values.data(),
                            std::max(x.desc->m, 1)));
    return values;
  }

 private:
  /// The routine: asynchronous in a sequence, and blocking without one.
  using Call = std::function<int(RUNTIME_sequence_t*, RUNTIME_request_t*)>;

  long long integer(std::string_view name, long long otherwise) {
    return std::get<0>(point_.settings.try_emplace(name, otherwise).first->second);
  }

  static int status_of(int status, const auto&... /*arguments*/) { return status; }
  static int status_of(std::floating_point auto value, const auto&... arguments) {
    const auto store = [&](const auto& argument) {
      if constexpr (requires { argument.value; }) *argument.value = value;
    };
    (store(arguments), ...);
    return value < 0 ? static_cast<int>(value) : 0;
  }

  // Each step moves the first argument past End, in the form that the level takes. Joining tuples
  // would do the same, and is far slower to compile.
  struct End {};
  template <int Level>
  static auto call(const auto& routine, auto&& first, auto&&... rest) {
    using Plain = std::remove_cvref_t<decltype(first)>;
    if constexpr (std::is_same_v<Plain, End>) {
      return routine(rest...);
    } else if constexpr (std::is_same_v<Plain, Operand<T>> && Level == 0) {
      return call<Level>(routine, rest..., first.array.data(), first.desc->lm);
    } else if constexpr (std::is_same_v<Plain, Operand<T>>) {
      return call<Level>(routine, rest..., first.desc.get());
    } else if constexpr (std::is_scalar_v<Plain> || Scalar<Plain>) {
      return call<Level>(routine, rest..., first);
    } else if constexpr (Level == 0 && requires { first.sizes; }) {
      return std::apply([&](auto... each) { return call<Level>(routine, rest..., each...); },
                        first.sizes);
    } else if constexpr (Level == 2 && std::is_same_v<Plain, Workspace>) {
      return call<Level>(routine, rest..., &first);  // any `ws` but NULL, with which it would block
    } else if constexpr (Level == 2 && requires { first.value; }) {
      return call<Level>(routine, rest..., first.value);
    } else {
      return call<Level>(routine, rest...);
    }
  }

  void time_call(const Call& routine) {
    const RunOptions& options = point_.options;
    for (Operand<T>& x : operands_) {
      if (options.check) x.before = gather(x);
      if (options.api == 0) continue;
      x.array.resize(CHAMELEON_Comm_rank() == 0 ? std::size_t{1} * x.desc->lm * x.desc->n : 0);
      must(CHAMELEON_Desc2Lap(ChamUpperLower, x.desc.get(), x.array.data(), x.desc->lm));
    }

    observe(CHAMELEON_Enable);
    CHAMELEON_Distributed_start();
    if (point_.plan != nullptr) point_.plan->restart();
    const double start = CHAMELEON_timer();
    const bool blocking = options.api == 1 || !(options.async || options.split);
    const int status = blocking ? routine(nullptr, nullptr) : submit(routine);
    CHAMELEON_Distributed_stop();
    point_.time =
        CHAMELEON_timer() - start - (options.split && !point_.blocks ? point_.submission : 0);
    observe(CHAMELEON_Disable);
    must(status);
    if (point_.plan != nullptr) point_.loads = point_.plan->loads();

    for (Operand<T>& x : operands_) {
      if (options.check && options.api == 1) {
        must(CHAMELEON_Lap2Desc(ChamUpperLower, x.array.data(), x.desc->lm, x.desc.get()));
      }
      if (options.check) x.after = gather(x);
    }
  }

  void observe(int (*toggle)(int)) const {
    if (point_.plan != nullptr) return;
    if (point_.options.trace) must(toggle(CHAMELEON_GENERATE_TRACE));
    if (point_.options.profile) must(toggle(CHAMELEON_GENERATE_STATS));
  }

  int submit(const Call& async) {
    RUNTIME_sequence_t* sequence = nullptr;
    RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
    must(CHAMELEON_Sequence_Create(&sequence));
    if (point_.options.split) CHAMELEON_Pause();
    const double start = CHAMELEON_timer();
    async(sequence, &request);
    point_.submission = CHAMELEON_timer() - start;
    if (point_.options.split) CHAMELEON_Resume();
    const int status = CHAMELEON_Sequence_Wait(sequence);
    CHAMELEON_Sequence_Destroy(sequence);
    return status;
  }

  Point& point_;
  bool nb_given_;
  std::deque<Operand<T>> operands_;
};

template <Scalar T, void (*Body)(RunCase<T>&)>
void attempt(Point& point) {
  try {
    RunCase<T> trial(point);
    Body(trial);
  } catch (const Refused& refused) {
    point.status = refused.status;
  }
}

}  // namespace anole::cli
