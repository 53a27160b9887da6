// <chameleon/elementwise.h>
#include "api/chameleon/conversion.hpp"
#include "api/chameleon/precision.hpp"

namespace {

void run_geadd(Sequence& s, Op op, T alpha, Mat a, T beta, Mat b) {
  async::geadd(s, alpha, apply(op, a), beta, b);
}

void run_tradd(Sequence& s, Uplo uplo, Op op, T alpha, Mat a, T beta, Mat b) {
  async::tradd(s, uplo, alpha, apply(op, a), beta, b);
}

// A generator fills its diagonal tiles. Unless the program has chosen their size, it cannot know
// how much of its array that is, so the other triangle gets its values back.
auto within_triangle(auto generate) {
  return [generate](Sequence& s, auto bump, Uplo uplo, Mat a, std::uint64_t seed) {
    if (uplo == Uplo::General || engine().settings.tile_size != 0) {
      return generate(s, bump, uplo, a, seed);
    }
    const auto copy_other_halves = [&](Mat from, Mat to) {
      const Index down = uplo == Uplo::Upper ? 1 : 0;
      const auto off_diagonal = [down](Mat tile) {
        return tile.view(down, 1 - down, tile.rows() - down, tile.cols() - (1 - down));
      };
      for (Index k = 0; k < std::min(a.mt(), a.nt()); ++k) {
        async::lacpy(s, flip(uplo), off_diagonal(from(k, k)), off_diagonal(to(k, k)));
      }
    };
    const Matrix<T> saved = detail::workspace<T>(detail::rows_of(a), detail::cols_of(a), a);
    copy_other_halves(a, saved);
    generate(s, bump, uplo, a, seed);
    copy_other_halves(saved, a);
  };
}

void run_print(Sequence& /*s*/, std::FILE* file, std::string_view header, Uplo uplo, Mat a) {
  anole::print(file, header, uplo, a);
}

}  // namespace

int NAME(laset)(cham_uplo_t uplo, int M, int N, T alpha, T beta, T* A, int lda) {
  return Level::lapack(__func__, 0, async::laset<T>, uplo, M, N, alpha, beta, output(A, lda, M, N));
}
int NAME(laset_Tile)(cham_uplo_t uplo, T alpha, T beta, Desc A) {
  return Level::tile(__func__, async::laset<T>, uplo, alpha, beta, A);
}
int NAME(laset_Tile_Async)(cham_uplo_t uplo, T alpha, T beta, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::laset<T>, uplo, alpha, beta, A);
}

int NAME(lacpy)(cham_uplo_t uplo, int M, int N, T* A, int lda, T* B, int ldb) {
  return Level::lapack(__func__, 0, async::lacpy<T>, uplo, M, N, input(A, lda, M, N),
                       output(B, ldb, M, N));
}
int NAME(lacpy_Tile)(cham_uplo_t uplo, Desc A, Desc B) {
  return Level::tile(__func__, async::lacpy<T>, uplo, A, B);
}
int NAME(lacpy_Tile_Async)(cham_uplo_t uplo, Desc A, Desc B, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::lacpy<T>, uplo, A, B);
}

int NAME(geadd)(cham_trans_t trans, int M, int N, T alpha, T* A, int lda, T beta, T* B, int ldb) {
  return Level::lapack(__func__, 0, run_geadd, trans, M, N, alpha, input(A, lda, M, N, trans), beta,
                       output(B, ldb, M, N));
}
int NAME(geadd_Tile)(cham_trans_t trans, T alpha, Desc A, T beta, Desc B) {
  return Level::tile(__func__, run_geadd, trans, alpha, A, beta, B);
}
int NAME(geadd_Tile_Async)(cham_trans_t trans, T alpha, Desc A, T beta, Desc B, Seq sequence,
                           Req request) {
  return Level::async(__func__, sequence, request, run_geadd, trans, alpha, A, beta, B);
}

int NAME(tradd)(cham_uplo_t uplo, cham_trans_t trans, int M, int N, T alpha, T* A, int lda, T beta,
                T* B, int ldb) {
  return Level::lapack(__func__, 0, run_tradd, uplo, trans, M, N, alpha, input(A, lda, M, N, trans),
                       beta, output(B, ldb, M, N));
}
int NAME(tradd_Tile)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, T beta, Desc B) {
  return Level::tile(__func__, run_tradd, uplo, trans, alpha, A, beta, B);
}
int NAME(tradd_Tile_Async)(cham_uplo_t uplo, cham_trans_t trans, T alpha, Desc A, T beta, Desc B,
                           Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, run_tradd, uplo, trans, alpha, A, beta, B);
}

