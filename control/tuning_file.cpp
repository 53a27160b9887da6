#include "control/tuning_file.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <anole/tuning.hpp>
#include <bit>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "control/storage.hpp"
#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// ASCII letters and digits, with one dash for each run of anything else.
std::string slug(std::string_view text) {
  std::string result;
  for (const char c : text.substr(0, 80)) {
    if (('0' <= c && c <= '9') || ('a' <= (c | ' ') && (c | ' ') <= 'z')) {
      result += c;
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  if (result.ends_with('-')) result.pop_back();
  return result;
}

std::string cpu_model() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("model name") || line.starts_with("CPU part")) {  // x86, or Arm
      return line.substr(line.find(':') + 1);
    }
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

// The key of the stored files: a change here would orphan them all.
std::string hardware(const runtime::Share& share) {
  return fmt::format("{}_{}_{}", slug(cpu_model()), sysconf(_SC_NPROCESSORS_CONF),
                     share.gpus.empty() ? "no-GPU" : slug(share.gpus[0].name));
}

fs::path path_for(const std::string& key) {
  const std::string name = key + ".json";
  if (const auto folder = environment::text("ANOLE_TUNING_DIR")) return fs::path(*folder) / name;
  const fs::path cache = environment::text("XDG_CACHE_HOME").value_or("");
  if (cache.is_absolute()) return cache / "anole" / name;
  const auto home = environment::text("HOME");
  return home ? fs::path(*home) / ".cache" / "anole" / name : fs::path();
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
  for (const char* precision : {"s", "d", "c", "z"}) {
    if (!section.contains("xgemm") || !section["xgemm"].contains(precision)) continue;
    tuning.measured.clblast[*precision] = xgemm(section["xgemm"][precision]);
  }
}

struct Stored {
  std::string hardware;
  Tuning tuning;
};

// Throws, with the reason, unless the text is a sound file of a known version.
Stored parse(const std::string& text) {
  const json file = json::parse(text, nullptr, false);
  require(file.is_object(), "it is not a JSON object");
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

// The text of a sound file for this hardware, or none if there is no file.
std::string read(const fs::path& path, const std::string& key) {
  std::error_code unreachable;
  const fs::file_status status = fs::status(path, unreachable);
  if (!fs::exists(status)) return {};
  require(fs::is_regular_file(status), "it is not a regular file");
  require(fs::file_size(path) <= 65536, "it is larger than 64 KiB");
  std::ifstream file(path, std::ios::binary);
  require(file.is_open(), "it cannot be read");
  std::string text(std::istreambuf_iterator<char>(file), {});
  require(parse(text).hardware == key, "it is for other hardware");
  return text;
}

// One warning for all ranks, and for all contexts of a process.
void warn_once(const runtime::Communicator& communicator, const std::string& mine) {
  static std::string last;
  for (const std::string& complaint : communicator.gather_bytes(mine).bytes) {
    if (complaint.empty()) continue;
    if (std::exchange(last, complaint) != complaint && communicator.rank() == 0) {
      warn("{}; 'anole tune' writes a new one", complaint);
    }
    return;
  }
}

}  // namespace

Tuning load_tuning(const runtime::Communicator& communicator, const runtime::Share& share) {
  const std::string key = hardware(share);
  const std::string path = path_for(key);
  const std::string place =
      communicator.size() > 1 ? fmt::format("{} of rank {}", path, communicator.rank()) : path;
  std::string text;
  std::string complaint;
  try {
    text = read(path, key);
  } catch (const std::exception& error) {
    complaint = fmt::format("the tuning file {} is ignored: {}", place, error.what());
  }
  if (!communicator.any(!text.empty() || !complaint.empty())) return {};
  warn_once(communicator, complaint);

  // Of the files that have something to say, the lowest rank's counts.
  Tuning agreed;
  const auto texts = communicator.gather_bytes(text).bytes;
  const auto places = communicator.gather_bytes(place).bytes;
  for (std::size_t rank = texts.size(); rank-- > 0;) {
    if (texts[rank].empty()) continue;
    const Stored theirs = parse(texts[rank]);
    if (theirs.hardware == key) agreed.measured = theirs.tuning.measured;
    if (!theirs.tuning.cpu_tiles.empty()) agreed.cpu_tiles = theirs.tuning.cpu_tiles;
    if (!theirs.tuning.gpu_tiles.empty()) agreed.gpu_tiles = theirs.tuning.gpu_tiles;
    if (!theirs.tuning.opencl_tiles.empty()) agreed.opencl_tiles = theirs.tuning.opencl_tiles;
    agreed.source = places[rank];
  }
  return agreed;
}

}  // namespace anole::detail

std::string anole::tuning_file(const Context& context) {
  return detail::path_for(detail::hardware(detail::Internals::engine(context)->share()));
}
