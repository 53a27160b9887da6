#include "control/tuning_file.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <anole/tuning.hpp>
#include <filesystem>
#include <fstream>
#include <utility>

#include "control/storage.hpp"
#include "runtime/environment.hpp"
#include "runtime/report.hpp"

namespace anole::detail {
namespace {

namespace fs = std::filesystem;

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
std::string hardware(const runtime::RankResources& share) {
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
  require(parse_tuning(text).hardware == key, "it is for other hardware");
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

Tuning load_tuning(const runtime::Communicator& communicator, const runtime::RankResources& share) {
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
    const StoredTuning theirs = parse_tuning(texts[rank]);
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
