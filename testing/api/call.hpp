// A call of any routine, made from its description.
#pragma once

#include <sys/mman.h>

#include "testing/api/descriptor.hpp"
#include "testing/api/routines.hpp"

namespace anole::testing::every_routine {

// Elements that take no memory until they are touched; null if the system will not promise them.
inline std::shared_ptr<Z> address_space(Index count) {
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
      arguments.push_back({0, wide ? widen(operand) : data, level_ == Lapack ? "NULL" : "null"});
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

}  // namespace anole::testing::every_routine
