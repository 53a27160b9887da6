#include "cli/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <vector>

namespace anole::cli {
namespace {

// In pixels.
constexpr int left = 160, plot_width = 900, width = left + plot_width + 30, top = 40, rank_gap = 8;
// The kernels that take longest get a colour each, and the others share the last.
constexpr std::array colours{"#4e79a7", "#f28e2b", "#59a14f", "#e15759", "#b07aa1",
                             "#edc948", "#76b7b2", "#9c755f", "#ff9da7", "#8c8c8c"};

struct Kernel {
  double time = 0;
  std::size_t colour = 0;
};

struct Lane {
  struct Task {
    double start, end;
    const Kernel* kernel;
  };
  std::string name;
  std::vector<Task> tasks;
};

struct Rank {
  std::string name;
  std::map<int, Lane> lanes;
};

// Times are in microseconds.
struct Timeline {
  std::map<int, Rank> ranks;
  std::map<std::string, Kernel> kernels;
  double first = std::numeric_limits<double>::infinity(), last = -first;
  long long tasks = 0, left_out = 0;

  [[nodiscard]] double span() const { return std::max(last - first, 1.0); }
  [[nodiscard]] double x(double time) const { return (time - first) / span() * plot_width; }
};

void add_event(Timeline& timeline, const nlohmann::json& event) {
  const std::string name = event.at("name");
  Rank& rank = timeline.ranks[event.at("pid")];
  if (event.at("ph") == "M") {
    if (name == "process_name") rank.name = event.at("args").at("name");
    if (name == "thread_name") rank.lanes[event.at("tid")].name = event.at("args").at("name");
  } else if (event.at("ph") == "X") {
    const double start = event.at("ts");
    const double end = start + event.at("dur").get<double>();
    if (start < 0 || end < start || !std::isfinite(end)) {
      throw std::runtime_error(fmt::format("a task lasts from {} to {}", start, end));
    }
    Kernel& kernel = timeline.kernels[name];
    kernel.time += end - start;
    rank.lanes[event.at("tid")].tasks.push_back({start, end, &kernel});
    timeline.first = std::min(timeline.first, start);
    timeline.last = std::max(timeline.last, end);
    ++timeline.tasks;
  }
}

Timeline read_timeline(const std::string& path) {
  using nlohmann::json;
  Timeline timeline;
  // Each event is dropped once it is read, so that a large file takes little memory.
  bool in_events = false;
  const auto take = [&](int depth, json::parse_event_t step, json& value) {
    if (depth == 1 && step == json::parse_event_t::key) in_events = value == "traceEvents";
    if (!in_events || depth != 2 || step != json::parse_event_t::object_end) return true;
    add_event(timeline, value);
    return false;
  };
  try {
    std::ifstream file(path);
    if (!file) throw std::runtime_error(std::strerror(errno));
    timeline.left_out =
        json::parse(file, take).value("/otherData/tasks_left_out"_json_pointer, 0LL);
    if (timeline.tasks == 0) throw std::runtime_error("it has no tasks");
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot draw the trace {}: {}", path, error.what()));
  }
  return timeline;
}

// The start of valid UTF-8, as XML's text.
std::string escaped(std::string_view text, int most_characters) {
  std::string result;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const auto byte = static_cast<unsigned char>(text[k]);
    if ((byte & 0xC0) != 0x80 && most_characters-- == 0) return result + "…";
    if (text.substr(k, 3) == "\uFFFE" || text.substr(k, 3) == "\uFFFF") {  // XML has neither
      result += "\uFFFD";
      k += 2;
    } else if (byte == '<' || byte == '>' || byte == '&') {
      result += fmt::format("&#{};", byte);
    } else {
      result += byte < ' ' ? ' ' : text[k];
    }
  }
  return result;
}

std::string label(double x, double y, std::string_view text, std::string_view style = "") {
  return fmt::format("<text x=\"{:g}\" y=\"{:g}\"{}>{}</text>\n", x, y, style, text);
}

// A time, in the unit that suits a timeline of this span.
std::string duration(double time, double span) {
  if (span >= 1e6) return fmt::format("{:.4g} s", time / 1e6);
  return span >= 1e3 ? fmt::format("{:.4g} ms", time / 1e3) : fmt::format("{:.4g} µs", time);
}

// Gives each kernel its colour, and returns the legend's entries.
std::vector<std::string> choose_colours(Timeline& timeline) {
  std::vector<std::pair<const std::string, Kernel>*> kernels;
  double total = std::numeric_limits<double>::min();
  for (auto& kernel : timeline.kernels) {
    kernels.push_back(&kernel);
    total += kernel.second.time;
  }
  std::ranges::stable_sort(kernels, std::greater{},
                           [](auto* kernel) { return kernel->second.time; });
  std::array<double, colours.size()> times{};
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    Kernel& kernel = kernels[k]->second;
    kernel.colour = std::min(k, colours.size() - 1);
    times[kernel.colour] += kernel.time;
  }
  std::vector<std::string> entries;
  for (std::size_t k = 0; k < std::min(kernels.size(), colours.size()); ++k) {
    const bool shared = k + 1 == colours.size() && kernels.size() > colours.size();
    entries.push_back(fmt::format("{} {:.1f}%", shared ? "others" : escaped(kernels[k]->first, 16),
                                  100 * times[k] / total));
  }
  return entries;
}

