#include "api/chameleon/invocation.hpp"

#include "api/chameleon/descriptor.hpp"
#include "api/chameleon/pivots.hpp"
#include "api/chameleon/reduced.hpp"
#include "api/chameleon/sequence.hpp"
#include "api/chameleon/staging.hpp"
#include "api/routines/cholesky.hpp"

namespace anole::c_api {
namespace {

using routines::Argument;
using routines::Kind;
using routines::Level;
using routines::Parameter;
using routines::Part;

}  // namespace

void require_allowed(const Parameter& p, Index value) {
  if (p.allows(value)) return;
  std::string rule =
      value < p.least ? fmt::format("at least {}", p.least) : fmt::format("at most {}", p.most);
  for (std::size_t k = 0; k < p.choices.size(); ++k) {
    const char* separator = k + 1 < p.choices.size() ? ", " : " or ";
    rule = k == 0 ? p.choices[k].name : fmt::format("{}{}{}", rule, separator, p.choices[k].name);
  }
  fail(Code::IllegalValue, "{} is {}, but must be {}", p.name, value, rule);
}

template <Scalar T>
class Invocation {
 public:
  Invocation(const EntryPoint<T>& entry, std::span<const Argument> arguments)
      : entry_(entry), arguments_(arguments), description_(entry.describe(values_)) {}

  /// Whether the asynchronous level waits for its tasks.
  [[nodiscard]] bool blocks() const {
    bool without_workspace = false;
    for_each([&](const Parameter& p, const Argument* given) {
      without_workspace |= p.kind == Kind::Workspace && given->pointer == nullptr;
    });
    return description_.blocks || without_workspace;
  }

  /// Submits the call's tasks. On arrays, it also waits for them, and returns LAPACK's info.
  Index run(const Sequence& sequence) {
    if (!on_arrays() && entry_.run == routines::run<routines::Potrf, T>) {
      const std::optional<Index> info =
          factor_if_reduced(static_cast<cham_uplo_t>(arguments_[0].as<int>()),
                            arguments_[1].as<CHAM_desc_t*>(), flttype<T>);
      if (info.value_or(0) != 0)
        detail::Internals::status(sequence)->record({engine().next_call(), *info});
      if (info) return 0;
    }
    read_values();
    routines::Call<T> call{sequence, entry_.level, values_};
    const bool has_lists =
        std::ranges::count(description_.parameters, Kind::List, &Parameter::kind);
    if (on_arrays() || has_lists) {
      engine().on_all_ranks([&] { check(call); });  // only rank 0 can judge its pointers
    } else {
      check(call);
    }
    if (on_arrays()) return run_on_arrays(call);
    run_on_tiles(call);
    return 0;
  }

  std::optional<double> returned;

 private:
  [[nodiscard]] bool on_arrays() const { return entry_.level == Level::Lapack; }

  // Calls `visit` on each parameter that this level has, with its first argument.
  void for_each(auto visit) const {
    const Argument* next = arguments_.data();
    for (const Parameter& p : description_.parameters) {
      const int count = p.arguments(entry_.level);
      if (count > 0) visit(p, std::exchange(next, next + count));
    }
  }

  // The kinds and places of the parameters are fixed, but their shapes depend on these values.
  void read_values() {
    bool sized = on_arrays();
    for_each([&](const Parameter& p, const Argument* given) {
      if (p.value != nullptr) values_.*p.value = given->as<int>();
      if (p.kind == Kind::Beta) values_.beta_is_zero = given->number == 0.0;
      if (p.kind == Kind::Matrix && !std::exchange(sized, true)) {
        const MatrixBase first = untyped_of(given->as<CHAM_desc_t*>());
        values_.m = first.rows();
        values_.n = first.cols();
      }
    });
    description_ = entry_.describe(values_);
  }

  void check(routines::Call<T>& call) {
    for_each([&](const Parameter& p, const Argument* given) {
      at(given, [&] { convert(p, given, call); });
      if (!on_arrays() || !p.is_operand()) return;
      at(given + 1, [&] { arrays_.back().check_ld(); });
      at(given, [&] { require_separate_outputs(arrays_); });
    });
    if (context().rank() == 0) copies_ = separate(arrays_);
  }

