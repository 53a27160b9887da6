// Rank 0 fetches and writes one tile row at a time.
#include <anole/elementwise.hpp>
#include <cerrno>
#include <system_error>
#include <vector>

#include "control/workspace.hpp"
#include "coreblas/scalar.hpp"
#include "runtime/report.hpp"

namespace anole {
namespace detail {
namespace {

template <Scalar T>
std::string text_of(T x) {
  if constexpr (Complex<T>) {
    return fmt::format("({},{})", x.real(), x.imag());
  } else {
    return fmt::format("{}", x);
  }
}

void write(std::FILE* file, const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size() || std::fflush(file) != 0) {
    fail(Code::Filesystem, "cannot write the matrix: {}", std::generic_category().message(errno));
  }
}

template <Scalar T>
void write_rows(std::FILE* file, Part part, Tile<T> rows) {
  // That of the longest number, so that the columns line up.
  constexpr int width = pick<T>(15, 24, 33, 51);
  for (Index i = 0; i < rows.rows; ++i) {
    std::string line;
    for (Index j = 0; j < rows.cols; ++j) {
      line += fmt::format(" {:>{}}", part.holds(i, j) ? text_of(rows(i, j)) : ".", width);
    }
    write(file, line + '\n');
  }
}

}  // namespace
}  // namespace detail

template <Scalar T>
void print(std::FILE* file, std::string_view header, Uplo uplo, const Matrix<T>& a) {
  using namespace detail;
  const Caller caller(__func__);
  Engine& engine = *Internals::storage(a).engine;
  const auto first_rank_does = [&engine](auto action) {
    engine.on_all_ranks([&] {
      if (engine.communicator().rank() == 0) action();
    });
  };
  first_rank_does([&] {
    require(file != nullptr, "the file is null");
    if (!header.empty()) write(file, std::string(header) + '\n');
  });

  std::vector<T> values;
  for (Index i = 0; i < a.mt() && a.cols() > 0; ++i) {
    const Matrix<T> source = tile_rows(a, i, i + 1);
    const Index rows = source.rows();
    first_rank_does([&] { values.resize(rows * a.cols()); });
    const Tile<T> array{values.data(), rows, a.cols(), rows};
    const Matrix<T> copy = on_first_rank(array, a);
    const Index left = std::min(a.row_start(i), a.cols());  // the columns before the diagonal
    const Index right = a.cols() - left;
    blocking(a, [&](Sequence& s) {
      if (uplo != Uplo::Upper)
        async::lacpy(s, Uplo::General, source.view(0, 0, rows, left), copy.view(0, 0, rows, left));
      async::lacpy(s, uplo, source.view(0, left, rows, right), copy.view(0, left, rows, right));
    });
    first_rank_does([&] { write_rows(file, {uplo, a.row_start(i)}, array); });
  }
}

ANOLE_INSTANTIATE(print);

}  // namespace anole
