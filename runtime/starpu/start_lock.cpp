#include "runtime/starpu/start_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "runtime/placement.hpp"
#include "runtime/report.hpp"

namespace anole::runtime::starpu {
namespace {

const std::string below_home = "/.starpu/sampling";

// Where StarPU would store the timings; empty without a home.
std::string sampling_folder() {
  if (environment::text("STARPU_PERF_MODEL_DIR")) return getenv("STARPU_PERF_MODEL_DIR");
  for (const char* name : {"XDG_CACHE_HOME", "STARPU_HOME", "HOME"}) {
    if (environment::text(name)) return getenv(name) + below_home;
  }
  return {};
}

// In a folder that all users share, another may have taken the name.
bool make_private(const std::string& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid();
}

}  // namespace

StartLock::StartLock(environment::Overrides& variables) {
  if (lock(sampling_folder())) return;
  const std::string temporary = environment::text("TMPDIR").value_or("/tmp");
  for (const char* shared : {temporary.c_str(), "/tmp", "/dev/shm"}) {
    const std::string home = fmt::format("{}/anole-{}", shared, geteuid());
    if (!make_private(home) || !lock(home + below_home)) continue;
    variables.set("STARPU_PERF_MODEL_DIR", home + below_home);
    variables.set("XDG_CACHE_HOME", home);  // or StarPU would still read, and lock, the usual one
    return;
  }
  fail(Code::Filesystem,
       "StarPU needs a writable folder with file locks, and neither '{}' nor {} is one; set "
       "STARPU_PERF_MODEL_DIR",
       sampling_folder(), temporary);
}

StartLock::~StartLock() { close(file_); }

// It is the kind of lock that StarPU takes, so StarPU's will work if this one does.
bool StartLock::lock(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) return false;
  file_ = open((folder + '/' + host_name() + ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (file_ < 0) return false;
  struct flock whole {};
  whole.l_type = F_WRLCK;
  while (fcntl(file_, F_SETLKW, &whole) != 0) {
    if (errno == EINTR) continue;
    close(file_);
    return false;
  }
  return true;
}

}  // namespace anole::runtime::starpu
