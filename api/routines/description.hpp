// How a routine of the C interface is described: its arguments, in the order of its prototype, with
// their kinds, shapes and accesses, and its operation count. The three levels of the C interface,
// the drop-in libraries, `anole run` and the tests of arguments all follow the description.
#pragma once

#include <chameleon/flops.h>

#include <algorithm>
#include <anole/types.hpp>
#include <climits>
#include <optional>
#include <span>
#include <vector>

namespace anole::routines {

enum class Level { Lapack, Tile, Async };

/// The arguments on which shapes and counts depend. They are not checked yet. A call on descriptors
/// has no sizes, so `m` and `n` are then those of its first matrix.
struct Values {
  bool complex = false;
  bool beta_is_zero = false;
  Index trans = ChamNoTrans, transb = ChamNoTrans, side = ChamLeft, uplo = ChamLower;
  Index diag = ChamNonUnit, norm = ChamOneNorm, dir = ChamDirForward;
  Index job = ChamVec, jobu = ChamSVec, jobvt = ChamSVec, itype = 1, factored = 0;
  Index m = 0, n = 0, k = 0, nrhs = 0;
  Index first = 1, last = 0;  ///< A range of pivots or eigenvalues, counted from 1.

  /// Of a square matrix that stands on `side` of an m x n one.
  [[nodiscard]] Index order() const { return side == ChamLeft ? m : n; }
  [[nodiscard]] cham_side_t cham_side() const { return side == ChamLeft ? ChamLeft : ChamRight; }
};

enum class Kind {
  Choice,      ///< One of some enumerators.
  Integer,     ///< Within bounds.
  Size,        ///< The same, in the LAPACK layout alone.
  Alpha,       ///< A scalar, of the type that the prototype gives it.
  Beta,        ///< Likewise.
  Magnitude,   ///< A real number that is not negative.
  Seed,        ///< Of a generator.
  Matrix,      ///< An array and its leading dimension, or a descriptor.
  Vector,      ///< A contiguous array, or a descriptor.
  Array,       ///< Rank 0's array and its leading dimension, at every level. It is an output.
  List,        ///< An array for real values. Rank 0 must give one; other ranks may.
  Pivots,      ///< LAPACK's array, or a CHAM_ipiv_t.
  Reflectors,  ///< The descriptor T of QR and LQ, or another that keeps factors.
  Given,       ///< Anything, which the routine judges itself.
  Ignored,     ///< A pointer that may be anything.
  Result,      ///< The address for a real number of the routine's precision.
  WideResult,  ///< The same for a double.
  Returned,    ///< A Result that the blocking levels return instead.
  Iterations,  ///< The address for an integer, such as LAPACK's ITER.
  Steps,       ///< The address for a gepdf_info_t, or null.
  Workspace,   ///< Of the asynchronous level alone, which blocks if it is null.
  File,        ///< Null is stdout.
  Text,        ///< Null is empty.
};

/// The elements of an operand that a call reads or writes.
enum class Part { Nothing, Triangle, Whole };

struct Enumerator {
  int value;
  const char* name;
};

struct Parameter {
  Kind kind;
  const char* name = "";  ///< A matrix is "A", "B" or "C".
  Index Values::*value = nullptr;
  std::span<const Enumerator> choices{};
  Index least = 0, most = INT_MAX;
  Index rows = 0, cols = 0;  ///< A list or an array of pivots has `rows` entries.
  Part read = Part::Nothing, written = Part::Nothing;
  bool scaled = false;         ///< By beta, so that its values do not matter if that is 0.
  bool wanted = true;          ///< If not, the argument is not looked at, and the matrix is empty.
  bool only_arrays = false;    ///< Only the LAPACK layout has it.
  bool only_blocking = false;  ///< The asynchronous level lacks it.
  bool transposed = false;     ///< Its triangle is the other one than `uplo`.