using Paths = std::array<std::string, colours.size()>;

// A wide task is a box. The narrow ones are summed by column of pixels: a column has the colour
// that took longest in it, and is as high as they kept the worker busy.
void draw_lane(const Timeline& timeline, const Lane& lane, int bottom, int height, Paths& paths) {
  const auto box = [&](std::size_t colour, double x, double across, int up) {
    paths[colour] += fmt::format("M{:.5g} {}v-{}h{:.4g}v{}z", left + x, bottom, up, across, up);
  };
  constexpr double wide = 3, gap = 0.5;
  std::vector<std::array<double, colours.size()>> columns(plot_width);
  for (const auto& [start, end, kernel] : lane.tasks) {
    const double from = timeline.x(start);
    const double to = timeline.x(end);
    if (to - from >= wide) {
      box(kernel->colour, from, to - from - gap, height);
      continue;
    }
    for (int x = static_cast<int>(from); x < to && x < plot_width; ++x) {
      columns[x][kernel->colour] += std::min(to, x + 1.0) - std::max<double>(from, x);
    }
  }
  const auto look = [&](int x) {
    double busy = 0;
    for (const double time : columns[x]) busy += time;
    return std::pair(std::ranges::max_element(columns[x]) - columns[x].begin(),
                     static_cast<int>(std::ceil(std::min(busy, 1.0) * height)));
  };
  for (int x = 0, next = 0; x < plot_width; x = next) {
    const auto run = look(x);
    while (next < plot_width && look(next) == run) ++next;
    if (run.second > 0) box(run.first, x, next - x, run.second);
  }
}

// Each of these draws from `y` down, and moves it past what it drew.
std::string draw_lanes(const Timeline& timeline, int& y) {
  int lanes = 1;
  for (const auto& [id, rank] : timeline.ranks) lanes += static_cast<int>(rank.lanes.size());
  const int pitch = std::clamp(900 / lanes, 3, 22);
  const int height = pitch - (pitch > 8 ? 2 : 1);
  constexpr int line = 12;
  std::string svg;
  Paths paths;
  for (const auto& [id, rank] : timeline.ranks) {
    const int rank_top = y;
    svg += label(10, y + height / 2.0 + 4, escaped(rank.name, 9), R"( font-weight="bold")");
    int labelled = y - line;
    for (const auto& [thread, lane] : rank.lanes) {
      svg += fmt::format("<path d=\"M{} {}h{}v{}H{}z\" fill=\"#f0f0f0\"/>\n", left, y, plot_width,
                         height, left);
      if (y >= labelled + line) {
        svg +=
            label(left - 6, y + height / 2.0 + 4, escaped(lane.name, 16), R"( text-anchor="end")");
        labelled = y;
      }
      draw_lane(timeline, lane, y + height, height, paths);
      y += pitch;
    }
    y = std::max(y + rank_gap, rank_top + line);
  }
  for (std::size_t k = 0; k < colours.size(); ++k) {
    if (!paths[k].empty())
      svg += fmt::format("<path fill=\"{}\" d=\"{}\"/>\n", colours[k], paths[k]);
  }
  return svg;
}

std::string draw_axis(const Timeline& timeline, int& y) {
  const double span = timeline.span();
  double step = std::pow(10, std::floor(std::log10(span / 10)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (span / step > 10) step *= factor;
  }
  std::string ticks = fmt::format("M{} {}h{}", left, y, plot_width);
  std::string svg;
  for (int k = 0; k * step <= span; ++k) {
    const double x = left + k * step / span * plot_width;
    ticks += fmt::format("M{:.5g} {}v4", x, y);
    svg += label(x, y + 17, duration(k * step, span), R"( text-anchor="middle")");
  }
  y += 34;
  return svg + fmt::format("<path d=\"{}\" stroke=\"#555\"/>\n", ticks);
}

std::string draw_legend(const std::vector<std::string>& entries, int& y) {
  constexpr int per_row = 5, row_height = 18;
  std::string svg;
  for (int k = 0; k < std::ssize(entries); ++k) {
    const int x = left + k % per_row * (plot_width / per_row);
    if (k > 0 && k % per_row == 0) y += row_height;
    svg += fmt::format(R"(<path d="M{} {}h11v11h-11z" fill="{}"/>)", x, y, colours[k]);
    svg += label(x + 16, y + 10, entries[k]);
  }
  y += row_height + 6;
  return svg;
}

}  // namespace

void draw_timeline(const std::string& json_file, const std::string& svg_file) {
  Timeline timeline = read_timeline(json_file);
  const std::vector<std::string> entries = choose_colours(timeline);
  std::string title =
      fmt::format("{} tasks in {}", timeline.tasks, duration(timeline.span(), timeline.span()));
  if (timeline.left_out > 0) title += fmt::format("; {} more were not recorded", timeline.left_out);

  int y = top;
  std::string body = label(left, top - 14, title, R"( font-size="14" font-weight="bold")");
  body += draw_lanes(timeline, y);
  body += draw_axis(timeline, y);
  body += draw_legend(entries, y);

  std::ofstream file(svg_file);
  file << fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} "
      "{1}\" "
      "font-family=\"sans-serif\" font-size=\"11\" fill=\"#222\">\n"
      "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
      width, y, body);
  if (file) file.close();
  if (!file) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", svg_file, std::strerror(errno)));
  }
}

}  // namespace anole::cli
