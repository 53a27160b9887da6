// A call of any routine, made from its description.
#pragma once

#include <sys/mman.h>

#include "cli/entry_points.hpp"
#include "testing/api/descriptor.hpp"

namespace anole::testing::every_routine {

using routines::Argument;
using routines::Kind;
using routines::Level;
using routines::Parameter;
using routines::Part;
constexpr Level Lapack = Level::Lapack, Async = Level::Async;

struct Shape {
  cham_uplo_t uplo = ChamLower;
  int m = 5, n = 3, k = 4;
  int ld = 0;         // of each array, if not 0
  double corner = 9;  // the first element of each input
};

// The precisions share their code, and z has every routine.
inline void for_each_routine(const std::function<void(const EntryPoints&)>& test) {
  for (const EntryPoints& routine : entry_points()) {
    SCOPED_TRACE(routine.name);
    if (routine.precision == 'z') test(routine);
  }
}

// A norm counts as success, and NaN as 1.
inline int status_of(const EntryPoints& routine, Level level, std::span<const Argument> arguments) {
  const double result = routine.at(level)(arguments);
  const bool is_norm = routine.describe({}).parameters.back().kind == Kind::Returned;
  if (!is_norm || result < 0) return static_cast<int>(result);
  return std::isnan(result) ? 1 : 0;
}

// Elements that take no memory until they are touched; null if the system will not promise them.
inline std::shared_ptr<Z> address_space(Index count) {
  const std::size_t bytes = count * sizeof(Z);
  void* const first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return nullptr;
  madvise(first, bytes, MADV_NOHUGEPAGE);
  return {static_cast<Z*>(first), [bytes](Z* elements) { munmap(elements, bytes); }};
}

// Valid arguments for a routine. What it must not read is NaN: the padding, and with beta = 0, C.
class Call {
 public:
  Call(const EntryPoints& routine, Level level, Shape shape)
      : routine_(routine), level_(level), shape_(shape) {
    v_ = {.complex = true,
          .beta_is_zero = true,
          .uplo = shape.uplo,
          .m = shape.m,
          .n = shape.n,
          .k = shape.k,
          .nrhs = shape.k,
          .last = shape.n};
    const routines::Description some = routine.describe(v_);
    if (std::ranges::count(some.parameters, Kind::Reflectors, &Parameter::kind) != 0) v_.k = v_.n;
    if (is_lq()) std::swap(v_.m, v_.n);
    if (some.fills_diagonal_tiles) v_.uplo = ChamUpperLower;
    for (int k = 0; k < shape.n; ++k) pivots_.at(k) = std::max(k + 1, shape.n - k);
    for (const Parameter& p : routine.describe(v_).parameters) {
      if (p.arguments(level) > 0) add(p);
    }
    if (level == Async) arguments.resize(arguments.size() + 2);  // a sequence and a request
    EXPECT_EQ(arguments.size(), routine.at(level).arity());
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
    if (level_ != Async) return status_of(routine_, level_, all);
    RUNTIME_sequence_t* sequence = nullptr;
    RUNTIME_request_t request = RUNTIME_REQUEST_INITIALIZER;
    CHAMELEON_Sequence_Create(&sequence);
    all[all.size() - 2].pointer = sequence;
    all.back().pointer = &request;
    const int status = status_of(routine_, level_, all);
    EXPECT_EQ(CHAMELEON_Sequence_Wait(sequence), status);
    CHAMELEON_Sequence_Destroy(sequence);
    return status;
  }

  // Outputs are finite if the routine has run. All else is as it was.
  void expect_written(bool has_run) {
    for (Operand& operand : operands_) {
      const Dense<Z>& now = fetch(operand);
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
      const Dense<Z>& now = fetch(operand);
      for (Index k = 0; world_rank() == 0 && k < std::ssize(now.values); ++k) {
        if (covers(operand.parameter, operand.parameter.written, k % now.rows, k / now.rows))
          all.push_back(now.values[k]);
      }
    }
    return Dense<Z>::of(std::ssize(all), 1, [&](Index i, Index /*j*/) { return all[i]; });
  }