  /// For a Choice, an Integer or a Size.
  [[nodiscard]] bool allows(Index given) const {
    if (choices.empty()) return least <= given && given <= most;
    return std::ranges::count(choices, given, &Enumerator::value) != 0;
  }

  [[nodiscard]] constexpr bool is_operand() const {
    return kind == Kind::Matrix || kind == Kind::Vector || kind == Kind::Array;
  }
  /// Of an operand: 0 for A, 1 for B and 2 for C.
  [[nodiscard]] constexpr int slot() const { return name[0] - 'A'; }
  /// How many arguments it takes at a level.
  [[nodiscard]] constexpr int arguments(Level level) const {
    if (kind == Kind::Workspace || kind == Kind::Returned) return level == Level::Async ? 1 : 0;
    if (only_blocking && level == Level::Async) return 0;
    if (kind == Kind::Size || only_arrays) return level == Level::Lapack ? 1 : 0;
    return kind == Kind::Array || (kind == Kind::Matrix && level == Level::Lapack) ? 2 : 1;
  }
  /// The part that has to be where the routine can reach it.
  [[nodiscard]] Uplo extent(const Values& v) const {
    return read == Part::Whole || written == Part::Whole ? Uplo::General : triangle(v);
  }
  [[nodiscard]] Uplo triangle(const Values& v) const {
    return transposed ? flip(static_cast<Uplo>(v.uplo)) : static_cast<Uplo>(v.uplo);
  }

