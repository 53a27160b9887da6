#include "api/dropin/symbol.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "api/dropin/verbose.hpp"

namespace anole::dropin {
namespace {

constexpr int default_minimum = 1024;

std::atomic<Symbol*> newest = nullptr;
std::atomic<void*> library = nullptr;
std::atomic<const Service*> loaded = nullptr;

// As libanole reads its variables: blanks do not matter, and an empty one is unset.
int integer(const char* name, int most, int otherwise) {
  const char* const text = std::getenv(name);
  constexpr auto blanks = " \t\r\n";
  if (text == nullptr || text[std::strspn(text, blanks)] == 0) return otherwise;
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  if (end[std::strspn(end, blanks)] == 0 && 0 <= value && value <= most) return value;
  std::fprintf(stderr, "anole: %s=%s is not an integer from 0 to %d; taking %d\n", name, text, most,
               otherwise);
  return otherwise;
}

struct Wishes {
  int minimum = integer("ANOLE_DROPIN_MIN", INT_MAX, default_minimum);
  bool verbose = dropin::verbose();
  pid_t process = getpid();
};

const Wishes& wishes() {
  static const Wishes read;
  return read;
}

Dl_info library_of(const void* address) {
  Dl_info found{};
  dladdr(address, &found);
  return found;
}

bool is_mine(const void* address) {
  return library_of(address).dli_fbase == library_of(&newest).dli_fbase;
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
    if (found != nullptr && !is_mine(found)) return found;  // it stays open, since we call it
    dlclose(handle);
  }
  return nullptr;
}

// Libraries with 64-bit integers use the same names, so we ask the BLAS that `routine` works with.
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

const Service* load() {
  library = dlopen(ANOLE_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  const auto* const found = static_cast<const Service*>(
      library == nullptr ? nullptr : dlsym(library, "chameleon_drop_in_service"));
  if (found != nullptr && std::strcmp(found->version, ANOLE_VERSION) == 0) return loaded = found;
  std::fprintf(stderr, "anole: all calls are forwarded: %s\n",
               found == nullptr ? dlerror() : ANOLE_LIBRARY " is not of version " ANOLE_VERSION);
  return nullptr;
}

[[gnu::destructor]] void at_exit() { Symbol::report(); }

}  // namespace

void* find_next(const char* name) {
  void* const next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : find_in_any_library(name);
}

void* find_ours(const char* name) { return dlsym(library, name); }

const Service* service() {
  static const Service* const once = load();
  return once;
}

void* Symbol::next() {
  if (next_ != nullptr) return next_;
  void* next = find_next(mangled_);
  // The linker drops a BLAS whose only uses we define. Then libanole's own stands in.
  if (next == nullptr && service() != nullptr) next = find_ours(mangled_);
  if (next == nullptr) {
    std::fprintf(stderr, "anole: no library after ours defines %s; link one\n", mangled_);
    std::_Exit(127);  // as the loader does for an undefined symbol
  }
  if (next_.exchange(next) != nullptr) return next;
  older_ = newest.exchange(this);
  if (!wishes().verbose && wishes().minimum > 0) gate_ = wishes().minimum;
  return next;
}

bool Symbol::admits(int size) {
  if (const Service* const known = loaded; known != nullptr && known->in_kernel()) return false;
  if (std::max(size, 0) >= wishes().minimum && has_our_integers()) return true;
  ++forwarded_;
  return false;
}

bool Symbol::has_our_integers() {
  if (integer_bits_ == 0) integer_bits_ = has_wide_integers(next()) ? 64 : 32;
  static std::atomic_flag said;
  if (integer_bits_ == 64 && !said.test_and_set()) {
    std::fprintf(stderr, "anole: calls are forwarded: %s has 64-bit integers\n",
                 library_of(next()).dli_fname);
  }
  return integer_bits_ == 32;
}

bool Symbol::serves(Call call) {
  call.name = name_;
  call.precision = name_[name_[0] == 'p' ? 1 : 0];
  for (char* letter : {&call.side, &call.uplo, &call.transa, &call.transb, &call.diag, &call.job}) {
    if ('a' <= *letter && *letter <= 'z') *letter += 'A' - 'a';
  }
  const bool served = service() != nullptr && !service()->in_kernel() && offer(*service(), call);
  ++(served ? served_ : forwarded_);
  return served;
}

void Symbol::report() {
  if (!verbose() || wishes().process != getpid()) return;
  bool called = false;
  for (const Symbol* symbol = newest; symbol != nullptr; symbol = symbol->older_) {
    if (symbol->served_ + symbol->forwarded_ == 0) continue;
    std::fprintf(stderr, "%s served %ld forwarded %ld\n", symbol->name_, symbol->served_.load(),
                 symbol->forwarded_.load());
    called = true;
  }
  if (called) return;
  std::fprintf(stderr,
               "anole: no call of %s has reached %s; it sees only the Fortran names, such as "
               "dgemm_, of shared libraries\n",
               program_invocation_short_name, library_of(&newest).dli_fname);
}

}  // namespace anole::dropin
