// Arrays that end at an unmapped page. OpenBLAS's complex gemv reads one element too many of its
// vector if the rows are 2 modulo 4. Its symv for the oldest cores, which it also takes for those
// that it does not know, reads past y and A. AddressSanitizer does not see into that library.
#include <sys/mman.h>

#include "testing/compute/spectra.hpp"

namespace anole::testing {
namespace {

// Memory that guard pages follow.
class Guarded {
 public:
  Guarded() { EXPECT_EQ(mprotect(pages_.get(), room, PROT_READ | PROT_WRITE), 0); }

  // A matrix at the very end.
  template <Scalar T>
  [[nodiscard]] Matrix<T> hold(const Dense<T>& values, Index tile = 0) const {
    T* const array = reinterpret_cast<T*>(pages_.get() + room) - values.values.size();
    std::ranges::copy(values.values, array);
    return Matrix<T>::wrap(context(), {array, values.rows, values.cols, values.rows}, tile);
  }

 private:
  static constexpr std::size_t room = 1 << 20;
  std::shared_ptr<char> pages_{
      static_cast<char*>(mmap(nullptr, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      [](char* pages) { munmap(pages, 2 * room); }};
};

template <class T>
class ArrayEnds : public ::testing::Test {
 protected:
  std::array<Guarded, 3> memory;
};
TYPED_TEST_SUITE(ArrayEnds, Precisions, );

TYPED_TEST(ArrayEnds, ProductsWithAVector) {
  using T = TypeParam;
  for (Index n = 1; n <= 16; ++n) {
    const Dense<T> values = random_symmetric<T>(true, 0, n, 1), ones(n, 1, 1);
    for (const Index tile : {0, 8}) {  // a direct call, and tasks
      const Matrix<T> a = this->memory[2].hold(values, tile);
      const Matrix<T> x = this->memory[0].hold(ones, tile), y = this->memory[1].hold(ones, tile);
      for (const Uplo uplo : {Uplo::General, Uplo::Lower, Uplo::Upper}) {
        uplo == Uplo::General ? gemv(1, a, x, 0, y) : hemv(uplo, 1, a, x, 0, y);
        EXPECT_TRUE(matches(load(y), values * ones, rounding<T>(n)));
      }
    }
  }
}

// trsv calls gemv from 64 rows on.
TYPED_TEST(ArrayEnds, SolvesWithAVector) {
  using T = TypeParam;
  for (Index n = 65; n <= 68; ++n) {
    const Dense<T> values = random_symmetric<T>(true, n, n, 1), ones(n, 1, 1);
    for (const Uplo uplo : {Uplo::General, Uplo::Lower, Uplo::Upper}) {
      const Matrix<T> a = this->memory[0].hold(values), b = this->memory[1].hold(values * ones);
      Pivots pivots;
      EXPECT_EQ(uplo == Uplo::General ? getrf(a, pivots) : potrf(uplo, a), 0);
      uplo == Uplo::General ? getrs(Trans::No, a, pivots, b) : potrs(uplo, a, b);
      EXPECT_TRUE(matches(load(b), ones, rounding<T>(n)));
    }
  }
}

// These work on copies, whose ends the test `valgrind` watches.
TYPED_TEST(ArrayEnds, Decompositions) {
  using T = TypeParam;
  for (Index n = 9; n <= 12; ++n) {
    expect_decomposes(random_matrix<T>(n, n, 1), 0);
    expect_diagonalizes(random_symmetric<T>(true, 0, n, 1), 0);
  }
}

}  // namespace
}  // namespace anole::testing
