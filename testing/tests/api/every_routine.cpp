// What must hold for each routine of the C interface, at each level. The precisions share that
// code, and z has every routine. `anole run` checks the results.
#include <sys/mman.h>

#include "api/descriptor.hpp"
#include "memory.hpp"

namespace anole::testing {
namespace every_routine {

enum Level { Lapack, Tiles, Async };
enum Part { Nothing, Triangle, Whole };

// One entry of a prototype. An array and its leading dimension are one.
struct Parameter {
  enum Kind {
    Option,   // an enumerator or an int; -1 is bad
    Size,     // the same, in the LAPACK layout alone
    Free,     // a number or a pointer that is never bad
    Operand,  // an array, or a descriptor
    Vector,   // the same, with no leading dimension
    Array,    // an array at every level
    File,
    Reals,
    Integer,
    Ipiv,
    Qr,  // the workspace T of an m x n matrix
    Lq,  // and that of an n x m one
  } kind;
  int value = 0;  // or the rows
  int cols = 0;
  Part read = Nothing, written = Nothing;
};

struct Argument {
  int number = 0;
  void* pointer = nullptr;
  const char* complaint = pointer == nullptr ? "-1" : "NULL";  // about -1 or NULL; null if none

  template <class Type>
  [[nodiscard]] Type as() const {
    if constexpr (std::is_pointer_v<Type>) {
      return static_cast<Type>(pointer);
    } else {
      return static_cast<Type>(number);
    }
  }
};

// A function of any prototype.
class Function {
 public:
  Function() = default;
  template <class Result, class... Types>
  Function(Result (*function)(Types...))
      : arity(sizeof...(Types)),
        function_(reinterpret_cast<void (*)()>(function)),
        call_(caller<Result, Types...>(std::index_sequence_for<Types...>{})) {}

  // A norm counts as success, and NaN as 1.
  int operator()(const std::vector<Argument>& arguments) const {
    return call_(function_, arguments.data());
  }

  std::size_t arity = 0;

 private:
  using Caller = int (*)(void (*)(), const Argument*);

  template <class Result, class... Types, std::size_t... k>
  static Caller caller(std::index_sequence<k...> /*places*/) {
    return [](void (*function)(), const Argument* arguments) {
      return status(reinterpret_cast<Result (*)(Types...)>(function)(arguments[k].as<Types>()...));
    };
  }
  static int status(int code) { return code; }
  static int status(double norm) { return norm < 0 ? static_cast<int>(norm) : norm >= 0 ? 0 : 1; }

