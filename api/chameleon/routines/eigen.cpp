// <chameleon/eigen.h>
#include <climits>

#include "api/chameleon/pivots.hpp"
#include "api/chameleon/routines/workspace.hpp"
#include "compute/core/checks.hpp"
#include "compute/eigen/scaling.hpp"

#if IS_COMPLEX
#define HE(routine) he##routine
#else
#define HE(routine) sy##routine
#endif

namespace {

struct Vectors {
  cham_job_t job;
};
auto convert(Vectors vectors) {
  return one_of<Job>(vectors.job, {ChamNoVec, ChamVec}, "jobz must be ChamNoVec or ChamVec");
}

// How many singular vectors of a side: none, min(m, n), or all.
struct Share {
  cham_job_t job;
  [[nodiscard]] int count(int side, int other) const {
    return job == ChamAllVec ? side : job == ChamSVec ? std::min(side, other) : 0;
  }
};
std::tuple<Share> convert(Share share) {
  one_of<int>(share.job, {ChamNoVec, ChamSVec, ChamAllVec},
              "the job must be ChamNoVec, ChamSVec or ChamAllVec");
  return {share};
}

// T, which these routines have no use for. It also keeps a small call from running as one tile.
struct Unused {
  Desc desc = nullptr;
};
std::tuple<> convert(Unused /*unused*/) { return {}; }

// An array for values. Rank 0 must give one; any other rank that does gets them too.
struct List {
  R* data;
  Index known_size = 0;  // which only the LAPACK layout has

  void check(Index size) const {
    require(data != nullptr || size <= 0 || context().rank() != 0,
            "the array for the values is NULL");
  }
  // Collective. The values reach `data` only if the routine succeeds.
  Index fill(Index size, auto routine) const {
    engine().on_all_ranks([&] { check(size); });
    std::vector<R> values(std::max<Index>(size, 0));
    const Index info = routine(std::span(values));
    if (info == 0 && data != nullptr) std::ranges::copy(values, data);
    return info;
  }
};
std::tuple<List> convert(List list) { return list.check(list.known_size), list; }

// An output that may not be wanted. Its array and leading dimension then do not matter.
Array<T> wanted(bool is_wanted, T* data, int ld, int rows, int cols) {
  return is_wanted ? output(data, ld, rows, cols) : output(data, 1, 0, 0);
}

// An A that the eigenvectors may replace.
Array<T> replaced(cham_job_t jobz, cham_uplo_t uplo, T* A, int lda, int N, bool destroyed = false) {
  return {A, lda, N, N, jobz == ChamVec ? ChamUpperLower : uplo, jobz == ChamVec || destroyed};
}

// Rank 0's array, which the tile level takes for some outputs. They are formed on A's grid.
struct Plain {
  T* data;
  int ld;
};
std::tuple<Plain> convert(Plain plain) { return {plain}; }

class Output {
 public:
  Output(Mat /*a*/, Mat staged, Index /*rows*/, Index /*cols*/) : tiles(staged) {}
  Output(Mat a, Plain plain, Index rows, Index cols)
      : tiles(detail::in_square_tiles(a, rows, cols)) {
    if (rows > 0 && cols > 0)
      array_ =
          Matrix<T>::wrap(context(), {plain.data, rows, cols, plain.ld}, detail::square_tile(a));
  }
  void deliver() const {
    if (array_) lacpy(Uplo::General, tiles, *array_);
  }

  Matrix<T> tiles;

