// The JVM decodes file names with the locale's encoding, and treats a name that it cannot decode as a missing file.
#include <langinfo.h>

#include <algorithm>
#include <clocale>

#include "jlaunch/base/files.hpp"
#include "jlaunch/base/paths.hpp"
#include "jlaunch/classpath/class_path.hpp"

namespace jlaunch {
namespace {

// As the JVM's own setlocale(LC_ALL, "") will find it, without changing this process's locale.
std::string locale_encoding() {
  locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  if (locale == nullptr) return "ANSI_X3.4-1968";
  std::string encoding = nl_langinfo_l(CODESET, locale);
  freelocale(locale);
  return encoding;
}

bool needs_surrogates(std::string_view name) {
  return std::ranges::any_of(name, [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0; });
}

}  // namespace

Findings unspellable_paths(const SearchPath& path) {
  Words foreign;
  for (const PathElement& element : path.elements) {
    const std::string location = real_path(element.path);
    if (!(is_ascii(location) && is_ascii(element.path)) && file_exists(location)) {
      foreign.push_back(is_ascii(location) ? element.path : location);
    }
  }
  if (foreign.empty()) return {};
  const std::string encoding = locale_encoding();
  const bool ascii_only = encoding == "ANSI_X3.4-1968";
  if (!ascii_only) {
    std::erase_if(foreign, [&](const std::string& name) {
      return encoding != "UTF-8" || (is_utf8(name) && !needs_surrogates(name));
    });
  }
  if (foreign.empty()) return {};
  return {{.kind = "unspellable-path",
           .message = fmt::format("the JVM would skip {} in silence", foreign[0]),
           .symbol = foreign[0],
           .jars = foreign,
           .cause = ascii_only ? "the path is not ASCII, and the locale is POSIX or is not installed"
                               : "the path is not UTF-8, or has a character such as an emoji that the JVM mishandles",
           .fix = ascii_only ? "set LC_ALL=C.UTF-8, or rename it" : "rename it",
           .details = Words(foreign.begin() + 1, foreign.end())}};
}

}  // namespace jlaunch