  void (*function_)() = nullptr;
  Caller call_ = nullptr;
};

struct Routine {
  const char* name;
  std::array<Function, 3> levels;
  std::initializer_list<Parameter> parameters;
};

struct Shape {
  cham_uplo_t uplo = ChamLower;
  int m = 5, n = 3, k = 4;
  int ld = 0;         // of each array, if not 0
  double corner = 9;  // the first element of each input
};

// Beta is 0, so C starts as NaN.
void for_each_routine(Shape shape, const std::function<void(const Routine&)>& test) {
  using P = Parameter;
  const auto [triangle, m, n, k, ld, corner] = shape;
  constexpr P trans{P::Option, ChamNoTrans}, left{P::Option, ChamLeft},
      diag{P::Option, ChamNonUnit}, all{P::Option, ChamUpperLower}, norm{P::Option, ChamOneNorm},
      vectors{P::Option, ChamVec}, thin{P::Option, ChamSVec}, forward{P::Option, ChamDirForward},
      first{P::Option, 1}, unfactored{P::Option, 0}, lapack_trans{P::Size, ChamNoTrans},
      alpha{P::Free, 2}, beta{P::Free, 0}, anorm{P::Option, 9}, seed{P::Free, 1}, null{P::Free},
      reals{P::Reals}, iter{P::Integer}, ipiv{P::Ipiv}, qr{P::Qr}, lq{P::Lq};
  const P uplo{P::Option, triangle}, last{P::Option, n}, M{P::Size, m}, N{P::Size, n},
      K{P::Size, k}, x{P::Vector, n, 1, Whole}, y{P::Vector, n, 1, Nothing, Whole},
      long_y{P::Vector, m, 1, Nothing, Whole}, half_in{P::Operand, n, n, Triangle},
      half_out{P::Operand, n, n, Nothing, Triangle},
      half_both{P::Operand, n, n, Triangle, Triangle},
      half_to_whole{P::Operand, n, n, Triangle, Whole};
  const auto in = [](int rows, int cols, Part part = Whole) {
    return P{P::Operand, rows, cols, part};
  };
  const auto out = [](int rows, int cols, Part part = Whole) {
    return P{P::Operand, rows, cols, Nothing, part};
  };
  const auto both = [](int rows, int cols, Part part = Whole) {
    return P{P::Operand, rows, cols, part, part};
  };
  const auto array = [](int rows, int cols) { return P{P::Array, rows, cols, Nothing, Whole}; };

#define BLOCKING(name) \
#name, { CHAMELEON_z##name, CHAMELEON_z##name##_Tile }
#define LEVELS(name) \
#name, { CHAMELEON_z##name, CHAMELEON_z##name##_Tile, CHAMELEON_z##name##_Tile_Async }
  const Routine routines[] = {
      {LEVELS(gemv), {trans, M, N, alpha, in(m, n), x, beta, long_y}},
      {LEVELS(symv), {uplo, N, alpha, half_in, x, beta, y}},
      {LEVELS(hemv), {uplo, N, alpha, half_in, x, beta, y}},
      {LEVELS(gemm), {trans, trans, M, N, K, alpha, in(m, k), in(k, n), beta, out(m, n)}},
      {LEVELS(symm), {left, uplo, N, K, alpha, half_in, in(n, k), beta, out(n, k)}},
      {LEVELS(hemm), {left, uplo, N, K, alpha, half_in, in(n, k), beta, out(n, k)}},
      {LEVELS(syrk), {uplo, trans, N, K, alpha, in(n, k), beta, half_out}},
      {LEVELS(herk), {uplo, trans, N, K, alpha, in(n, k), beta, half_out}},
      {LEVELS(syr2k), {uplo, trans, N, K, alpha, in(n, k), in(n, k), beta, half_out}},
      {LEVELS(her2k), {uplo, trans, N, K, alpha, in(n, k), in(n, k), beta, half_out}},
      {LEVELS(trmm), {left, uplo, trans, diag, N, K, alpha, half_in, both(n, k)}},
      {LEVELS(trsm), {left, uplo, trans, diag, N, K, alpha, half_in, both(n, k)}},
      {LEVELS(potrf), {uplo, N, half_both}},
      {LEVELS(potrs), {uplo, N, K, half_in, both(n, k)}},
      {LEVELS(posv), {uplo, N, K, half_both, both(n, k)}},
      {LEVELS(trtri), {uplo, diag, N, half_both}},
      {LEVELS(lauum), {uplo, N, half_both}},
      {LEVELS(potri), {uplo, N, half_both}},
      {LEVELS(poinv), {uplo, N, half_both}},
      {LEVELS(pocon), {uplo, N, half_in, anorm, reals}},
      {LEVELS(logdet), {N, half_in, reals}},
      {LEVELS(getrf), {M, N, both(m, n), ipiv}},
      {LEVELS(getrs), {trans, N, K, in(n, n), ipiv, both(n, k)}},
      {LEVELS(gesv), {N, K, both(n, n), ipiv, both(n, k)}},
      {LEVELS(laswp), {left, forward, M, N, both(m, n), first, last, ipiv}},
      {LEVELS(getri), {N, both(n, n), ipiv}},
      {LEVELS(gecon), {norm, N, in(n, n), anorm, reals}},
      {LEVELS(getrf_nopiv), {M, N, both(m, n)}},
      {LEVELS(getrs_nopiv), {lapack_trans, N, K, in(n, n), both(n, k)}},
      {LEVELS(gesv_nopiv), {N, K, both(n, n), both(n, k)}},
      {BLOCKING(cposv), {uplo, N, K, half_in, in(n, k), out(n, k), iter}},
      {BLOCKING(cgesv), {N, K, in(n, n), ipiv, in(n, k), out(n, k), iter}},
      {LEVELS(geqrf), {M, N, both(m, n), qr}},
      {LEVELS(gelqf), {N, M, both(n, m), lq}},
      {LEVELS(unmqr), {left, trans, M, K, N, in(m, n), qr, both(m, k)}},
      {LEVELS(unmlq), {left, trans, M, K, N, in(n, m), lq, both(m, k)}},
      {LEVELS(ungqr), {M, N, N, in(m, n), qr, out(m, n)}},
      {LEVELS(unglq), {N, M, N, in(n, m), lq, out(n, m)}},
      {LEVELS(geqrs), {M, N, K, in(m, n), qr, both(m, k)}},
      {LEVELS(gelqs), {N, M, K, in(n, m), lq, both(m, k)}},
      {LEVELS(gels), {trans, M, N, K, both(m, n), qr, both(m, k)}},
      {LEVELS(heevd), {vectors, uplo, N, half_to_whole, reals, null}},
      {LEVELS(heevdx), {vectors, uplo, N, half_in, first, last, reals, out(n, n)}},
      {LEVELS(hetrd), {vectors, uplo, N, half_in, reals, reals, null, array(n, n)}},
      {LEVELS(hegst), {first, uplo, N, half_both, half_in}},
      {LEVELS(hegvd), {first, vectors, uplo, N, half_to_whole, half_both, unfactored, reals}},
      {LEVELS(gesvd), {thin, thin, M, N, in(m, n), reals, null, array(m, n), array(n, n)}},
      {LEVELS(lange), {norm, M, N, in(m, n)}},
      {LEVELS(lansy), {norm, uplo, N, half_in}},
      {LEVELS(lanhe), {norm, uplo, N, half_in}},
      {LEVELS(lantr), {norm, uplo, diag, M, N, in(m, n, Triangle)}},
      {LEVELS(laset), {uplo, M, N, alpha, beta, out(m, n, Triangle)}},
      {LEVELS(lacpy), {uplo, M, N, in(m, n, Triangle), out(m, n, Triangle)}},
      {LEVELS(geadd), {trans, M, N, alpha, in(m, n), beta, out(m, n)}},
      {LEVELS(tradd), {uplo, trans, M, N, alpha, in(m, n, Triangle), beta, out(m, n, Triangle)}},
      {LEVELS(lascal), {uplo, M, N, alpha, both(m, n, Triangle)}},
      {BLOCKING(print), {{P::File}, null, uplo, M, N, in(m, n, Triangle)}},
      {LEVELS(plrnt), {M, N, out(m, n), seed}},
      {LEVELS(plgsy), {alpha, all, N, out(n, n), seed}},
      {LEVELS(plghe), {alpha, all, N, out(n, n), seed}},
      {LEVELS(plgtr), {alpha, all, M, N, out(m, n), seed}},
  };
#undef BLOCKING
#undef LEVELS
  for (const Routine& routine : routines) {
    SCOPED_TRACE(routine.name);
    test(routine);
  }
}

// Elements that take no memory until they are touched; null if the system will not promise them.
std::shared_ptr<Z> address_space(Index count) {
  const std::size_t bytes = count * sizeof(Z);
  void* const first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return nullptr;
  madvise(first, bytes, MADV_NOHUGEPAGE);
  return {static_cast<Z*>(first), [bytes](Z* elements) { munmap(elements, bytes); }};
}

// Valid arguments for a routine. What it must not read is NaN, the padding included.
class Call {
 public:
  Call(const Routine& routine, Level level, Shape shape)
      : function_(routine.levels.at(level)), level_(level), shape_(shape) {
    for (int k = 0; k < shape.n; ++k) pivots_.at(k) = std::max(k + 1, shape.n - k);
    for (const Parameter& parameter : routine.parameters) add(parameter);
    // What only the asynchronous form takes: a norm's address or a workspace, a sequence, a
    // request.
    arguments.resize(function_.arity, {0, reals_.data(), nullptr});
  }
  ~Call() {
    for (CHAM_desc_t*& desc : descriptors_) EXPECT_EQ(CHAMELEON_Desc_Destroy(&desc), 0);
    if (ipiv_ != nullptr) CHAMELEON_Ipiv_Destroy(&ipiv_);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  int operator()() const { return with(0, arguments[0]); }

  [[nodiscard]] int with(std::size_t place, Argument other) const {
    std::vector<Argument> all = arguments;
    all[place] = other;
    if (level_ != Async) return function_(all);
    RUNTIME_sequence_t* sequence = nullptr;
    RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
    CHAMELEON_Sequence_Create(&sequence);
    all[all.size() - 2].pointer = sequence;
    all.back().pointer = &request;
    const int status = function_(all);
    EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), status);
    CHAMELEON_Sequence_Destroy(sequence);
    return status;
  }

