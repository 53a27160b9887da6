/* Operation counts, after LAPACK Working Note 41: flops_zgemm(m, n, k), flops_dpotrf(n) and so on.
 * A complex multiplication counts as 6 operations, and a complex addition as 2. */
#ifndef CHAMELEON_FLOPS_H
#define CHAMELEON_FLOPS_H

#include <chameleon/constants.h>

#define ANOLE_FLOPS_COMPLEX(name, parameters, mults, adds)                           \
  static inline double flops_c##name parameters { return 6 * (mults) + 2 * (adds); } \
  static inline double flops_z##name parameters { return 6 * (mults) + 2 * (adds); }
#define ANOLE_FLOPS(name, parameters, mults, adds)                           \
  static inline double flops_s##name parameters { return (mults) + (adds); } \
  static inline double flops_d##name parameters { return (mults) + (adds); } \
  ANOLE_FLOPS_COMPLEX(name, parameters, mults, adds)

/* clang-format off */
#define ANOLE_SIDED (cham_side_t side, double m, double n)
#define ANOLE_ORDER (side == ChamLeft ? m : n)
#define ANOLE_OTHER (side == ChamLeft ? n : m)
#define ANOLE_MIN (m < n ? m : n)
#define ANOLE_MAX (m < n ? n : m)

ANOLE_FLOPS(gemv, (double m, double n), m * n + 2 * m, m * n)
ANOLE_FLOPS(symv, (double n), n * n + 2 * n, n * n)
ANOLE_FLOPS_COMPLEX(hemv, (double n), n * n + 2 * n, n * n)

ANOLE_FLOPS(gemm, (double m, double n, double k), m * n * k, m * n * k)
ANOLE_FLOPS(symm, ANOLE_SIDED, m * n * ANOLE_ORDER, m * n * ANOLE_ORDER)
ANOLE_FLOPS_COMPLEX(hemm, ANOLE_SIDED, m * n * ANOLE_ORDER, m * n * ANOLE_ORDER)
ANOLE_FLOPS(syrk, (double k, double n), k * n * (n + 1) / 2, k * n * (n + 1) / 2)
ANOLE_FLOPS_COMPLEX(herk, (double k, double n), k * n * (n + 1) / 2, k * n * (n + 1) / 2)
ANOLE_FLOPS(syr2k, (double k, double n), k * n * n, k * n * n + n)
ANOLE_FLOPS_COMPLEX(her2k, (double k, double n), k * n * n, k * n * n + n)
ANOLE_FLOPS(trmm, ANOLE_SIDED, m * n * (ANOLE_ORDER + 1) / 2, m * n * (ANOLE_ORDER - 1) / 2)
ANOLE_FLOPS(trsm, ANOLE_SIDED, m * n * (ANOLE_ORDER + 1) / 2, m * n * (ANOLE_ORDER - 1) / 2)

ANOLE_FLOPS(potrf, (double n), n * (n + 1) * (n + 2) / 6, n * (n * n - 1) / 6)
ANOLE_FLOPS(potri, (double n), n * (n + 1) * (n + 2) / 3, n * (n - 1) * (2 * n - 1) / 6)
ANOLE_FLOPS(potrs, (double n, double nrhs), nrhs * n * (n + 1), nrhs * n * (n - 1))
ANOLE_FLOPS(trtri, (double n), n * (n + 1) * (n + 2) / 6, n * (n - 1) * (n - 2) / 6)
ANOLE_FLOPS(getrf, (double m, double n),
            ANOLE_MIN * (ANOLE_MIN * (ANOLE_MAX - ANOLE_MIN / 3 - 1) + ANOLE_MAX) / 2 + 2 * ANOLE_MIN / 3,
            ANOLE_MIN * (ANOLE_MIN * (ANOLE_MAX - ANOLE_MIN / 3) - ANOLE_MAX) / 2 + ANOLE_MIN / 6)
ANOLE_FLOPS(getri, (double n), n * (n * (2 * n / 3 + 0.5) + 5.0 / 6), n * (n * (2 * n / 3 - 1.5) + 5.0 / 6))
ANOLE_FLOPS(getrs, (double n, double nrhs), nrhs * n * n, nrhs * n * (n - 1))

