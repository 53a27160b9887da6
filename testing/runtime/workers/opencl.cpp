// The environment names the devices: several of PoCL's, or a real one. Between the libraries and
// OpenCL stand a few functions that count what each device does, and can make the first one
// defective.
#include <CL/cl.h>

#include <anole/opencl.hpp>
#include <anole/tuning.hpp>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <numeric>

#include <clblast.h>

#include "bench/opencl_devices.hpp"
#include "testing/runtime/workers/solvers.hpp"

namespace {

struct Activity {
  int products = 0;  // launches of CLBlast's gemm
  int builds = 0;
  double bytes_in = 0;
  int tiles = 0, most_tiles = 0;  // buffers of `tile_bytes`
};

std::mutex ledger_mutex;
std::map<cl_device_id, Activity> ledger;
cl_device_id without_doubles = nullptr, without_compiler = nullptr;
std::string idle_kernel;  // those whose name starts so do nothing on `miscompiling`
cl_device_id miscompiling = nullptr;
std::size_t tile_bytes = 0;
std::map<cl_mem, cl_device_id> tile_buffers;

cl_device_id device_of(cl_command_queue queue) {
  cl_device_id device = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(void*), &device, nullptr);
  return device;
}

void note(cl_command_queue queue, auto change) {
  const std::lock_guard lock(ledger_mutex);
  change(ledger[device_of(queue)]);
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* all, const size_t* group,
                              cl_uint waits, const cl_event* events, cl_event* done) {
  std::array<char, 64> name{};
  clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
  if (device_of(queue) == miscompiling && std::string_view(name.data()).starts_with(idle_kernel)) {
    return clEnqueueMarkerWithWaitList(queue, waits, events, done);
  }
  // Workers only: the library also tests its kernels as it compiles them.
  if (std::string_view(name.data()).starts_with("Xgemm") && gettid() != getpid()) {
    note(queue, [](Activity& device) { ++device.products; });
  }
  return ANOLE_REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, all, group, waits,
                                            events, done);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                const size_t* to, const size_t* from, const size_t* size,
                                size_t pitch, size_t slice, size_t host_pitch, size_t host_slice,
                                const void* host, cl_uint waits, const cl_event* events,
                                cl_event* done) {
  note(queue, [&](Activity& device) { device.bytes_in += static_cast<double>(size[0] * size[1]); });
  return ANOLE_REAL(clEnqueueWriteBufferRect)(queue, buffer, blocking, to, from, size, pitch, slice,
                                              host_pitch, host_slice, host, waits, events, done);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* status) {
  cl_mem buffer = ANOLE_REAL(clCreateBuffer)(context, flags, size, host, status);
  if (size != tile_bytes) return buffer;
  const std::lock_guard lock(ledger_mutex);
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(void*), &tile_buffers[buffer], nullptr);
  Activity& device = ledger[tile_buffers[buffer]];
  device.most_tiles = std::max(device.most_tiles, ++device.tiles);
  return buffer;
}

cl_int clReleaseMemObject(cl_mem buffer) {
  const std::lock_guard lock(ledger_mutex);
  if (const auto freed = tile_buffers.extract(buffer)) --ledger[freed.mapped()].tiles;
  return ANOLE_REAL(clReleaseMemObject)(buffer);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info which, size_t room, void* value,
                       size_t* size) {
  if (device != without_doubles || which != CL_DEVICE_DOUBLE_FP_CONFIG) {
    return ANOLE_REAL(clGetDeviceInfo)(device, which, room, value, size);
  }
  *static_cast<cl_device_fp_config*>(value) = 0;
  return CL_SUCCESS;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* argument) {
  ++ledger[devices[0]].builds;
  const std::string spoilt = std::string(options) + " -Dget_local_id=)misspelt";
  return ANOLE_REAL(clBuildProgram)(program, count, devices,
                                    devices[0] == without_compiler ? spoilt.c_str() : options,
                                    notify, argument);
}

namespace anole::testing {
namespace {

using ::testing::Each;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

class Opencl : public ::testing::Test {
 protected:
  void SetUp() override {
    stop();
    without_doubles = without_compiler = miscompiling = nullptr;
    const Context context(devices_alone);
    devices = devices_in_use(context);
    ASSERT_EQ(devices.size(), std::stoi(std::getenv("STARPU_NOPENCL")));
    const std::vector<OpenclDevice> listed = opencl_devices(context);
    name = std::ranges::find(listed, true, &OpenclDevice::used)->name;
    ledger.clear();
  }

