#include "testing/api/magma/device.hpp"

namespace anole::testing {
namespace {

template <class T>
class QueueBlas : public ::testing::Test {
 protected:
  // Each round has new sizes and scalars.
  void rounds(const std::function<void(int m, int n, int k, T alpha, T beta)>& test) {
    for (int round = 0; round < 24; ++round) {
      SCOPED_TRACE(round);
      const auto size = [&] { return draw.any({0, 1, 5, 33, 70, 150}); };
      const std::array sizes{size(), size(), size()};
      const std::array factors{draw.scalar<T>(), draw.scalar<T>()};
      test(sizes[0], sizes[1], sizes[2], factors[0], factors[1]);
    }
  }
  Dense<T> dense(int rows, int cols) { return draw.dense<T>(rows, cols); }

  OwnQueue queue;
  Draw draw;
};
TYPED_TEST_SUITE(QueueBlas, Precisions, );

TYPED_TEST(QueueBlas, GemmAndGemv) {
  using T = TypeParam;
  this->rounds([&](int m, int n, int k, T alpha, T beta) {
    const std::array trans{this->draw.trans(), this->draw.trans()};
    const std::array in{this->dense(m, k), this->dense(k, n), this->dense(m, n)};
    const Dense<T> expected = sum<T>(alpha, in[0] * in[1], beta, in[2]);
    const OnGpu<T> a(op(trans[0], in[0]));
    const OnGpu<T> b(op(trans[1], in[1]));
    const OnGpu<T> c(unless_zero(beta, in[2]));
    EXPECT_EQ(MAGMA(gemm)(trans[0], trans[1], m, n, k, raw(alpha), a, a.ld, b, b.ld, raw(beta), c,
                          c.ld, this->queue),
              0);
    EXPECT_TRUE(matches(c.values(), expected, rounding<T>(k)));
    if (n == 0 || k == 0) return;

    const OnGpu<T> x(strided(in[1].view(0, 0, k, 1), -2));
    const OnGpu<T> y(strided(in[2].view(0, 0, m, 1), 3));
    const bool plain = trans[0] == MagmaNoTrans;
    EXPECT_EQ(MAGMA(gemv)(trans[0], plain ? m : k, plain ? k : m, raw(alpha), a, a.ld, x, -2,
                          raw(beta), y, 3, this->queue),
              0);
    EXPECT_TRUE(matches(y.values(), strided(expected.view(0, 0, m, 1), 3), rounding<T>(k)));
  });
}

TYPED_TEST(QueueBlas, HemmHerkAndHer2k) {
  using T = TypeParam;
  this->rounds([&](int /*m*/, int n, int k, T alpha, T beta) {
    const magma_uplo_t uplo = this->draw.uplo();
    const bool plain = this->draw.below(2) == 0;
    const magma_trans_t trans = plain ? MagmaNoTrans : MagmaConjTrans;
    const Dense<T> h = hermitian(part(uplo), this->dense(n, n));
    const std::array in{this->dense(n, k), this->dense(n, k)};
    const OnGpu<T> c(poisoned(part(uplo), h));
    const OnGpu<T> a(op(trans, in[0]));
    const OnGpu<T> b(op(trans, in[1]));
    const Real<T> weight = std::real(beta);

    MAGMA_HE(rk)(uplo, trans, n, k, weight, a, a.ld, 1, c, c.ld, this->queue);
    MAGMA_HE(r2k)(uplo, trans, n, k, raw(alpha), a, a.ld, b, b.ld, 0.5, c, c.ld, this->queue);
    const Dense<T> updated = sum<T>(1, rank_2k_term(true, alpha, in[0], in[1]), 0.5,
                                    sum<T>(weight, in[0] * adjoint(in[0]), 1, h));
    EXPECT_TRUE(matches(c.values(), poisoned(part(uplo), updated), rounding<T>(3 * k)));

    MAGMA_HE(mm)
    (plain ? MagmaLeft : MagmaRight, uplo, plain ? n : k, plain ? k : n, raw(T{1}), c, c.ld, a,
     a.ld, raw(T{-1}), b, b.ld, this->queue);
    EXPECT_TRUE(matches(b.values(), op(trans, updated * in[0] - in[1]), rounding<T>(n * (k + 1))));
  });
}

TYPED_TEST(QueueBlas, TrmmAndTrsm) {
  using T = TypeParam;
  this->rounds([&](int m, int n, int /*k*/, T alpha, T /*beta*/) {
    const magma_side_t side = this->draw.any({MagmaLeft, MagmaRight});
    const magma_diag_t diag = this->draw.any({MagmaUnit, MagmaNonUnit});
    const magma_uplo_t uplo = this->draw.uplo();
    const magma_trans_t trans = this->draw.trans();
    const int order = side == MagmaLeft ? m : n;
    const auto stored =
        sum<T>(Real<T>(1) / (order + 1), this->dense(order, order), 2, identity<T>(order));
    const Dense<T> full = op(trans, triangle(part(uplo), stored, static_cast<Diag>(diag)));
    const Dense<T> x = this->dense(m, n);
    const OnGpu<T> a(poisoned(part(uplo), stored));
    const OnGpu<T> b(x);
    EXPECT_EQ(MAGMA(trmm)(side, uplo, trans, diag, m, n, raw(T{2}), a, a.ld, b, b.ld, this->queue),
              0);
    EXPECT_TRUE(matches(b.values(), sum<T>(2, side == MagmaLeft ? full * x : x * full, 0, x),
                        rounding<T>(order)));
    EXPECT_EQ(MAGMA(trsm)(side, uplo, trans, diag, m, n, raw(alpha), a, a.ld, b, b.ld, this->queue),
              0);
    EXPECT_TRUE(matches(b.values(), sum<T>(T{2} * alpha, x, 0, x), rounding<T>(order)));
  });
}

TYPED_TEST(QueueBlas, CopiesAndLaset) {
  using T = TypeParam;
  this->rounds([&](int m, int n, int /*k*/, T alpha, T beta) {
    const magma_queue_t q = this->queue;
    const magma_uplo_t uplo = this->draw.any({MagmaLower, MagmaUpper, MagmaFull});
    Dense<T> host = this->dense(m, n);
    const OnGpu<T> a(Dense<T>(m, n));
    const OnGpu<T> b(Dense<T>(m, n, nan<T>), 0);
    MAGMA(setmatrix)(m, n, raw(host), host.ld(), a, a.ld, q);
    TWINS(magmablas_, lacpy, lacpy)(uplo, m, n, a, a.ld, b, b.ld, q);
    EXPECT_TRUE(matches(b.values(), poisoned(part(uplo), host)));

    TWINS(magmablas_, laset, laset)(uplo, m, n, raw(alpha), raw(beta), a, a.ld, q);
    MAGMA(copymatrix_async)(m, n, a, a.ld, b, b.ld, q);
    Dense<T> back(m, n);
    MAGMA(getmatrix)(m, n, b, b.ld, raw(back), back.ld(), q);
    const auto set = Dense<T>::of(m, n, [&](Index i, Index j) { return i == j ? beta : alpha; });
    EXPECT_TRUE(matches(back, blend(part(uplo), set, host)));

    Dense<T> x = strided(this->dense(m, 1), 2);
    Dense<T> y(2 * m, 1, nan<T>);
    const OnGpu<T> vector(Dense<T>(3 * m, 1));
    MAGMA(setvector_async)(m, raw(x), 2, vector, 3, q);
    MAGMA(getvector)(m, vector, 3, raw(y), 2, q);
    EXPECT_TRUE(matches(y, x));
  });
}

TYPED_TEST(QueueBlas, LarfbAgreesWithLapack) {
  using T = TypeParam;
  for (int variant = 0; variant < 16; ++variant) {
    const auto bit = [=](int k) { return (variant >> k & 1) != 0; };
    const int m = 37;
    const int n = 50;
    const int k = 9;
    const int order = bit(0) ? m : n;
    Dense<T> v = bit(3) ? this->dense(order, k) : this->dense(k, order);
    Dense<T> t = this->dense(k, k);
    Dense<T> expected = this->dense(m, n);
    const std::array gpu{OnGpu<T>(v), OnGpu<T>(t), OnGpu<T>(expected),
                         OnGpu<T>(Dense<T>(n, k, nan<T>))};
    EXPECT_EQ(
        MAGMA(larfb_gpu)(bit(0) ? MagmaLeft : MagmaRight, bit(1) ? MagmaNoTrans : MagmaConjTrans,
                         bit(2) ? MagmaForward : MagmaBackward,
                         bit(3) ? MagmaColumnwise : MagmaRowwise, m, n, k, gpu[0], gpu[0].ld,
                         gpu[1], gpu[1].ld, gpu[2], gpu[2].ld, gpu[3], gpu[3].ld, this->queue),
        0);
    std::vector<T> work(n * k);
    TWINS(LAPACKE_, larfb_work, larfb_work)
    (LAPACK_COL_MAJOR, bit(0) ? 'L' : 'R',
     bit(1)       ? 'N'
     : Complex<T> ? 'C'
                  : 'T',
     bit(2) ? 'F' : 'B', bit(3) ? 'C' : 'R', m, n, k, v.values.data(), v.ld(), t.values.data(), k,
     expected.values.data(), m, work.data(), n);
    EXPECT_TRUE(matches(gpu[2].values(), expected, rounding<T>(order * k))) << variant;
  }
}

}  // namespace
}  // namespace anole::testing