  // Outputs are finite if the routine has run. All else is as it was.
  void expect_written(bool has_run) {
    for (Operand& operand : operands_) {
      const Dense<Z>& now = operand.fetch();
      if (world_rank() != 0) continue;
      const Parameter& p = operand.parameter;
      const auto expected = Dense<Z>::of(now.rows, now.cols, [&](Index i, Index j) {
        if (!has_run || !covers(p, p.written, i, j)) return start(p, i, j);
        return std::isfinite(std::abs(now(i, j))) ? now(i, j) : 0;
      });
      EXPECT_TRUE(matches(now, expected)) << "operand " << &operand - &operands_[0];
    }
    EXPECT_TRUE(
        std::ranges::all_of(reals_, [=](double x) { return has_run ? std::isfinite(x) : x == 7; }));
  }

  // All that the routine writes, as one column. Only rank 0 has the operands.
  Dense<Z> outputs() {
    std::vector<Z> all(reals_.begin(), reals_.end());
    for (Operand& operand : operands_) {
      const Dense<Z>& now = operand.fetch();
      for (Index k = 0; world_rank() == 0 && k < std::ssize(now.values); ++k) {
        if (covers(operand.parameter, operand.parameter.written, k % now.rows, k / now.rows))
          all.push_back(now.values[k]);
      }
    }
    return Dense<Z>::of(std::ssize(all), 1, [&](Index i, Index /*j*/) { return all[i]; });
  }

