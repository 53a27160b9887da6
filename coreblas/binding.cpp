#include "coreblas/binding.hpp"

#include <dlfcn.h>

namespace anole::coreblas {
namespace {

Dl_info symbol_at(void* address) {
  Dl_info found{};
  dladdr(address, &found);
  return found;
}

}  // namespace

void* in_whole_library(void* routine) noexcept {
  // Only a whole library has so rare a routine.
  static const Dl_info rare = symbol_at(reinterpret_cast<void*>(cblas_ztbsv));
  const Dl_info given = symbol_at(routine);
  if (given.dli_fbase == rare.dli_fbase || given.dli_sname == nullptr) return routine;
  void* const library = dlopen(rare.dli_fname, RTLD_LAZY | RTLD_NOLOAD);  // it stays open
  void* const found = library == nullptr ? nullptr : dlsym(library, given.dli_sname);
  return found != nullptr ? found : routine;
}

}  // namespace anole::coreblas
