#include "coreblas/merger.hpp"

#include <algorithm>
#include <cstring>

#include "coreblas/divide.hpp"

namespace anole::secular {
namespace {

constexpr double tolerance = 0x1p-50;  // of what deflation drops
constexpr double null_value = -1;

}  // namespace

// Goes through a merge's rows by rising value, and gathers them into poles. A row whose z can be
// rotated into the latest pole's joins that, and so a pole stands for a run of rows.
struct Merger::Scan {
  Tile<double> poles;
  Found* deflated;
  bool pole_at_zero;  // the first row is the joining one of a bidiagonal matrix
  Index size = 0;
  double first_place = 0, run_start = 0, last_place = 0;

  void skip(double place, const Eigenpair& pair) {
    *deflated++ = {pair, {0, 0, 0, place, place, 1}};
  }

  void take(double place, double z, const Eigenpair& pair) {
    last_place = place;
    if (size > 0 && joins(z, pair.value)) return rotate(place, z, pair);
    if (size == 0) first_place = place;
    run_start = place;
    const double sign = std::copysign(1, z);
    set(size, at_zero(size) ? 0 : pair.value, sign * z, sign * pair.top, sign * pair.bottom);
    ++size;
  }

 private:
  [[nodiscard]] bool at_zero(Index k) const { return pole_at_zero && k == 0; }

  [[nodiscard]] bool joins(double z, double value) const {
    const Index k = size - 1;
    if (at_zero(k)) return value <= tolerance;
    const double other = poles(k, Z);
    return (value - poles(k, D)) * other * std::abs(z) <= tolerance * (other * other + z * z);
  }

  void rotate(double place, double z, const Eigenpair& pair) {
    const Index k = size - 1;
    const double both = std::sqrt(poles(k, Z) * poles(k, Z) + z * z);
    const double c = z / both;
    const double s = poles(k, Z) / both;
    const double gap = pair.value - poles(k, D);
    double value = poles(k, D) + s * s * gap;
    if (at_zero(k)) value = pair.value == null_value ? null_value : s * pair.value;
    *deflated++ = {
        {value, s * pair.top - c * poles(k, Top), s * pair.bottom - c * poles(k, Bottom)},
        {0, 0, -c / poles(k, Z), run_start, place, s}};
    set(k, at_zero(k) ? 0 : poles(k, D) + c * c * gap, both, s * poles(k, Top) + c * pair.top,
        s * poles(k, Bottom) + c * pair.bottom);
  }

