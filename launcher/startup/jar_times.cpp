#include "jar_times.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <utility>

namespace jlaunch {
namespace {

using RecordedTimes = std::map<std::pair<dev_t, ino_t>, std::int64_t>;

// Never freed: one of the VM's threads may still be inside the stand-in when the real function is put back.
const RecordedTimes* shown_times = nullptr;

int stat_as_recorded(const char* path, struct stat* status) {
  if (stat(path, status) != 0) return -1;
  const auto found = shown_times->find({status->st_dev, status->st_ino});
  if (found != shown_times->end()) status->st_mtim = {.tv_sec = found->second};
  return 0;
}

// What a JDK calls that was built for glibc before 2.33.
int versioned_stat_as_recorded(int /*version*/, const char* path, struct stat* status) {
  return stat_as_recorded(path, status);
}

void* stand_in_for(std::string_view symbol) {
  if (symbol == "stat" || symbol == "stat64") return reinterpret_cast<void*>(&stat_as_recorded);
  if (symbol == "__xstat" || symbol == "__xstat64") return reinterpret_cast<void*>(&versioned_stat_as_recorded);
  return nullptr;
}

template <typename Type>
Type* at_address(ElfW(Addr) address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

// The slots through which libjvm calls `stat`.
class StatImports {
 public:
  void find() {
    Dl_info place{};
    link_map* library = nullptr;
    void* inside = dlsym(RTLD_DEFAULT, "JNI_CreateJavaVM");
    if (dladdr1(inside, &place, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0) return;
    base_ = library->l_addr;
    find_read_only_part(static_cast<const char*>(place.dli_fbase));
    std::map<ElfW(Sxword), ElfW(Xword)> tags;
    for (const ElfW(Dyn)* tag = library->l_ld; tag->d_tag != DT_NULL; ++tag) tags[tag->d_tag] = tag->d_un.d_val;
    // Where the dynamic section is read-only, the loader leaves its addresses relative.
    const auto address = [&](ElfW(Sxword) tag) { return tags[tag] < base_ ? base_ + tags[tag] : tags[tag]; };
    const auto table = [&](ElfW(Sxword) start, ElfW(Sxword) size) {
      return std::span(at_address<const ElfW(Rela)>(address(start)), tags[size] / sizeof(ElfW(Rela)));
    };
    const auto* symbols = at_address<const ElfW(Sym)>(address(DT_SYMTAB));
    const auto* names = at_address<const char>(address(DT_STRTAB));
    for (const auto relocations : {table(DT_JMPREL, DT_PLTRELSZ), table(DT_RELA, DT_RELASZ).subspan(tags[DT_RELACOUNT])}) {
      for (const auto& relocation : relocations) {
        void* stand_in = stand_in_for(names + symbols[ELF64_R_SYM(relocation.r_info)].st_name);
        if (stand_in != nullptr) slots_.emplace_back(base_ + relocation.r_offset, stand_in);
      }
    }
  }

  // A second call undoes the first. A slot that cannot be written only costs the archive.
  void exchange() {
    const auto page_size = static_cast<ElfW(Addr)>(sysconf(_SC_PAGESIZE));
    for (auto& [slot, other] : slots_) {
      const ElfW(Addr) page = slot / page_size * page_size;
      const bool read_only = slot >= read_only_start_ && page + page_size <= read_only_end_;
      if (read_only && mprotect(at_address<void>(page), page_size, PROT_READ | PROT_WRITE) != 0) continue;
      other = __atomic_exchange_n(at_address<void*>(slot), other, __ATOMIC_SEQ_CST);
      if (read_only) mprotect(at_address<void>(page), page_size, PROT_READ);
    }
  }

 private:
  void find_read_only_part(const char* image) {
    const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(image);
    for (const auto& segment : std::span(reinterpret_cast<const ElfW(Phdr)*>(image + header->e_phoff), header->e_phnum)) {
      if (segment.p_type != PT_GNU_RELRO) continue;
      read_only_start_ = base_ + segment.p_vaddr;
      read_only_end_ = read_only_start_ + segment.p_memsz;
    }
  }

  ElfW(Addr) base_ = 0;
  ElfW(Addr) read_only_start_ = 0;
  ElfW(Addr) read_only_end_ = 0;
  std::vector<std::pair<ElfW(Addr), void*>> slots_;
};

std::vector<struct stat> locked_statuses(const LockFile& file) {
  std::vector<struct stat> statuses;
  for (const auto* list : {&file.lock.entries, &file.lock.files}) {
    for (const LockedFile& locked : *list) {
      struct stat& status = statuses.emplace_back();
      if (stat(file.place.resolve(locked.path).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) status = {};
    }
  }
  return statuses;
}

}  // namespace

std::vector<std::int64_t> jar_times(const LockFile& file) {
  std::vector<std::int64_t> times;
  for (const struct stat& status : locked_statuses(file)) times.push_back(status.st_mtime);
  return times;
}

void show_recorded_times(const LockFile& file, const std::vector<std::int64_t>& recorded, VmHooks& hooks) {
  const std::vector<struct stat> statuses = locked_statuses(file);
  RecordedTimes changed;
  for (std::size_t at = 0; at < std::min(statuses.size(), recorded.size()); ++at) {
    if (statuses[at].st_mtime != recorded[at]) changed[{statuses[at].st_dev, statuses[at].st_ino}] = recorded[at];
  }
  if (changed.empty()) return;
  shown_times = new RecordedTimes(std::move(changed));
  const auto imports = std::make_shared<StatImports>();
  hooks.before_boot.emplace_back([imports] {
    imports->find();
    imports->exchange();
  });
  hooks.before_main.emplace_back([imports](JavaVM*, JNIEnv*) { imports->exchange(); });
}

}  // namespace jlaunch