  // Device k made products, or none, on this rank since the last call.
  void expect_busy(const std::function<bool(std::size_t)>& busy, std::string_view during) {
    for (std::size_t k = 0; k < devices.size(); ++k) {
      EXPECT_EQ(std::exchange(ledger[devices[k]].products, 0) > 0, busy(k))
          << "device " << k << " in " << during;
    }
  }
  static bool all(std::size_t /*k*/) { return true; }
  static bool others(std::size_t k) { return k > 0; }

  void expect_all_solve(const Context& context, Index n, Index tile) {
    expect_product<double>(context, n, tile);
    expect_busy(all, "gemm");
    for (const char* solver : {"posv", "gesv", "gels"}) {
      expect_solution<double>(context, solver, n, tile);
      expect_busy(all, solver);
    }
  }

  static constexpr Options devices_alone{.cpus = 0, .gpus = 0};
  std::vector<cl_device_id> devices;
  std::string name;  // of the first
};

TEST_F(Opencl, EveryDeviceWorksWithNoCpuWorker) {
  const Context context(devices_alone);
  EXPECT_EQ(context.cpus(), 0);
  expect_all_solve(context, 330, 40);
  // Ours and CLBlast's, once each.
  for (cl_device_id device : devices) EXPECT_EQ(ledger[device].builds, 2);
  // Large tiles are halved.
  expect_solution<double>(context, "posv", 330, 300);
  for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
    Dense<double> a = random_symmetric<double>(true, 330, 330, 1);
    a(270, 270) = a(320, 320) = -1;
    EXPECT_EQ(potrf(uplo, spread(context, a, 200)), 271);
  }
}

// Four devices hold 12 x 12 tiles on a 2 x 2 grid. A device's memory is too small for one matrix.
class FourDevices : public Opencl {
 protected:
  static constexpr Index tile = 64, nt = 12, n = nt * tile, share = nt * nt / 4;

  void SetUp() override {
    Opencl::SetUp();
    tile_bytes = sizeof(double) * tile * tile;
  }

  [[nodiscard]] std::vector<double> of_each(auto Activity::*figure, double unit = 1) const {
    std::vector<double> figures;
    for (cl_device_id device : devices) figures.push_back(ledger[device].*figure / unit);
    return figures;
  }