  void set(Index k, double d, double z, double top, double bottom) const {
    poles(k, D) = d;
    poles(k, Z) = z;
    poles(k, Top) = top;
    poles(k, Bottom) = bottom;
  }
};

Merger::Merger(const Rows& rows, Index table_rows)
    : lines(rows.d.size()),
      rows_(rows),
      numbers_(table_rows * Fields),
      table_{numbers_.data(), table_rows, Fields, table_rows},
      pole_of_(rows.d.size()),
      found_(rows.d.size()) {
  pairs.reserve(rows.d.size());
  for (std::size_t k = 0; k < rows.d.size(); ++k) {
    const double seams = std::abs(k == 0 ? rows.e_before : rows.e[k - 1]) + std::abs(rows.e[k]);
    pairs.push_back({rows.kind == Kind::Bidiagonal ? null_value : rows.d[k] - seams, 1, 1});
  }
}

Tile<double> Merger::deflate(Index width) {
  width_ = width;
  std::ranges::fill(numbers_, 0);
  for (Index begin = 0, n = std::ssize(pairs); begin < n; begin += width) {
    deflate(begin, std::min(begin + (width + 1) / 2, n), std::min(begin + width, n));
  }
  return table_;
}

void Merger::deflate(Index begin, Index middle, Index end) {
  const bool singular = rows_.kind == Kind::Bidiagonal;
  const bool closes = singular && width_ == 1 && rows_.last && end == std::ssize(pairs);
  // z is `above` times the last row of the upper half's vectors, and `below` times the first of
  // the lower's. Dropping an element changes the matrix by `effect` times as much.
  double above = 0;
  double below = 0;
  double effect = 1;
  if (middle < end || closes) {
    const double e = rows_.e[middle - 1];
    above = singular ? rows_.d[middle - 1] : std::sqrt(std::abs(e));
    below = singular ? e : std::copysign(above, e);
    if (!singular) effect = std::sqrt(2.0) * above;
  }

  Scan scan{table_.view(begin, 0, end - begin, Fields), &found_[begin],
            singular && (middle < end || closes)};
  for (Index upper = begin, lower = middle; upper < middle || lower < end;) {
    const auto place = static_cast<double>(upper - begin + lower - middle);
    const bool is_upper =
        lower == end || (upper < middle && pairs[upper].value <= pairs[lower].value);
    const Index i = is_upper ? upper++ : lower++;
    Eigenpair pair = pairs[i];
    double z = is_upper ? above * pair.bottom : below * pair.top;
    if (middle < end) (is_upper ? pair.bottom : pair.top) = 0;
    if (scan.pole_at_zero && place == 0) {
      z = std::copysign(std::max(std::abs(z), least_singular_value / 1024), z);  // it cannot leave
    } else if (effect * std::abs(z) <= tolerance) {
      z = 0;
    }
    if (z == 0) {
      scan.skip(place, pair);
    } else {
      scan.take(place, z, pair);
    }
    lines[i].row = {place, z, 0, 0};
    pole_of_[i] = begin + scan.size - 1;
  }
  for (Index k = 0; k < scan.size; ++k) {
    scan.poles(k, Place) = static_cast<double>(k);
    scan.poles(k, Size) = static_cast<double>(scan.size);
    if (singular) scan.poles(k, D) *= scan.poles(k, D);
    scan.deflated[k].column = {0, 0, 0, scan.first_place, scan.last_place, 0};
  }
}

void Merger::finish() {
  for (Index begin = 0, n = std::ssize(pairs); begin < n; begin += width_) {
    finish(begin, std::min(begin + width_, n));
  }
}

void Merger::finish(Index begin, Index end) {
  for (Index i = begin; i < end; ++i) {
    Line::Row& row = lines[i].row;
    if (row.z == 0) continue;
    row.weight = table_(pole_of_[i], Weight) * (row.z / table_(pole_of_[i], Z));
    row.pole = table_(pole_of_[i], D);
  }
  const Index roots = end - static_cast<Index>(table_(begin, Size));
  for (Index j = roots, k = begin; j < end; ++j, ++k) {
    Line::Column& column = found_[j].column;
    column.origin = table_(k, Origin);
    column.shift = table_(k, Shift);
    column.scale = table_(k, Scale);
    const double root = column.origin + column.shift;
    found_[j].pair = {rows_.kind == Kind::Bidiagonal ? std::sqrt(root) : root, table_(k, NewTop),
                      table_(k, NewBottom)};
  }

  const auto rank = [](const Found& x) { return std::pair(x.pair.value, x.column.last); };
  const std::span deflated(&found_[begin], roots - begin);
  if (!std::ranges::is_sorted(deflated, {}, rank)) std::ranges::sort(deflated, {}, rank);
  for (Index k = begin, i = begin, j = roots; k < end; ++k) {
    const bool is_root = i == roots || (j < end && found_[j].pair.value < found_[i].pair.value);
    const Found& next = found_[is_root ? j++ : i++];
    pairs[k] = next.pair;
    lines[k].column = next.column;
  }
}

void solve_leaf(const Rows& rows, Tile<double> leaf) {
  const Index room = leaf.rows - doubles_in<Eigenpair>;
  Merger merger(rows, leaf.cols);
  for (Index width = 1, row = 0; width < 2 * leaf.cols; width *= 2, row += doubles_in<Line>) {
    const Tile<double> table = merger.deflate(width);
    coreblas::solve_secular(Pass::Roots, Pass::End, table.as_const(), 0, table);
    merger.finish();
    for (Index k = 0; room > 0 && k < leaf.cols; ++k) {
      std::memcpy(&leaf(row, k), &merger.lines[k], sizeof(Line));
    }
  }
  for (Index k = 0; k < leaf.cols; ++k) {
    std::memcpy(&leaf(room, k), &merger.pairs[k], sizeof(Eigenpair));
  }
}

}  // namespace anole::secular
