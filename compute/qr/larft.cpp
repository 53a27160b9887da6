// Between block reflectors and LAPACK's `tau`, which is their diagonal.
#include <anole/anole.hpp>

#include "compute/core/checks.hpp"
#include "compute/qr/householder.hpp"

namespace anole {

using namespace detail;

template <Scalar T>
void async::get_tau(Sequence& sequence, Matrix<T> a, const Reflectors<T>& t, Matrix<T> tau) {
  const Caller caller(__func__);
  const Panels<T>& panels = Panels<T>::of(t, a);
  require_size("tau", tau, std::min(a.rows(), a.cols()), 1);
  Index done = 0;
  for (auto block = panels.t.begin(); done < tau.rows(); ++block) {
    const Index width = std::min(block->cols(), tau.rows() - done);
    get_diagonal(sequence, block->view(0, 0, width, width), tau.view(done, 0, width, 1));
    done += width;
  }
}

// With D = diag(tau), and U the part of V^H V above its diagonal, (I + D U) T = D. That holds for a
// zero in `tau` too.
template <Scalar T>
void async::larft(Sequence& sequence, Matrix<T> a, Matrix<T> tau, Reflectors<T>& t) {
  const Caller caller(__func__);
  require(a.cols() <= a.rows(), "A is {} x {}, but must not be wide", a.rows(), a.cols());
  require_size("tau", tau, a.cols(), 1);
  Tasks::admit(sequence, "larft", {a, tau});
  Panels<T> panels{a.rows(), a.cols(), a.transposed(), {}};
  for (Index done = 0; done < a.cols(); done += panels.t.back().cols()) {
    const Matrix<T> rest = a.view(done, done, a.rows() - done, a.cols() - done);
    const Index width = panel_width(rest);
    const auto square = [&] { return new_block<T>(rest.owner(0, 0), width, width, a); };
    const Matrix<T> d = tau.view(done, 0, width, 1);
    const Matrix<T> top = square();
    const Matrix<T> gram = square();
    lacpy(sequence, Uplo::General, rest.view(0, 0, width, width), top);
    laset(sequence, Uplo::Upper, 0, 1, top);
    herk(sequence, Uplo::Upper, 1, adjoint(top), 0, gram);
    herk(sequence, Uplo::Upper, 1, adjoint(rest.view(width, 0, rest.rows() - width, width)), 1,
         gram);
    scale_rows(sequence, d, gram);
    panels.t.push_back(square());
    set_diagonal(sequence, d, panels.t.back());
    trsm(sequence, Side::Left, Uplo::Upper, Diag::Unit, 1, gram, panels.t.back());
  }
  std::move(panels).store_in(t);
}

ANOLE_INSTANTIATE(async::get_tau);
ANOLE_INSTANTIATE(async::larft);

}  // namespace anole
