// Kinds of worker against each other, and OpenCL workers against one call of CLBlast.
//
//   versus_workers opencl [n [tile]]                on the first OpenCL device
//   versus_workers groups [n [tile [cores each]]]   groups of cores against single ones
//   versus_workers cuda [n [tile]]                  a GPU with all cores against the GPU alone
#include "cli/dense/dense.hpp"

#include <clblast.h>
#include <fmt/format.h>

#include <anole/anole.hpp>

#include "bench/measure.hpp"
#include "bench/opencl_devices.hpp"

namespace {

using namespace anole;
using namespace anole::cli;

struct Result {
  double gflops;
  bool correct;
};

// From the median of three runs, after one that warms up.
double gflops(double flops, auto prepare, auto run) {
  Times times(4);
  for (double& time : times) {
    prepare();
    time = seconds(run);
  }
  return 1e-9 * flops / median(times);
}

// Each routine starts from a Hermitian matrix that is well conditioned. It is checked by a vector
// x: A^-1 (A x) by the factors must be x, and C x must be A (A x).
class Problem {
 public:
  Problem(Index n, Index tile) : n_(n), tile_(tile), x_(random_matrix<double>(n, 1, 2)) {}

  Result run(const Context& context, std::string_view routine) {
    const Layout layout{.tile = tile_ > 0 ? tile_ : context.tile_size(n_)};
    const auto wrapped = [&](Dense<double>& v) {
      return Matrix<double>::wrap(context, v.tile(), layout.tile);
    };
    const auto times = [&](const Matrix<double>& m, Dense<double> v) {
      Dense<double> product(n_, 1);
      gemm(1, m, wrapped(v), 0, wrapped(product));
      return product;
    };
    const Matrix<double> a(context, n_, n_, layout);
    const auto fill = [&] { generate(a); };
    fill();
    Dense<double> y = times(a, x_);
    const double cube = std::pow(n_, 3);
    double rate = 0;
    if (routine == "dgemm") {
      const Matrix<double> c(context, n_, n_, layout);
      rate = gflops(
          2 * cube, [] {}, [&] { gemm(1, a, a, 0, c); });
      return {rate, agree(times(c, x_), times(a, y))};
    }
    if (routine == "dpotrf") {
      rate = gflops(cube / 3, fill, [&] { potrf(Uplo::Lower, a); });
      potrs(Uplo::Lower, a, wrapped(y));
    } else if (routine == "dgetrf") {
      Pivots pivots;
      rate = gflops(2 * cube / 3, fill, [&] { getrf(a, pivots); });
      getrs(Trans::No, a, pivots, wrapped(y));
    } else {
      Reflectors<double> t;
      rate = gflops(4 * cube / 3, fill, [&] { geqrf(a, t); });
      geqrs(a, t, wrapped(y));
    }
    return {rate, agree(y, x_)};
  }

  // While the context lives, CLBlast has the same parameters for both contenders.
  Result run_clblast(const Context& context, cl_device_id device) {
    Dense<double> host(n_, n_);
    generate(Matrix<double>::wrap(context, host.tile(), context.tile_size(n_)));
    cl_context place = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(place, device, 0, nullptr);
    std::vector<cl_mem> buffers;
    const auto buffer = [&](std::size_t bytes, void* values = nullptr) {
      return buffers.emplace_back(clCreateBuffer(place,
                                                 values != nullptr ? CL_MEM_COPY_HOST_PTR : 0,
                                                 bytes + (bytes == 0), values, nullptr));
    };
    const std::size_t n = n_;
    const std::size_t column = n * sizeof(double);
    constexpr auto by_columns = clblast::Layout::kColMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    std::size_t room = 0;
    clblast::GemmTempBufferSize<double>(by_columns, plain, plain, n, n, n, 0, n, 0, n, 0, n, &queue,
                                        room);
    cl_mem copies = buffer(room);
    const auto multiply = [&](cl_mem a, cl_mem b, std::size_t cols, cl_mem c) {
      clblast::Gemm(by_columns, plain, plain, n, cols, n, 1.0, a, 0, n, b, 0, n, 0.0, c, 0, n,
                    &queue, nullptr, cols == n ? copies : nullptr);
      clFinish(queue);
    };
    cl_mem a = buffer(n * column, host.values.data());
    cl_mem c = buffer(n * column);
    const double rate = gflops(
        2 * std::pow(n_, 3), [] {}, [&] { multiply(a, a, n, c); });

    Dense<double> y(n_, 1);
    cl_mem product = buffer(column);
    multiply(c, buffer(column, x_.values.data()), 1, product);
    clEnqueueReadBuffer(queue, product, CL_TRUE, 0, column, y.values.data(), 0, nullptr, nullptr);
    for (cl_mem used : buffers) clReleaseMemObject(used);
    clReleaseCommandQueue(queue);
    clReleaseContext(place);
    return {rate, agree(y, host * (host * x_))};
  }

 private:
  void generate(const Matrix<double>& a) const {
    plghe(static_cast<double>(n_), Uplo::General, a, 1);
  }

  Index n_, tile_;
  Dense<double> x_;
};

int benchmark(const std::vector<std::string>& words) {
  const auto number = [&](std::size_t k, int otherwise) {
    return k < words.size() ? std::stoi(words[k]) : otherwise;
  };
  const std::string kind = words.empty() ? "" : words[0];
  Problem problem(number(1, 16384), number(2, kind == "groups" ? 2048 : 0));
  bool correct = true;
  const auto print = [&](const char* routine, Result ours, const char* peer, Result theirs) {
    correct = correct && ours.correct && theirs.correct;
    fmt::print("{:<7} {:>9.1f} Gflop/s, {} {:>9.1f}, ratio {:.2f} {}\n", routine, ours.gflops, peer,
               theirs.gflops, ours.gflops / theirs.gflops,
               ours.correct && theirs.correct ? "SUCCESS" : "FAILED");
    std::fflush(stdout);
  };
  if (kind == "opencl") {
    const Context context({.gpus = 0, .opencl = 1});
    const Result peer = problem.run_clblast(context, devices_in_use(context).at(0));
    for (const char* routine : {"dgemm", "dpotrf"}) {
      print(routine, problem.run(context, routine), "CLBlast's dgemm", peer);
    }
  } else if (kind == "groups") {
    const Result singly = problem.run(Context({.gpus = 0}), "dpotrf");
    print("dpotrf", problem.run(Context({.gpus = 0, .cores_per_worker = number(3, 4)}), "dpotrf"),
          "single cores", singly);
  } else if (kind == "cuda" && Context({.gpus = 1}).gpus() == 1) {
    for (const char* routine : {"dgemm", "dpotrf", "dgetrf", "dgeqrf"}) {
      const Result alone = problem.run(Context({.cpus = 0, .gpus = 1}), routine);
      print(routine, problem.run(Context({.gpus = 1}), routine), "the GPU alone", alone);
    }
  } else {
    throw std::invalid_argument("the kind must be opencl, groups, or with a GPU, cuda");
  }
  return correct ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef ANOLE_USE_MPI
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
#endif
  int status = 1;
  try {
    status = benchmark({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "versus_workers: {}\n", error.what());
  }
#ifdef ANOLE_USE_MPI
  MPI_Finalize();
#endif
  return status;
}
