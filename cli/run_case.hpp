// What a routine's recipe in `anole run` is written with. The routine's description gives the
// sizes, the operands and the call at each level; the recipe prepares special operands, and judges.
#pragma once

#include "cli/dense/dense.hpp"  // first: it makes the C interface use std::complex

#include <chameleon.h>

#include <memory>

#include "cli/entry_points.hpp"
#include "cli/point.hpp"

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
  /// Set if it comes from a file or from latms. For the check, rank 0 then has its values here.
  std::optional<Dense<T>> loaded{};

  operator CHAM_desc_t*() const { return desc.get(); }
};

template <Scalar T>
class RunCase {
 public:
  RunCase(const EntryPoints& routine, std::string_view columns, Point& point);
  ~RunCase();
  RunCase(const RunCase&) = delete;
  RunCase& operator=(const RunCase&) = delete;

  /// The user's value of a parameter, or else this one, which the table then shows.
  Index setting(std::string_view name, Index otherwise);
  T scalar(std::string_view name, std::complex<double> otherwise);
  void set(std::string_view name, std::complex<double> value) { point_.settings[name] = value; }
  T alpha() { return scalar("alpha", {0.37, -0.41}); }
  T beta() { return scalar("beta", {-0.29, 0.23}); }
  /// Of operand 'A', 'B' or 'C'.
  unsigned long long seed(char name);

  [[nodiscard]] Uplo uplo() const { return static_cast<Uplo>(v.uplo); }
  [[nodiscard]] cham_uplo_t cham_uplo() const { return static_cast<cham_uplo_t>(v.uplo); }
  [[nodiscard]] Diag diag() const { return static_cast<Diag>(v.diag); }
  [[nodiscard]] cham_trans_t trans() const { return static_cast<cham_trans_t>(v.trans); }
  [[nodiscard]] bool left() const { return v.side == ChamLeft; }
  /// Whether the routine is the Hermitian one of a pair, such as herk.
  [[nodiscard]] bool hermitian() const { return routine_.name.find("he") != std::string::npos; }
  [[nodiscard]] std::string_view name() const { return routine_.name; }

  /// These create an operand, in the shape that `v` gives it: without values, random, or random and
  /// Hermitian in its `uplo` part. `run` makes the others random. The user's file replaces random
  /// values.
  Operand<T>& blank(char name);
  Operand<T>& random(char name);
  Operand<T>& random_hermitian(char name, double bump, cham_uplo_t uplo);
  Operand<T>& random_hermitian(char name, double bump) {
    return random_hermitian(name, bump, cham_uplo());
  }
  /// These two are made at their first use. The first stands for `ipiv`, which is then `count`
  /// long.
  CHAM_ipiv_t* pivots(Index count);
  CHAM_desc_t* reflectors();

  /// Times the routine at the level that the options ask for, and throws unless it succeeds.
  /// Returns whether this rank is to check the result.
  bool run();
  /// Whether the result is to be checked; the same on every rank.
  [[nodiscard]] bool checked() const { return point_.options.check; }
  /// Whether the call is only counted.
  [[nodiscard]] bool planned() const { return point_.plan != nullptr; }
  /// The call passes if all its errors are within their bounds. `figures` fill the check columns.
  void verdict(double error, double bound, std::vector<double> figures = {});

  /// The values of a descriptor, on rank 0; collective.
  static Dense<T> gather(CHAM_desc_t* desc);

  routines::Values v{.complex = Complex<T>};
  Operand<T> a, b, c;
  // The other arguments. Those that the routine writes are complete on rank 0.
  std::vector<int> ipiv;
  std::vector<std::vector<Real<T>>> lists;
  Real<T> magnitude = 0;
  double result = 0;
  int iterations = 0;
  std::FILE* file = nullptr;
  /// In least squares, the leading rows of B that are the right-hand sides, and the solution.
  std::optional<std::pair<Index, Index>> rows_of_b;

 private:
  Operand<T>& operand(char name) { return name == 'A' ? a : name == 'B' ? b : c; }
  // These three are in cli/run_files.hpp.
  void take_sizes_from_files(const std::vector<std::string_view>& columns);
  bool load_file(char name);
  void save_files();

  bool prescribe_spectrum(char name, cham_sym_t kind);
  void add_arguments(const routines::Parameter& p, routines::Level level);
  int call(routines::Level level, bool blocks);
  void observe(int (*toggle)(int)) const;

  const EntryPoints& routine_;
  Point& point_;
  bool nb_given_;
  bool has_vector_file_ = false;
  std::vector<routines::Argument> arguments_;
  CHAM_ipiv_t* pivots_ = nullptr;
  CHAM_desc_t* reflectors_ = nullptr;
  Real<T> narrow_result_ = 0;
};

/// How `anole run` treats the routines that have one description.
struct Recipe {
  std::string_view description;
  std::string_view columns, check_columns;  ///< As in Routine.
  std::tuple<void (*)(RunCase<float>&), void (*)(RunCase<double>&),
             void (*)(RunCase<std::complex<float>>&), void (*)(RunCase<std::complex<double>>&)>
      bodies;
};
#define ANOLE_BODIES(body) \
  { body<float>, body<double>, body<std::complex<float>>, body<std::complex<double>> }

std::span<const Recipe> auxiliary_recipes();
std::span<const Recipe> blas_recipes();
std::span<const Recipe> cholesky_recipes();
std::span<const Recipe> derived_recipes();
std::span<const Recipe> lu_recipes();
std::span<const Recipe> qr_recipes();
std::span<const Recipe> spectra_recipes();

}  // namespace anole::cli