  // As in LAPACK, the code for a bad argument of a call on arrays is minus its position.
  void at(const Argument* given, auto check) const {
    try {
      check();
    } catch (const Error& error) {
      if (!on_arrays()) throw;
      const auto position = given - arguments_.data() + 1;
      fail(static_cast<Code>(-position), "argument {}: {}", position, error.what());
    }
  }

  void convert(const Parameter& p, const Argument* given, routines::Call<T>& call) {
    auto* const desc = given->as<CHAM_desc_t*>();
    switch (p.kind) {
      case Kind::Choice:
      case Kind::Integer:
      case Kind::Size: return require_allowed(p, values_.*p.value);
      case Kind::Alpha: call.alpha = given->as<T>(); return;
      case Kind::Beta: call.beta = given->as<T>(); return;
      case Kind::Magnitude:
        call.magnitude = given->as<Real<T>>();
        return require(call.magnitude >= 0, "{} is {}, but must be 0 or more", p.name,
                       call.magnitude);
      case Kind::Seed: call.seeds.push_back(given->seed); return;
      case Kind::Given: call.given.push_back(*given); return;
      case Kind::Matrix:
      case Kind::Vector:
      case Kind::Array:
        if (on_arrays()) return add_array(p, given);
        if (p.wanted && p.kind != Kind::Array) call.operand(p) = matrix_of<T>(desc);
        return;
      case Kind::List:
        call.lists.emplace_back(std::max<Index>(p.rows, 0));
        return require(given->pointer != nullptr || p.rows <= 0 || context().rank() != 0,
                       "the array for the values is NULL");
      case Kind::Pivots:
        if (on_arrays()) return check_pivots(p, given->as<const int*>());
        if (p.read == Part::Nothing) return require_room(given->as<CHAM_ipiv_t*>(), p.rows);
        call.pivots = pivots_in(given->as<CHAM_ipiv_t*>());
        return;
      case Kind::Reflectors: {
        std::any& kept = attachment_of(desc);
        require_type(*desc, flttype<T>);
        if (!kept.has_value()) kept = routines::Kept<T>();
        call.kept = std::any_cast<routines::Kept<T>>(&kept);
        return;
      }
      case Kind::Result:
      case Kind::WideResult:
      case Kind::Returned:
      case Kind::Iterations: return require(given->pointer != nullptr, "{} is NULL", p.name);
      case Kind::File: call.file = desc == nullptr ? stdout : given->as<std::FILE*>(); return;
      case Kind::Text: call.text = desc == nullptr ? "" : given->as<const char*>(); return;
      case Kind::Steps:
      case Kind::Ignored:
      case Kind::Workspace: return;
    }
  }

  void add_array(const Parameter& p, const Argument* given) {
    const bool has_ld = p.wanted && p.kind != Kind::Vector;
    // After a numerical failure, a copy of an output must still hold the caller's values.
    const bool read = p.read != Part::Nothing || !p.scaled;
    const Index ld = has_ld ? given[1].as<int>() : std::max<Index>(p.rows, 1);
    arrays_.push_back({{given->as<T*>(), p.rows, p.cols, ld},
                       p.extent(values_),
                       p.written != Part::Nothing,
                       read});
    arrays_.back().check_data();
  }

  Index run_on_arrays(const routines::Call<T>& checked) {
    Staging<T> staging(context(), arrays_, description_.work.value_or(description_.flops),
                       !description_.needs_tiles);
    routines::Call<T> call = checked;  // its matrices must end before the staging
    call.s = staging.sequence();
    for_each([&](const Parameter& p, const Argument* given) {
      if (p.is_operand()) call.operand(p) = staging.next();
      if (p.kind == Kind::Pivots && p.read != Part::Nothing) {
        call.pivots = read_pivots(staging.context(), p, given->as<const int*>());
      }
    });
    staging.copy_in();
    // Unless the program has chosen the tiles' size, it cannot know how far they reach.
    const bool restores = description_.fills_diagonal_tiles && call.uplo() != Uplo::General &&
                          engine().settings.tile_size == 0;
    if (restores) {
      keeping_other_triangle<T>(call.s, call.uplo(), call.a(), [&] { execute(call); });
    } else {
      execute(call);
    }
    staging.copy_back();
    return call.s.wait();
  }

