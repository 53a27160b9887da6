#include "compute/io/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <system_error>

namespace anole::detail {
namespace {

[[noreturn]] void cannot(const char* verb, const std::string& name, std::string_view cause) {
  fail(Code::Filesystem, "cannot {} {}: {}", verb, name, cause);
}

std::string last_error() { return std::generic_category().message(errno); }

// The file that a link leads to is replaced, and not the link.
std::filesystem::path behind_links(std::filesystem::path path) {
  constexpr int most_links = 40;
  for (int k = 0; k < most_links; ++k) {
    std::error_code no_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

}  // namespace

File::File(const std::string& path, Mode mode, std::string name)
    : name_(std::move(name)), mode_(mode) {
  const int access = mode == Mode::Read ? O_RDONLY : O_WRONLY;
  const int creation = mode == Mode::Create ? O_CREAT | O_EXCL : 0;
  // Opening a pipe would otherwise wait for its other end.
  descriptor_ = open(path.c_str(), access | creation | O_CLOEXEC | O_NONBLOCK, 0666);
  check(descriptor_ >= 0);
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    cannot(mode == Mode::Read ? "read" : "write", name_, "it is not a regular file");
  }
  size_ = status.st_size;
}

File::~File() { close(descriptor_); }

void File::check(bool succeeded) const {
  if (!succeeded) cannot(mode_ == Mode::Read ? "read" : "write", name_, last_error());
}

void File::read(Index offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    check(count >= 0);
    if (count == 0) cannot("read", name_, "it has shrunk since it was opened");
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string File::read_up_to(Index offset, Index count) const {
  std::string bytes(std::clamp<Index>(size_ - offset, 0, count), '\0');
  read(offset, bytes);
  return bytes;
}

void File::prefetch(Index offset, Index count) const {
  posix_fadvise(descriptor_, offset, count, POSIX_FADV_WILLNEED);
}

void File::write(Index offset, std::span<const char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    check(count >= 0);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void File::resize(Index size) const {
  check(fallocate(descriptor_, 0, 0, size) == 0 || errno == EOPNOTSUPP);
  check(ftruncate(descriptor_, size) == 0);
}

void File::sync() const { check(fsync(descriptor_) == 0); }

Replacement::Replacement(const std::string& path, std::string_view header, Index size)
    : name_(path) {
  require(!path.empty(), "the path is empty");
  const std::filesystem::path target = std::filesystem::absolute(behind_links(path));
  target_ = target;
  struct stat old {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) cannot("write", name_, last_error());
  if (exists && !S_ISREG(old.st_mode)) cannot("write", name_, "it is not a regular file");
  if (exists && access(target_.c_str(), W_OK) != 0) cannot("write", name_, last_error());

  const std::string temporary =
      target.parent_path() /
      fmt::format("{:.50}.{:08x}.part", target.filename().string(), std::random_device()());
  const File file(temporary, File::Mode::Create, name_);
  try {
    if (exists) chmod(temporary.c_str(), old.st_mode & ALLPERMS);
    file.resize(size);
    file.write(0, header);
    file.sync();
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
  temporary_ = temporary;
}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void Replacement::commit() {
  if (rename(temporary_.c_str(), target_.c_str()) != 0) cannot("write", name_, last_error());
  temporary_.clear();
  // The new name survives a power cut once its folder is on the disk. Not every folder can be
  // opened.
  const int folder =
      open(std::filesystem::path(target_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string quoted = "'";
  for (const unsigned char c : text.substr(0, longest)) {
    quoted += ' ' <= c && c <= '~' ? fmt::format("{:c}", c) : fmt::format("\\x{:02X}", c);
  }
  return quoted + (text.size() > longest ? "...'" : "'");
}

}  // namespace anole::detail
