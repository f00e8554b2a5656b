#include "fingerprints.hpp"

#include <algorithm>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/parallel.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/base/sha256.hpp"

namespace jlaunch {

std::string archive_digest(const std::string& path) {
  constexpr std::uint64_t kPiece = 4 * limits::kMebibyte;
  const InputFile file(path);
  Words digests((file.size() + kPiece - 1) / kPiece);
  parallel_for(digests.size(), [&](std::size_t piece) {
    const std::uint64_t start = piece * kPiece;
    digests[piece] = sha256_of_range(file, start, std::min(kPiece, file.size() - start)) + "\n";
  });
  return sha256_of(join(digests, ""));
}

std::string entries_digest(const Lock& lock) {
  Words fields = {lock.main, lock.jar, lock.module};
  for (const auto* list : {&lock.entries, &lock.files}) {
    fields.push_back(std::to_string(list->size()));
    for (const LockedFile& file : *list) append(fields, {file.path, file.sha256, file.via});
  }
  return sha256_of(join(fields, std::string(1, '\0')));
}

std::string class_path_digest(const Options& options, int release) {
  Words paths;
  for (const std::string& path : split(property_value(options, "java.class.path").value_or(""), ':')) {
    if (is_regular_file(path)) {
      paths.push_back(release < 13 ? path : real_path(path));  // those compare the spelling
    } else if (is_directory(path)) {
      break;  // an archive holds nothing from here on
    }
  }
  return sha256_of(join(paths, ":"));
}

// Each file's first page holds its build ID, its table of contents or its checksums. The JDK is trusted, so this only
// has to notice an upgrade.
std::string jdk_digest(const Jdk& jdk) {
  constexpr std::uint64_t kPage = 4096;
  std::string marks = std::to_string(jdk.release);
  for (const std::string& path : {jdk.libjvm, join_path(jdk.runtime_lib, "modules"), base_archive(jdk)}) {
    if (!is_regular_file(path)) continue;
    const InputFile file(path);
    marks += fmt::format(" {} {}", file.size(), sha256_of_range(file, 0, std::min(kPage, file.size())));
  }
  return sha256_of(marks);
}

std::string base_archive(const Jdk& jdk) {
  return join_path(parent_path(jdk.libjvm), "classes.jsa");
}

}  // namespace jlaunch
