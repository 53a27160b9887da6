// A library calls another's function through a slot that the loader fills, and that its relocations
// name. We fill StarPU's slot for cudaDeviceReset again. The patched StarPU has none.
#include "runtime/starpu/device_reset.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <span>
#include <vector>

#include "runtime/report.hpp"

namespace anole::runtime::starpu {
namespace {

int no_reset() { return 0; }  // cudaSuccess

const Elf64_Phdr* segment(const dl_phdr_info& library, Elf64_Word type) {
  for (const Elf64_Phdr& header : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
    if (header.p_type == type) return &header;
  }
  return nullptr;
}

// A value of the dynamic section, or 0.
Elf64_Xword dynamic_entry(const dl_phdr_info& library, Elf64_Sxword tag) {
  const Elf64_Addr first = library.dlpi_addr + segment(library, PT_DYNAMIC)->p_vaddr;
  for (auto* entry = reinterpret_cast<const Elf64_Dyn*>(first); entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// Some loaders have added the library's address to these entries, and others have not.
template <class Row>
const Row* dynamic_table(const dl_phdr_info& library, Elf64_Sxword tag) {
  const Elf64_Addr place = dynamic_entry(library, tag);
  return reinterpret_cast<const Row*>(place < library.dlpi_addr ? library.dlpi_addr + place
                                                                : place);
}

// The loader has made the whole pages of the RELRO segment read-only.
void fill_slot(const dl_phdr_info& library, Elf64_Addr offset) {
  const Elf64_Addr size = getpagesize();
  const Elf64_Phdr* relro = segment(library, PT_GNU_RELRO);
  const bool read_only = relro != nullptr && relro->p_vaddr / size <= offset / size &&
                         offset / size < (relro->p_vaddr + relro->p_memsz) / size;
  void* const page = reinterpret_cast<void*>(library.dlpi_addr + offset / size * size);
  if (read_only && mprotect(page, size, PROT_READ | PROT_WRITE) != 0) {
    fail(Code::NotSupported, "{} cannot be kept from resetting the GPUs; use the patched StarPU",
         library.dlpi_name);
  }
  *reinterpret_cast<decltype(&no_reset)*>(library.dlpi_addr + offset) = no_reset;
  if (read_only) mprotect(page, size, PROT_READ);
}

std::vector<dl_phdr_info> starpu_libraries() {
  std::vector<dl_phdr_info> found;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        if (std::strstr(library->dlpi_name, "libstarpu") != nullptr) {
          static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*library);
        }
        return 0;
      },
      &found);
  return found;
}

}  // namespace

void disable_device_reset() {
  for (const dl_phdr_info& library : starpu_libraries()) {
    const auto* symbols = dynamic_table<Elf64_Sym>(library, DT_SYMTAB);
    const auto* names = dynamic_table<char>(library, DT_STRTAB);
    for (const auto& [table, bytes] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
      const std::span relocations(dynamic_table<Elf64_Rela>(library, table),
                                  dynamic_entry(library, bytes) / sizeof(Elf64_Rela));
      for (const Elf64_Rela& relocation : relocations) {
        const char* name = names + symbols[ELF64_R_SYM(relocation.r_info)].st_name;
        if (std::strcmp(name, "cudaDeviceReset") == 0) fill_slot(library, relocation.r_offset);
      }
    }
  }
}

}  // namespace anole::runtime::starpu
