// Pivots as arguments of the C routines. arguments.hpp says what `convert` does.
#pragma once

#include <anole/lu.hpp>
#include <optional>

#include "api/chameleon/arguments.hpp"

struct chameleon_piv_s {
  int count;
  const int* data;
  std::optional<anole::Pivots> pivots{};  ///< Until getrf or CHAMELEON_Ipiv_Init, none.
};

namespace anole::c_api {

/// A CHAM_ipiv_t that the call reads.
struct KnownPivots {
  const CHAM_ipiv_t* ipiv;
};
std::tuple<Pivots> convert(KnownPivots known);

/// One that it fills, with the pivots of `a`.
struct NewPivots {
  CHAM_ipiv_t* ipiv;
  const CHAM_desc_t* a;
};
std::tuple<CHAM_ipiv_t&> convert(NewPivots fresh);

/// Rank 0's array, of which the call reads entries `first` to `last` - 1. They name rows of a
/// matrix that has `rows`.
struct PivotArray {
  const int* data;
  int first, last, rows;

  /// Collective.
  operator Pivots() const;
};
std::tuple<PivotArray> convert(PivotArray array);

/// Rank 0's array, for a call that makes `count` pivots.
struct PivotRoom {
  int* data;
  int count;
};
std::tuple<PivotRoom> convert(PivotRoom room);

inline void keep(const Pivots& pivots, CHAM_ipiv_t& ipiv) { ipiv.pivots = pivots; }
/// Waits for them.
void keep(const Pivots& pivots, PivotRoom room);

/// A routine that makes pivots, with either of those for them. A call that is refused leaves it as
/// it was.
auto filling(auto routine) {
  return [routine](Sequence& sequence, const auto& a, auto&& place, auto&&... rest) {
    Pivots pivots;
    routine(sequence, a, pivots, rest...);
    keep(pivots, place);
  };
}

struct Order {
  cham_dir_t dir;
};
inline auto convert(Order order) {
  return one_of<Direction>(order.dir, {ChamDirForward, ChamDirBackward},
                           "dir must be ChamDirForward or ChamDirBackward");
}

/// K1 or K2 of laswp.
struct Bound {
  const char* name;
  int value, least, most;
};
inline std::tuple<int> convert(Bound bound) {
  require(bound.value >= bound.least, "{} is {}, but must be at least {}", bound.name, bound.value,
          bound.least);
  require(bound.value <= bound.most, "{} is {}, but must be at most {}", bound.name, bound.value,
          bound.most);
  return {bound.value};
}

struct OneOrInf {
  cham_normtype_t norm;
};
inline auto convert(OneOrInf which) {
  return one_of<Norm>(which.norm, {ChamOneNorm, ChamInfNorm},
                      "norm must be ChamOneNorm or ChamInfNorm");
}

}  // namespace anole::c_api