  [[nodiscard]] bool reads_operands() const {
    return std::ranges::any_of(operands_, [](auto& x) { return x.parameter.read != Nothing; });
  }

  // A descriptor that lasts as long as this object.
  CHAM_desc_t* descriptor(cham_flttype_t type, int rows, int cols) {
    CHAM_desc_t*& desc = descriptors_.emplace_back();
    EXPECT_EQ(CHAMELEON_Desc_Create(&desc, per_tile, type, 2, 2, 4, rows, cols, 0, 0, rows, cols,
                                    full_grid().p, full_grid().q),
              0);
    return desc;
  }

  std::vector<Argument> arguments;
  std::vector<std::size_t> tiled;  // the places of the operands that are descriptors

 private:
  struct Operand {
    Parameter parameter;
    Dense<Z> values;
    CHAM_desc_t* desc = nullptr;
    std::shared_ptr<Z> wide{};  // the same values, with this leading dimension
    int ld = 0;

    const Dense<Z>& fetch() {
      if (desc != nullptr) CHAMELEON_zTile_to_Lapack(desc, values.values.data(), values.ld());
      for (Index j = 0; wide && j < values.cols; ++j)
        std::copy_n(wide.get() + j * ld, values.rows, &values(0, j));
      return values;
    }
    Z* widen(int stride) {
      ld = stride;
      wide = address_space(ld * values.cols);
      for (Index j = 0; j < values.cols; ++j)
        std::copy_n(&values(0, j), values.rows, wide.get() + j * ld);
      return wide.get();
    }
  };

  [[nodiscard]] bool covers(const Parameter& p, Part part, Index i, Index j) const {
    return i < p.value &&
           (part == Whole || (part == Triangle && inside(static_cast<Uplo>(shape_.uplo), i, j)));
  }
  // Positive definite, if square.
  [[nodiscard]] Z start(const Parameter& p, Index i, Index j) const {
    if (!covers(p, p.read, i, j)) return nan<Z>;
    if (i == j) return i == 0 ? shape_.corner : 9;
    const auto distance = static_cast<double>(i - j);
    return Z(0.5, 0.25 * distance) / (distance * distance);
  }
  [[nodiscard]] Dense<Z> padded(const Parameter& p) const {
    return Dense<Z>::of(p.value + 2, p.cols, [&](Index i, Index j) { return start(p, i, j); });
  }

  static std::FILE* sink() {
    static std::FILE* const file = std::fopen("/dev/null", "w");
    return file;
  }

