// The library's routines, for any precision. Real results are widened to double.
#include "python/binding/binding.hpp"

namespace anole::python {
namespace {

using Values = std::vector<double>;

template <Scalar T>
std::vector<Real<T>> room_for(const Matrix<T>& /*a*/, Index count) {
  return std::vector<Real<T>>(count);
}
template <class R>
std::pair<Index, Values> widened(Index info, const std::vector<R>& values) {
  return {info, {values.begin(), values.end()}};
}
Diag diag_for(bool unit) { return unit ? Diag::Unit : Diag::NonUnit; }
Job job_for(bool vectors) { return vectors ? Job::Vectors : Job::Values; }

// As `run`, for a routine that returns Eigenpairs: their info, values and vectors.
std::tuple<Index, Values, Tiles> eigenpairs(auto routine, const auto&... operands) {
  const auto [values, vectors] = run(
      [&](auto... matrices) {
        const auto found = routine(matrices...);
        return std::pair(widened(found.info, found.values), AnyMatrix(found.vectors));
      },
      operands...);
  return {values.first, values.second, Tiles(vectors)};
}

using In = const Tiles&;

void bind_elementwise(nb::module_& module) {
  nb::enum_<Norm>(module, "Norm")
      .value("ONE", Norm::One)
      .value("INF", Norm::Inf)
      .value("FROBENIUS", Norm::Frobenius)
      .value("MAX", Norm::Max);
  module.def("lange", [](Norm norm, In a) {
    return run([=](auto x) -> double { return lange(norm, x); }, a);
  });
  module.def("column_norms", [](Norm norm, In a, In norms) {
    run([&]<class T>(
            Matrix<T> x) { column_norms(norm, x, std::get<Matrix<Real<T>>>(norms.any())); },
        a);
  });
  module.def("laset", [](Uplo uplo, Number off_diagonal, Number diagonal, In a) {
    run([=](auto x) { laset(uplo, scalar_for(x, off_diagonal), scalar_for(x, diagonal), x); }, a);
  });
  module.def("geadd", [](Number alpha, In a, Number beta, In b) {
    run([=](auto x, auto y) { geadd(scalar_for(x, alpha), x, scalar_for(x, beta), y); }, a, b);
  });
  module.def("scale_rows", [](In d, In a) { run([](auto x, auto y) { scale_rows(x, y); }, d, a); });
  module.def("get_diagonal",
             [](In a, In d) { run([](auto x, auto y) { get_diagonal(x, y); }, a, d); });
  module.def("shift_diagonal", [](Number alpha, In a) {
    run([=](auto x) { shift_diagonal(scalar_for(x, alpha), x); }, a);
  });
}

// Triangles are on the left. Pivots are LAPACK's, counted from 1.
void bind_solvers(nb::module_& module) {
  module.def("gemm", [](In a, In b, In c) {
    run([](auto x, auto y, auto z) { gemm(1, x, y, 0, z); }, a, b, c);
  });
  module.def("trsm", [](Uplo uplo, bool unit, In a, In b) {
    run([=](auto x, auto y) { trsm(Side::Left, uplo, diag_for(unit), 1, x, y); }, a, b);
  });
  module.def("potrf",
             [](Uplo uplo, In a) { return run([=](auto x) { return potrf(uplo, x); }, a); });
  module.def("potrs",
             [](Uplo uplo, In a, In b) { run([=](auto x, auto y) { potrs(uplo, x, y); }, a, b); });
  module.def("pocon", [](Uplo uplo, In a, double norm) {
    return run([=](auto x) -> double { return pocon(uplo, x, norm); }, a);
  });
  module.def("getrf", [](In a) {
    return run(
        [](auto x) {
          Pivots pivots;
          const Index info = getrf(x, pivots);
          return std::pair(info, pivots.to_lapack());
        },
        a);
  });
  module.def("getrs", [](int trans, In a, const std::vector<int>& ipiv, In b) {
    const Trans op = trans == 0 ? Trans::No : trans == 1 ? Trans::Yes : Trans::Conjugate;
    run([&](auto x, auto y) { getrs(op, x, Pivots(context(), ipiv), y); }, a, b);
  });
  module.def("getri", [](In a, const std::vector<int>& ipiv) {
    return run([&](auto x) { return getri(x, Pivots(context(), ipiv)); }, a);
  });
  module.def("gecon", [](Norm which, In a, double norm) {
    return run([=](auto x) -> double { return gecon(which, x, norm); }, a);
  });
  // Gives info and rcond. B is solved for unless A is singular.
  module.def("hesv", [](Uplo uplo, bool hermitian, In a, In b) {
    return run(
        [=]<class T>(Matrix<T> x, Matrix<T> y) {
          Ldl<T> factors;
          const Index info = hermitian ? hetrf(uplo, x, factors) : sytrf(uplo, x, factors);
          if (info == 0) hetrs(factors, y);
          return std::pair<Index, double>(info, hecon(factors, lansy(Norm::One, uplo, x)));
        },
        a, b);
  });
  // Also forms Q, unless that has no columns.
  module.def("qr", [](In a, In q, bool pivoting) {
    return run(
        [=]<class T>(Matrix<T> x, Matrix<T> y) {
          Reflectors<T> t;
          Pivots pivots;
          if (pivoting) {
            geqp3(x, t, pivots);
          } else {
            geqrf(x, t);
          }
          if (y.cols() > 0) ungqr(x, t, y);
          return pivots.to_lapack();
        },
        a, q);
  });
}

// Each returns LAPACK's info first.
void bind_spectra(nb::module_& module) {
  module.def("heevdx", [](Uplo uplo, In a, Index first, Index count, In z) {
    return run(
        [=](auto x, auto y) {
          auto w = room_for(x, count);
          return widened(heevdx(uplo, x, first, std::span(w), y), w);
        },
        a, z);
  });
  module.def("hegvdx", [](int pencil, Uplo uplo, In a, In b, Index first, Index count, In z) {
    return run(
        [=](auto x, auto y, auto vectors) {
          auto w = room_for(x, count);
          const auto problem = static_cast<Pencil>(pencil);
          return widened(hegvdx(problem, uplo, x, y, first, std::span(w), vectors), w);
        },
        a, b, z);
  });
  module.def("heevdx_between", [](bool vectors, Uplo uplo, In a, double low, double high) {
    return eigenpairs([=](auto x) { return heevdx(job_for(vectors), uplo, x, low, high); }, a);
  });
  module.def("hegvdx_between", [](int pencil, bool vectors, Uplo uplo, In a, In b, double low,
                                  double high) {
    return eigenpairs(
        [=](auto x, auto y) {
          return hegvdx(static_cast<Pencil>(pencil), job_for(vectors), uplo, x, y, low, high);
        },
        a, b);
  });
  module.def("gesvd", [](In a, In u, In vh) {
    return run(
        [](auto x, auto y, auto z) {
          auto s = room_for(x, std::min(x.rows(), x.cols()));
          return widened(gesvd(x, std::span(s), y, z), s);
        },
        a, u, vh);
  });
  module.def("gelsd", [](In a, In b, double rcond) {
    return run(
        [=](auto x, auto y) {
          auto s = room_for(x, std::min(x.rows(), x.cols()));
          const Fit fit = gelsd(x, y, std::span(s), rcond);
          return std::tuple(fit.info, Values(s.begin(), s.end()), fit.rank);
        },
        a, b);
  });
  module.def("polar",
             [](In a, In h) { return run([](auto x, auto y) { return polar(x, y).info; }, a, h); });
}

}  // namespace

void bind_routines(nb::module_& module) {
  bind_elementwise(module);
  bind_solvers(module);
  bind_spectra(module);
}

}  // namespace anole::python
