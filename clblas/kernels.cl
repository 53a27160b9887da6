// Our own kernels, compiled once for each device and precision. program.cpp sets the macros.

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double R;
typedef double2 R2;
#else
typedef float R;
typedef float2 R2;
#endif

#if COMPLEX
typedef R2 T;
T scalar(R re, R im) { return (T)(re, im); }
R real_part(T z) { return z.x; }
bool equals(T z, R re) { return z.x == re && z.y == 0; }
T conjugate(T z) { return (T)(z.x, -z.y); }
T times(T w, T z) { return (T)(w.x * z.x - w.y * z.y, w.x * z.y + w.y * z.x); }
R size_of(T z) { return fmax(fabs(z.x), fabs(z.y)); }
T divided(T w, T z) {
  const T unit = z / size_of(z);  // the square of z might overflow
  return times(w / size_of(z), conjugate(unit) / (unit.x * unit.x + unit.y * unit.y));
}
#else
typedef R T;
T scalar(R re, R im) { return re; }
R real_part(T z) { return z; }
bool equals(T z, R re) { return z == re; }
T conjugate(T z) { return z; }
T times(T w, T z) { return w * z; }
R size_of(T z) { return fabs(z); }
T divided(T w, T z) { return w / z; }
#endif

// A factor of 1 is not applied, so that a copy keeps every bit.
T scaled(T factor, T z) { return equals(factor, 1) ? z : times(factor, z); }

// A Walk, as parameters, and its elements.
#define WALK(type, a) global type *a, long a##_first, long a##_down, long a##_across
#define AT(a, i, j) a[a##_first + (i)*a##_down + (j)*a##_across]

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

KERNEL set(long rows, long excluded, long shift, T off_diagonal, T diagonal, WALK(T, a)) {
  const long i = get_global_id(0), j = get_global_id(1), below = i + shift - j;
  if (i < rows && below * excluded <= 0) AT(a, i, j) = below == 0 ? diagonal : off_diagonal;
}

KERNEL add(long rows, long excluded, long shift, long hermitian, long conjugated, T alpha,
           WALK(const T, a), T beta, WALK(T, b)) {
  const long i = get_global_id(0), j = get_global_id(1), below = i + shift - j;
  if (i >= rows || below * excluded > 0) return;
  const bool is_real = hermitian && below == 0;
  T x = AT(a, i, j);
  x = scaled(alpha, is_real ? scalar(real_part(x), 0) : conjugated ? conjugate(x) : x);
  if (!equals(beta, 0)) {
    const T y = AT(b, i, j);
    x += scaled(beta, is_real ? scalar(real_part(y), 0) : y);
  }
  AT(b, i, j) = x;
}

// These give the same bits as coreblas/random.hpp.
ulong advance(ulong x, ulong steps) {
  for (ulong a = 6364136223846793005UL, c = 1; steps != 0; steps /= 2, c += a * c, a *= a) {
    if (steps % 2 == 1) x = a * x + c;
  }
  return x;
}
R centred(ulong x) { return 0.5f - (R)x * 0x1p-64f; }

KERNEL generate(long rows, ulong seed, long mirrored, long hermitian, R bump_real, R bump_imag,
                long height, long row, long col, WALK(T, a)) {
  const long i = get_global_id(0), j = get_global_id(1), below = row + i - (col + j);
  if (i >= rows) return;
  const long position =
      mirrored && below < 0 ? col + j + (row + i) * height : row + i + (col + j) * height;
  const ulong x = advance(seed, (1 + COMPLEX) * (ulong)position);
  R re = centred(x), im = centred(advance(x, 1));
  if (mirrored && below == 0) re += bump_real, im += bump_imag;
  if (hermitian && below <= 0) im = below == 0 ? 0 : -im;
  AT(a, i, j) = scalar(re, im);
}

// Row k of `inner` stands for row k of the block that starts at row `start`. Inwards, it receives
// its origin; otherwise it goes to its destination. `outer` has the rows from `begin` to `end`.
KERNEL move_rows(long count, WALK(const int, moves), long start, long inwards, WALK(T, inner),
                 WALK(T, outer), long top, long packed, long begin, long end) {
  const long k = get_global_id(0), j = get_global_id(1);
  if (k >= count || AT(moves, k, 0) == 0) return;
  const long row = start + k + AT(moves, k, inwards ? 0 : 1);
  if (row < begin || row >= end) return;
  if (inwards) {
    AT(inner, k, j) = AT(outer, packed ? k : row - top, j);
  } else if (row < start || row >= start + count) {
    AT(outer, row - top, j) = AT(inner, k, j);
  }
}