int NAME(lascal)(cham_uplo_t uplo, int M, int N, T alpha, T* A, int lda) {
  return Level::lapack(__func__, 0, async::lascal<T>, uplo, M, N, alpha, output(A, lda, M, N));
}
int NAME(lascal_Tile)(cham_uplo_t uplo, T alpha, Desc A) {
  return Level::tile(__func__, async::lascal<T>, uplo, alpha, A);
}
int NAME(lascal_Tile_Async)(cham_uplo_t uplo, T alpha, Desc A, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::lascal<T>, uplo, alpha, A);
}

int NAME(plrnt)(int M, int N, T* A, int lda, unsigned long long seed) {
  return Level::lapack(__func__, 0, async::plrnt<T>, M, N, output(A, lda, M, N), seed);
}
int NAME(plrnt_Tile)(Desc A, unsigned long long seed) {
  return Level::tile(__func__, async::plrnt<T>, A, seed);
}
int NAME(plrnt_Tile_Async)(Desc A, unsigned long long seed, Seq sequence, Req request) {
  return Level::async(__func__, sequence, request, async::plrnt<T>, A, seed);
}

int NAME(plgsy)(T bump, cham_uplo_t uplo, int N, T* A, int lda, unsigned long long seed) {
  return Level::lapack(__func__, 0, within_triangle(async::plgsy<T>), bump, uplo, N,
                       output(A, lda, N, N), seed);
}
int NAME(plgsy_Tile)(T bump, cham_uplo_t uplo, Desc A, unsigned long long seed) {
  return Level::tile(__func__, async::plgsy<T>, bump, uplo, A, seed);
}
int NAME(plgsy_Tile_Async)(T bump, cham_uplo_t uplo, Desc A, unsigned long long seed, Seq sequence,
                           Req request) {
  return Level::async(__func__, sequence, request, async::plgsy<T>, bump, uplo, A, seed);
}

#if IS_COMPLEX
int NAME(plghe)(R bump, cham_uplo_t uplo, int N, T* A, int lda, unsigned long long seed) {
  return Level::lapack(__func__, 0, within_triangle(async::plghe<T>), bump, uplo, N,
                       output(A, lda, N, N), seed);
}
int NAME(plghe_Tile)(R bump, cham_uplo_t uplo, Desc A, unsigned long long seed) {
  return Level::tile(__func__, async::plghe<T>, bump, uplo, A, seed);
}
int NAME(plghe_Tile_Async)(R bump, cham_uplo_t uplo, Desc A, unsigned long long seed, Seq sequence,
                           Req request) {
  return Level::async(__func__, sequence, request, async::plghe<T>, bump, uplo, A, seed);
}
#endif

int NAME(plgtr)(T bump, cham_uplo_t uplo, int M, int N, T* A, int lda, unsigned long long seed) {
  return Level::lapack(__func__, 0, within_triangle(async::plgtr<T>), bump, uplo, M, N,
                       output(A, lda, M, N), seed);
}
int NAME(plgtr_Tile)(T bump, cham_uplo_t uplo, Desc A, unsigned long long seed) {
  return Level::tile(__func__, async::plgtr<T>, bump, uplo, A, seed);
}
int NAME(plgtr_Tile_Async)(T bump, cham_uplo_t uplo, Desc A, unsigned long long seed, Seq sequence,
                           Req request) {
  return Level::async(__func__, sequence, request, async::plgtr<T>, bump, uplo, A, seed);
}

int NAME(print)(FILE* file, const char* header, cham_uplo_t uplo, int M, int N, T* A, int lda) {
  return Level::lapack(__func__, 0, run_print, file, header, uplo, M, N, input(A, lda, M, N));
}
int NAME(print_Tile)(FILE* file, const char* header, cham_uplo_t uplo, Desc A) {
  return Level::tile(__func__, run_print, file, header, uplo, A);
}

int NAME(Lap2Desc)(cham_uplo_t uplo, T* array, int lda, Desc A) {
  return transfer(__func__, flttype<T>, Way::ToTiles, uplo, array, lda, A);
}
int NAME(Desc2Lap)(cham_uplo_t uplo, Desc A, T* array, int lda) {
  return transfer(__func__, flttype<T>, Way::ToArray, uplo, array, lda, A);
}
int NAME(Lapack_to_Tile)(T* array, int lda, Desc A) {
  return transfer(__func__, flttype<T>, Way::ToTiles, ChamUpperLower, array, lda, A);
}
int NAME(Tile_to_Lapack)(Desc A, T* array, int lda) {
  return transfer(__func__, flttype<T>, Way::ToArray, ChamUpperLower, array, lda, A);
}