  void add(const Parameter& p) {
    using P = Parameter;
    switch (p.kind) {
      case P::Size:
        if (level_ != Lapack) return;
        [[fallthrough]];
      case P::Option: return arguments.push_back({p.value});
      case P::Free: return arguments.push_back({p.value, nullptr, nullptr});
      case P::File: return arguments.push_back({0, sink(), nullptr});
      case P::Reals: return arguments.push_back({0, reals_.data()});
      case P::Integer: return arguments.push_back({0, &iter_});
      case P::Ipiv: return add_pivots();
      case P::Qr: return add_workspace(CHAMELEON_zgeqrf, shape_.m, shape_.n);
      case P::Lq: return add_workspace(CHAMELEON_zgelqf, shape_.n, shape_.m);
      default: return add_operand(p);
    }
  }

  void add_pivots() {
    if (level_ == Lapack) return arguments.push_back({0, pivots_.data()});
    EXPECT_EQ(CHAMELEON_Ipiv_Create_Sized(&ipiv_, shape_.n, pivots_.data()), 0);
    EXPECT_EQ(CHAMELEON_Ipiv_Init(ipiv_), 0);
    arguments.push_back({0, ipiv_});
  }

  void add_workspace(decltype(CHAMELEON_zgeqrf)* factor, int rows, int cols) {
    CHAM_desc_t*& t = descriptors_.emplace_back();
    Dense<Z> a = padded({Parameter::Array, rows, cols, Whole});
    EXPECT_EQ(CHAMELEON_Alloc_Workspace_zgels(rows, cols, &t, 1, 1), 0);
    EXPECT_EQ(factor(rows, cols, a.values.data(), a.ld(), t), 0);
    arguments.push_back({0, t});
  }

  void add_operand(const Parameter& p) {
    Operand& operand = operands_.emplace_back(Operand{p, padded(p)});
    Z* const data = operand.values.values.data();
    if (level_ == Lapack || p.kind == Parameter::Array) {
      const bool wide = shape_.ld != 0;
      arguments.push_back(
          {0, wide ? operand.widen(shape_.ld) : data, level_ == Lapack ? "NULL" : "null"});
      if (p.kind != Parameter::Vector)
        arguments.push_back({wide ? shape_.ld : operand.values.ld()});
      return;
    }
    operand.desc = descriptor(ChamComplexDouble, p.value, p.cols);
    EXPECT_EQ(CHAMELEON_zLapack_to_Tile(data, operand.values.ld(), operand.desc), 0);
    tiled.push_back(arguments.size());
    arguments.push_back({0, operand.desc});
  }

  Function function_;
  Level level_;
  Shape shape_;
  std::vector<Operand> operands_;
  std::vector<CHAM_desc_t*> descriptors_;
  std::vector<double> reals_ = std::vector<double>(shape_.n + 1, 7);
  std::vector<int> pivots_ = std::vector<int>(shape_.n + 1);
  CHAM_ipiv_t* ipiv_ = nullptr;
  int iter_ = 0;
};

void for_each_call(Shape shape, Level level, const std::function<void(Call&)>& test) {
  SCOPED_TRACE(
      fmt::format("level {}, uplo {}", static_cast<int>(level), static_cast<int>(shape.uplo)));
  for_each_routine(shape, [&](const Routine& routine) {
    if (routine.levels.at(level).arity == 0) return;
    const int threads = openblas_get_num_threads();
    Call call(routine, level, shape);
    test(call);
    EXPECT_EQ(openblas_get_num_threads(), threads);
  });
}

void expect_succeeds(Call& call) {
  EXPECT_EQ(call(), 0);
  call.expect_written(true);
}

Dense<Z> outputs_of(const Routine& routine, Level level, Shape shape) {
  Call call(routine, level, shape);
  expect_succeeds(call);
  return call.outputs();
}

// The ways in which a call takes arrays. It ends the context.
void for_each_route(int tile, const std::function<void()>& test) {
  const auto check = [&](const char* route) {
    SCOPED_TRACE(route);
    test();
  };
  check("on the calling thread");
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TILE_SIZE, tile), 0);
  check("in tiles");
  EXPECT_EQ(CHAMELEON_Set(CHAMELEON_TRANSLATION_MODE, ChamOutOfPlace), 0);
  check("in copies");
  stop();
}

TEST(EveryRoutine, LeavesPaddingAndTheOtherTriangleAlone) {
  start_c();
  for_each_route(2, [] {
    for (const cham_uplo_t uplo : {ChamLower, ChamUpper})
      for_each_call({uplo}, Lapack, expect_succeeds);
  });
}