  [[nodiscard]] bool reads_operands() const {
    return std::ranges::any_of(operands_,
                               [](auto& x) { return x.parameter.read != Part::Nothing; });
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
  // For the places of those that cannot be -1 or NULL, a part of the error.
  std::map<std::size_t, const char*> complaints;
  std::vector<std::size_t> tiled;  // the places of the operands that are descriptors

 private:
  struct Operand {
    Parameter parameter;
    Dense<Z> values;
    CHAM_desc_t* desc = nullptr;
    std::shared_ptr<Z> wide{};  // the same values, with the shape's leading dimension
  };

  Z* widen(Operand& operand) const {
    Dense<Z>& a = operand.values;
    operand.wide = address_space(shape_.ld * a.cols);
    for (Index j = 0; j < a.cols; ++j)
      std::copy_n(&a(0, j), a.rows, operand.wide.get() + j * shape_.ld);
    return operand.wide.get();
  }
  const Dense<Z>& fetch(Operand& operand) const {
    Dense<Z>& a = operand.values;
    if (operand.desc != nullptr) CHAMELEON_zTile_to_Lapack(operand.desc, a.values.data(), a.ld());
    for (Index j = 0; operand.wide && j < a.cols; ++j)
      std::copy_n(operand.wide.get() + j * shape_.ld, a.rows, &a(0, j));
    return a;
  }

  [[nodiscard]] bool covers(const Parameter& p, Part part, Index i, Index j) const {
    return i < p.rows &&
           (part == Part::Whole || (part == Part::Triangle && inside(p.triangle(v_), i, j)));
  }
  [[nodiscard]] bool is_lq() const { return routine_.name.find("lq") != std::string_view::npos; }
  // Positive definite, if square.
  [[nodiscard]] Z start(const Parameter& p, Index i, Index j) const {
    if (!covers(p, p.read, i, j)) return nan<Z>;
    if (i == j) return i == 0 ? shape_.corner : 9;
    const auto distance = static_cast<double>(i - j);
    return Z(0.5, 0.25 * distance) / (distance * distance);
  }
  [[nodiscard]] Dense<Z> padded(const Parameter& p) const {
    return Dense<Z>::of(p.rows + 2, p.cols, [&](Index i, Index j) { return start(p, i, j); });
  }

  static std::FILE* sink() {
    static std::FILE* const file = std::fopen("/dev/null", "w");
    return file;
  }

  void push(auto value, const char* complaint = nullptr) {
    if (complaint != nullptr) complaints[arguments.size()] = complaint;
    arguments.push_back(Argument::of(value));
  }

  void add(const Parameter& p) {
    switch (p.kind) {
      case Kind::Choice:
      case Kind::Integer:
      case Kind::Size: return push(v_.*p.value, "-1");
      case Kind::Magnitude: return push(9, "-1");
      case Kind::Alpha: return push(2);
      case Kind::Seed: return push(1ULL);
      case Kind::Beta:
      case Kind::Given:
      case Kind::Ignored:
      case Kind::Steps:
      case Kind::Text: return push(0);
      case Kind::Workspace: return push(this);
      case Kind::File: return push(sink());
      case Kind::List:
      case Kind::Result:
      case Kind::WideResult:
      case Kind::Returned: return push(reals_.data(), "NULL");
      case Kind::Iterations: return push(&iter_, "NULL");
      case Kind::Pivots: return add_pivots();
      case Kind::Reflectors: return add_reflectors();
      case Kind::Matrix:
      case Kind::Vector:
      case Kind::Array: return add_operand(p);
    }
  }

  void add_pivots() {
    if (level_ == Lapack) return push(pivots_.data(), "NULL");
    EXPECT_EQ(CHAMELEON_Ipiv_Create_Sized(&ipiv_, shape_.n, pivots_.data()), 0);
    EXPECT_EQ(CHAMELEON_Ipiv_Init(ipiv_), 0);
    push(ipiv_, "NULL");
  }

  // Those of A, which comes before them.
  void add_reflectors() {
    const auto rows = static_cast<int>(operands_[0].parameter.rows);
    const auto cols = static_cast<int>(operands_[0].parameter.cols);
    CHAM_desc_t*& t = descriptors_.emplace_back();
    Dense<Z> a = padded(operands_[0].parameter);
    EXPECT_EQ(CHAMELEON_Alloc_Workspace_zgels(rows, cols, &t, 1, 1), 0);
    EXPECT_EQ(
        (is_lq() ? CHAMELEON_zgelqf : CHAMELEON_zgeqrf)(rows, cols, a.values.data(), a.ld(), t), 0);
    push(t, "NULL");
  }

  void add_operand(const Parameter& p) {
    Operand& operand = operands_.emplace_back(Operand{p, padded(p)});
    Z* const data = operand.values.values.data();
    if (level_ == Lapack || p.kind == Kind::Array) {
      const bool wide = shape_.ld != 0;
      push(wide ? widen(operand) : data, level_ == Lapack ? "NULL" : "null");
      if (p.kind != Kind::Vector) push(wide ? shape_.ld : operand.values.ld(), "-1");
      return;
    }
    operand.desc =
        descriptor(ChamComplexDouble, static_cast<int>(p.rows), static_cast<int>(p.cols));
    EXPECT_EQ(CHAMELEON_zLapack_to_Tile(data, operand.values.ld(), operand.desc), 0);
    tiled.push_back(arguments.size());
    push(operand.desc, "NULL");
  }

  const EntryPoints& routine_;
  routines::Values v_;
  Level level_;
  Shape shape_;
  std::vector<Operand> operands_;
  std::vector<CHAM_desc_t*> descriptors_;
  std::vector<double> reals_ = std::vector<double>(shape_.n + 1, 7);
  std::vector<int> pivots_ = std::vector<int>(shape_.n + 1);
  CHAM_ipiv_t* ipiv_ = nullptr;
  int iter_ = 0;
};

}  // namespace anole::testing::every_routine