  template <class Field>
  [[nodiscard]] constexpr Parameter with(Field Parameter::*field, Field changed) const {
    Parameter p = *this;
    p.*field = changed;
    return p;
  }
  /// The matrix whose op has this shape and this triangle.
  [[nodiscard]] constexpr Parameter op(Index trans) const {
    Parameter p = *this;
    p.transposed = trans != ChamNoTrans;
    if (p.transposed) std::swap(p.rows, p.cols);
    return p;
  }
  [[nodiscard]] constexpr Parameter between(Index from, Index to = INT_MAX) const {
    return with(&Parameter::least, from).with(&Parameter::most, to);
  }
  [[nodiscard]] constexpr Parameter writing(Part part) const {
    return with(&Parameter::written, part);
  }
  [[nodiscard]] constexpr Parameter as(Kind other) const { return with(&Parameter::kind, other); }
  [[nodiscard]] constexpr Parameter only_if(bool is_wanted) const {
    return is_wanted ? *this : Parameter{.kind = kind, .name = name, .wanted = false};
  }
};

struct Description {
  std::vector<Parameter> parameters;
  double flops = 0;  ///< By convention, for rates.
  /// The operations that decide whether arrays are worth copying, if that is not `flops`. With 0,
  /// they never are.
  std::optional<double> work{};
  bool blocks = false;  ///< At the asynchronous level too.
  /// A small call on arrays may not run as a single tile on the calling thread.
  bool needs_tiles = false;
  bool fills_diagonal_tiles = false;  ///< It writes their other triangle too.
};

/// In a `describe`: the function of <chameleon/flops.h> for the call's precision.
#define ANOLE_COUNT(routine) (v.complex ? flops_z##routine : flops_d##routine)

// The words of the descriptions.

#define ANOLE_NAMED(enumerator) \
  Enumerator { enumerator, #enumerator }
inline constexpr Enumerator any_trans[]{ANOLE_NAMED(ChamNoTrans), ANOLE_NAMED(ChamTrans),
                                        ANOLE_NAMED(ChamConjTrans)},
    no_conjugate[]{ANOLE_NAMED(ChamNoTrans), ANOLE_NAMED(ChamTrans)},
    no_transpose[]{ANOLE_NAMED(ChamNoTrans), ANOLE_NAMED(ChamConjTrans)},
    parts[]{ANOLE_NAMED(ChamUpper), ANOLE_NAMED(ChamLower), ANOLE_NAMED(ChamUpperLower)},
    sides[]{ANOLE_NAMED(ChamLeft), ANOLE_NAMED(ChamRight)},
    diagonals[]{ANOLE_NAMED(ChamNonUnit), ANOLE_NAMED(ChamUnit)},
    norms[]{ANOLE_NAMED(ChamOneNorm), ANOLE_NAMED(ChamInfNorm), ANOLE_NAMED(ChamFrobeniusNorm),
            ANOLE_NAMED(ChamMaxNorm), ANOLE_NAMED(ChamTwoNorm)},
    directions[]{ANOLE_NAMED(ChamDirForward), ANOLE_NAMED(ChamDirBackward)},
    eigen_jobs[]{ANOLE_NAMED(ChamNoVec), ANOLE_NAMED(ChamVec)},
    svd_jobs[]{ANOLE_NAMED(ChamNoVec), ANOLE_NAMED(ChamSVec), ANOLE_NAMED(ChamAllVec)};
#undef ANOLE_NAMED

/// The enumerator that LAPACK's letter, in either case, stands for. No parameter allows 0.
inline int from_letter(char letter, std::span<const Enumerator> among, int otherwise = 0) {
  const int capital = letter == '1' ? 'O' : (letter | ' ') == 'e' ? 'F' : letter & ~' ';
  const auto initial = [](const Enumerator& e) { return e.name[sizeof "Cham" - 1]; };
  const auto found = std::ranges::find(among, capital, initial);
  return found == among.end() ? otherwise : found->value;
}

inline constexpr Parameter trans{Kind::Choice, "trans", &Values::trans, any_trans},
    uplo{Kind::Choice, "uplo", &Values::uplo, parts},
    triangle{Kind::Choice, "uplo", &Values::uplo, {parts, 2}},
    side{Kind::Choice, "side", &Values::side, sides},
    diag{Kind::Choice, "diag", &Values::diag, diagonals},
    norm{Kind::Choice, "norm", &Values::norm, {norms, 4}}, m{Kind::Size, "m", &Values::m},
    n{Kind::Size, "n", &Values::n}, k{Kind::Size, "k", &Values::k},
    nrhs{Kind::Size, "nrhs", &Values::nrhs}, alpha{Kind::Alpha, "alpha"}, beta{Kind::Beta, "beta"},
    anorm{Kind::Magnitude, "anorm"}, result{Kind::Result, "the address for the result"},
    iter{Kind::Iterations, "iter"}, ws{Kind::Workspace};

/// The `trans` of a routine that takes only these in complex arithmetic.
inline Parameter trans_among(std::span<const Enumerator> allowed, const Values& v) {
  return {Kind::Choice, "trans", &Values::trans, v.complex ? allowed : any_trans};
}

constexpr Parameter in(const char* name, Index rows, Index cols, Part part = Part::Whole) {
  return {.kind = Kind::Matrix, .name = name, .rows = rows, .cols = cols, .read = part};
}
constexpr Parameter out(const char* name, Index rows, Index cols, Part part = Part::Whole) {
  return in(name, rows, cols, Part::Nothing).writing(part);
}
constexpr Parameter inout(const char* name, Index rows, Index cols, Part part = Part::Whole) {
  return in(name, rows, cols, part).writing(part);
}
/// An output that beta multiplies.
inline Parameter times_beta(Parameter operand, const Values& v) {
  operand.scaled = true;
  if (v.beta_is_zero) operand.read = Part::Nothing;
  return operand;
}

/// Pivots that a call makes.
constexpr Parameter new_pivots(Index count) { return out("ipiv", count, 1).as(Kind::Pivots); }
/// Pivots `first` to `last`, counted from 1, which name some of `lines` rows.
constexpr Parameter given_pivots(Index first, Index last, Index lines) {
  return in("ipiv", last, 1).as(Kind::Pivots).between(first, lines);
}

}  // namespace anole::routines