#define ANOLE_QR_CORE (ANOLE_MIN * ANOLE_MIN * (ANOLE_MAX - ANOLE_MIN / 3))
#define ANOLE_QR(name) ANOLE_FLOPS(name, (double m, double n), \
    ANOLE_QR_CORE + (m > n ? n * (m + n / 2 + 23.0 / 6) : m * (2 * n - m / 2 + 23.0 / 6)), \
    ANOLE_QR_CORE + (m > n ? n * (n / 2 + 5.0 / 6) : m * (n - m / 2 + 5.0 / 6)))
#define ANOLE_LQ(name) ANOLE_FLOPS(name, (double m, double n), \
    ANOLE_QR_CORE + (m > n ? n * (m + n / 2 + 29.0 / 6) : m * (2 * n - m / 2 + 29.0 / 6)), \
    ANOLE_QR_CORE + (m > n ? n * (m - n / 2 + 5.0 / 6) : m * (m / 2 + 5.0 / 6)))
#define ANOLE_FORM_CORE (k * (2 * m * n - (m + n) * k + 2 * k * k / 3))
#define ANOLE_FORM_QR(name) ANOLE_FLOPS(name, (double m, double n, double k), \
    ANOLE_FORM_CORE + k * (2 * n - k - 5.0 / 3), ANOLE_FORM_CORE + k * (n - m + 1.0 / 3))
#define ANOLE_FORM_LQ(name) ANOLE_FLOPS(name, (double m, double n, double k), \
    ANOLE_FORM_CORE + k * (m + n - k - 2.0 / 3), ANOLE_FORM_CORE + k * (m - n + 1.0 / 3))
#define ANOLE_APPLY(name) ANOLE_FLOPS(name, (cham_side_t side, double m, double n, double k), \
    k * (2 * m * n - ANOLE_OTHER * k + (side == ChamLeft ? 2 * n : m + n - k / 2 + 0.5)), \
    k * (2 * m * n - ANOLE_OTHER * k + ANOLE_OTHER))
ANOLE_QR(geqrf) ANOLE_QR(geqlf) ANOLE_LQ(gelqf) ANOLE_LQ(gerqf)
ANOLE_FORM_QR(ungqr) ANOLE_FORM_QR(ungql) ANOLE_FORM_QR(orgqr) ANOLE_FORM_QR(orgql)
ANOLE_FORM_LQ(unglq) ANOLE_FORM_LQ(ungrq) ANOLE_FORM_LQ(orglq) ANOLE_FORM_LQ(orgrq)
ANOLE_APPLY(unmqr) ANOLE_APPLY(unmlq) ANOLE_APPLY(ormqr) ANOLE_APPLY(ormlq)
ANOLE_FLOPS(geqrs, (double m, double n, double nrhs),
            nrhs * n * (2 * m - n / 2 + 2.5), nrhs * n * (2 * m - n / 2 + 0.5))

ANOLE_FLOPS(sytrd, (double n), n * (n * (2 * n / 3 + 2.5) - 1.0 / 6), n * (n * (2 * n / 3 + 1) - 8.0 / 3))
ANOLE_FLOPS_COMPLEX(hetrd, (double n), n * (n * (2 * n / 3 + 2.5) - 1.0 / 6), n * (n * (2 * n / 3 + 1) - 8.0 / 3))
ANOLE_FLOPS(gehrd, (double n), n * (n * (5 * n / 3 + 0.5) - 7.0 / 6) - 13, n * (n * (5 * n / 3 - 1) - 2.0 / 3) - 8)
ANOLE_FLOPS(gebrd, (double m, double n),
            2 * ANOLE_QR_CORE + ANOLE_MIN * (2 * ANOLE_MIN + 20.0 / 3),
            2 * ANOLE_QR_CORE + ANOLE_MIN * (ANOLE_MIN - ANOLE_MAX + 5.0 / 3))

#undef ANOLE_QR_CORE
#undef ANOLE_QR
#undef ANOLE_LQ
#undef ANOLE_FORM_CORE
#undef ANOLE_FORM_QR
#undef ANOLE_FORM_LQ
#undef ANOLE_APPLY
#undef ANOLE_SIDED
#undef ANOLE_ORDER
#undef ANOLE_OTHER
#undef ANOLE_MIN
#undef ANOLE_MAX
#undef ANOLE_FLOPS
#undef ANOLE_FLOPS_COMPLEX
/* clang-format on */

#endif
