#include "coreblas/spectra.hpp"

#include "coreblas/library.hpp"
#include "coreblas/scalar.hpp"

namespace anole::coreblas {

template <Scalar T>
Index heevd(bool vectors, Tile<T> a, Real<T>* w) {
  const int info = pick<T>(LAPACKE_ssyevd, LAPACKE_dsyevd, LAPACKE_cheevd, LAPACKE_zheevd)(
      LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'L', a.rows, a.data, a.ld, w);
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  return std::abs(info);
}
ANOLE_INSTANTIATE(heevd);

template <Scalar T>
Index gesdd(Tile<T> a, Real<T>* s, Tile<T> vh) {
  const int info = pick<T>(LAPACKE_sgesdd, LAPACKE_dgesdd, LAPACKE_cgesdd, LAPACKE_zgesdd)(
      LAPACK_COL_MAJOR, vh.rows > 0 ? 'O' : 'N', a.rows, a.cols, a.data, a.ld, s, nullptr, 1,
      vh.data, std::max(vh.ld, a.cols));
  if (info == LAPACK_WORK_MEMORY_ERROR) throw std::bad_alloc();
  return std::abs(info);
}
ANOLE_INSTANTIATE(gesdd);

}  // namespace anole::coreblas