 private:
  std::optional<Matrix<T>> array_;
};

void run_heevd(Sequence& s, Job job, Uplo uplo, Mat a, List w) {
  record(s, [&] {
    return w.fill(a.rows(), [&](auto values) { return heevd(job, uplo, a, values); });
  });
}

void run_heevdx(Sequence& s, Job job, Uplo uplo, Mat a, int il, int iu, List w, Mat z) {
  require(1 <= il && il - 1 <= iu && iu <= a.rows(), "il is {} and iu {}, but A has {} rows", il,
          iu, a.rows());
  if (job == Job::Vectors) detail::require_size("Z", z, a.rows(), iu - il + 1);
  const Matrix<T> vectors = job == Job::Vectors ? z : a.view(0, 0, 0, 0);
  record(s, [&] {
    return w.fill(iu - il + 1,
                  [&](auto values) { return heevdx(uplo, a, il - 1, values, vectors); });
  });
}

const auto run_hetrd = [](Sequence& /*s*/, Job job, Uplo uplo, Mat a, List d, List e,
                          const auto& place) {
  const Index n = a.rows();
  const Output q(a, place, n, job == Job::Vectors ? n : 0);
  d.fill(n, [&](auto diagonal) {
    return e.fill(n - 1, [&](auto beside) { return hetrd(uplo, a, diagonal, beside, q.tiles), 0; });
  });
  q.deliver();
};

void run_hegst(Sequence& s, int itype, Uplo uplo, Mat a, Mat b) {
  async::hegst(s, static_cast<Pencil>(itype), uplo, a, b);
}

void run_hegvd(Sequence& s, int itype, Job job, Uplo uplo, Mat a, Mat b, int factored, List w) {
  const auto solve = [&](auto values) {
    return hegvd(static_cast<Pencil>(itype), job, uplo, a, b, values,
                 factored != 0 ? Given::Factor : Given::Matrix);
  };
  record(s, [&] { return w.fill(a.rows(), solve); });
}

const auto run_gesvd = [](Sequence& s, Share left, Share right, Mat a, List values,
                          const auto& for_u, const auto& for_vt) {
  const int m = static_cast<int>(a.rows());
  const int n = static_cast<int>(a.cols());
  const Output u(a, for_u, m, left.count(m, n));
  const Output vt(a, for_vt, right.count(n, m), n);
  record(s, [&] {
    const Index info =
        values.fill(std::min(m, n), [&](auto list) { return gesvd(a, list, u.tiles, vt.tiles); });
    if (info == 0) u.deliver(), vt.deliver();
    return info;
  });
};

Bound problem_type(int itype) { return {"itype", itype, 1, 3}; }
Bound flag(int factored) { return {"factored", factored, 0, 1}; }

}  // namespace

ALLOCATOR(HE(ev))
ALLOCATOR(HE(evd))
ALLOCATOR(HE(gv))
ALLOCATOR(HE(gvd))
ALLOCATOR(HE(trd))
ALLOCATOR(gesvd)

// The two levels that take descriptors.
#define ON_TILES(routine, returns, parameters, ...)                                            \
  int NAME(ANOLE_JOIN(routine, _Tile, ))(UNPACK parameters) {                                  \
    return Level::tile(__func__, __VA_ARGS__);                                                 \
  }                                                                                            \
  int NAME(ANOLE_JOIN(routine, _Tile_Async, ))(UNPACK parameters, Seq sequence, Req request) { \
    return Level::async(__func__, Returns::returns, sequence, request, __VA_ARGS__);           \
  }
#define UNPACK(...) __VA_ARGS__

int NAME(HE(evd))(cham_job_t jobz, cham_uplo_t uplo, int N, T* A, int lda, R* w, Desc /*t*/) {
  return Level::lapack(__func__, 3 * FLOPS(sytrd)(N), run_heevd, Vectors{jobz}, Triangle{uplo}, N,
                       replaced(jobz, uplo, A, lda, N), List{w, N}, Unused{});
}
ON_TILES(HE(evd), Complete, (cham_job_t jobz, cham_uplo_t uplo, Desc A, R* w, Desc /*t*/),
         run_heevd, Vectors{jobz}, Triangle{uplo}, A, List{w})

