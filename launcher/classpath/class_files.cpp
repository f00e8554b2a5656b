#include "jlaunch/classpath/class_files.hpp"

#include <algorithm>

namespace jlaunch {

std::string class_file_of(std::string_view dotted_name) {
  return replace_all(dotted_name, ".", "/") + ".class";
}

std::size_t class_count(const Source& source) {
  return static_cast<std::size_t>(std::ranges::count_if(source.resources(), [](const Resource& file) {
    return file.name.ends_with(".class") && file.name != "module-info.class" && !file.name.starts_with("META-INF/");
  }));
}

}  // namespace jlaunch