// The calls in between leave NaN in each workspace and tile that is used again, on devices too.
TEST(EveryRoutine, ShowsNanAndThenForgetsIt) {
  start_c();
  for (const Level level : {Lapack, Tiles}) {
    for_each_routine({}, [level](const Routine& routine) {
      const Dense<Z> before = outputs_of(routine, level, {});
      ::testing::internal::CaptureStderr();
      Call(routine, level, {.corner = HUGE_VAL})();  // it need only return
      Call call(routine, level, {.corner = nan<double>});
      const int status = call();
      captured_stderr();
      const auto is_nan = [](Z x) { return std::isnan(std::norm(x)); };
      const bool shows = std::ranges::any_of(call.outputs().values, is_nan) || status != 0;
      const bool can_show = call.reads_operands() && routine.name != std::string("print");
      EXPECT_TRUE(world_rank() != 0 || shows == can_show) << "level " << level;
      EXPECT_TRUE(matches(outputs_of(routine, level, {}), before, 1e-12));
    });
  }
}

TEST(EveryRoutine, TakesEmptyMatrices) {
  start_c();
  for (const Level level : {Lapack, Tiles, Async})
    for_each_call({ChamLower, 0, 0, 0}, level, expect_succeeds);
}

TEST(EveryRoutine, RefusesEachBadArgumentAndTouchesNothing) {
  start_c();
  for (const Level level : {Lapack, Tiles, Async}) {
    for_each_call({}, level, [level](Call& call) {
      const auto refuses = [&](std::size_t place, Argument bad, const std::string& cause) {
        SCOPED_TRACE(fmt::format("argument {}", place + 1));
        const int status = level == Lapack ? -1 - static_cast<int>(place) : illegal;
        expect_status(status, cause, [&] { return call.with(place, bad); });
      };
      for (std::size_t place = 0; place < call.arguments.size(); ++place) {
        if (const char* text = call.arguments[place].complaint) refuses(place, {-1}, text);
      }
      for (const std::size_t place : call.tiled) {
        refuses(place, {0, call.descriptor(ChamRealDouble, 3, 3)}, "ChamRealDouble");
        const auto* good = call.arguments[place].as<CHAM_desc_t*>();
        // A single matrix that need not be square may have any shape.
        if (call.tiled.size() > 1 || good->m == good->n)
          refuses(place, {0, call.descriptor(ChamComplexDouble, 2, 7)}, "");
      }
      call.expect_written(false);
      if (level == Async) expect_succeeds(call);  // nothing else was wrong
    });
  }
}

TEST(EveryRoutine, AsksForInitFirst) {
  stop();
  for_each_routine({}, [](const Routine& routine) {
    for (const Function& function : routine.levels) {
      if (function.arity == 0) continue;
      expect_status(CHAMELEON_ERR_NOT_INITIALIZED, "CHAMELEON_Init",
                    [&] { return function(std::vector<Argument>(function.arity)); });
    }
  });
}

TEST(Resources, EveryRoutineTakesOffsetsPast32Bits) {
  constexpr Shape narrow{.m = 20, .n = 18, .k = 19};
  Shape wide = narrow;
  wide.ld = INT_MAX / sizeof(Z);
  if (!address_space(Index{4} * wide.m * wide.ld)) GTEST_SKIP() << "it needs 160 GiB of addresses";
  stop();
  EXPECT_EQ(CHAMELEON_Init(-1, 0), 0);  // for a GPU, all of that might be pinned
  for_each_route(17, [&] {
    for_each_routine(narrow, [&](const Routine& routine) {
      const Dense<Z> expected = outputs_of(routine, Lapack, narrow);
      EXPECT_TRUE(matches(outputs_of(routine, Lapack, wide), expected, 1e-10));
    });
  });
}

TEST(Resources, NoRoutineLeaks) {
  stop();
  EXPECT_EQ(CHAMELEON_Init(-1, 0), 0);  // a GPU's libraries load as they go
  double settled = 0;
  for (int round = 0; round < 12; ++round) {
    if (round == 4) settled = heap_memory();
    for_each_call({}, round % 2 == 0 ? Lapack : Tiles, expect_succeeds);
  }
  EXPECT_LT(heap_memory() - settled, 0.1);
  stop();
}

}  // namespace every_routine
}  // namespace anole::testing