  // An output that is rank 0's array at this level too is formed on A's grid, and then copied.
  void run_on_tiles(routines::Call<T>& call) {
    std::vector<std::pair<Matrix<T>, Matrix<T>>> deliveries;
    for_each([&](const Parameter& p, const Argument* given) {
      if (!p.is_operand() || call.operand(p)) return;
      call.operand(p) = detail::in_square_tiles(call.a(), p.rows, p.cols);
      if (p.rows == 0 || p.cols == 0) return;
      const Tile<T> array{given->as<T*>(), p.rows, p.cols, given[1].as<int>()};
      deliveries.emplace_back(*call.operand(p),
                              Matrix<T>::wrap(context(), array, detail::square_tile(call.a())));
    });
    if (execute(call) != 0) return;
    for (const auto& [tiles, array] : deliveries) lacpy(Uplo::General, tiles, array);
  }

  // Runs the routine, and hands out what is not a matrix. A call that throws leaves that alone.
  Index execute(routines::Call<T>& call) {
    const Index number = detail::Internals::engine(call.s)->next_call();
    const Index info = entry_.run(call);
    if (info != 0) detail::Internals::status(call.s)->record({number, info});

    auto list = call.lists.begin();
    for_each([&](const Parameter& p, const Argument* given) {
      if (p.kind == Kind::Pivots && p.written != Part::Nothing) {
        if (on_arrays()) return write_pivots(call.pivots, given->as<int*>());
        given->as<CHAM_ipiv_t*>()->pivots = call.pivots;
      } else if (p.kind == Kind::List) {
        if (info == 0 && given->pointer != nullptr) std::ranges::copy(*list, given->as<Real<T>*>());
        ++list;
      } else if (p.kind == Kind::Result || p.kind == Kind::Returned) {
        *given->as<Real<T>*>() = static_cast<Real<T>>(call.result);
      } else if (p.kind == Kind::WideResult) {
        *given->as<double*>() = call.result;
      } else if (p.kind == Kind::Iterations) {
        *given->as<int*>() = call.iterations;
      } else if (p.kind == Kind::Steps && given->pointer != nullptr) {
        *given->as<gepdf_info_t*>() = {call.steps.qr, call.steps.cholesky, call.result};
      }
    });
    if (description_.parameters.back().kind == Kind::Returned) returned = call.result;
    return info;
  }

  const EntryPoint<T>& entry_;
  std::span<const Argument> arguments_;
  routines::Values values_{.complex = Complex<T>};
  routines::Description description_;
  std::vector<Array<T>> arrays_;
  std::vector<std::vector<T>> copies_;
};

template <Scalar T>
double invoke(const EntryPoint<T>& entry, std::span<const Argument> arguments) noexcept {
  Invocation<T> invocation(entry, arguments);
  if (entry.level == Level::Async) {
    return submit(
        entry.function, arguments.end()[-2].as<RUNTIME_sequence_t*>(),
        arguments.back().as<RUNTIME_request_t*>(), [&](Sequence& s) { invocation.run(s); },
        invocation.blocks() ? Returns::Complete : Returns::Submitted);
  }
  const int status = guarded(entry.function, [&] {
    Sequence sequence(context());
    const Index info = invocation.run(sequence);
    return entry.level == Level::Lapack ? info : sequence.wait();
  });
  return status == CHAMELEON_SUCCESS ? invocation.returned.value_or(0) : status;
}
ANOLE_INSTANTIATE(invoke);

Uplo part_of(cham_uplo_t uplo) {
  require_allowed(routines::uplo, uplo);
  return static_cast<Uplo>(uplo);
}

}  // namespace anole::c_api
