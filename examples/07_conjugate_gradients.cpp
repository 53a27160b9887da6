// Conjugate gradients on a distributed matrix. Its tiles never move: hemv sends only the vectors.
#include <anole/anole.hpp>
#include <iostream>

using namespace anole;
using Vector = Matrix<double>;

int main() {
  const Context context;
  const Index n = 1000;
  const Matrix<double> a(context, n, n);
  plghe(n / 20.0, Uplo::Lower, a, 1);

  const auto zeros = [&] { return Vector(context, n, 1); };
  const Vector b = zeros(), x = zeros(), r = zeros(), p = zeros(), q = zeros();
  plrnt(b, 2);
  lacpy(Uplo::General, b, r);
  lacpy(Uplo::General, b, p);

  int steps = 0;
  for (double square = dot(r, r); square > 1e-22 && steps < 100; ++steps) {
    hemv(Uplo::Lower, 1, a, p, 0, q);
    const double alpha = square / dot(p, q);
    geadd(alpha, p, 1, x);
    geadd(-alpha, q, 1, r);
    const double former = std::exchange(square, dot(r, r));
    geadd(1, r, square / former, p);
  }

  hemv(Uplo::Lower, -1, a, x, 1, b);
  const double residual = lange(Norm::Max, b);
  if (context.rank() == 0) std::cout << steps << " steps, residual " << residual << '\n';
  return residual < 1e-10 ? 0 : 1;
}
