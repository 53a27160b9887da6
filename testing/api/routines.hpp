// The routines of the C interface, with what each argument is.
#pragma once

#include "testing/support.hpp"

namespace anole::testing::every_routine {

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
inline void for_each_routine(Shape shape, const std::function<void(const Routine&)>& test) {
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

}  // namespace anole::testing::every_routine