int NAME(HE(evdx))(cham_job_t jobz, cham_uplo_t uplo, int N, T* A, int lda, int il, int iu, R* w,
                   T* Z, int ldz) {
  const int count = 1 <= il && il <= iu ? iu - il + 1 : 0;
  return Level::lapack(__func__, 2 * FLOPS(sytrd)(N), run_heevdx, Vectors{jobz}, Triangle{uplo}, N,
                       input(A, lda, N, N, uplo), Bound{"il", il, 1, INT_MAX},
                       Bound{"iu", iu, std::max(il, 1) - 1, N}, List{w, count},
                       wanted(jobz == ChamVec, Z, ldz, N, count), Unused{});
}
ON_TILES(HE(evdx), Complete,
         (cham_job_t jobz, cham_uplo_t uplo, Desc A, int il, int iu, R* w, Desc Z), run_heevdx,
         Vectors{jobz}, Triangle{uplo}, A, Bound{"il", il, 1, INT_MAX}, Bound{"iu", iu, 0, INT_MAX},
         List{w}, jobz == ChamVec ? Z : A)

int NAME(HE(trd))(cham_job_t jobz, cham_uplo_t uplo, int N, T* A, int lda, R* d, R* e, Desc /*t*/,
                  T* Q, int ldq) {
  return Level::lapack(__func__, FLOPS(sytrd)(N), run_hetrd, Vectors{jobz}, Triangle{uplo}, N,
                       input(A, lda, N, N, uplo), List{d, N}, List{e, N - Index{1}}, Unused{},
                       wanted(jobz == ChamVec, Q, ldq, N, N));
}
ON_TILES(HE(trd), Complete,
         (cham_job_t jobz, cham_uplo_t uplo, Desc A, R* d, R* e, Desc /*t*/, T* Q, int ldq),
         run_hetrd, Vectors{jobz}, Triangle{uplo}, A, List{d}, List{e}, Plain{Q, ldq})

int NAME(HE(gst))(int itype, cham_uplo_t uplo, int N, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(gemm)(N, N, N), run_hegst, problem_type(itype),
                       Triangle{uplo}, N, output(A, lda, N, N, uplo), input(B, ldb, N, N, uplo));
}
ON_TILES(HE(gst), Submitted, (int itype, cham_uplo_t uplo, Desc A, Desc B), run_hegst,
         problem_type(itype), Triangle{uplo}, A, B)

int NAME(HE(gvd))(int itype, cham_job_t jobz, cham_uplo_t uplo, int N, T* A, int lda, T* B, int ldb,
                  int factored, R* w) {
  return Level::lapack(__func__, 5 * FLOPS(sytrd)(N), run_hegvd, problem_type(itype), Vectors{jobz},
                       Triangle{uplo}, N, replaced(jobz, uplo, A, lda, N, true),
                       Array<T>{B, ldb, N, N, uplo, factored == 0}, flag(factored), List{w, N},
                       Unused{});
}
ON_TILES(HE(gvd), Complete,
         (int itype, cham_job_t jobz, cham_uplo_t uplo, Desc A, Desc B, int factored, R* w),
         run_hegvd, problem_type(itype), Vectors{jobz}, Triangle{uplo}, A, B, flag(factored),
         List{w})

int NAME(gesvd)(cham_job_t jobu, cham_job_t jobvt, int M, int N, T* A, int lda, R* s, Desc /*t*/,
                T* U, int ldu, T* VT, int ldvt) {
  const int least = std::min(M, N);
  return Level::lapack(__func__, FLOPS(geqrf)(M, N) + 20 * FLOPS(gemm)(least, least, least),
                       run_gesvd, Share{jobu}, Share{jobvt}, M, N, input(A, lda, M, N),
                       List{s, least}, Unused{},
                       wanted(jobu != ChamNoVec, U, ldu, M, Share{jobu}.count(M, N)),
                       wanted(jobvt != ChamNoVec, VT, ldvt, Share{jobvt}.count(N, M), N));
}
ON_TILES(gesvd, Complete,
         (cham_job_t jobu, cham_job_t jobvt, Desc A, R* s, Desc /*t*/, T* U, int ldu, T* VT,
          int ldvt),
         run_gesvd, Share{jobu}, Share{jobvt}, A, List{s}, Plain{U, ldu}, Plain{VT, ldvt})
