// A distributed solve in C++. Tile size, grid and workers are chosen for the machine.
#include <anole/anole.hpp>
#include <iostream>

int main() {
  const anole::Context context;
  const anole::Index n = 1000;
  const anole::Matrix<std::complex<double>> a(context, n, n);
  const anole::Matrix<std::complex<double>> x(context, n, 4);
  const anole::Matrix<std::complex<double>> b(context, n, 4);
  anole::plghe(n, anole::Uplo::General, a, 1);
  anole::plrnt(x, 2);
  anole::gemm(1, a, x, 0, b);

  const anole::Index info = anole::posv(a, b);

  anole::geadd(-1, x, 1, b);
  const double error = anole::lange(anole::Norm::Max, b);
  if (context.rank() == 0) std::cout << "info " << info << ", error " << error << '\n';
  return info == 0 && error < 1e-13 ? 0 : 1;
}