  const Variable one_buffer_a_tile_{"STARPU_SUBALLOCATOR", "0"};
  const Variable mebibytes_{"STARPU_LIMIT_OPENCL_MEM", "4"};
};

TEST_F(FourDevices, ProductsRunAtTheirOutputUnderAnyScheduler) {
  const Variable room("STARPU_LIMIT_OPENCL_MEM", "100");
  for (const char* scheduler : {"dmdas", "eager", "lws", "random", "modular-heft"}) {
    const Variable policy("STARPU_SCHED", scheduler);
    ledger.clear();
    const Context context(devices_alone);
    const Dense<double> values = random_matrix<double>(n, n, 1);
    const auto [a, b] = std::pair(spread(context, values, tile), spread(context, values, tile));
    const Matrix<double> c(context, n, n, {.tile = tile});
    gemm(1, a, b, 0, c);
    // Each needs half of A and half of B.
    EXPECT_THAT(of_each(&Activity::bytes_in, tile_bytes), Each(4 * share)) << scheduler;
    EXPECT_THAT(of_each(&Activity::products), Each(ledger[devices[0]].products)) << scheduler;
    // A copy goes once both its readers are done, so only the one that is ahead keeps it for long.
    const std::vector<double> shares = of_each(&Activity::most_tiles, share);
    EXPECT_THAT(shares, Each(Ge(3))) << scheduler;
    EXPECT_LE(std::accumulate(shares.begin(), shares.end(), 0.0), 4 * 4) << scheduler;
    EXPECT_LE(in_ulps(load(c) - values * values, norm(values) * norm(values)), 1);
  }
}

TEST_F(FourDevices, FactorizationsStayResidentAndMoveWhatRanksWould) {
  for (const bool cholesky : {true, false}) {
    const auto factor = [&](const Matrix<double>& a) {
      Pivots pivots;
      return cholesky ? potrf(Uplo::Lower, a) : getrf(a, pivots);
    };
    const Plan plan(4, {.cpus = 1});
    factor(Matrix<double>(plan.context(), n, n, {.tile = tile}));
    double planned = sizeof(double) * n * (cholesky ? (n + tile) / 2 : n);  // from the host
    for (const Load& load : plan.loads()) planned += static_cast<double>(load.received);

    ledger.clear();
    const Context context(devices_alone);
    EXPECT_EQ(factor(spread(context, random_symmetric<double>(true, n, n, 1), tile)), 0);
    const std::vector<double> bytes = of_each(&Activity::bytes_in);
    EXPECT_LE(std::accumulate(bytes.begin(), bytes.end(), 0.0), 1.33 * planned) << cholesky;
    EXPECT_THAT(of_each(&Activity::most_tiles), Each(Le(2.2 * share * (cholesky ? 0.5 : 1))))
        << cholesky;
  }
}

TEST_F(FourDevices, AQuarterOfTheMemoryIsKeptForTheLatestShapes) {
  if (!ANOLE_OWN_STARPU) GTEST_SKIP() << "this needs the patched StarPU";
  const Context context(devices_alone);
  const auto use_and_free = [&](Index side) {
    const Matrix<double> a(context, nt * side, nt * side, {.tile = side});
    laset(Uplo::General, 1, 1, a);
  };
  use_and_free(tile);
  EXPECT_THAT(of_each(&Activity::tiles), Each((1 << 20) / tile_bytes));
  use_and_free(tile + 1);
  EXPECT_THAT(of_each(&Activity::tiles), Each(0));
}

TEST_F(FourDevices, SolversAreRight) { expect_all_solve(Context(devices_alone), 330, 40); }

TEST_F(Opencl, DevicesWorkBesideACore) {
  const Variable blind("STARPU_SCHED", "random");  // or a core would rightly take all from PoCL
  expect_all_solve(Context({.cpus = 1, .gpus = 0}), 330, 40);
}

TEST_F(Opencl, TilesAreEvictedFromSmallMemories) {
  const Variable limit("STARPU_LIMIT_OPENCL_MEM", "1");
  const Context context(devices_alone);
  constexpr Index n = 640;
  expect_product<double>(context, n, 64);
  double bytes = 0;
  for (cl_device_id device : devices) bytes += ledger[device].bytes_in;
  // With room, no device fetches a tile of A or B twice, and a rank needs at most all of both.
  EXPECT_GT(bytes, 2.0 * n * n * sizeof(double) * devices.size() / world_size());
  expect_all_solve(context, 520, 64);
  expect_product<double>(context, 400, 200);  // one task's tiles exceed its part of the memory
  expect_busy([](std::size_t) { return false; }, "a product of large tiles");
}

TEST_F(Opencl, ADeviceWithoutDoublesTakesOnlySingles) {
  without_doubles = devices[0];
  const Context context(devices_alone);
  EXPECT_THAT(context.describe(), HasSubstr("single precision only"));
  expect_solution<double>(context, "posv", 200, 32);
  expect_busy(others, "dposv");
  expect_product<float>(context, 330, 40);
  expect_busy(all, "sgemm");
}

TEST_F(Opencl, TheOthersFinishWhatDoesNotCompileForOne) {
  without_compiler = devices[0];
  const Context context(devices_alone);
  ::testing::internal::CaptureStderr();
  expect_solution<double>(context, "posv", 200, 32);
  expect_product<double>(context, 100, 32);
  const std::string printed = captured_stderr();
  expect_busy(others, "dposv");
  EXPECT_THAT(printed, HasSubstr("do not work on OpenCL device 0"));
  EXPECT_THAT(printed, HasSubstr("error"));
  EXPECT_EQ(printed.find("WARNING"), printed.rfind("WARNING")) << printed;
}

TEST_F(Opencl, ADeviceThatComputesWronglyGetsNoTask) {
  miscompiling = devices[0];
  for (const char* kernel : {"Xgemm", "substitute"}) {
    idle_kernel = kernel;
    const Context context(devices_alone);
    ::testing::internal::CaptureStderr();
    expect_solution<double>(context, "posv", 200, 32);
    EXPECT_THAT(captured_stderr(), HasSubstr("gives a wrong result"));
    expect_busy(others, kernel);
  }
}

// The triangle is halved, and the NaN lies within a leaf.
TEST_F(Opencl, TrmmSpreadsNanOnlyAsFarAsBlas) {
  const Context context(devices_alone);
  constexpr Index n = 270;
  const Dense<double> a = random_matrix<double>(n, n, 1);
  const Dense<double> finite = random_matrix<double>(n, n, 2);
  Dense<double> b = finite;
  b(100, 200) = nan<double>;
  for (const Side side : {Side::Left, Side::Right}) {
    for (const Uplo uplo : {Uplo::Lower, Uplo::Upper}) {
      const bool left = side == Side::Left;
      Dense<double> expected = left ? triangle(uplo, a) * finite : finite * triangle(uplo, a);
      for (Index k = 0; k < n; ++k) {
        if (left && inside(uplo, k, 100)) expected(k, 200) = nan<double>;
        if (!left && inside(uplo, 200, k)) expected(100, k) = nan<double>;
      }
      const Matrix<double> product = spread(context, b, n);
      trmm(side, uplo, Diag::NonUnit, 1, spread(context, poisoned(uplo, a), n), product);
      EXPECT_TRUE(matches(load(product), expected, rounding<double>(n)));
    }
  }
}

TEST_F(Opencl, TrsmDividesByAPivotWithoutAReciprocal) {
  const Context context(devices_alone);
  const auto tiny = Dense<double>::of(12, 12, [](Index i, Index j) {
    return i == j ? 0x1p-1025 : i == j + 1 ? -0x1p-1027 : 0;
  });
  const Matrix<double> x = spread(context, tiny, 12);
  trsm(Side::Left, Uplo::Lower, Diag::NonUnit, 1, spread(context, tiny, 12), x);
  EXPECT_TRUE(matches(load(x), identity<double>(12), 1e-14));
}

TEST_F(Opencl, AMissingDeviceNamesThoseThatAreThere) {
  const auto start = [] { const Context context(devices_alone); };
  {
    const Variable which("STARPU_WORKERS_OPENCLID", "7");
    expect_error(Code::NotFound, "device 7, which is not available; the host has: ", start);
    expect_error(Code::NotFound, " 0 (" + name, start);
    const Variable nonsense("STARPU_WORKERS_OPENCLID", "first");
    expect_error(Code::IllegalValue, "not a list of numbers", start);
  }
  const Variable many("STARPU_NOPENCL", world_rank() == world_size() - 1 ? "7" : "1");
  expect_error(Code::NotFound, "7 OpenCL devices were asked for", start);
}

TEST_F(Opencl, TheHostsCoresAreNoDeviceUnlessAskedFor) {
  if (std::getenv("STARPU_OPENCL_ON_CPUS") == nullptr) GTEST_SKIP() << "the device is a GPU";
  const Variable unasked("STARPU_OPENCL_ON_CPUS", "");
  expect_error(Code::NotFound, "needs STARPU_OPENCL_ON_CPUS=1", [] { const Context context; });
  const Variable any("STARPU_NOPENCL", "");
  const Context context;
  expect_product<double>(context, 100, 32);
  EXPECT_TRUE(ledger.empty());
}

TEST_F(Opencl, ACardThatCudaUsesIsNotUsedAgain) {
  const Variable any("STARPU_NOPENCL", "");
  if (Context({.opencl = 0}).gpus() == 0) GTEST_SKIP() << "there is no CUDA GPU";
  EXPECT_THAT(Context().describe(), ::testing::Not(HasSubstr("OpenCL")));
  expect_error(Code::NotFound, "used through CUDA", [] { const Context context({.opencl = 1}); });
}

TEST_F(Opencl, StoredParametersReachClblastForTheContextsLife) {
  namespace fs = std::filesystem;
  std::string folder = fs::temp_directory_path() / "anole-opencl-XXXXXX";
  EXPECT_NE(mkdtemp(folder.data()), nullptr);
  const Variable where("ANOLE_TUNING_DIR", folder);
  const fs::path path = tuning_file(Context(devices_alone));
  const auto write = [&](int rows) {
    std::ofstream(path) << fmt::format(
        R"({{"format": "anole-tuning", "version": 1, "hardware": "{}",
        "cpu": {{"workers": 1, "gflops": 1, "gbytes_per_second": 1, "tiles": []}},
        "opencl": {{"device": "{}", "workers": 1, "gflops": 1, "gbytes_per_second": 1,
          "tiles": [{{"order": 1000, "tile": 333}}], "xgemm": {{"d": {{"MWG": {}, "NWG": 8, "KWG": 8,
          "KWI": 2, "MDIMC": 4, "NDIMC": 4, "MDIMA": 4, "NDIMB": 4, "VWM": 2, "VWN": 1, "SA": 1,
          "SB": 1, "STRM": 0, "STRN": 0}}}}}}}})",
        path.stem().string(), name, rows);
  };
  const auto rows_in_use = [&] {
    std::unordered_map<std::string, std::size_t> values;
    clblast::RetrieveParameters(devices[0], "Xgemm", clblast::Precision::kDouble, values);
    return values["MWG"];
  };
  const std::size_t own = rows_in_use();
  write(8);
  {
    const Context context(devices_alone);
    EXPECT_EQ(rows_in_use(), 8);
    EXPECT_EQ(context.tile_size(1400), 333);
  }
  EXPECT_EQ(rows_in_use(), own);
  write(4);
  ::testing::internal::CaptureStderr();
  const Context context(devices_alone);
  EXPECT_THAT(captured_stderr(), HasSubstr(world_rank() == 0 ? "do not divide" : ""));
  EXPECT_EQ(rows_in_use(), own);
  fs::remove_all(folder);
}

}  // namespace
}  // namespace anole::testing