// B = alpha L^-1 B. A group has SIDES columns of B, and each work-item one row of them.
KERNEL substitute(long n, long cols, long unit, long conjugated, T alpha, WALK(const T, l),
                  WALK(T, b)) {
  local T solved[2][SIDES];  // two rows in turn, which spares a barrier
  const int i = get_local_id(0);
  const long first = get_global_id(1) * SIDES;
  T x[SIDES];
  for (int r = 0; r < SIDES; ++r) {
    x[r] = i < n && first + r < cols ? scaled(alpha, AT(b, i, first + r)) : scalar(0, 0);
  }
  T pivot = i < n && !unit ? AT(l, i, i) : scalar(1, 0);
  if (conjugated) pivot = conjugate(pivot);
  // A product is faster than a division, but a reciprocal may overflow, or lose digits.
  const T inverse = divided(scalar(1, 0), pivot);
  const bool invertible = isnormal(size_of(inverse));
  T next = 0 < i && i < n ? AT(l, i, 0) : scalar(0, 0);  // is fetched a step ahead

  for (int k = 0; k < n; ++k) {
    const T factor = conjugated ? conjugate(next) : next;
    if (k + 1 < i && i < n) next = AT(l, i, k + 1);
    if (i == k) {
      for (int r = 0; r < SIDES; ++r) {
        solved[k % 2][r] = x[r] = invertible ? scaled(inverse, x[r]) : divided(x[r], pivot);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (k < i && i < n) {
      for (int r = 0; r < SIDES; ++r) x[r] -= times(factor, solved[k % 2][r]);
    }
  }
  for (int r = 0; r < SIDES; ++r) {
    if (i < n && first + r < cols) AT(b, i, first + r) = x[r];
  }
}

// B = alpha L B, shared out as above. No zero stands in for L's other triangle, since its product
// with Inf or NaN in B would not be zero.
KERNEL multiply(long n, long cols, long unit, long conjugated, T alpha, WALK(const T, l),
                WALK(T, b)) {
  const int i = get_local_id(0);
  const long first = get_global_id(1) * SIDES;
  T x[SIDES];
  for (int r = 0; r < SIDES; ++r) x[r] = scalar(0, 0);
  for (int k = 0; k <= i && i < n; ++k) {
    const T factor = k == i && unit ? scalar(1, 0)
                     : conjugated   ? conjugate(AT(l, i, k))
                                    : AT(l, i, k);
    for (int r = 0; r < SIDES; ++r) {
      if (first + r < cols) x[r] += scaled(factor, AT(b, k, first + r));
    }
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (int r = 0; r < SIDES; ++r) {
    if (i < n && first + r < cols) AT(b, i, first + r) = scaled(alpha, x[r]);
  }
}

// A = L L^H, by one group. Several work-items share each row of what is left of A.
KERNEL cholesky(long n, WALK(T, a), long offset, global long* info) {
  local T rest[SQUARE * (SQUARE + 1) / 2];
#define REST(i, j) rest[(i) * ((i) + 1) / 2 + (j)]
  const int i = get_local_id(0) % SQUARE, lane = get_local_id(0) / SQUARE, lanes = GROUP / SQUARE;
  for (int j = lane; j <= i && i < n; j += lanes) REST(i, j) = AT(a, i, j);

  for (int k = 0; k < n; ++k) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (k <= i && i < n) {
      const R pivot = real_part(REST(k, k)), root = sqrt(pivot), inverse = 1 / root;
      const T mine = i == k ? scalar(root, 0) : REST(i, k) * inverse;
      if (lane == 0) AT(a, i, k) = mine;
      if (lane == 0 && i == k && !(pivot > 0) && *info == 0) *info = offset + k + 1;
      for (int j = k + 1 + lane; j <= i; j += lanes) {
        REST(i, j) -= times(mine, conjugate(REST(j, k) * inverse));
      }
    }
  }
}
