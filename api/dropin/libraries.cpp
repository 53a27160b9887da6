#include "api/dropin/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <atomic>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <vector>

namespace anole::dropin {
namespace {

std::atomic<void*> library = nullptr;
std::atomic<const Service*> loaded = nullptr;

Dl_info library_of(const void* address) {
  Dl_info found{};
  dladdr(address, &found);
  return found;
}

bool same_library(const void* x, const void* y) {
  return library_of(x).dli_fbase == library_of(y).dli_fbase;
}

// RTLD_NEXT overlooks what was opened with RTLD_LOCAL, as the modules of Python are.
void* find_in_any_library(const char* name) {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        if (object->dlpi_name[0] != 0) {
          static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        }
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    void* const handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    void* const found = dlsym(handle, name);
    if (found != nullptr && !same_library(found, &loaded)) return found;  // it stays open
    dlclose(handle);
  }
  return nullptr;
}

const Service* refuse(const char* cause) {
  std::fprintf(stderr, "anole: all calls are forwarded: %s\n", cause);
  return nullptr;
}

// Our kernels have 32-bit integers, so they must bind to their own BLAS if the program's has 64.
// They then also bind to the C library's `free`.
const Service* load() {
  const void* const blas = find_next("idamax_");
  const bool apart = blas != nullptr && has_wide_integers(blas);
  if (apart && !same_library(dlsym(RTLD_DEFAULT, "free"), dlsym(RTLD_DEFAULT, "qsort_r"))) {
    return refuse("the program has both 64-bit integers and an allocator of its own");
  }
  library = dlopen(ANOLE_LIBRARY, RTLD_LAZY | RTLD_LOCAL | (apart ? RTLD_DEEPBIND : 0));
  const auto* const found = static_cast<const Service*>(
      library == nullptr ? nullptr : dlsym(library, "chameleon_drop_in_service"));
  if (found != nullptr && std::strcmp(found->version, ANOLE_VERSION) == 0) return loaded = found;
  return refuse(found == nullptr ? dlerror() : ANOLE_LIBRARY " is not of version " ANOLE_VERSION);
}

}  // namespace

void* find_next(const char* name) {
  void* const next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : find_in_any_library(name);
}

void* find_ours(const char* name) { return dlsym(library, name); }

void* require_next(const char* name) {
  void* next = find_next(name);
  // The linker drops a BLAS whose only uses we define. Then libanole's own stands in.
  if (next == nullptr && service() != nullptr) next = find_ours(name);
  if (next != nullptr) return next;
  std::fprintf(stderr, "anole: no library after ours defines %s; link one\n", name);
  std::_Exit(127);  // as the loader does for an undefined symbol
}

std::string file_of(const void* address) {
  std::error_code ignored;
  return std::filesystem::canonical(library_of(address).dli_fname, ignored);
}

// The length below is 1 in its first 32 bits and negative in all 64, for which idamax returns 0.
bool has_wide_integers(const void* routine) {
  void* const handle = dlopen(library_of(routine).dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void* idamax = handle == nullptr ? nullptr : dlsym(handle, "idamax_");
  if (handle != nullptr) dlclose(handle);
  if (idamax == nullptr) idamax = find_next("idamax_");
  if (idamax == nullptr) return false;
  static_assert(std::endian::native == std::endian::little);
  const std::int64_t length = 1 - (std::int64_t{1} << 32);
  const std::int64_t step = 1;
  const double x = 1;
  using Idamax = int(const std::int64_t*, const double*, const std::int64_t*);
  return reinterpret_cast<Idamax*>(idamax)(&length, &x, &step) == 0;
}

const Service* service() {
  static const Service* const once = load();
  return once;
}

bool is_loaded() { return loaded != nullptr; }

bool in_kernel() { return is_loaded() && loaded.load()->in_kernel(); }

}  // namespace anole::dropin
