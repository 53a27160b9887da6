// Apart from tuning_file.cpp, so that testing/fuzz can compile it without a runtime.
#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "control/tuning_file.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

using nlohmann::json;

json document(const std::string& text) {
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    // Without the exception's name, and without its quotation of raw bytes.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    fail(Code::IllegalValue, "it is not a JSON object: {:.200}",
         cause.substr(0, cause.find("; last read")));
  }
}

double number(const json& object, const char* name, double least, double most) {
  require(object.contains(name) && object[name].is_number(), "it has no number '{}'", name);
  const double value = object[name];
  require(least <= value && value <= most, "'{}' is {}, not within {} to {}", name, value, least,
          most);
  return value;
}

int integer(const json& object, const char* name, int least, int most) {
  const double value = number(object, name, least, most);
  require(value == std::floor(value), "'{}' is {}, not an integer", name, value);
  return static_cast<int>(value);
}

runtime::Measured::Speed speed(const json& unit, double most) {
  return {.flops = 1e9 * number(unit, "gflops", 1e-3, most),
          .bandwidth = 1e9 * number(unit, "gbytes_per_second", 1e-3, most)};
}

std::vector<TunedTile> tiles(const json& unit) {
  require(unit.contains("tiles") && unit["tiles"].is_array(), "it has no list 'tiles'");
  const double workers = integer(unit, "workers", 1, 1 << 16);
  std::vector<TunedTile> table;
  int order = 0;
  for (const json& entry : unit["tiles"]) {
    order = integer(entry, "order", std::max(order + 1, 32), 1 << 20);
    const int tile = integer(entry, "tile", std::max(order / 256, 32), std::min(order, 8192));
    table.push_back({order / std::sqrt(workers), tile});
  }
  return table;
}

// CLBlast checks none of this, and computes nonsense if a block does not divide among its threads.
clblas::Parameters xgemm(const json& values) {
  clblas::Parameters p{{"GEMMK", 0}, {"KREG", 1}};
  for (const char* name : {"SA", "SB", "STRM", "STRN"}) p[name] = integer(values, name, 0, 1);
  for (const char* name : {"VWM", "VWN"}) p[name] = integer(values, name, 1, 8);
  for (const char* name : {"MWG", "NWG", "KWG", "KWI", "MDIMC", "NDIMC", "MDIMA", "NDIMB"}) {
    p[name] = integer(values, name, 1, 128);
  }
  for (const auto& [name, value] : p) {
    require(value == 0 || std::has_single_bit(value), "'{}' is {}, not a power of 2", name, value);
  }
  const auto [fewer, more] = std::minmax(p["MDIMA"], p["NDIMB"]);
  const std::size_t threads = p["MDIMC"] * p["NDIMC"];
  require(p["KWI"] <= p["KWG"] && more <= threads && threads <= fewer * p["KWG"] &&
              std::max(p["MDIMC"], p["MDIMA"]) * p["VWM"] <= p["MWG"] &&
              std::max(p["NDIMC"], p["NDIMB"]) * p["VWN"] <= p["NWG"],
          "the blocks of 'xgemm' do not divide among its threads");
  return p;
}

void read_opencl(const json& section, Tuning& tuning) {
  require(section.contains("device") && section["device"].is_string(), "'opencl' names no device");
  tuning.measured.opencl_name = section["device"];
  if (section.contains("gflops")) {
    tuning.measured.opencl = speed(section, 1e7);
    tuning.opencl_tiles = tiles(section);
  }
  if (!section.contains("xgemm")) return;
  require(section["xgemm"].is_object(), "'xgemm' is not an object");
  for (const char* precision : {"s", "d", "c", "z"}) {
    if (!section["xgemm"].contains(precision)) continue;
    tuning.measured.clblast[*precision] = xgemm(section["xgemm"][precision]);
  }
}

}  // namespace

StoredTuning parse_tuning(const std::string& text) {
  const json file = document(text);
  require(file.is_object(), "it is not a JSON object at the top level");
  require(file.contains("format") && file["format"] == "anole-tuning", "it is not a tuning file");
  const int version = integer(file, "version", 0, 1 << 30);
  require(version == 1, "it has version {}, and this release reads version 1", version);
  require(file.contains("hardware") && file["hardware"].is_string(), "it names no hardware");
  require(file.contains("cpu"), "it has no section 'cpu'");
  Tuning tuning{.measured = {.core = speed(file["cpu"], 1e4)}, .cpu_tiles = tiles(file["cpu"])};
  if (file.contains("gpu")) {
    tuning.measured.gpu = speed(file["gpu"], 1e7);
    tuning.measured.streams = integer(file["gpu"], "streams", 1, 32);
    tuning.gpu_tiles = tiles(file["gpu"]);
  }
  if (file.contains("opencl")) read_opencl(file["opencl"], tuning);
  return {file["hardware"], tuning};
}

}  // namespace anole::detail
