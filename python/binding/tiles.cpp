// Making matrices, and getting data in and out.
#include "python/binding/binding.hpp"

namespace anole::python {
namespace {

using namespace nb::literals;

// NumPy's letters for the precisions, in the order of AnyMatrix.
constexpr std::string_view letters = "fdFD";

// Calls `make(T{})`, which returns a matrix.
AnyMatrix in_precision(char letter, auto make) {
  const Turn turn;
  switch (letter) {
    case 'f': return make(float{});
    case 'd': return make(double{});
    case 'F': return make(std::complex<float>{});
    default: return make(std::complex<double>{});
  }
}

// A side of one element may have any stride.
std::optional<Index> leading_dimension(const Array& array, int along) {
  const auto length = static_cast<Index>(array.shape(along));
  if (array.size() == 0) return std::max<Index>(length, 1);
  if (length > 1 && array.stride(along) != 1) return std::nullopt;
  const Index ld = array.shape(1 - along) > 1 ? array.stride(1 - along) : length;
  return ld >= length ? std::optional(ld) : std::nullopt;
}

// Nothing, if neither its rows nor its columns are contiguous. It is written only by routines that
// the package gives an array that it may write.
std::optional<Tiles> wrap(const Array& array, char letter) {
  const std::optional<Index> by_columns = leading_dimension(array, 0);
  const std::optional<Index> ld = by_columns ? by_columns : leading_dimension(array, 1);
  if (!ld || reinterpret_cast<std::uintptr_t>(array.data()) % array.itemsize() != 0) return {};
  const auto rows = static_cast<Index>(array.shape(0));
  const auto cols = static_cast<Index>(array.shape(1));
  void* const data = const_cast<void*>(array.data());
  const AnyMatrix matrix = in_precision(letter, [&]<class T>(T /*zero*/) {
    return Matrix<T>::wrap(context(), {static_cast<T*>(data), rows, cols, *ld},
                           {.order = by_columns ? Order::ColumnMajor : Order::RowMajor});
  });
  return Tiles(matrix, array);
}

// The other ranks' arrays are ignored. The root's is in Fortran order.
Tiles scatter_from(const Array& array, char letter, int root) {
  const auto rows = static_cast<Index>(array.shape(0));
  return Tiles(in_precision(letter, [&]<class T>(T /*zero*/) {
    const Tile<const T> values{static_cast<const T*>(array.data()), rows,
                               static_cast<Index>(array.shape(1)), std::max<Index>(rows, 1)};
    return scatter(context(), values, {}, root);
  }));
}

void gather_to(const Tiles& tiles, const nb::ndarray<nb::f_contig>& array,
               std::optional<int> root) {
  run(
      [&]<class T>(const Matrix<T>& a) {
        const Tile<T> values{static_cast<T*>(array.data()), a.rows(), a.cols(),
                             std::max<Index>(a.rows(), 1)};
        if (root) return gather(a, values, *root);
        all_gather(a, values);
      },
      tiles);
}

// `function(tile, row, col)` gets an array that it must not keep, and returns why it has failed, if
// so.
void fill(const Tiles& tiles, const nb::callable& function) {
  run(
      [&]<class T>(const Matrix<T>& a) {
        const auto body = [&](Tile<T> tile, Index row, Index col) {
          const Callback callback;
          const nb::ndarray<nb::numpy, T> array(
              tile.data, {static_cast<std::size_t>(tile.rows), static_cast<std::size_t>(tile.cols)},
              nb::none(), {1, tile.ld});
          const auto failure = nb::cast<std::optional<std::string>>(function(array, row, col));
          if (failure) throw Error(Code::Unexpected, *failure);
        };
        map(Uplo::General, body, writes(a));
      },
      tiles);
}

// B = A, in any two precisions, unless that would drop an imaginary part.
void assign(const Tiles& from, const Tiles& to, Uplo uplo) {
  const Turn turn;
  std::visit(
      [uplo]<class From, class To>(const Matrix<From>& a, const Matrix<To>& b) {
        if constexpr (std::same_as<From, To>) {
          lacpy(uplo, a, b);
        } else if constexpr (ConversionOf<To, From>) {
          convert(uplo, a, b);
        } else {
          throw Error(Code::IllegalValue, "a complex matrix cannot become a real one");
        }
      },
      from.any(), to.any());
}

const MatrixBase& base(const Tiles& tiles) {
  return std::visit([](const MatrixBase& a) -> const MatrixBase& { return a; }, tiles.any());
}

}  // namespace

void bind_tiles(nb::module_& module) {
  nb::enum_<Uplo>(module, "Uplo")
      .value("UPPER", Uplo::Upper)
      .value("LOWER", Uplo::Lower)
      .value("GENERAL", Uplo::General);

  nb::class_<Tiles>(module, "Tiles")
      .def_prop_ro("rows", [](const Tiles& a) { return base(a).rows(); })
      .def_prop_ro("cols", [](const Tiles& a) { return base(a).cols(); })
      .def_prop_ro("transposed", [](const Tiles& a) { return base(a).transposed(); })
      .def_prop_ro("letter", [](const Tiles& a) { return letters[a.any().index()]; })
      .def_prop_ro("T", [](const Tiles& a) { return a.view([](auto x) { return transpose(x); }); })
      .def_prop_ro("H", [](const Tiles& a) { return a.view([](auto x) { return adjoint(x); }); })
      .def("view", [](const Tiles& a, Index row, Index col, Index rows, Index cols) {
        return a.view([=](auto x) { return x.view(row, col, rows, cols); });
      });

  module.def("zeros", [](Index rows, Index cols, char letter) {
    return Tiles(in_precision(
        letter, [=]<class T>(T /*zero*/) { return Matrix<T>(context(), rows, cols); }));
  });
  module.def("wrap", wrap, "array"_a.noconvert(), "letter"_a,
             nb::sig("def wrap(array: object, letter: str) -> Tiles | None"));
  module.def("scatter", scatter_from,
             nb::sig("def scatter(array: object, letter: str, root: int, /) -> Tiles"));
  module.def("gather", gather_to, "a"_a, "array"_a.noconvert(), "root"_a.none(),
             nb::sig("def gather(a: Tiles, array: object, root: int | None) -> None"));
  module.def(
      "fill", fill,
      nb::sig(
          "def fill(a: Tiles, function: collections.abc.Callable[..., str | None], /) -> None"));
  module.def("assign", assign, "source"_a, "target"_a, "uplo"_a = Uplo::General);

  module.def("load", [](const std::string& path) {
    const FileInfo file = [&] {
      const Turn turn;
      return inspect(context(), path);
    }();
    return Tiles(in_precision(letters[2 * file.complex + !file.single],
                              [&]<class T>(T /*zero*/) { return load<T>(context(), path); }));
  });
  module.def("save", [](const std::string& path, const Tiles& tiles) {
    run([&](const auto& a) { save(path, a); }, tiles);
  });
}

}  // namespace anole::python
