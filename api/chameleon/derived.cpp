#include "api/chameleon/entry.hpp"
// After the choice of complex types.
#include <numeric>
#include <random>

#include "api/routines/derived.hpp"
#include "compute/auxiliary/mirror.hpp"
#include "compute/core/conform.hpp"

namespace anole::routines {

using detail::in_full;
using detail::in_square_tiles;
using detail::require_size;
using detail::safe_from;

template <Scalar T>
std::vector<T> sums_of_columns(const Matrix<T>& a) {
  const Matrix<T> sums = in_square_tiles(a, a.cols(), 1);
  column_sums(a, sums);
  return all_gather(sums);
}

template <Scalar T>
struct Margins {
  explicit Margins(const Matrix<T>& a)
      : rows(sums_of_columns(transpose(a))),
        cols(sums_of_columns(a)),
        total(std::accumulate(rows.begin(), rows.end(), T{0})) {}

  // What double centring takes from an element.
  [[nodiscard]] T mean(Index i, Index j) const {
    const auto m = static_cast<Real<T>>(rows.size());
    const auto n = static_cast<Real<T>>(cols.size());
    return rows[i] / n + cols[j] / m - total / m / n;
  }

  std::vector<T> rows, cols;
  T total;
};

namespace {

// Sets each element of the `uplo` part to `function(element, i, j)`. Blocks.
template <Scalar T>
void transform(Uplo uplo, const Matrix<T>& a, auto function) {
  anole::map(uplo, a, [&](Tile<T> tile, Index row, Index col) {
    for (Index j = col; j < col + tile.cols; ++j) {
      for (Index i = row; i < row + tile.rows; ++i) {
        if (!anole::Part{uplo}.holds(i, j)) continue;
        tile(i - row, j - col) = function(tile(i - row, j - col), i, j);
      }
    }
  });
}

template <Scalar T>
void standardize_columns(const Matrix<T>& a, bool center, bool scale) {
  const std::vector<T> sums = sums_of_columns(a);
  const auto lengths =
      detail::workspace<Real<T>>(detail::cols_of(a), detail::uncut(1), detail::as_stored(a));
  column_norms(Norm::Frobenius, a, lengths);
  const std::vector<Real<T>> norms = all_gather(lengths);
  transform(Uplo::General, a, [&](T x, Index /*i*/, Index j) {
    if (center) x -= sums[j] / static_cast<Real<T>>(a.rows());
    return scale && norms[j] != 0 ? x / norms[j] : x;
  });
}

// Value k of `count`, in one of the modes of LAPACK's latm1.
double spectrum_value(int mode, double cond, cham_dist_t dist, Index k, Index count,
                      std::mt19937_64& random) {
  const double place = static_cast<double>(k) / static_cast<double>(std::max<Index>(count - 1, 1));
  switch (mode) {
    case 1: return k == 0 ? 1 : 1 / cond;
    case 2: return k + 1 < count ? 1 : 1 / cond;
    case 3: return std::pow(cond, -place);
    case 4: return 1 - place + place / cond;
    case 5: return std::pow(cond, -std::uniform_real_distribution()(random));
    default:
      if (dist == ChamDistNormal) return std::normal_distribution()(random);
      return std::uniform_real_distribution<>(dist == ChamDistUniform ? 0 : -1, 1)(random);
  }
}

}  // namespace

void require_system(const MatrixBase& a, const MatrixBase& b) {
  require_size("A", a, a.rows(), a.rows());
  require_size("B", b, a.rows(), b.cols());
}

void require_batch(const MatrixBase& a, const MatrixBase& other) {
  require(a.mt() == other.mt() && a.nt() == other.nt(),
          "A has {} x {} tiles, but another operand has {} x {}", a.mt(), a.nt(), other.mt(),
          other.nt());
}

// Without pivots, U is D L^T.
template <Scalar T>
void Sytrf::run(Call<T>& c) {
  detail::require_triangle("A", c.uplo(), c.a());
  const Matrix<T> full = in_full(c.s, Symmetry::Symmetric, c.uplo(), c.a());
  const Matrix<T> roots = in_square_tiles(full, full.rows(), 1);
  async::getrf_nopiv(c.s, full);
  async::get_diagonal(c.s, full, roots);
  async::map(c.s, Uplo::General, roots, [](Tile<T> d, Index /*row*/, Index /*col*/) {
    for (Index i = 0; i < d.rows; ++i) d(i, 0) = std::sqrt(d(i, 0));
  });
  async::laset(c.s, Uplo::Upper, 0, 1, full);
  async::scale_columns(c.s, roots, full);
  async::lacpy(c.s, Uplo::Lower, full, c.uplo() == Uplo::Lower ? c.a() : transpose(c.a()));
}

template <Scalar T>
void Sytrs::run(Call<T>& c) {
  const Matrix<T> a = safe_from(c.s, c.uplo(), c.a(), c.b());
  const Matrix<T> l = c.uplo() == Uplo::Lower ? a : transpose(a);
  async::trsm(c.s, Side::Left, Uplo::Lower, Diag::NonUnit, 1, l, c.b());
  async::trsm(c.s, Side::Left, Uplo::Upper, Diag::NonUnit, 1, transpose(l), c.b());
}

template <Scalar T>
void Potrimm::run(Call<T>& c) {
  require_size("B", c.b(), c.b().rows(), c.a().rows());
  require_size("C", c.c(), c.b().rows(), c.a().rows());
  const Matrix<T> b = safe_from(c.s, Uplo::General, c.b(), c.a());
  async::poinv(c.s, c.uplo(), c.a());
  async::hemm(c.s, Side::Right, c.uplo(), 1, c.a(), b, 0, c.c());
}

template <Scalar T>
void Plrnk::run(Call<T>& c) {
  const Matrix<T> x = in_square_tiles(c.a(), c.a().rows(), c.v.k);
  const Matrix<T> y = in_square_tiles(c.a(), c.v.k, c.a().cols());
  async::plrnt(c.s, x, c.seeds[0]);
  async::plrnt(c.s, y, c.seeds[1]);
  async::gemm(c.s, 1, x, y, 0, c.a());
}

template <Scalar T>
void Gram::run(Call<T>& c) {
  require_size("A", c.a(), c.a().rows(), c.a().rows());
  transform(c.uplo(), c.a(), [](T x, Index /*i*/, Index /*j*/) { return x * x; });
  const Margins<T> margins(
      c.uplo() == Uplo::General ? c.a() : in_full(c.s, Symmetry::Symmetric, c.uplo(), c.a()));
  transform(c.uplo(), c.a(),
            [&](T x, Index i, Index j) { return (margins.mean(i, j) - x) / T{2}; });
}

template <Scalar T>
void Cesca::run(Call<T>& c) {
  const bool center = c.given[0].template as<int>() != 0;
  const bool scale = c.given[1].template as<int>() != 0;
  const auto axis = c.given[2].template as<cham_store_t>();
  if (axis == ChamColumnwise) return standardize_columns(c.a(), center, scale);
  if (axis == ChamRowwise) return standardize_columns(transpose(c.a()), center, scale);
  require(axis == ChamEltwise, "axis is {}, but must be ChamColumnwise, ChamRowwise or ChamEltwise",
          static_cast<int>(axis));
  require(center || !scale, "with ChamEltwise, scaling needs centring");
  if (!center) return;
  const Margins<T> margins(c.a());
  transform(Uplo::General, c.a(), [&](T x, Index i, Index j) {
    if (!scale) return x - margins.mean(i, j);
    const T product = margins.rows[i] * margins.cols[j];
    return (x - product / margins.total) / std::sqrt(product);
  });
  for (std::size_t k = 3; scale && k < c.given.size(); ++k) {
    T* const sums = c.given[k].template as<T*>();
    if (sums != nullptr) std::ranges::copy(k == 3 ? margins.rows : margins.cols, sums);
  }
}

template <Scalar T>
void Latms::run(Call<T>& c) {
  const auto dist = c.given[0].template as<cham_dist_t>();
  const auto sym = c.given[1].template as<cham_sym_t>();
  auto* const d = c.given[2].template as<Real<T>*>();
  const int mode = c.given[3].template as<int>();
  const auto cond = c.given[4].template as<double>();
  const Matrix<T>& a = c.a();
  const Index count = std::min(a.rows(), a.cols());
  require(ChamDistUniform <= dist && dist <= ChamDistNormal, "dist is no cham_dist_t");
  require(ChamHermGeev <= sym && sym <= ChamSymPosv, "sym is no cham_sym_t");
  require(-6 <= mode && mode <= 6, "mode is {}, but must be from -6 to 6", mode);
  const bool graded = mode % 6 != 0;
  require(!graded || cond >= 1, "cond is {}, but must be 1 or more", cond);
  if (sym != ChamNonsymPosv) require_size("A", a, a.rows(), a.rows());
  c_api::engine().on_all_ranks([&] {
    require(mode != 0 || d != nullptr || count == 0 || c_api::context().rank() != 0, "d is NULL");
  });

  std::mt19937_64 random(c.seeds[0]);
  std::vector<double> values(count);
  double largest = 0;
  for (Index k = 0; k < count; ++k) {
    if (mode == 0) values[k] = d == nullptr ? 0 : d[k];
    if (mode != 0) values[k] = spectrum_value(std::abs(mode), cond, dist, k, count, random);
    largest = std::max(largest, values[k]);
  }
  if (mode < 0) std::ranges::reverse(values);
  std::vector<T> diagonal(count);
  for (Index k = 0; k < count; ++k) {
    if (graded) values[k] *= c.given[5].template as<double>() / largest;
    if (graded && sym == ChamHermGeev && random() % 2 == 0) values[k] = -values[k];
    diagonal[k] = static_cast<Real<T>>(values[k]);
    if (d != nullptr && mode != 0) d[k] = std::real(diagonal[k]);
  }

  const auto rotate = [&](const Matrix<T>& x, std::uint64_t seed) {
    const Matrix<T> q = in_square_tiles(a, x.rows(), count);
    Reflectors<T> t;
    async::plrnt(c.s, q, seed);
    async::geqrf(c.s, q, t);
    async::unmqr(c.s, Side::Left, Apply::Q, q, t, x);
  };
  const Symmetry kind = sym == ChamSymPosv ? Symmetry::Symmetric : Symmetry::Hermitian;
  const std::uint64_t left = random();
  async::laset(c.s, Uplo::General, 0, 0, a);
  set_diagonal(detail::on_first_rank<T>({diagonal.data(), count, 1, std::max<Index>(count, 1)}, a),
               a);
  rotate(a, left);
  rotate(detail::mirror(kind, a), sym == ChamNonsymPosv ? random() : left);
  if (sym != ChamNonsymPosv)
    async::lacpy(c.s, Uplo::General, in_full(c.s, kind, Uplo::Lower, a), a);
}

template <Scalar T>
void Trsmpl::run(Call<T>& c) {
  require_system(c.a(), c.b());
  require(c.kept->pivots.size() == c.a().rows(), "L holds {} pivots, but A needs {}",
          c.kept->pivots.size(), c.a().rows());
  const Matrix<T> l = safe_from(c.s, Uplo::Lower, c.a(), c.b());
  async::laswp(c.s, Side::Left, Direction::Forward, c.b(), c.kept->pivots);
  async::trsm(c.s, Side::Left, Uplo::Lower, Diag::Unit, 1, l, c.b());
}

// A view's values would depend on its place.
template <Scalar T>
void PlgheTile::run(Call<T>& c) {
  const Matrix<T> own = detail::new_block<T>(c.a().owner(0, 0), c.a().rows(), c.a().cols(), c.a());
  async::plghe(c.s, std::real(c.alpha), Uplo::General, own, c.seeds[0]++);
  async::lacpy(c.s, Uplo::General, own, c.a());
}

ANOLE_INSTANTIATE(Sytrf::run);
ANOLE_INSTANTIATE(Sytrs::run);
ANOLE_INSTANTIATE(Potrimm::run);
ANOLE_INSTANTIATE(Plrnk::run);
ANOLE_INSTANTIATE(Gram::run);
ANOLE_INSTANTIATE(Cesca::run);
ANOLE_INSTANTIATE(Latms::run);
ANOLE_INSTANTIATE(Trsmpl::run);
ANOLE_INSTANTIATE(PlgheTile::run);

}  // namespace anole::routines

float CHAMELEON_slamch(void) { return std::numeric_limits<float>::epsilon() / 2; }
double CHAMELEON_dlamch(void) { return std::numeric_limits<double>::epsilon() / 2; }
