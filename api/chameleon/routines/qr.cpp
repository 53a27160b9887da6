// <chameleon/qr.h>. As in Chameleon, the asynchronous forms block.
#include "api/chameleon/routines/workspace.hpp"

#if IS_COMPLEX
#define UNITARY(routine) NAME(un##routine)
#else
#define UNITARY(routine) ANOLE_JOIN(NAME(o), r, routine)  // `or` is an operator
#endif

namespace {

using Adjoint = Only<T, ChamConjTrans>;
using Kept = Reflectors<T>&;

// The descriptor T stands for a Reflectors object.
struct Workspace {
  Desc desc;
};
std::tuple<Kept> convert(Workspace workspace) {
  std::any& kept = attachment_of(workspace.desc);
  require_type(*workspace.desc, flttype<T>);
  if (!kept.has_value()) kept = Reflectors<T>();
  return {std::any_cast<Kept>(kept)};
}

// A size that another one bounds.
struct Between {
  int least, size, most = std::numeric_limits<int>::max();
};
std::tuple<> convert(Between between) {
  const auto [least, size, most] = between;
  require(size >= least, "the size is {}, but must be at least {}", size, least);
  require(size <= most, "the size is {}, but must be at most {}", size, most);
  return {};
}

Apply as_apply(Op op) { return op == Op::NoTrans ? Apply::Q : Apply::Adjoint; }
void run_unmqr(Sequence& s, Side side, Op op, Mat a, Kept t, Mat c) {
  async::unmqr(s, side, as_apply(op), a, t, c);
}
void run_unmlq(Sequence& s, Side side, Op op, Mat a, Kept t, Mat c) {
  async::unmlq(s, side, as_apply(op), a, t, c);
}

// LAPACK forms Q in A's place, but two matrices on one array would not know of each other.
auto separately(const T* a_array, const T* q_array, auto routine) {
  return [=](Sequence& s, Mat a, Kept t, Mat q) {
    engine().on_all_ranks([&] {
      const bool empty = a.rows() * a.cols() == 0 || q.rows() * q.cols() == 0;
      if (context().rank() != 0 || a_array != q_array || empty) return;
      constexpr int position = 7;
      fail(static_cast<Code>(-position), "argument {}: Q must not be the array A", position);
    });
    routine(s, a, t, q);
  };
}

void run_gels(Sequence& s, Op op, Mat a, Kept t, Mat b) {
  record(s, [&] { return gels(apply(op, a), t, b); });
}

}  // namespace

ALLOCATOR(geqrf)
ALLOCATOR(gelqf)
ALLOCATOR(gels)
ALLOCATOR(geqrf_Tile)
ALLOCATOR(gelqf_Tile)
ALLOCATOR(gels_Tile)

int NAME(geqrf)(int M, int N, T* A, int lda, Desc t) {
  return Level::lapack(__func__, FLOPS(geqrf)(M, N), async::geqrf<T>, M, N, output(A, lda, M, N),
                       Workspace{t});
}
int NAME(geqrf_Tile)(Desc A, Desc t) {
  return Level::tile(__func__, async::geqrf<T>, A, Workspace{t});
}
int NAME(geqrf_Tile_Async)(Desc A, Desc t, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::geqrf<T>, A,
                      Workspace{t});
}

int NAME(gelqf)(int M, int N, T* A, int lda, Desc t) {
  return Level::lapack(__func__, FLOPS(gelqf)(M, N), async::gelqf<T>, M, N, output(A, lda, M, N),
                       Workspace{t});
}
int NAME(gelqf_Tile)(Desc A, Desc t) {
  return Level::tile(__func__, async::gelqf<T>, A, Workspace{t});
}
int NAME(gelqf_Tile_Async)(Desc A, Desc t, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::gelqf<T>, A,
                      Workspace{t});
}

int UNITARY(mqr)(cham_side_t side, cham_trans_t trans, int M, int N, int K, T* A, int lda, Desc t,
                 T* C, int ldc) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(unmqr)(side, M, N, K), run_unmqr, side, Adjoint{trans}, M, N,
                       Between{0, K, order}, input(A, lda, order, K), Workspace{t},
                       output(C, ldc, M, N));
}
int UNITARY(mqr_Tile)(cham_side_t side, cham_trans_t trans, Desc A, Desc t, Desc C) {
  return Level::tile(__func__, run_unmqr, side, Adjoint{trans}, A, Workspace{t}, C);
}
int UNITARY(mqr_Tile_Async)(cham_side_t side, cham_trans_t trans, Desc A, Desc t, Desc C,
                            Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_unmqr, side,
                      Adjoint{trans}, A, Workspace{t}, C);
}

