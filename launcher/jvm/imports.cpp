#include "jlaunch/jvm/imports.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace jlaunch {
namespace {

template <typename Type>
Type* at_address(Elf64_Addr address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

Elf64_Xword dynamic_entry(const link_map& library, Elf64_Sxword tag) {
  for (const Elf64_Dyn* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// Where the dynamic section is read-only, the loader leaves its addresses relative.
template <typename Type>
const Type* dynamic_table(const link_map& library, Elf64_Sxword tag) {
  const Elf64_Addr address = dynamic_entry(library, tag);
  return at_address<const Type>(address < library.l_addr ? library.l_addr + address : address);
}

std::span<const Elf64_Rela> relocations(const link_map& library, Elf64_Sxword start, Elf64_Sxword size) {
  return {dynamic_table<Elf64_Rela>(library, start), dynamic_entry(library, size) / sizeof(Elf64_Rela)};
}

// Whether the loader made this whole page read-only once it had filled it in.
bool is_sealed(Elf64_Addr page) {
  const auto holds = [](dl_phdr_info* object, std::size_t, void* data) -> int {
    const Elf64_Addr last_byte = *static_cast<Elf64_Addr*>(data) + getpagesize() - 1;
    for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const Elf64_Addr offset = last_byte - (object->dlpi_addr + segment.p_vaddr);
      if (segment.p_type == PT_GNU_RELRO && offset < segment.p_memsz) return 1;
    }
    return 0;
  };
  return dl_iterate_phdr(holds, &page) != 0;
}

void* exchange_slot(Elf64_Addr slot, void* value) {
  const Elf64_Addr page = slot - slot % getpagesize();
  const bool sealed = is_sealed(page);
  if (sealed && mprotect(at_address<void>(page), 1, PROT_READ | PROT_WRITE) != 0) return nullptr;
  void* before = __atomic_exchange_n(at_address<void*>(slot), value, __ATOMIC_SEQ_CST);
  if (sealed) mprotect(at_address<void>(page), 1, PROT_READ);
  return before;
}

}  // namespace

void* redirect_vm_import(std::string_view name, void* replacement) {
  Dl_info place{};
  link_map* libjvm = nullptr;
  void* inside = dlsym(RTLD_DEFAULT, "JNI_CreateJavaVM");
  if (dladdr1(inside, &place, reinterpret_cast<void**>(&libjvm), RTLD_DL_LINKMAP) == 0) return nullptr;
  const auto* symbols = dynamic_table<Elf64_Sym>(*libjvm, DT_SYMTAB);
  const auto* names = dynamic_table<char>(*libjvm, DT_STRTAB);
  // This table starts with a great many entries that name no symbol.
  const auto named = relocations(*libjvm, DT_RELA, DT_RELASZ).subspan(dynamic_entry(*libjvm, DT_RELACOUNT));
  void* before = nullptr;
  for (const auto& table : {relocations(*libjvm, DT_JMPREL, DT_PLTRELSZ), named}) {
    for (const Elf64_Rela& entry : table) {
      if (name != names + symbols[ELF64_R_SYM(entry.r_info)].st_name) continue;
      before = exchange_slot(libjvm->l_addr + entry.r_offset, replacement);
    }
  }
  return before;
}

}  // namespace jlaunch
