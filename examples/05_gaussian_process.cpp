// Gaussian-process regression with a squared-exponential kernel, on any number of ranks:
//
//   05_gaussian_process POINTS VALUES QUERIES NOISE MEANS VARIANCES
//
// POINTS and QUERIES have a point in each row, and NOISE is the variance of an error in VALUES. The
// length scale is fitted by its likelihood. Compiled by nvcc, it builds the covariances on the GPU.
#include <anole/anole.hpp>
#include <cmath>
#include <iostream>

using namespace anole;
using Mat = Matrix<double>;

constexpr double squared_distance(const double* x, const double* y, Index dimensions) {
  double sum = 0;
  for (Index k = 0; k < dimensions; ++k) sum += (x[k] - y[k]) * (x[k] - y[k]);
  return sum;
}

#ifdef __CUDACC__
__global__ void fill(Tile<double> k, const double* x, const double* y, Index d, double rate) {
  for (Index i = threadIdx.x, j = blockIdx.x; i < k.rows; i += blockDim.x) {
    k(i, j) = exp(rate * squared_distance(x + i * d, y + j * d, d));
  }
}
#endif

// Sets K(i, j) to the covariance of point i of X and point j of Y. No rank holds all of K.
void covariance(Uplo uplo, const Mat& xs, const Mat& ys, double length, const Mat& k) {
  const std::vector<double> x = all_gather(transpose(xs)), y = all_gather(transpose(ys));
  const Index d = xs.cols();
  const double rate = -0.5 / (length * length);
  const auto cpu = [&](Tile<double> tile, Index row, Index col) {
    for (Index j = 0; j < tile.cols; ++j) {
      for (Index i = 0; i < tile.rows; ++i) {
        tile(i, j) = std::exp(rate * squared_distance(&x[(row + i) * d], &y[(col + j) * d], d));
      }
    }
  };
#ifdef __CUDACC__
  const auto cuda = [&](Queue& queue, Tile<double> tile, Index row, Index col) {
    const Index m = tile.rows * d, n = tile.cols * d;
    const cudaStream_t stream = queue.stream();
    double* p = nullptr;
    if (cudaMallocAsync(&p, (m + n) * sizeof *p, stream) != cudaSuccess) throw std::bad_alloc();
    cudaMemcpyAsync(p, &x[row * d], m * sizeof *p, cudaMemcpyDefault, stream);
    cudaMemcpyAsync(p + m, &y[col * d], n * sizeof *p, cudaMemcpyDefault, stream);
    fill<<<tile.cols, 256, 0, stream>>>(tile, p, p + m, d, rate);
    cudaFreeAsync(p, stream);
  };
  map(uplo, Bodies{cpu, cuda}, writes(k));
#else
  map(uplo, cpu, writes(k));
#endif
}

int main(int argc, char** argv) try {
  if (argc != 7) throw std::invalid_argument("give POINTS VALUES QUERIES NOISE MEANS VARIANCES");
  const Context context;
  const Mat x = load<double>(context, argv[1]), y = load<double>(context, argv[2]);
  const Mat queries = load<double>(context, argv[3]);
  if (queries.cols() != x.cols()) throw std::invalid_argument("the points' dimensions differ");
  const Index n = x.rows(), m = queries.rows();

  // With K = L L^T and z = L^-1 y, returns minus twice the log-likelihood, up to a constant.
  const Mat l(context, n, n), z(context, n, 1);
  const auto fit = [&](double length) {
    covariance(Uplo::Lower, x, x, length, l);
    shift_diagonal(std::stod(argv[4]), l);
    if (potrf(Uplo::Lower, l) != 0) return HUGE_VAL;
    lacpy(Uplo::General, y, z);
    trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, l, z);
    return logdet(l) + dot(z, z);
  };
  std::pair best{HUGE_VAL, 0.0};
  for (double s = 0.0625; s <= 4; s *= 2) best = std::min(best, {fit(s), s});
  if (best.first == HUGE_VAL) throw std::runtime_error("no length scale fits with this noise");
  fit(best.second);
  if (context.rank() == 0) std::cout << "length scale " << best.second << '\n';

  // With V = L^-1 K(X, queries), the means are V^T z, and the variances the diagonal of I - V^T V.
  const Mat v(context, n, m), means(context, m, 1), explained(context, m, 1), rest(context, m, 1);
  covariance(Uplo::General, x, queries, best.second, v);
  trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, l, v);
  gemv(1, transpose(v), z, 0, means);
  column_dots(v, v, explained);
  laset(Uplo::General, 1, 1, rest);
  geadd(-1, explained, 1, rest);
  save(argv[5], means, {.vector = true});
  save(argv[6], rest, {.vector = true});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
