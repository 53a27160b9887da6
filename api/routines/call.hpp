// What a routine's `run` gets: its checked arguments, as the C++ interface takes them. It returns
// LAPACK's info, unless it leaves that to the sequence.
#pragma once

#include <anole/anole.hpp>
#include <array>
#include <cstdio>

#include "api/routines/argument.hpp"
#include "api/routines/description.hpp"

namespace anole::routines {

/// What a workspace's descriptor keeps from call to call.
template <Scalar T>
struct Kept {
  Reflectors<T> t;
  Pivots pivots;
  Ldl<T> ldl;
};

template <Scalar T>
struct Call {
  Sequence s;
  Level level;
  Values v;
  T alpha = 0, beta = 0;
  Real<T> magnitude = 0;
  std::vector<std::uint64_t> seeds{};
  std::vector<Argument> given{};
  std::FILE* file = nullptr;
  const char* text = nullptr;
  std::array<std::optional<Matrix<T>>, 3> operands{};
  Pivots pivots{};
  Kept<T>* kept = nullptr;
  // The outputs that are not matrices.
  std::vector<std::vector<Real<T>>> lists{};
  double result = 0;
  int iterations = 0;
  PolarSteps steps{};

  [[nodiscard]] const Matrix<T>& a() const { return *operands[0]; }
  [[nodiscard]] const Matrix<T>& b() const { return *operands[1]; }
  [[nodiscard]] const Matrix<T>& c() const { return *operands[2]; }
  [[nodiscard]] std::span<Real<T>> list(int which = 0) { return lists[which]; }
  std::optional<Matrix<T>>& operand(const Parameter& p) { return operands[p.slot()]; }

  [[nodiscard]] Uplo uplo() const { return static_cast<Uplo>(v.uplo); }
  [[nodiscard]] Side side() const { return static_cast<Side>(v.side); }
  [[nodiscard]] Diag diag() const { return static_cast<Diag>(v.diag); }
  [[nodiscard]] Norm norm() const { return static_cast<Norm>(v.norm); }
  [[nodiscard]] Trans trans() const { return static_cast<Trans>(v.trans); }
  [[nodiscard]] Job job() const { return static_cast<Job>(v.job); }

  [[nodiscard]] Matrix<T> op(const Matrix<T>& x) const { return op(x, v.trans); }
  static Matrix<T> op(const Matrix<T>& x, Index how) {
    return how == ChamNoTrans ? x : how == ChamTrans ? transpose(x) : adjoint(x);
  }
  /// The triangle of op(A).
  [[nodiscard]] Uplo op_uplo() const { return v.trans == ChamNoTrans ? uplo() : flip(uplo()); }

  /// Only the blocking drivers leave their outputs alone after a failure.
  Index either(auto blocking, auto asynchronous) const {
    if (level != Level::Async) return blocking();
    asynchronous();
    return 0;
  }
};

/// The result of a routine's `run`, or 0 if it has none.
Index info_of(auto routine, auto& call) {
  if constexpr (std::is_void_v<decltype(routine.run(call))>) {
    routine.run(call);
    return 0;
  } else {
    return routine.run(call);
  }
}

/// The same, with one type for all routines.
template <class Routine, Scalar T>
Index run(Call<T>& call) {
  return info_of(Routine{}, call);
}

}  // namespace anole::routines
