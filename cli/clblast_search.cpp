#include "cli/clblast_search.hpp"

#include <fmt/format.h>

#include "bench/benchmark.hpp"

namespace anole::cli {
namespace {

// A group of `down` x `across` threads computes a block of C, in vectors of `width`.
struct Blocking {
  int rows, cols, down, across, width;
  bool staged;  // through local memory

  [[nodiscard]] nlohmann::ordered_json parameters() const {
    const int local = staged ? 1 : 0;
    return {{"MWG", rows},     {"NWG", cols},   {"KWG", 16},       {"KWI", 2},     {"MDIMC", down},
            {"NDIMC", across}, {"MDIMA", down}, {"NDIMB", across}, {"VWM", width}, {"VWN", width},
            {"SA", local},     {"SB", local},   {"STRM", local},   {"STRN", local}};
  }
};

// Each takes seconds to compile, so CLBlast's own search, of thousands, is out of reach.
constexpr std::array<Blocking, 8> blockings{{{128, 128, 16, 16, 2, true},
                                             {64, 64, 8, 8, 2, true},
                                             {128, 64, 16, 8, 2, true},
                                             {128, 128, 16, 16, 4, true},
                                             {64, 64, 16, 16, 2, true},
                                             {64, 64, 8, 8, 4, false},
                                             {64, 32, 8, 8, 4, true},
                                             {32, 32, 8, 8, 2, true}}};

// Seconds for a product of order n; infinite if the device refuses it, or gets it wrong.
template <Scalar T>
double time_product(Index n) {
  const Context context({.cpus = 0});
  const Layout layout{.tile = std::min<Index>(n, 2048)};
  const Matrix<T> a(context, n, n, layout);
  const Matrix<T> c(context, n, n, layout);
  Dense<T> x = random_matrix<T>(n, 1, 2);
  Dense<T> y(n, 1);
  Times times(4);
  try {
    plrnt(a, 1);
    for (double& time : times) time = seconds([&] { gemm(1, a, a, 0, c); });
    gemm(1, c, Matrix<T>::wrap(context, x.tile(), layout.tile), 0,
         Matrix<T>::wrap(context, y.tile(), layout.tile));
  } catch (const Error&) {
    return HUGE_VAL;
  }
  const Dense<T> whole = random_matrix<T>(n, n, 1);
  return agree(y, whole * (whole * x)) ? median(times) : HUGE_VAL;
}

}  // namespace

void search_clblast(bool double_precision, double budget,
                    const std::function<void(const nlohmann::ordered_json&)>& adopt) {
  auto best = nlohmann::ordered_json::object();
  const auto search = [&](const char* precision, auto time_at, double left) {
    adopt(best);
    // The parameters are for large products only, which a slow device can barely afford.
    const Index n = time_at(512) < 0.005 ? 4096 : 1280;
    const auto attempt = [&](const std::string& name) {
      double time = 0;
      left -= seconds([&] { time = time_at(n); });
      fmt::print("OpenCL: {}gemm with {}: {:.1f} Gflop/s\n", precision, name,
                 2e-9 * std::pow(n, 3) / time);
      std::fflush(stdout);
      return time;
    };
    double best_time = attempt("CLBlast's parameters");
    for (const Blocking& b : blockings) {
      adopt({{precision, b.parameters()}});
      const double time = attempt(fmt::format("{} x {} on {} x {} threads, by {}", b.rows, b.cols,
                                              b.down, b.across, b.width));
      if (time < clearly * best_time) best[precision] = b.parameters(), best_time = time;
      if (left < 0) break;
    }
  };
  if (double_precision) search("d", time_product<double>, budget /= 2);
  search("s", time_product<float>, budget);
  adopt(best);
}

}  // namespace anole::cli
