// Here a file is a column-major array: that of the transpose, if its order is by rows. A task takes
// some neighbouring tiles of one of its tile columns, and passes them through a buffer that stays
// in the cache.
#include "compute/io/npy.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "compute/core/tasks.hpp"

namespace anole::detail {
namespace {

using runtime::Tiles;
using runtime::Window;

// No power of two, or the elements of a row in the buffer would collide in the cache.
constexpr Index buffer_bytes = 250'000;
// Elements of a tile's column that are moved at once, where the file has them in a row.
constexpr Index transposed_run = 32;

// B = A, as `reading` says.
template <Scalar T>
void copy_block(Reading reading, Tile<const T> a, Tile<T> b) {
  if (!reading.transposed) {
    for (Index j = 0; j < b.cols; ++j) std::copy_n(&a(0, j), b.rows, &b(0, j));
  }
  for (Index top = 0; reading.transposed && top < b.rows; top += transposed_run) {
    const Index bottom = std::min(top + transposed_run, b.rows);
    for (Index j = 0; j < b.cols; ++j) {
      // The processor does not foresee such short runs.
      for (Index i = top; i < bottom && j + 8 < b.cols; i += 64 / sizeof(T)) {
        __builtin_prefetch(&b(i, j + 8), 1);
      }
      for (Index i = top; i < bottom; ++i) b(i, j) = a(j, i);
    }
  }
  if (reading.conjugated) coreblas::geadd<T>({}, {false, true}, 1, b.as_const(), 0, b);
}

// A fault for each small page of a new tile would take longer than reading it. So they are asked
// for at once, and as huge pages, which may span tiles that were allocated one after the other.
template <Scalar T>
void map_pages(const std::vector<Tile<T>>& tiles) {
  constexpr int populate = 23;  // MADV_POPULATE_WRITE, which Linux before 5.14 refuses
  for (const int advice : {MADV_HUGEPAGE, populate}) {
    for (const Tile<T>& tile : tiles) {
      const Index bytes = tile.rows * tile.cols * sizeof(T);
      if (tile.ld != tile.rows || bytes < buffer_bytes) continue;
      const Index lead = reinterpret_cast<std::intptr_t>(tile.data) % sysconf(_SC_PAGESIZE);
      madvise(reinterpret_cast<char*>(tile.data) - lead, lead + bytes, advice);
    }
  }
}

template <class Element, Scalar T>
void decode_as(std::span<char> bytes, bool swapped, T* values) {
  constexpr std::size_t part = sizeof(Element) / (Complex<Element> ? 2 : 1);
  for (std::size_t k = 0; swapped && k < bytes.size(); k += part) {
    std::reverse(&bytes[k], &bytes[k] + part);
  }
  for (std::size_t k = 0; k < bytes.size() / sizeof(Element); ++k) {
    Element x;
    std::memcpy(&x, &bytes[k * sizeof x], sizeof x);
    if constexpr (!Complex<Element>) values[k] = static_cast<Real<T>>(x);
    if constexpr (Complex<Element> && Complex<T>) values[k] = static_cast<T>(x);
  }
}

template <Scalar T>
void decode(const NpyHeader& header, std::span<char> bytes, T* values) {
  const auto among = [&](auto... types) {
    ((sizeof types == header.element ? decode_as<decltype(types)>(bytes, header.swapped, values)
                                     : void()),
     ...);
  };
  switch (header.kind) {
    case 'f': return among(float{}, double{});
    case 'c': return among(std::complex<float>{}, std::complex<double>{});
    case 'i': return among(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    default: return among(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
  }
}

// The part of the file that a task's tiles hold, from the top down.
template <Scalar T>
struct Strip {
  std::shared_ptr<const File> file;
  NpyHeader header;
  Reading reading;  // of the tiles, to get the file's elements
  Window place;
  bool allocated;  // by the runtime

  [[nodiscard]] Index height() const { return header.row_major ? header.cols : header.rows; }
  [[nodiscard]] Index box_elements() const {
    return std::min(buffer_bytes / std::max<Index>(header.element, sizeof(T)),
                    place.rows * place.cols);
  }

  // Calls `visit(box)` for parts of the strip that fit in the buffer, counted from its corner.
  void for_each_box(auto visit) const {
    const Index narrowest = reading.transposed ? std::min(transposed_run, place.cols) : 1;
    const Index rows = std::min(box_elements() / narrowest, place.rows);
    const Index cols = box_elements() / rows;
    for (Index col = 0; col < place.cols; col += cols) {
      for (Index row = 0; row < place.rows; row += rows) {
        visit(Window{row, col, std::min(rows, place.rows - row), std::min(cols, place.cols - col)});
      }
    }
  }

  // Calls `visit(offset in the file, offset in the box, count)` for a box's stretches of bytes.
  void for_each_stretch(Window box, auto visit) const {
    const Index joined = box.rows == height() ? box.cols : 1;
    for (Index j = 0; j < box.cols; j += joined) {
      const Index first = place.row + box.row + (place.col + box.col + j) * height();
      visit(header.start + first * header.element, j * box.rows * header.element,
            joined * box.rows * header.element);
    }
  }

  // Calls `visit(part of a tile, part of the buffer)` for the tiles that a box meets.
  void for_each_overlap(Tiles<T> tiles, Window box, T* buffer, auto visit) const {
    Index top = 0;
    for (const Tile<T>& tile : tiles.listed()) {
      const Index bottom = top + (reading.transposed ? tile.cols : tile.rows);
      const Index first = std::max(top, box.row);
      const Index count = std::min(bottom, box.row + box.rows) - first;
      if (count > 0) {
        visit(reading.transposed ? tile.view(box.col, first - top, box.cols, count)
                                 : tile.view(first - top, box.col, count, box.cols),
              Tile<T>{buffer + (first - box.row), count, box.cols, box.rows});
      }
      top = bottom;
    }
  }
};

template <Scalar T>
struct ReadStrip : Strip<T> {
  static constexpr auto name = "load";

  void cpu(Tiles<T> tiles) const {
    const NpyHeader& header = this->header;
    const bool ready =
        !header.swapped && header.element == sizeof(T) && header.kind == (Complex<T> ? 'c' : 'f');
    std::vector<T> values(this->box_elements());
    std::vector<char> raw(ready ? 0 : this->box_elements() * header.element);
    char* const bytes = ready ? reinterpret_cast<char*>(values.data()) : raw.data();
    // The system reads ahead only where a file is read without gaps.
    if (this->place.rows < this->height()) {
      this->for_each_stretch(
          {0, 0, this->place.rows, this->place.cols},
          [&](Index offset, Index /*at*/, Index count) { this->file->prefetch(offset, count); });
    }
    if (this->allocated) map_pages(tiles.listed());
    this->for_each_box([&](Window box) {
      this->for_each_stretch(box, [&](Index offset, Index at, Index count) {
        this->file->read(offset, {bytes + at, bytes + at + count});
      });
      if (!ready)
        decode(header, {bytes, bytes + box.rows * box.cols * header.element}, values.data());
      this->for_each_overlap(tiles, box, values.data(), [&](Tile<T> tile, Tile<T> buffer) {
        copy_block(this->reading, buffer.as_const(), tile);
      });
    });
  }
};

template <Scalar T>
struct WriteStrip : Strip<T> {
  static constexpr auto name = "save";

  void cpu(Tiles<T> tiles) const {
    std::vector<T> values(this->box_elements());
    const char* const bytes = reinterpret_cast<const char*>(values.data());
    this->for_each_box([&](Window box) {
      this->for_each_overlap(tiles, box, values.data(), [&](Tile<T> tile, Tile<T> buffer) {
        copy_block(this->reading, tile.as_const(), buffer);
      });
      this->for_each_stretch(box, [&](Index offset, Index at, Index count) {
        this->file->write(offset, {bytes + at, bytes + at + count});
      });
    });
  }
};

// Longer strips make longer reads. All workers' strips must fit in memory beside each other.
double most_strip_bytes(const Tasks& tasks) {
  const runtime::Topology& topology = tasks.engine().topology();
  return std::min(0x1p25, topology.working_memory / (8 * std::max(topology.cpus, 1)));
}

template <class Codelet, Scalar T>
void submit_strips(Access access, const std::shared_ptr<const File>& file, const NpyHeader& header,
                   const Matrix<T>& matrix) {
  const Matrix<T> a = header.row_major ? transpose(matrix) : matrix;
  Sequence sequence(a);
  {
    Tasks tasks(sequence, Codelet::name, {a});
    tasks.expect_flops(bytes_of(Uplo::General, a));  // the progress bar counts bytes as operations
    for (Index j = 0; j < a.nt(); ++j) {
      const Matrix<T> column = tile_cols(a, j, j + 1);
      for (Index first = 0, end = 1; first < a.mt(); first = end++) {
        while (end < a.mt() && a.owner(end, j) == a.owner(first, j) &&
               bytes_of(Uplo::General, tile_rows(column, first, end + 1)) <=
                   most_strip_bytes(tasks)) {
          ++end;
        }
        const Matrix<T> strip = tile_rows(column, first, end);
        const Window place{a.row_start(first), a.col_start(j), strip.rows(), strip.cols()};
        tasks.order(j).submit_over(a.owner(first, j),
                                   Codelet{{file,
                                            header,
                                            {a.transposed(), a.conjugated()},
                                            place,
                                            !Internals::storage(a).home}},
                                   bytes_of(Uplo::General, strip), {{strip, access}});
      }
    }
  }
  sequence.wait();
}

}  // namespace

template <Scalar T>
void read_npy(const std::shared_ptr<const File>& file, const NpyHeader& header,
              const Matrix<T>& a) {
  submit_strips<ReadStrip<T>>(Write, file, header, a);
}

template <Scalar T>
void write_npy(const std::shared_ptr<const File>& file, const NpyHeader& header,
               const Matrix<T>& a) {
  submit_strips<WriteStrip<T>>(Read, file, header, a);
}

ANOLE_INSTANTIATE(read_npy);
ANOLE_INSTANTIATE(write_npy);

}  // namespace anole::detail