int UNITARY(mlq)(cham_side_t side, cham_trans_t trans, int M, int N, int K, T* A, int lda, Desc t,
                 T* C, int ldc) {
  const int order = side == ChamLeft ? M : N;
  return Level::lapack(__func__, FLOPS(unmlq)(side, M, N, K), run_unmlq, side, Adjoint{trans}, M, N,
                       Between{0, K, order}, input(A, lda, K, order), Workspace{t},
                       output(C, ldc, M, N));
}
int UNITARY(mlq_Tile)(cham_side_t side, cham_trans_t trans, Desc A, Desc t, Desc C) {
  return Level::tile(__func__, run_unmlq, side, Adjoint{trans}, A, Workspace{t}, C);
}
int UNITARY(mlq_Tile_Async)(cham_side_t side, cham_trans_t trans, Desc A, Desc t, Desc C,
                            Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_unmlq, side,
                      Adjoint{trans}, A, Workspace{t}, C);
}

int UNITARY(gqr)(int M, int N, int K, T* A, int lda, Desc t, T* Q, int ldq) {
  return Level::lapack(__func__, FLOPS(ungqr)(M, N, K), separately(A, Q, async::ungqr<T>), M,
                       Between{0, N, M}, Between{0, K, M}, input(A, lda, M, K), Workspace{t},
                       output(Q, ldq, M, N));
}
int UNITARY(gqr_Tile)(Desc A, Desc t, Desc Q) {
  return Level::tile(__func__, async::ungqr<T>, A, Workspace{t}, Q);
}
int UNITARY(gqr_Tile_Async)(Desc A, Desc t, Desc Q, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::ungqr<T>, A,
                      Workspace{t}, Q);
}

int UNITARY(glq)(int M, int N, int K, T* A, int lda, Desc t, T* Q, int ldq) {
  return Level::lapack(__func__, FLOPS(unglq)(M, N, K), separately(A, Q, async::unglq<T>), M,
                       Between{M, N}, Between{0, K, N}, input(A, lda, K, N), Workspace{t},
                       output(Q, ldq, M, N));
}
int UNITARY(glq_Tile)(Desc A, Desc t, Desc Q) {
  return Level::tile(__func__, async::unglq<T>, A, Workspace{t}, Q);
}
int UNITARY(glq_Tile_Async)(Desc A, Desc t, Desc Q, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::unglq<T>, A,
                      Workspace{t}, Q);
}

int NAME(geqrs)(int M, int N, int nrhs, T* A, int lda, Desc t, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(geqrs)(M, N, nrhs), async::geqrs<T>, M, Between{0, N, M},
                       nrhs, input(A, lda, M, N), Workspace{t}, output(B, ldb, M, nrhs));
}
int NAME(geqrs_Tile)(Desc A, Desc t, Desc B) {
  return Level::tile(__func__, async::geqrs<T>, A, Workspace{t}, B);
}
int NAME(geqrs_Tile_Async)(Desc A, Desc t, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::geqrs<T>, A,
                      Workspace{t}, B);
}

int NAME(gelqs)(int M, int N, int nrhs, T* A, int lda, Desc t, T* B, int ldb) {
  return Level::lapack(__func__, FLOPS(geqrs)(N, M, nrhs), async::gelqs<T>, M, Between{M, N}, nrhs,
                       input(A, lda, M, N), Workspace{t}, output(B, ldb, N, nrhs));
}
int NAME(gelqs_Tile)(Desc A, Desc t, Desc B) {
  return Level::tile(__func__, async::gelqs<T>, A, Workspace{t}, B);
}
int NAME(gelqs_Tile_Async)(Desc A, Desc t, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, async::gelqs<T>, A,
                      Workspace{t}, B);
}

int NAME(gels)(cham_trans_t trans, int M, int N, int nrhs, T* A, int lda, Desc t, T* B, int ldb) {
  const auto [least, most] = std::minmax({M, N});
  return Level::lapack(__func__, FLOPS(geqrf)(most, least) + FLOPS(geqrs)(most, least, nrhs),
                       run_gels, Adjoint{trans}, M, N, nrhs, output(A, lda, M, N), Workspace{t},
                       output(B, ldb, most, nrhs));
}
int NAME(gels_Tile)(cham_trans_t trans, Desc A, Desc t, Desc B) {
  return Level::tile(__func__, run_gels, Adjoint{trans}, A, Workspace{t}, B);
}
int NAME(gels_Tile_Async)(cham_trans_t trans, Desc A, Desc t, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, Returns::Complete, sequence, request, run_gels, Adjoint{trans}, A,
                      Workspace{t}, B);
}
