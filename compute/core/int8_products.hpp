// One call's products under Math::Auto or Math::Int8.
//
// They pay only over a long inner dimension, but algorithms ask for them a tile at a time. So the
// terms of each output tile are held back until there are enough, or until another task needs the
// output or overwrites a term. They then make one task, on two encoded strips that later products
// reuse. Every rank follows all of this, and takes the same decisions.
#pragma once

#include <list>
#include <map>
#include <set>

#include "compute/core/tasks.hpp"
#include "coreblas/modular_bound.hpp"

namespace anole::detail {

struct Encoding;

class Int8Products {
 public:
  /// The call's matrices take `bytes` on each rank, and `side` is the shorter one of its output.
  Int8Products(Tasks& tasks, double bytes, Index side)
      : tasks_(tasks), bytes_(bytes), side_(side) {}

  /// For a call that can be direct: whether the first run of A B would be in int8. It looks at the
  /// values, and waits for the GPU.
  template <Scalar T>
  bool would_take(const Matrix<T>& a, const Matrix<T>& b);

  /// Takes on C = alpha A B + beta C, for three tiles, unless it is to be native. `rank` is as for
  /// tile::gemm. If that is for a triangle, B is A's mirror.
  template <Scalar T>
  bool take(T alpha, const Matrix<T>& a, const Matrix<T>& b, T beta, const Matrix<T>& c, int rank,
            Uplo uplo = Uplo::General, Symmetry kind = Symmetry::None);

  /// These submit what must come before a task on these operands, a flush or another call, or at
  /// all.
  void before(std::span<const runtime::Operand> operands);
  void before_flush(runtime::TileRef tile);
  void before_other_call();
  void submit_all();

  bool normwise = false;  ///< See `accept_normwise_errors`.

 private:
  struct Sum {
    MatrixBase c;  // without either bit
    std::complex<double> alpha, beta;
    Uplo uplo;
    Symmetry kind;
    void (Int8Products::*submit)(const Sum&);  // in its precision
    std::vector<MatrixBase> left{}, right{};
    int priority = 0;
  };
  struct Input {
    Index version = 0;
    std::set<Index> sums;  // that hold it back, by their output
    std::optional<runtime::TileRef> flushed;
  };
  struct Strip {
    std::vector<Index> key;
    MatrixBase bytes;
    std::shared_ptr<Encoding> encoding;
  };

  template <Scalar T>
  [[nodiscard]] Route route(const MatrixBase& a, const MatrixBase& b) const;
  template <Scalar T>
  [[nodiscard]] Index most_terms(const MatrixBase& a, const MatrixBase& b) const;
  [[nodiscard]] modular::Bound bound() const;
  [[nodiscard]] double budget() const;
  void count(Route route, int rank, Index products) const;

  template <Scalar T>
  modular::Spread spread_of_rows(Matrix<T> a);

  void submit(Index output);
  template <Scalar T>
  void submit_sum(const Sum& sum);
  template <Scalar T>
  Strip strip(const std::vector<MatrixBase>& tiles, bool rows, Holder place);
  MatrixBase allocate(Index bytes, Holder place);

  Tasks& tasks_;
  double bytes_;
  Index side_;
  mutable std::optional<double> budget_;  // most calls never need it
  std::map<Index, Sum> sums_;             // by tile number, like the inputs
  std::map<Index, Input> inputs_;
  std::map<Holder, std::list<Strip>> strips_;  // the least recently used comes first
};

}  // namespace anole::detail
